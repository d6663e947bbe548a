"""Comparing two summaries of each document by the majority of its raters (Chawla et al., section 7)."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb, sqrt
from statistics import NormalDist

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
    intervals: dict[str, tuple[float, float]]
    p_value: float


def majority(differences: Sequence[int]) -> int:
    """1 or -1 where more than half of the raters lean that way, and otherwise 0."""
    half = len(differences) / 2
    return (sum(each > 0 for each in differences) > half) - (sum(each < 0 for each in differences) > half)


def sign_test(wins: int, losses: int) -> float:
    """Exact and two-sided."""
    count = wins + losses
    return min(1.0, 2 * sum(comb(count, k) for k in range(min(wins, losses) + 1)) / (1 << count))


def wilson_interval(hits: int, count: int) -> tuple[float, float]:
    """95%, as percentages. A bootstrap would claim certainty wherever a few documents all agree."""
    z = NormalDist().inv_cdf(0.975)
    middle, reach = hits + z**2 / 2, z * sqrt(hits * (count - hits) / count + z**2 / 4)
    low, high = (100 * end / (count + z**2) for end in (middle - reach, middle + reach))
    return max(low, 0.0), min(high, 100.0)


def compare(
    documents: Sequence[Sequence[Ratings]], first: Variant, second: Variant, question: str, *, lower: bool
) -> Comparison:
    """How often `first` is rated above `second`; with `lower`, below it."""

    def difference(ratings: Ratings) -> int:
        scores = {variant: given[question] for variants, given in ratings.items() for variant in variants}
        return (scores[first] - scores[second]) * (-1 if lower else 1)

    outcomes = [majority([difference(ratings) for ratings in raters]) for raters in documents]
    wins, ties, losses = (outcomes.count(outcome) for outcome in (1, 0, -1))
    return Comparison(
        wins,
        ties,
        losses,
        with_ties=100 * (wins + ties) / len(outcomes),
        without_ties=100 * wins / len(outcomes),
        intervals={
            "with_ties": wilson_interval(wins + ties, len(outcomes)),
            "without_ties": wilson_interval(wins, len(outcomes)),
        },
        p_value=sign_test(wins, losses),
    )
