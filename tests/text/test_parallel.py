import json

import pytest
from scripted import STYLES

from sumtone.errors import SumtoneError
from sumtone.text.parallel import read_parallel


def folder_of(tmp_path, files):
    for name, text in files.items():
        (tmp_path / name).write_bytes(text.encode())
    return tmp_path


def test_line_pairs_stay_aligned_past_an_empty_line(tmp_path):
    files = {"formal": "Hello.\r\n\r\nIt is\u2028good.\r\n", "informal": "hi\nwhat\nits good"}
    assert read_parallel(folder_of(tmp_path, files), STYLES) == (
        [{"formal": "Hello.", "informal": "hi"}, {"formal": "It is\u2028good.", "informal": "its good"}],
        1,
    )


def test_a_folder_with_references_pairs_the_informal_lines_with_those(tmp_path):
    files = {"formal": "Unrelated.\nAlso.\n", "informal": "hi\n", "formal.ref0": "Hello.\n"}
    assert read_parallel(folder_of(tmp_path, files), STYLES) == ([{"formal": "Hello.", "informal": "hi"}], 0)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"formal": "A.\nB.\n", "informal": "a\n"}, "same number of lines: .*formal has 2, .*informal has 1"),
        ({"formal": "A.\n"}, "needs line-aligned files named after two of formal, neutral, informal"),
        ({"formal": "A.\n\n", "informal": "\nb\n"}, "has no text in two of"),
    ],
)
def test_an_unusable_folder_is_refused(tmp_path, files, message):
    with pytest.raises(SumtoneError, match=message):
        read_parallel(folder_of(tmp_path, files), STYLES)


@pytest.mark.parametrize(
    ("informal", "pairs"),
    [
        ("The bridge got shut on Monday. Buses take the ring road.", 2),
        ("The bridge got shut on Monday, so buses take the ring road.", 1),
        ("Buses take the ring road. The bridge got shut on Monday.", 1),
    ],
)
def test_a_row_is_split_only_where_its_sentences_line_up(tmp_path, informal, pairs):
    formal = "The bridge was closed on Monday. Buses will use the ring road."
    (tmp_path / "rows.jsonl").write_text(json.dumps({"Formal": formal, "neutral": "", "informal": informal}))
    found, _ = read_parallel(tmp_path / "rows.jsonl", STYLES)
    assert len(found) == pairs
    assert [" ".join(each[style] for each in found) for style in found[0]] == [formal, informal]


def test_a_table_without_the_styles_lists_its_columns(tmp_path):
    (tmp_path / "rows.csv").write_text("source,target\nhi,Hello.\n")
    with pytest.raises(SumtoneError, match="present are 'source', 'target'"):
        read_parallel(tmp_path / "rows.csv", STYLES)
