"""A second opinion on formality: a linear model of people's ratings, which never sees the lexicon."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from sumtone.scorers.judge_features import grams, measures, tokens
from sumtone.store.assets import ASSETS
from sumtone.store.formats import Format
from sumtone.store.tensors import Arrays, read_tensors, write_tensors
from sumtone.text.sentences import split_sentences
from sumtone.text.words import words

FORMAT = Format("sumtone-judge", 1)
SHIPPED = ASSETS / "formality" / "judge.safetensors"


@dataclass(frozen=True)
class GramTable:
    """The n-grams that the judge knows, each with a column and an inverse document frequency."""

    columns: Mapping[str, int]
    idf: NDArray[np.float16]

    def tf_idf(self, counts: Mapping[str, int]) -> tuple[list[int], NDArray[np.float64]]:
        """A sentence's sparse vector of unit length: its columns, and their values."""
        known = [gram for gram in counts if gram in self.columns]
        columns = [self.columns[gram] for gram in known]
        values = (1 + np.log([counts[gram] for gram in known])) * self.idf[columns]
        return columns, values / (math.sqrt(values @ values) or 1)


@dataclass(frozen=True)
class Judge:
    """Predicts a rating on its training data's scale: for the shipped judge, -3 (informal) to 3 (formal)."""

    table: GramTable
    gram_weights: NDArray[np.float16]
    measure_weights: NDArray[np.float64]
    word_weights: Mapping[str, float]  # A linear function of each word's vector, worked out in advance.
    intercept: float

    @staticmethod
    def load(path: Path | None = None) -> "Judge":
        """Read a file that `sumtone fit judge` wrote; the shipped one by default."""
        if path is None:
            return _shipped()
        arrays, details = read_tensors(path, FORMAT)
        columns = {gram: at for at, gram in enumerate(arrays["grams"].tobytes().decode().split("\n"))}
        table = GramTable(columns, arrays["idf"])
        listed = arrays["words"].tobytes().decode().split()
        word_weights = dict(zip(listed, arrays["word_weights"].tolist(), strict=True))
        return Judge(
            table, arrays["gram_weights"], arrays["measure_weights"], word_weights, details["intercept"]
        )

    def save(self, path: Path) -> None:
        listed = sorted(self.table.columns, key=self.table.columns.__getitem__)
        arrays: Arrays = {
            "grams": np.frombuffer("\n".join(listed).encode(), dtype=np.uint8),
            "idf": self.table.idf,
            "gram_weights": self.gram_weights,
            "measure_weights": self.measure_weights,
            "words": np.frombuffer("\n".join(self.word_weights).encode(), dtype=np.uint8),
            "word_weights": np.array(list(self.word_weights.values()), dtype=np.float16),
        }
        write_tensors(path, FORMAT, arrays, {"intercept": self.intercept})

    def score(self, texts: Sequence[str]) -> list[float]:
        """For each text, the mean over its sentences; 0 for a text without words."""
        sentences = ([part for part in split_sentences(text) if words(part)] for text in texts)
        return [fmean(map(self.sentence_score, parts)) if parts else 0.0 for parts in sentences]

    def sentence_score(self, sentence: str) -> float:
        found = tokens(sentence)
        columns, values = self.table.tf_idf(grams(found))
        total = values @ self.gram_weights[columns] + self.measure_weights @ measures(found)
        known = [self.word_weights[word] for word in map(str.lower, found) if word in self.word_weights]
        return float(total) + (fmean(known) if known else 0.0) + self.intercept


@cache
def _shipped() -> Judge:
    return Judge.load(SHIPPED)
