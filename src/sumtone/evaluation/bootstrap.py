"""Confidence intervals and paired tests by resampling documents (Efron & Tibshirani, 1994)."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

RESAMPLES = 2000  # Enough to show p < 0.001, the papers' level.
_CELLS_AT_ONCE = 1 << 21


def resampled_sums(statistics: Floats, seed: int) -> Floats:
    """Column sums over each resample of the rows: (documents, columns) to (RESAMPLES, columns).

    The resamples depend only on the seed and the number of documents, so every system and metric meets the
    same ones: tests are paired, and asking for one more metric changes no other's interval.
    """
    count = len(statistics)
    # Unlike the newer generators, RandomState's stream is the same in every numpy release.
    random = np.random.RandomState(seed)
    step = max(_CELLS_AT_ONCE // count, 1)
    sums = []
    for done in range(0, RESAMPLES, step):
        draws = random.randint(count, size=(min(step, RESAMPLES - done), count), dtype=np.int32)
        times = np.array([np.bincount(draw, minlength=count) for draw in draws], dtype=np.float64)
        sums.append(times @ statistics)
    return np.concatenate(sums)


def interval(samples: Floats) -> tuple[float, float] | None:
    """The 95% percentile interval, over the resamples in which the score is defined."""
    defined = samples[np.isfinite(samples)]
    if not len(defined):
        return None
    low, high = np.percentile(defined, [2.5, 97.5])
    return float(low), float(high)


def p_value(difference: float, differences: Floats, documents: int) -> float:
    """Two-sided: how often resampled differences, centred on zero, are as large as the observed one.

    It is never less than the chance that all the documents favour one system by luck, which a bootstrap of
    a handful would otherwise claim.
    """
    defined = differences[np.isfinite(differences)]
    as_large = np.abs(defined - difference) >= abs(difference) - 1e-9  # A tie must survive rounding.
    return max(float((as_large.sum() + 1) / (len(defined) + 1)), 0.5 ** (documents - 1))
