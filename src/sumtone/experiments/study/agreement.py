"""How far raters agree: Krippendorff's alpha for ordinal ratings, which allows for missing ones."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from sumtone.evaluation.bootstrap import Floats, interval, resampled_sums
from sumtone.experiments.study.collect import Ratings
from sumtone.experiments.study.questions import SCALE

_POINTS = len(SCALE)


@dataclass(frozen=True)
class Agreement:
    """`exact` and `within_one` are percentages of pairs of ratings. None stands for undefined."""

    alpha: float | None
    interval: tuple[float, float] | None
    exact: float | None
    within_one: float | None


def coincidences(summaries: Iterable[Sequence[int]]) -> Floats:
    """(points, points): how often two raters gave a summary these ratings. Each rating weighs 1 in all."""
    matrix = np.zeros((_POINTS, _POINTS))
    for ratings in summaries:
        if len(ratings) > 1:
            counts = np.array([ratings.count(point) for point in SCALE])
            matrix += (np.outer(counts, counts) - np.diag(counts)) / (len(ratings) - 1)
    return matrix


def ordinal_alpha(matrices: Floats) -> Floats:
    """(count, points, points) to (count,); NaN where the ratings do not vary."""
    totals = matrices.sum(axis=2)
    ranks = totals.cumsum(axis=1) - totals / 2
    distances = (ranks[:, :, None] - ranks[:, None, :]) ** 2
    observed = (matrices * distances).sum(axis=(1, 2))
    expected = (totals[:, :, None] * totals[:, None, :] * distances).sum(axis=(1, 2))
    with np.errstate(invalid="ignore"):
        return np.asarray(1 - (totals.sum(axis=1) - 1) * observed / expected)


def agreement(documents: Sequence[Sequence[Ratings]], question: str) -> Agreement:
    matrices = np.array(
        [
            coincidences([ratings[summary][question] for ratings in raters] for summary in raters[0])
            for raters in documents
        ]
    )
    whole = matrices.sum(axis=0)
    if not whole.any():
        return Agreement(None, None, None, None)
    alpha = float(ordinal_alpha(whole[None])[0])
    resampled = resampled_sums(matrices.reshape(len(matrices), -1), seed=0).reshape(-1, _POINTS, _POINTS)
    gaps = np.abs(np.subtract.outer(SCALE, SCALE))
    exact, within_one = (float(100 * whole[gaps <= gap].sum() / whole.sum()) for gap in (0, 1))
    return Agreement(
        alpha if np.isfinite(alpha) else None, interval(ordinal_alpha(resampled)), exact, within_one
    )
