import hashlib
import json
from pathlib import Path

import pytest

from sumtone.errors import SumtoneError
from sumtone.evaluation.outputs import Outputs, lead, read_outputs


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, *rows):
    path = Path(name)
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join((row if isinstance(row, str) else json.dumps(row)) + "\n" for row in rows))
    return path


@pytest.mark.parametrize(
    ("row", "options", "systems", "references"),
    [
        ({"prediction": "p", "summary": "s"}, {}, {"prediction": ["p"]}, ["s"]),
        ({"summary": "s", "Reference": "r"}, {}, {"summary": ["s"]}, ["r"]),
        ({"output": None, "references": ["r", " ", "q"]}, {}, {"output": [""]}, ["r", "q"]),
        (
            {"a": "x", "b": "y", "summary": "s"},
            {"candidate_fields": ["a", "b"]},
            {"a": ["x"], "b": ["y"]},
            ["s"],
        ),
        (
            {"output": "o", "x": "1", "y": "2"},
            {"reference_fields": ["x", "y"]},
            {"output": ["o"]},
            ["1", "2"],
        ),
        ({"text": "t", "target": "r"}, {"candidate_fields": ["text"]}, {"text": ["t"]}, ["r"]),
    ],
)
def test_columns_take_their_roles(row, options, systems, references):
    assert read_outputs([write("t.jsonl", row)], **options) == Outputs(systems, [references])


def test_line_aligned_files():
    outputs = read_outputs(
        [write("a.txt", "a1", ""), write("b.txt", "b1", "b2")],
        reference_files=[write("r1", "r", "s"), write("r2", "", "t")],
        article_file=write("source", "x", "y"),
    )
    assert outputs == Outputs({"a": ["a1", ""], "b": ["b1", "b2"]}, [["r"], ["s", "t"]], ["x", "y"])


def test_blank_lines_past_every_files_end_are_ignored():
    outputs = read_outputs([write("a.txt", "a", "", "", " ")], reference_files=[write("r.txt", "r", "s", "")])
    assert outputs == Outputs({"a": ["a", ""]}, [["r"], ["s"]])


def test_files_of_one_name_are_told_apart_by_their_folders():
    files = [write("a/out.txt", "1"), write("b/out.txt", "2")]
    assert list(read_outputs(files).systems) == list(map(str, files))


def test_tables_are_joined_by_id():
    summaries = write("out.jsonl", {"id": 2, "summary": "two"}, {"id": 1, "summary": "one"})
    corpus = write("corpus.csv", "id,article,summary", "1,A1,R1", "2,A2,R2", "3,A3,R3")
    assert read_outputs([summaries], reference_files=[corpus]) == Outputs(
        {"summary": ["two", "one"]}, [["R2"], ["R1"]], ["A2", "A1"], ids=["2", "1"]
    )


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"id": "b", "reference": "r"}], "out.jsonl, line 1: id 'a' is not in other.jsonl"),
        ([{"id": "a", "reference": "r"}] * 2, "other.jsonl, line 2: id 'a' is also on line 1"),
        ([{"reference": "r"}] * 2, "out.jsonl has 1 row but other.jsonl has 2 rows"),
        ([{"id": "a", "reference": " "}], "other.jsonl, line 1: the reference is empty"),
        ([{"id": "a", "gold": "r"}], "the columns present are 'id', 'gold'; name .* --reference-field"),
        ([], "other.jsonl has no rows"),
    ],
)
def test_references_that_do_not_fit_are_refused(rows, message):
    with pytest.raises(SumtoneError, match=message):
        read_outputs(
            [write("out.jsonl", {"id": "a", "summary": "s"})], reference_files=[write("other.jsonl", *rows)]
        )


def test_a_summary_is_never_its_own_reference():
    with pytest.raises(SumtoneError, match="no column 'reference'"):
        read_outputs([write("t.jsonl", {"summary": "s"})])


def question(url, answer):
    return f"{url}\n\ncontext\n\n@placeholder left\n\n{answer}\n\n@entity0:New York\n@entity1:Star Wars: IV"


def test_questions_are_matched_by_address_or_its_hash():
    write("q/1.question", question("http://example.org/a", "@entity1"))
    write("q/2.question", question("http://example.org/a", "@entity0"))
    ids = [hashlib.sha1(b"http://example.org/a").hexdigest(), "http://example.org/a", "other"]
    table = write("t.jsonl", *({"id": key, "summary": "s"} for key in ids))
    outputs = read_outputs([table], questions=Path("q"), needs_references=False)
    assert outputs.answers == [["Star Wars: IV", "New York"]] * 2 + [[]]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("1.question", "one block", "has 1 blocks"),
        ("1.question", question("a", "@entity9"), "does not list its answer"),
        ("1.question", question("b", "@entity0"), "no question under q is about these documents"),
        ("1.txt", "", "no .question files"),
    ],
)
def test_bad_questions_are_refused(name, text, message):
    write(f"q/{name}", text)
    with pytest.raises(SumtoneError, match=message):
        read_outputs(
            [write("t.jsonl", {"id": "a", "summary": "s"})], questions=Path("q"), needs_references=False
        )


@pytest.mark.parametrize("words", [1, 200])
def test_lead_is_three_whole_sentences(words):
    sentences = [f"Dr. Li saw {'many ' * words}cats on day {day}." for day in range(6)]
    assert lead(" ".join(sentences)) == "\n".join(sentences[:3])
    assert lead(sentences[0]) == sentences[0]
