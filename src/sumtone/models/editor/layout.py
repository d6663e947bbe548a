"""The network's input: a sentence and all the edits on offer, in one pass.

Each edit's tokens follow the sentence's, but are given the distances that they would have in place of the old
phrase. They see the rest of the sentence and each other. The sentence sees only itself.
"""

import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from sumtone.models.editor.phrases import Edit, Entry, spaced

REACH = 48  # Longer distances count as this.
FEATURES = 6
WEAK_COST = 0.3  # Of an edit that is harmless but clumsy, beside one that is wrong.


class Inputs(NamedTuple):
    ids: NDArray[Any]  # (tokens,)
    distances: NDArray[Any]  # (tokens, tokens): the row's position less the column's, plus REACH.
    hidden: NDArray[Any]  # (tokens, tokens): true where the row may not see the column.
    new: NDArray[Any]  # (edits, tokens): weights that average each edit's tokens,
    old: NDArray[Any]  # and those of the phrase that it replaces.
    features: NDArray[Any]  # (edits, FEATURES)


def features(entry: Entry) -> list[float]:
    """The first is the entry's log-odds without a context, with its author's guess worth two verdicts."""
    guess, count = (entry.fit + 0.5) / 11, entry.good + entry.weak + entry.wrong
    odds = math.log((entry.good + 2 * guess) / (entry.wrong + WEAK_COST * entry.weak + 2 * (1 - guess)))
    seen = math.log1p(count) / 3
    return [odds, odds * seen, seen, guess, entry.wrong / (count + 1), entry.style == "formal"]


class Layout:
    def __init__(self, tokenizer: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True
        self._phrase = cache(self._encode_phrase)

    def _encode_phrase(self, phrase: str, opens: bool) -> list[int]:
        text = phrase[0].upper() + phrase[1:] if opens else spaced("a", phrase)
        ids: list[int] = self._tokenizer.encode(text, add_special_tokens=False).ids
        return ids if opens else ids[1:] or ids

    def inputs(self, sentence: str, edits: Sequence[Edit]) -> Inputs:
        encoded = self._tokenizer.encode(sentence.encode("utf-8", "replace").decode())
        length, ends = len(encoded.ids), [end for _, end in encoded.offsets[1:-1]]
        phrases = [self._phrase(edit.entry.new, not edit.start) for edit in edits]
        ids = np.array([*encoded.ids, *(each for phrase in phrases for each in phrase)], dtype=np.int64)
        places = np.arange(len(ids))
        distances = places[:, None] - places
        hidden = np.ones(distances.shape, dtype=bool)
        hidden[:, :length] = False
        new, old = np.zeros((2, len(edits), len(ids)), dtype=np.float32)
        at = length
        for index, (edit, phrase) in enumerate(zip(edits, phrases, strict=True)):
            first, stop = 1 + np.searchsorted(ends, [edit.start, edit.end], side="right")
            stop = max(stop, first + 1)
            own = slice(at, at + len(phrase))
            others = places[:length] + (places[:length] >= stop) * (len(phrase) - (stop - first))
            distances[own, :length] = first + np.arange(len(phrase))[:, None] - others
            hidden[own, first:stop], hidden[own, own] = True, False
            new[index, own], old[index, first:stop] = 1 / len(phrase), 1 / (stop - first)
            at = own.stop
        known = np.array([features(edit.entry) for edit in edits], np.float32)
        return Inputs(ids, distances.clip(-REACH, REACH) + REACH, hidden, new, old, known)
