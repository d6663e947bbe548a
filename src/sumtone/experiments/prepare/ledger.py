"""The one pass over the input. Texts go to a file; memory keeps a few numbers for each row."""

import hashlib
import json
import re
import string
from array import array
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import IO

import numpy as np
from numpy.typing import NDArray

from sumtone.experiments.prepare.quality import fault
from sumtone.scorers.formality import Lexicon
from sumtone.text.documents import Failure, is_blank
from sumtone.text.lenient import is_damaged
from sumtone.text.summary_pairs import Pair

_ROWS_A_NOTE = 100_000
_TELLING_WORDS = 10  # Different articles share shorter summaries by chance.
_ASCII_MARKS = (string.punctuation + string.whitespace).encode()
_MARKS = re.compile(r"\W+")


class Fate(IntEnum):
    """A row's split, or why it was dropped. Of duplicates, the one with the lowest value stays."""

    TEST = 0
    VALIDATION = 1
    TRAIN = 2
    UNREADABLE = 3
    NO_ARTICLE = 4
    NO_SUMMARY = 5
    POOR_SUMMARY = 6
    LENGTH = 7
    DUPLICATE = 8
    NOT_SELECTED = 9

    @property
    def key(self) -> str:
        return self.name.lower()


@dataclass(frozen=True)
class Ledger:
    """Every array has an item for each row, in the order read. The later steps change `fate`."""

    domains: dict[str, slice]
    fate: NDArray[np.uint8]
    score: NDArray[np.float64]
    article_words: NDArray[np.uint32]
    summary_words: NDArray[np.uint32]
    article_key: NDArray[np.uint64]
    summary_key: NDArray[np.uint64]  # 0 for a summary too short to show a duplicate.
    id_key: NDArray[np.uint64]
    several_summaries: NDArray[np.bool_]

    @property
    def kept(self) -> NDArray[np.bool_]:
        return self.fate <= Fate.TRAIN


def survey(
    domains: Mapping[str, Iterable[Pair | Failure]],
    spool: IO[str],
    lexicon: Lexicon,
    seed: int,
    note: Callable[[str], None],
) -> Ledger:
    """Judge each row by itself, and write it to `spool` as a line of JSON."""
    fates, several, scores = array("B"), array("B"), array("d")
    article_words, summary_words = array("I"), array("I")
    article_keys, summary_keys, id_keys = array("Q"), array("Q"), array("Q")
    spans = {}
    for domain, rows in domains.items():
        start = len(fates)
        for count, row in enumerate(rows, start=1):
            pair = _tidied(row)
            fate, detail = (Fate.UNREADABLE, row.error) if isinstance(row, Failure) else _first_fate(pair)
            article, summary = (pair.article, pair.summaries[0]) if fate <= Fate.TRAIN else ("", "")
            spool.write(json.dumps([pair.id, domain, pair.place, article, pair.summaries, detail]) + "\n")
            fates.append(fate)
            several.append(len(pair.summaries) > 1)
            scores.append(lexicon.score(summary))
            article_words.append(len(article.split()))
            summary_words.append(len(summary.split()))
            article_keys.append(_key(_letters(article), seed))
            summary_keys.append(_key(_letters(summary), seed) if summary_words[-1] >= _TELLING_WORDS else 0)
            id_keys.append(_key(pair.id, seed))
            if count % _ROWS_A_NOTE == 0:
                note(f"{domain}: read {count:,} rows")
        spans[domain] = slice(start, len(fates))
    return Ledger(
        spans,
        fate=np.frombuffer(fates, np.uint8),
        score=np.frombuffer(scores, np.float64),
        article_words=np.frombuffer(article_words, np.uint32),
        summary_words=np.frombuffer(summary_words, np.uint32),
        article_key=np.frombuffer(article_keys, np.uint64),
        summary_key=np.frombuffer(summary_keys, np.uint64),
        id_key=np.frombuffer(id_keys, np.uint64),
        several_summaries=np.frombuffer(several, np.bool_),
    )


def _tidied(row: Pair | Failure) -> Pair:
    if isinstance(row, Failure):
        return Pair(str(row.id), "", "", [])
    summaries = [summary.strip() for summary in row.summaries if not is_blank(summary)]
    return Pair(row.id, row.place, row.article.strip(), summaries, row.split)


def _first_fate(pair: Pair) -> tuple[Fate, str]:
    if any(map(is_damaged, (pair.article, *pair.summaries))):
        return Fate.UNREADABLE, "it has bytes that are not text"
    if is_blank(pair.article):
        return Fate.NO_ARTICLE, ""
    if not pair.summaries:
        return Fate.NO_SUMMARY, ""
    if pair.split in ("validation", "test"):  # Left whole, so that results compare with other people's.
        return Fate[pair.split.upper()], ""
    found = fault(pair.summaries[0])
    return (Fate.POOR_SUMMARY, found) if found else (Fate.TRAIN, "")


def _letters(text: str) -> str:
    """What is left without case, spacing and punctuation. Bytes are many times quicker than the pattern."""
    text = text.casefold().encode().translate(None, _ASCII_MARKS).decode()
    return text if text.isascii() else _MARKS.sub("", text)


def _key(text: str, seed: int) -> int:
    """Seeded, so that sorting by key is also a shuffle that does not depend on the order of the input."""
    data = f"{seed} {text}".encode(errors="surrogatepass")
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest())
