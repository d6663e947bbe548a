"""Classifying premise and hypothesis pairs of any length with a network that has a fixed window."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from sumtone.scorers.weights import Floats

Ids = tuple[int, ...]
Pair = tuple[Ids, Ids]
_BATCH_TOKENS = 1024


def windows(ids: Ids, size: int, overlap: int) -> list[Ids]:
    """The fewest evenly spaced runs of `size` ids that cover `ids` and share at least `overlap`."""
    spare = len(ids) - size
    if spare <= 0:
        return [ids]
    steps = -(-spare // (size - overlap))
    return [ids[start : start + size] for start in (spare * step // steps for step in range(steps + 1))]


def length_batches(lengths: Sequence[int], tokens: int) -> Iterator[list[int]]:
    """Indexes in order of length, in batches that hold at most `tokens` once padded."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > tokens:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


class PairClassifier(ABC):
    """Nothing is cut off. A long premise is read in overlapping windows, and the one that best entails the
    hypothesis counts. A long hypothesis is read in parts, and the least entailed counts.
    """

    labels: tuple[str, ...]  # One of them is "entailment".
    window: int  # The most tokens that a premise and its hypothesis may have together.

    @abstractmethod
    def encode(self, text: str) -> Ids: ...

    @abstractmethod
    def classify_ids(self, pairs: Sequence[Pair]) -> Floats:
        """(pairs, labels) probabilities for one batch of pairs that fit the window."""

    def probabilities(self, premises: Sequence[str], hypotheses: Sequence[str]) -> list[float]:
        """For each pair, the probability that the premise entails the hypothesis."""
        return [float(value) for value in self.classify(premises, hypotheses)[:, self._entailment]]

    def classify(self, premises: Sequence[str], hypotheses: Sequence[str]) -> Floats:
        """(pairs, labels) probabilities."""
        encode = cache(self.encode)
        plans = [
            self._plan(encode(first), encode(second))
            for first, second in zip(premises, hypotheses, strict=True)
        ]
        pairs = list(dict.fromkeys(pair for plan in plans for part in plan for pair in part))
        scored: dict[Pair, Floats] = {}
        for indexes in length_batches([len(first) + len(second) for first, second in pairs], _BATCH_TOKENS):
            batch = [pairs[index] for index in indexes]
            scored.update(zip(batch, self.classify_ids(batch), strict=True))

        def entailed(pair: Pair) -> float:
            return float(scored[pair][self._entailment])

        rows = [scored[min((max(part, key=entailed) for part in plan), key=entailed)] for plan in plans]
        return np.array(rows, dtype=np.float32).reshape(len(rows), len(self.labels))

    @property
    def _entailment(self) -> int:
        return self.labels.index("entailment")

    def _plan(self, premise: Ids, hypothesis: Ids) -> list[list[Pair]]:
        """For each part of the hypothesis, its pairs with each window of the premise."""
        parts = windows(hypothesis, max(self.window - len(premise), self.window // 2), overlap=0)
        room = self.window - len(parts[0])
        return [[(window, part) for window in windows(premise, room, overlap=room // 4)] for part in parts]
