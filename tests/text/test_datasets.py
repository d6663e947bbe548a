import gzip
import json

import huggingface_hub
import pyarrow
import pyarrow.parquet
import pytest

from sumtone.errors import SumtoneError
from sumtone.text.nli import read_pairs
from sumtone.text.squad import Paragraph, read_paragraphs

PAIRS = [('"Go," she said.', "She spoke.", 0), ("A dog runs.", "It sleeps.", 2)]
HUB_PAIRS = [
    {"premise": premise, "hypothesis": hypothesis, "label": label}
    for premise, hypothesis, label in [*PAIRS, ("Odd.", "Unclear.", -1)]
]
CONTEXT = "Ada was born in 1815. She wrote notes."
PARAGRAPH = Paragraph("Ada", CONTEXT, {(16, 20), (32, 37)})
ANSWERS = [[("1815", 16), ("in 1815", 13)], [("notes", 32)], [("Ada", 5)], []]
HUB_SQUAD = [
    {
        "title": "Ada",
        "context": CONTEXT,
        "answers": {"text": [a for a, _ in q], "answer_start": [s for _, s in q]},
    }
    for q in ANSWERS
]


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def released_pairs():
    names = {0: "entailment", 2: "contradiction", -1: "-"}
    return [
        {"gold_label": names[row["label"]], "sentence1": row["premise"], "sentence2": row["hypothesis"]}
        for row in HUB_PAIRS
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("hub.jsonl", lines(HUB_PAIRS)),
        ("snli.jsonl", lines(released_pairs())),
        (
            "snli.txt",
            "gold_label\tsentence1\tsentence2\n" + "\n".join("\t".join(r.values()) for r in released_pairs()),
        ),
        (
            "sheet.csv",
            'Premise;Hypothesis;Label\n"""Go,"" she said.";She spoke.;0.0\n'
            "A dog runs.;It sleeps.;Contradiction\na;b;\n",
        ),
    ],
    ids=lambda value: value[:10],
)
def test_pairs_in_each_layout(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert read_pairs([tmp_path / name]) == (PAIRS, 1)


def test_an_unclosed_quotation_in_a_released_file_does_not_swallow_the_next_row(tmp_path):
    (tmp_path / "mnli.txt").write_text(
        'gold_label\tsentence1\tsentence2\nneutral\t"Go\ta\nneutral\tNow"\tb\n'
    )
    assert read_pairs([tmp_path / "mnli.txt"]) == ([('"Go', "a", 1), ('Now"', "b", 1)], 0)


@pytest.mark.parametrize("indent", [None, 2])
def test_squad_as_released_and_as_rows(tmp_path, indent):
    questions = [{"answers": [{"text": text, "answer_start": start} for text, start in q]} for q in ANSWERS]
    released = {"data": [{"title": "Ada", "paragraphs": [{"context": CONTEXT, "qas": questions}]}]}
    (tmp_path / "a.json.gz").write_bytes(gzip.compress(json.dumps(released, indent=indent).encode()))
    (tmp_path / "b.jsonl").write_text(lines(HUB_SQUAD))
    assert (
        read_paragraphs([tmp_path / "a.json.gz"])
        == read_paragraphs([tmp_path / "b.jsonl"])
        == ([PARAGRAPH], 1)
    )


@pytest.mark.parametrize(
    ("read", "row", "message"),
    [
        (read_pairs, {"premise": "a", "hypothesis": "b", "label": 3}, "line 1: unknown label 3"),
        (read_pairs, {"premise": "a", "hypothesis": "b"}, "'label'; the columns present are .*hypothesis"),
        (read_paragraphs, {"article": "a"}, "no column 'context'"),
        (read_paragraphs, {"context": "a"}, "no 'answers'"),
        (read_paragraphs, {"data": [{"title": "a"}]}, "no 'paragraphs'"),
        (
            read_paragraphs,
            {"context": "a", "answers": {"text": ["a"], "answer_start": [1e999]}},
            "wrong kind",
        ),
        (read_paragraphs, {"data": 3}, "not in SQuAD's layout"),
    ],
)
def test_bad_rows_are_named(tmp_path, read, row, message):
    (tmp_path / "bad.jsonl").write_text(lines([row]))
    with pytest.raises(SumtoneError, match=message):
        read([tmp_path / "bad.jsonl"])


def test_a_damaged_parquet_file(tmp_path):
    (tmp_path / "a.parquet").write_text("PAR1")
    with pytest.raises(SumtoneError, match="whole Parquet file"):
        read_pairs([tmp_path / "a.parquet"])


def test_with_no_files_the_hubs_training_splits_are_read(tmp_path, monkeypatch):
    for folder, rows in [
        ("stanfordnlp/snli/plain_text", HUB_PAIRS[:1]),
        ("nyu-mll/multi_nli/data", HUB_PAIRS[1:]),
        ("rajpurkar/squad/plain_text", HUB_SQUAD),
    ]:
        (tmp_path / "dataset" / folder).mkdir(parents=True)
        for split in "train", "validation":
            file = tmp_path / "dataset" / folder / f"{split}-00000-of-00001.parquet"
            pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), file)
    monkeypatch.setattr(
        huggingface_hub, "snapshot_download", lambda name, repo_type, **_: tmp_path / repo_type / name
    )
    assert read_pairs([]) == (PAIRS, 1)
    assert read_paragraphs([]) == ([PARAGRAPH], 1)


def test_an_unreachable_hub(monkeypatch):
    def offline(*_, **__):
        raise ConnectionError("no route")

    monkeypatch.setattr(huggingface_hub, "snapshot_download", offline)
    with pytest.raises(SumtoneError, match=r"cannot download rajpurkar/squad \(no route\)"):
        read_paragraphs([])


def test_the_released_files(shared):
    pairs, skipped = read_pairs([shared / "data/nli/snli_1.0_dev.jsonl.gz"])
    assert (len(pairs), skipped) == (9842, 158)
    paragraphs, skipped = read_paragraphs([shared / "data/squad/dev-v1.1.json.gz"])
    assert (len(paragraphs), skipped) == (2067, 0)
