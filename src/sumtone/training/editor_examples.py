"""What the editor is trained on: a phrasebook, and which of its edits each rewritten sentence made."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sumtone.errors import SumtoneError
from sumtone.models.editor.phrases import STYLES, Edit, Entry, Key, Phrasebook, key_of, tokens_of
from sumtone.text.tables import read_rows

# An entry is dropped once it has been offered this often, and taken under this share of the times.
_FAIR_TRIAL, _USELESS = 12, 0.04


@dataclass(frozen=True)
class Rewritten:
    sentence: str
    versions: dict[str, str]  # By style.


def read_phrasebook(path: Path) -> Phrasebook:
    """A table with the columns phrase, formal and informal. Substitutes are parted by " / ", and * is safe."""
    entries: dict[tuple[str, Key, Key], Entry] = {}
    for row in read_rows(path):
        old = row.text("phrase").strip()
        row.text(*STYLES)  # Lists the columns present if none of these is.
        for style in STYLES:
            for rank, marked in enumerate(str(row.get(style) or "").split(" / ")):
                new = marked.strip(" *")
                if old and new and key_of(new) != key_of(old):
                    entry = Entry(style, old, new, marked.rstrip().endswith("*"), rank)
                    entries.setdefault((style, key_of(old), entry.new_key), entry)
    if not entries:
        raise SumtoneError(f"{path} has no phrase with a substitute; check the file")
    return Phrasebook(entries.values())


def read_rewritten(paths: Sequence[Path]) -> list[Rewritten]:
    found = []
    for row in (row for path in paths for row in read_rows(path)):
        row.text(*STYLES)
        versions = {style: row.text(style).strip() for style in STYLES if row.get(style)}
        if (sentence := row.text("sentence").strip()) and versions:
            found.append(Rewritten(sentence, versions))
    return found


def edits_made(sentence: str, rewrite: str, offers: Sequence[Edit]) -> list[Edit]:
    """The offers that, with the fewest other changes, turn the sentence into the rewrite."""
    tokens, wanted = tokens_of(sentence), tuple(token.key for token in tokens_of(rewrite))
    stops = {token.end: at + 1 for at, token in enumerate(tokens)}
    # The cheapest way to each pair of positions. A change that no offer explains costs most.
    best: dict[tuple[int, int], tuple[float, list[Edit]]] = {(0, 0): (0.0, [])}
    for at in range(len(tokens) + 1):
        here = [edit for edit in offers if tokens[at:] and edit.start == tokens[at].start]
        for place in range(len(wanted) + 1):
            cost, made = best[at, place]
            moves = [(at + 1, place, cost + 1, made), (at, place + 1, cost + 1, made)]
            if tokens[at:] and wanted[place : place + 1] == (tokens[at].key,):
                moves.append((at + 1, place + 1, cost, made))
            for edit in here:
                new = edit.entry.new_key
                if wanted[place : place + len(new)] == new:
                    moves.append((stops[edit.end], place + len(new), cost + 0.1, [*made, edit]))
            for next_at, next_place, total, edits in moves:
                if total < best.get((next_at, next_place), (total + 1, []))[0]:
                    best[next_at, next_place] = total, edits
    return best[len(tokens), len(wanted)][1]


def choices(row: Rewritten, phrasebook: Phrasebook) -> dict[Edit, bool]:
    """Whether each offer was taken. Those that start within a taken edit had no turn, and are left out."""
    found = {}
    for style, rewrite in row.versions.items():
        offers = phrasebook.offers(row.sentence, [style])
        made = edits_made(row.sentence, rewrite, offers)
        found |= {
            edit: edit in made
            for edit in offers
            if not any(each.start < edit.start < each.end for each in made)
        }
    return found


def counted(phrasebook: Phrasebook, rows: Sequence[Rewritten]) -> Phrasebook:
    """With how often each entry was offered and taken, less those that proved useless."""
    counts = Counter((edit.entry, taken) for row in rows for edit, taken in choices(row, phrasebook).items())
    entries = (
        replace(entry, offered=counts[entry, False] + counts[entry, True], taken=counts[entry, True])
        for entry in phrasebook.entries
    )
    return Phrasebook(
        each for each in entries if each.offered < _FAIR_TRIAL or each.taken >= _USELESS * each.offered
    )
