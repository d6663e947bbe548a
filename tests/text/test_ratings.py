import pytest

from sumtone.errors import SumtoneError
from sumtone.text.ratings import read_ratings


def test_bean_folder_is_read_in_name_order_without_unrated_rows(tmp_path):
    (tmp_path / "b").write_text('1.5\t1,2\tid\t" An open quote\twith a tab\n')
    (tmp_path / "a").write_text("-2\t-2,-2\tid\tok then\n\n0\t\tid\tnobody rated this\n")
    (tmp_path / ".DS_Store").write_bytes(b"\0\1")
    assert read_ratings(tmp_path) == [("ok then", -2), ('" An open quote\twith a tab', 1.5)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("rated.csv", 'Text,Rating\n"Well, hi",0\nunrated,\nDear Sir,2.5\n'),
        ("rated.jsonl", '{"text": "Well, hi", "score": 0}\n{"text": "Dear Sir", "score": 2.5}\n'),
    ],
)
def test_tables(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert read_ratings(tmp_path / name) == [("Well, hi", 0), ("Dear Sir", 2.5)]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("bean", "", "no rated sentences"),
        ("bean", "1\t1\tid\tFine.\n2\tshort\n", "line 2: too few fields"),
        ("bean", "1\t1\tid\tFine.\nnan\t1\tid\tOdd.\n", "line 2: 'nan' is not a number"),
        ("rated.csv", "text,label\nhi,1\n", "no rating column"),
        ("rated.csv", "text,rating\nhi,high\n", "line 2: 'high' is not a number"),
    ],
)
def test_bad_ratings_are_refused(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(SumtoneError, match=cause):
        read_ratings(tmp_path / name)
