"""Word vectors in word2vec's (text or binary), GloVe's and spaCy's formats."""

import gzip
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import IO, Any, cast

import numpy as np
from numpy.typing import NDArray

from sumtone.errors import SumtoneError, first_line
from sumtone.text.spacy_vectors import spacy_entries

Vector = NDArray[np.float32]
_Entry = tuple[str, Any]  # A word and its numbers, which are converted only if the word is kept.
_LONGEST_LINE = 1 << 20


@dataclass(frozen=True)
class WordVectors:
    ranks: dict[str, int]  # Every word's place in the file; all three formats put frequent words first.
    vectors: dict[str, Vector]  # Only the words that were asked for, in the file's order.


def read_vectors(path: Path, keep: Callable[[str], bool] = lambda word: True) -> WordVectors:
    """Read a word2vec or GloVe file, gzipped or not, or a spaCy model's folder."""
    ranks: dict[str, int] = {}
    vectors: dict[str, Vector] = {}
    try:
        for word, numbers in spacy_entries(path) if path.is_dir() else _file_entries(path):
            if word not in ranks:
                ranks[word] = len(ranks)
                if keep(word):
                    vectors[word] = _vector(word, numbers)
    except FileNotFoundError as error:
        raise SumtoneError(f"{error.filename} does not exist; check the path") from error
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise SumtoneError(
            f"cannot read word vectors from {path} ({first_line(error)}); "
            "give a whole word2vec or GloVe file, or a spaCy model's folder"
        ) from error
    return WordVectors(ranks, vectors)


def _vector(word: str, numbers: Any) -> Vector:
    try:
        with np.errstate(over="ignore"):
            vector = np.array(numbers, dtype=np.float32)
    except ValueError:
        raise ValueError(f"the vector of {word[:40]!r} is not all numbers") from None
    if not np.isfinite(vector).all():
        raise ValueError(f"the vector of {word[:40]!r} is not finite")
    return vector


def _file_entries(path: Path) -> Iterator[_Entry]:
    with path.open("rb") as raw:
        file = cast(IO[bytes], gzip.GzipFile(fileobj=raw)) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
        first = file.readline(_LONGEST_LINE).removeprefix(b"\xef\xbb\xbf")
        fields = first.split()
        if len(fields) != 2 or not all(field.isdigit() for field in fields):
            if not _is_text_entry(fields):
                raise ValueError("line 1 is neither a word2vec header nor a word and its numbers")
            yield from _text_entries(chain([first], file), len(fields) - 1, start=1)
            return
        count, width = map(int, fields)
        if not count or not 0 < width < _LONGEST_LINE:
            raise ValueError(f"its header promises {count} words of {width} numbers")
        after_header = file.tell()
        is_text = _is_text_entry(file.readline(_LONGEST_LINE).split())
        file.seek(after_header)
        found = 0
        for entry in _text_entries(file, width, start=2) if is_text else _binary_entries(file, width):
            found += 1
            yield entry
        if found != count:
            raise ValueError(f"its header promises {count} words and it holds {found}")


def _is_text_entry(fields: list[bytes]) -> bool:
    return len(fields) > 2 and all(map(_is_number, fields[1:]))


def _is_number(field: bytes) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True


def _text_entries(lines: Iterator[bytes], width: int, start: int) -> Iterator[_Entry]:
    for number, line in enumerate(lines, start):
        fields = line.split()
        if not fields:
            continue
        # GloVe has a few words with spaces in them, so only an extra number is an error.
        if len(fields) <= width or (len(fields) > width + 1 and b"." in fields[1] and _is_number(fields[1])):
            raise ValueError(f"line {number} has {len(fields) - 1} numbers, not {width}")
        yield b" ".join(fields[:-width]).decode(errors="replace"), fields[-width:]


def _binary_entries(file: IO[bytes], width: int) -> Iterator[_Entry]:
    size = 4 * width
    pending = b""
    while block := file.read(_LONGEST_LINE):
        pending += block
        start = 0
        while (space := pending.find(b" ", start)) >= 0 and space + 1 + size <= len(pending):
            word = pending[start:space].lstrip(b"\n").decode(errors="replace")
            yield word, np.frombuffer(pending, "<f4", width, space + 1)
            start = space + 1 + size
        pending = pending[start:]
    if pending.strip():
        raise ValueError("it ends in the middle of a vector")
