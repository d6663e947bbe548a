"""Labelled sentence pairs, in the layouts of SNLI and MultiNLI as released and as the hub holds them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sumtone.text.datasets import dataset_rows
from sumtone.text.files import stream_lines
from sumtone.text.tables import Row, read_rows

HUB_NAMES = ("stanfordnlp/snli", "nyu-mll/multi_nli")
LABELS = ("entailment", "neutral", "contradiction")  # In the order of the hub's numbers.
_SPELLINGS: dict[str, int | None] = {"-": None, "-1": None, "": None, "nan": None} | {
    spelling: number for number, label in enumerate(LABELS) for spelling in (label, str(number))
}


class LabelledPair(NamedTuple):
    premise: str
    hypothesis: str
    label: int  # An index into LABELS.


def read_pairs(files: Sequence[Path]) -> tuple[list[LabelledPair], int]:
    """The pairs in `files` (with none, the hub's), and how many rows were skipped for no label or no text."""
    pairs, skipped = [], 0
    for row in dataset_rows(files, HUB_NAMES, _rows):
        premise = row.text("premise", "sentence1").strip()
        hypothesis = row.text("hypothesis", "sentence2").strip()
        label = _label(row)
        if premise and hypothesis and label is not None:
            pairs.append(LabelledPair(premise, hypothesis, label))
        else:
            skipped += 1
    return pairs, skipped


def _rows(path: Path) -> Iterator[Row]:
    """The releases' .txt files have tabs and no quoting, so a quotation mark in them is text."""
    lines = stream_lines(path) if ".txt" in path.suffixes else iter(())
    header = next(lines, "").rstrip("\n").split("\t")
    if header[0] != "gold_label":
        yield from read_rows(path)
        return
    for number, line in enumerate(lines, start=2):
        if line.strip():
            yield Row(path, number, dict(zip(header, line.rstrip("\n").split("\t"), strict=False)))


def _label(row: Row) -> int | None:
    column = row.column("gold_label", "label")
    if column is None:
        raise row.error(f"no column 'gold_label' or 'label'; the columns present are {', '.join(row.fields)}")
    value = row.fields[column]
    # A data frame turns a column of whole numbers into floats once a cell is empty.
    spelling = "" if value is None else str(value).strip().lower().removesuffix(".0")
    if spelling not in _SPELLINGS:
        raise row.error(f"unknown label {value!r:.40}; use {', '.join(LABELS)} (or 0, 1, 2), or - for none")
    return _SPELLINGS[spelling]
