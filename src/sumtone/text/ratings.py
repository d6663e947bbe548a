"""Sentences with ratings: BEAN's files (Pavlick & Tetreault, 2016), or a table."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sumtone.errors import SumtoneError
from sumtone.text.files import display_name, read_lines
from sumtone.text.tables import read_rows


class Rated(NamedTuple):
    text: str
    rating: float


def read_ratings(path: Path) -> list[Rated]:
    """The rated sentences of a file, or of a folder's files in name order. Unrated rows are skipped."""
    files = [path]
    if path.is_dir():
        files = sorted(file for file in path.iterdir() if file.is_file() and not file.name.startswith("."))
    rated = [
        Rated(text.strip(), _number(rating, file, line))
        for file in files
        for line, text, rating in _rows(file)
        if text.strip() and rating.strip()
    ]
    if not rated:
        raise SumtoneError(f"{display_name(path)} holds no rated sentences; check the path")
    return rated


def _rows(path: Path) -> Iterator[tuple[int, str, str]]:
    """Each row's line, text and rating."""
    lines = [(number, line) for number, line in enumerate(read_lines(path), start=1) if line.strip()]
    if lines and not _is_bean(lines[0][1]):
        for row in read_rows(path):
            column = row.column("rating", "score")
            if column is None:
                raise row.error("no rating column; give BEAN's files, or a table with text and rating")
            rating = row.fields[column]
            yield row.line, row.text("text", "sentence"), "" if rating is None else str(rating)
        return
    for number, line in lines:
        if line.count("\t") < 3:
            raise SumtoneError(
                f"{display_name(path)}, line {number}: too few fields; "
                "give the mean, ratings, id and sentence with tabs between"
            )
        mean, ratings, _, text = line.split("\t", 3)
        yield number, text, mean if ratings.strip() else ""


def _is_bean(first_line: str) -> bool:
    """BEAN has no header, so its first field is a number."""
    return "\t" in first_line and first_line.lstrip("-")[:1].isdigit()


def _number(rating: str, path: Path, line: int) -> float:
    try:
        value = float(rating)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise SumtoneError(
            f"{display_name(path)}, line {line}: {rating[:20]!r} is not a number; write ratings like -1.5"
        )
    return value
