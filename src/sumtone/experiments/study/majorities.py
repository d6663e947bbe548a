"""Comparing two summaries of each document by the majority of its raters (Chawla et al., section 7)."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb

import numpy as np

from sumtone.evaluation.bootstrap import interval, resampled_sums
from sumtone.experiments.study.collect import Ratings
from sumtone.experiments.study.material import Variant


@dataclass(frozen=True)
class Comparison:
    """Counts of documents, and percentages of them all."""

    wins: int
    ties: int
    losses: int
    with_ties: float
    without_ties: float
    intervals: dict[str, tuple[float, float] | None]
    p_value: float


def majority(differences: Sequence[int]) -> int:
    """1 or -1 where more than half of the raters lean that way, and otherwise 0."""
    half = len(differences) / 2
    return (sum(each > 0 for each in differences) > half) - (sum(each < 0 for each in differences) > half)


def sign_test(wins: int, losses: int) -> float:
    """Exact and two-sided."""
    count = wins + losses
    return min(1.0, 2 * sum(comb(count, k) for k in range(min(wins, losses) + 1)) / (1 << count))


def compare(
    documents: Sequence[Sequence[Ratings]], first: Variant, second: Variant, question: str, *, lower: bool
) -> Comparison:
    """How often `first` is rated above `second`; with `lower`, below it."""

    def difference(ratings: Ratings) -> int:
        scores = {variant: given[question] for variants, given in ratings.items() for variant in variants}
        return (scores[first] - scores[second]) * (-1 if lower else 1)

    outcomes = [majority([difference(ratings) for ratings in raters]) for raters in documents]
    wins, ties, losses = (outcomes.count(outcome) for outcome in (1, 0, -1))
    counted = np.array([[outcome >= 0, outcome > 0] for outcome in outcomes], dtype=np.float64)
    resampled = 100 * resampled_sums(counted, seed=0) / len(outcomes)
    return Comparison(
        wins,
        ties,
        losses,
        with_ties=100 * (wins + ties) / len(outcomes),
        without_ties=100 * wins / len(outcomes),
        intervals={"with_ties": interval(resampled[:, 0]), "without_ties": interval(resampled[:, 1])},
        p_value=sign_test(wins, losses),
    )
