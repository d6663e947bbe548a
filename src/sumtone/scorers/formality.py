"""The lexical oracle (Chawla et al., section 4.1)."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from sumtone.store.assets import ASSETS
from sumtone.store.formats import Format
from sumtone.store.tensors import Arrays, read_tensors, write_tensors
from sumtone.text.words import words

FORMAT = Format("sumtone-lexicon", 1)
SHIPPED = ASSETS / "formality" / "lexicon.safetensors"


class Lexicon:
    """A score for each word on one axis of style. In the shipped lexicon, positive is formal."""

    def __init__(self, scores: Mapping[str, float]) -> None:
        self._scores = scores

    def __len__(self) -> int:
        return len(self._scores)

    @staticmethod
    def load(path: Path | None = None) -> "Lexicon":
        """Read a file that `sumtone fit lexicon` wrote; the shipped one by default."""
        if path is None:
            return _shipped()
        arrays, _ = read_tensors(path, FORMAT)
        listed = arrays["words"].tobytes().decode().split()
        return Lexicon(dict(zip(listed, arrays["scores"].tolist(), strict=True)))

    def save(self, path: Path) -> None:
        listed = sorted(self._scores)
        arrays: Arrays = {
            "words": np.frombuffer("\n".join(listed).encode(), dtype=np.uint8),
            "scores": np.array([self._scores[word] for word in listed], dtype=np.float16),
        }
        write_tensors(path, FORMAT, arrays)

    def word_score(self, word: str) -> float | None:
        """L(w), or None for an unknown word or a phrase."""
        found = words(word)
        return self._scores.get(found[0]) if len(found) == 1 else None

    def score(self, text: str, *, distinct: bool = False) -> float:
        """Eq. 6: the mean of the known words' scores, each weighted by its size; 0 if there are none.

        With `distinct` a word counts once, so that repeating it gains nothing.
        """
        tokens = dict.fromkeys(words(text)) if distinct else words(text)
        scores = [self._scores[word] for word in tokens if word in self._scores]
        weight = sum(map(abs, scores))
        return sum(abs(score) * score for score in scores) / weight if weight else 0.0


@cache
def _shipped() -> Lexicon:
    return Lexicon.load(SHIPPED)
