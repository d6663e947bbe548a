import gzip
import json
from pathlib import Path

import pytest

from sumtone.errors import SumtoneError
from sumtone.text.tables import Row, is_table, read_rows

RECORDS = [{"id": "1", "text": 'He said "no", twice;\nthen left.'}, {"id": "2", "text": "Café"}]
JSONL = "".join(json.dumps(record) + "\n" for record in RECORDS)
CSV = 'id,text\n1,"He said ""no"", twice;\nthen left."\n2,Café\n'


def delimited(mark):
    return CSV.replace("id,", "id" + mark).replace("1,", "1" + mark).replace("2,", "2" + mark)


def rows(tmp_path, name, text, **options):
    data = text.encode()
    (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    return list(read_rows(tmp_path / name, **options))


@pytest.mark.parametrize(
    ("name", "text", "lines"),
    [
        ("a.jsonl", JSONL, [1, 2]),
        ("a.jsonl.gz", "\n" + JSONL.replace("\n", "\r\n\r\n"), [2, 4]),
        ("a.json", JSONL, [1, 2]),
        ("a.json", json.dumps(RECORDS), [1, 1]),
        ("a.json", json.dumps(RECORDS, indent=1), [2, 6]),
        ("a.jsonl", "\n".join(json.dumps(record, indent=1) for record in RECORDS), [1, 5]),
        ("no-suffix", JSONL, [1, 2]),
        ("no-suffix", CSV, [2, 4]),
        ("a.CSV", "\ufeff" + CSV.replace("\n", "\r\n"), [2, 4]),
        ("a.csv.gz", delimited(";"), [2, 4]),
        ("a.csv", "sep=;\n" + delimited(";"), [3, 5]),
        ("a.csv", delimited(", "), [2, 4]),
        ("a.tsv", delimited("\t"), [2, 4]),
        ("a.csv", "Results for March,\n,\n" + CSV + ",\n\n", [4, 6]),
        ("a.csv", "Results\n\n" + CSV, [4, 6]),
        ("a.csv", CSV.replace("text\n", "text,\n").replace("é", "é,"), [2, 4]),
    ],
)
def test_every_layout_gives_the_same_rows_with_their_lines(tmp_path, name, text, lines):
    found = rows(tmp_path, name, text)
    assert [row.fields for row in found] == RECORDS
    assert [row.line for row in found] == lines


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.csv", "text\nOne; two\nThree\n", ["One; two", "Three"]),
        ("a.csv", ",text\n0,One\n", ["One"]),
        ("a.csv", "Title\nid,text\n1,One\n", ["One"]),
        ("a.csv", "id,text\n1," + "x" * 200_000, ["x" * 200_000]),
        ("a.tsv", 'id\ttext\n1\t"No," he said.\n2\t"Open\n', ['"No," he said.', '"Open']),
        ("a.csv", "", []),
        ("a.json", "[]", []),
    ],
    ids=["one column", "index column", "title", "huge cell", "unquoted tsv", "empty", "empty array"],
)
def test_awkward_tables(tmp_path, name, text, expected):
    assert [row.text("text") for row in rows(tmp_path, name, text)] == expected


@pytest.mark.parametrize(
    ("name", "text", "line", "message", "kept"),
    [
        ("a.jsonl", '{"a": "x"}\n{"a": \n{"a": "y"}\n', 2, "not valid JSON", ["x", "y"]),
        ("a.jsonl", '[1]\n{"a": "y"}\n', 1, "this row is a list", ["y"]),
        ("a.jsonl", '{"a": "x"}\n' + "[" * 100_000, 2, "not valid JSON", ["x"]),
        ("a.json", '[\n{"a": "x"},\n{"a": oops}\n]', 3, "not valid JSON", ["x"]),
        ("a.json", '[\n{"a": "x"},\n', 3, "the array has no closing", ["x"]),
        ("a.csv", "a,b\nx,1\nq,2,3\ny,4\n", 3, "the header has 2 cells and this row 3", ["x", "y"]),
        ("a.csv", "a,b\nx,1\nq\ny,4\n", 3, "the header has 2 cells and this row 1", ["x", "y"]),
        ("a.csv", 'a,b\nx,1\n"open,2\ny,4\n', 3, "bad quoting", ["x"]),
        ("a.csv", "a,a\nx,1\n", 1, "the header has the column 'a' twice", []),
    ],
    ids=range(9),
)
def test_a_malformed_row_gives_its_line_and_can_be_passed_over(tmp_path, name, text, line, message, kept):
    with pytest.raises(SumtoneError, match=f"{name}, line {line}: {message}"):
        rows(tmp_path, name, text)
    reported = []
    found = rows(tmp_path, name, text, on_error=lambda number, error: reported.append(number))
    assert ([row.text("a") for row in found], reported) == (kept, [line])


def test_columns_are_found_in_the_order_asked_whatever_their_case():
    row = Row(Path("t.jsonl"), 7, {"body": "b", " Text ": "t", "none": None, "n": 3, "refs": ["x", "y"]})
    assert (row.text("article", "text", "body"), row.text("none")) == ("t", "")
    assert (row.get("N"), row.get("absent")) == (3, None)
    assert (row.texts("refs"), row.texts("body")) == (["x", "y"], ["b"])
    with pytest.raises(SumtoneError, match=r"t.jsonl, line 7: no column 'a' or 'b'; .* 'body', ' Text '"):
        row.text("a", "b")
    with pytest.raises(SumtoneError, match="line 7: column 'n' holds a number, not text"):
        row.text("n")


def test_tables_are_known_by_name():
    assert all(is_table(Path(name)) for name in ["a.jsonl", "a.v1.json.gz", "A.CSV", "a.tsv"])
    assert not any(is_table(Path(name)) for name in ["-", "a.txt", "a.txt.gz", "csv"])
