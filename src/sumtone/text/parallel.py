"""The same text in several styles: a table with a column for each, or line-aligned files as in GYAFC."""

from collections.abc import Iterator
from pathlib import Path

from sumtone.errors import SumtoneError
from sumtone.text.files import read_lines
from sumtone.text.sentences import split_sentences
from sumtone.text.tables import read_rows
from sumtone.text.words import words

Versions = dict[str, str]  # By style.

# Beyond these, a clause has moved to another sentence, and the pair would teach dropping or inventing one.
_MOST_LENGTH_RATIO = 1.6
_MOST_STRAY_WORDS = 2


def read_parallel(path: Path, styles: list[str]) -> tuple[list[Versions], int]:
    """The versions, sentence by sentence where they line up, and how many rows had fewer than two."""
    found: list[Versions] = []
    skipped = 0
    for row in _lines(path, styles) if path.is_dir() else _rows(path, styles):
        versions = {style: text.strip() for style, text in row.items() if text.strip()}
        if len(versions) < 2:
            skipped += 1
        else:
            found += _by_sentence(versions) or [versions]
    if not found:
        raise SumtoneError(f"{path} has no text in two of {', '.join(styles)}; check the file")
    return found, skipped


def _rows(path: Path, styles: list[str]) -> Iterator[Versions]:
    for row in read_rows(path):
        row.text(*styles)  # Lists the columns present if none of these is.
        yield {style: row.text(style) for style in styles if row.get(style) is not None}


def _lines(folder: Path, styles: list[str]) -> Iterator[Versions]:
    files = {style: folder / style for style in styles if (folder / style).is_file()}
    # Where a corpus has references, its two plain files are unrelated sources.
    if (reference := folder / f"{styles[0]}.ref0").is_file():
        files[styles[0]] = reference
    if len(files) < 2:
        raise SumtoneError(f"{folder} needs line-aligned files named after two of {', '.join(styles)}")
    lines = [read_lines(file) for file in files.values()]
    if len(set(map(len, lines))) > 1:
        counts = ", ".join(
            f"{file} has {len(each)}" for file, each in zip(files.values(), lines, strict=True)
        )
        raise SumtoneError(f"the files must have the same number of lines: {counts}")
    for texts in zip(*lines, strict=True):
        yield dict(zip(files, texts, strict=True))


def _by_sentence(versions: Versions) -> list[Versions]:
    """Nothing, unless each sentence has its counterpart in every version."""
    split = [split_sentences(text) for text in versions.values()]
    if len(set(map(len, split))) > 1:
        return []
    rows = list(zip(*split, strict=True))
    telling = [[{word for word in words(text) if len(word) > 3} for text in row] for row in rows]
    for index, row in enumerate(rows):
        lengths = [len(text.split()) for text in row]
        others = set().union(*(each for at, other in enumerate(telling) if at != index for each in other))
        stray = (set.union(*telling[index]) - set.intersection(*telling[index])) & others
        if max(lengths) > _MOST_LENGTH_RATIO * min(lengths) + 2 or len(stray) > _MOST_STRAY_WORDS:
            return []
    return [dict(zip(versions, row, strict=True)) for row in rows]
