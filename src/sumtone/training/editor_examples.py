"""What the editor is trained on: a phrasebook, and verdicts on its edits in sentences."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sumtone.errors import SumtoneError
from sumtone.models.editor.phrases import STYLES, Edit, Entry, Key, Phrasebook, key_of
from sumtone.text.tables import Row, read_rows

VERDICTS = ("good", "weak", "wrong")
# An entry is dropped once it has this many verdicts, and under this share of them are good.
_FAIR_TRIAL, _USELESS = 4, 0.2


@dataclass(frozen=True)
class Judged:
    sentence: str
    verdicts: dict[Edit, str]


def _cell(row: Row, column: str) -> str:
    return " ".join(unicodedata.normalize("NFC", row.text(column)).replace("’", "'").split())


def _one_of(row: Row, column: str, choices: Sequence[str]) -> str:
    if (value := row.text(column).strip().lower()) not in choices:
        raise row.error(f"the {column} is {value!r}; choose from {', '.join(choices)}")
    return value


def _fit(row: Row) -> float:
    given = row.get("fit")
    try:
        fit = Entry.fit if given is None or given == "" else float(given)
    except (TypeError, ValueError):
        fit = -1
    if not 0 <= fit <= 10:
        raise row.error(f"the fit is {given!r}; give a number from 0 to 10")
    return fit


def read_phrasebook(path: Path) -> Phrasebook:
    """A table with the columns phrase, substitute and style, and perhaps fit."""
    entries: dict[tuple[Key, Key], Entry] = {}
    for row in read_rows(path):
        old, new = _cell(row, "phrase"), _cell(row, "substitute")
        if old and new and key_of(old) != key_of(new):
            entry = Entry(_one_of(row, "style", STYLES), old, new, _fit(row))
            entries.setdefault((key_of(old), key_of(new)), entry)
    if not entries:
        raise SumtoneError(f"{path} has no phrase with a substitute; check the file")
    return Phrasebook(entries.values())


def read_verdicts(paths: Sequence[Path], phrasebook: Phrasebook) -> list[Judged]:
    """Tables with sentence, phrase, substitute and verdict. A verdict is on the phrase's first use."""
    found: dict[str, Judged] = {}
    offered: dict[str, dict[tuple[Key, Key], Edit]] = {}
    for row in (row for path in paths for row in read_rows(path)):
        if not (sentence := _cell(row, "sentence")):
            continue
        if sentence not in found:
            found[sentence], offered[sentence] = Judged(sentence, {}), {}
            for each in phrasebook.offers(sentence):
                offered[sentence].setdefault((key_of(each.entry.old), key_of(each.entry.new)), each)
        old, new = _cell(row, "phrase"), _cell(row, "substitute")
        if not (edit := offered[sentence].get((key_of(old), key_of(new)))):
            raise row.error(f"the phrasebook has no edit of {old!r} to {new!r} for this sentence")
        found[sentence].verdicts[edit] = _one_of(row, "verdict", VERDICTS)
    return list(found.values())


def counted(phrasebook: Phrasebook, rows: Sequence[Judged]) -> dict[Entry, Entry]:
    """Each entry, and the same with its verdicts counted."""
    counts = Counter((edit.entry, verdict) for row in rows for edit, verdict in row.verdicts.items())
    return {
        entry: replace(
            entry, good=counts[entry, "good"], weak=counts[entry, "weak"], wrong=counts[entry, "wrong"]
        )
        for entry in phrasebook.entries
    }


def is_useful(entry: Entry) -> bool:
    count = entry.good + entry.weak + entry.wrong
    return count < _FAIR_TRIAL or entry.good >= _USELESS * count
