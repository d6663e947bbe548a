"""The readers of articles with summaries: tables, Webis-TLDR-17, stories and DUC-2002."""

import gzip
import json
from pathlib import Path

import pytest

from sumtone.errors import SumtoneError
from sumtone.text.documents import Failure
from sumtone.text.duc import duc_pairs
from sumtone.text.lenient import is_damaged
from sumtone.text.sources import Source
from sumtone.text.splits import split_of
from sumtone.text.stories import story_pairs
from sumtone.text.summary_pairs import table_pairs


@pytest.fixture
def source(tmp_path):
    def write(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return Source(Path(name), tmp_path / name)

    return write


def lines(*rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def brief(pairs):
    return [
        each.id if isinstance(each, Failure) else (each.id, each.article, each.summaries) for each in pairs
    ]


def test_a_webis_row_without_content_does_not_fall_back_on_its_body(source):
    body = {"body": "Post. TL;DR: gist", "normalizedBody": "Post. TL;DR: gist"}
    rows = lines(
        {"id": "a", **body, "summary": "gist"},
        {"id": "b", **body, "content": "Post.", "summary": "gist"},
        {"id": "c", **body, "content": "Post."},
    )
    assert brief(table_pairs(source("corpus-webis-tldr-17.json", rows), None)) == [
        ("a", "", ["gist"]),
        ("b", "Post.", ["gist"]),
        ("c", "Post.", []),
    ]


def test_bad_rows_are_failures_in_their_places(source):
    rows = '{"text": \n' + lines({"text": 5, "summary": "s"}, {"text": "t", "summary": ["r", "s"]}) + "[1]\n"
    assert brief(table_pairs(source("a.jsonl", rows), None)) == [
        "a.jsonl:1",
        "a.jsonl:2",
        ("a.jsonl:3", "t", ["r", "s"]),
        "a.jsonl:4",
    ]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("damage", [b"\xff", b"\0"])
def test_one_damaged_row_neither_stops_nor_garbles_the_others(source, pack, damage):
    good = lines({"text": "Café Łódź", "summary": "s"}).encode()
    rows = good + b'{"text": "a' + damage + b'", "summary": "s"}\n' + good
    first, bad, last = table_pairs(source("a.jsonl", pack(rows)), None)
    assert (first.article, is_damaged(bad.article), last.article) == ("Café Łódź", True, "Café Łódź")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_spreadsheet_with_a_split_column(source, encoding):
    article = "The café’s crème brûlée “sold out” before the soirée began."
    table = source("a.csv", f"Story;Gist;Split\r\n{article};s;Dev\r\nt;s;\r\n".encode(encoding))
    pairs = table_pairs(table, "train", "story", "gist")
    assert [(pair.article, pair.split) for pair in pairs] == [(article, "validation"), ("t", "train")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lines({"text": "a", "gist": "b"}), "present are 'text', 'gist'; name one with --summary-field"),
        (lines({"summary": "b"}), "--text-field"),
        ("{oops\n", "line 1: not valid JSON"),
        ("", "has no rows"),
        (gzip.compress(lines({"text": "a", "summary": "b"}).encode())[:-12], "check that it is whole"),
    ],
)
def test_a_wrong_table_fails_before_any_row_is_asked_for(source, content, message):
    with pytest.raises(SumtoneError, match=message):
        table_pairs(source("a.jsonl", content), None)


@pytest.mark.parametrize(
    ("file", "root", "split"),
    [
        ("cnn.validation.jsonl.gz", ".", "validation"),
        ("3.0.0/train-00000-of-00003.parquet", ".", "train"),
        ("wayback_training_urls.txt", ".", "train"),
        ("data/Test/x/a.story", "data", "test"),
        ("data/test/a.story", "data/test", "test"),
        ("dev/data/a.csv", "dev/data", None),
        ("dev/a.csv", "dev/a.csv", None),
        ("latest_interval.csv", ".", None),
    ],
)
def test_splits_by_name(file, root, split):
    assert split_of(Path(file), Path(root)) == split


def test_a_name_with_two_splits_is_refused():
    with pytest.raises(SumtoneError, match="both test and train"):
        split_of(Path("train_test.csv"), Path())


def test_stories_take_their_splits_from_address_lists(source):
    name = "a9993e364706816aba3e25717850c26c9cd0d89d"  # The SHA-1 of "abc".
    story = "One.\n\nTwo.\n\n@highlight\n\nFirst point\n\n@highlight\n\nSecond point"
    stories = [source(f"{name}.story", story), source("b.story", "\n@highlight\n\nAlone")]
    stories.append(Source(Path("gone.story"), stories[0].file.with_name("gone")))
    pairs = list(story_pairs([(each, None) for each in stories], [(source("list.txt", "abc\r\n"), "test")]))
    assert brief(pairs) == [(name, "One.\nTwo.", ["First point\nSecond point"]), ("b", "", ["Alone"]), "gone"]
    assert [pair.split for pair in pairs[:2]] == ["test", None]


def test_duc_documents_meet_all_their_summaries(source):
    wire = (
        "<DOC>\n<DOCNO> AP1 </DOCNO>\n<HEAD>Headline</HEAD>\n<LP>The lead.</LP>\n"
        "<TEXT>\n   AT&T and R&amp;D\nrose.\n   So <F P=105>did</F> 3 < 4.\n</TEXT>\n"
        "<TEXT><P>\nMore.\n</P></TEXT></DOC>"
    )
    summary = '<SUM\nDOCSET="d1"\nTYPE="{}"\nDOCREF="{}"\nSUMMARIZER="B">\n{}\n</SUM>\n'.format
    files = [
        source("AP1", wire),
        source("AP1-in-another-topic", wire),
        source("SJ2", "<DOC><DOCNO>SJ2</DOCNO><LEADPARA>Only a lead.</LEADPARA></DOC>"),
        source("cut", "<DOC>\n"),
        source("perdocs", summary("PERDOC", " AP1", "It\nrose.") + summary("PERDOC", "ZZ3", "Lost.")),
        source("perdocs2", summary("PERDOC", "AP1", "It rose.") + summary("PERDOC", "AP1", "Up.")),
        source("100", summary("MULTI", "AP1 SJ2", "Of the topic.")),
    ]
    assert brief(duc_pairs(files)) == [
        "cut",
        ("AP1", "The lead.\nAT&T and R&D rose.\nSo did 3 < 4.\nMore.", ["It rose.", "Up."]),
        ("SJ2", "Only a lead.", []),
        ("ZZ3", "", ["Lost."]),
    ]
