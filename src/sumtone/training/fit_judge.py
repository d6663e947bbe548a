"""Fitting the judge: ridge regression on rated sentences."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sumtone.errors import SumtoneError, require
from sumtone.scorers.judge import GramTable, Judge
from sumtone.scorers.judge_features import grams, measures, tokens
from sumtone.text.ratings import Rated

PENALTIES = (1.0, 2.0, 4.0)
_FEWEST_SENTENCES = 25
_MOST_GRAMS = 150_000
_MEASURE_SCALE = 0.3  # Near the size of the n-gram features, which lets the solver converge quickly.


@dataclass(frozen=True)
class FittedJudge:
    judge: Judge
    penalty: float
    cross_validated: float  # Spearman's rho inside the training rows, at that penalty.
    held_out: float  # Spearman's rho of this very judge on the rows that it never saw.
    trained_on: int
    tested_on: int


def fifths(rated: Sequence[Rated], seed: int = 0) -> list[list[Rated]]:
    """Five random parts. Copies of a sentence stay together, so that none is both trained and tested on."""
    copies: dict[str, list[Rated]] = {}
    for row in rated:
        copies.setdefault(" ".join(tokens(row.text)).lower(), []).append(row)
    if len(copies) < _FEWEST_SENTENCES:
        raise SumtoneError(
            f"there are {len(copies)} different rated sentences; give at least {_FEWEST_SENTENCES}"
        )
    generator = random.Random(seed)
    groups = sorted(copies.values(), key=lambda _: generator.random())
    return [[row for group in groups[part::5] for row in group] for part in range(5)]


def spearman(scores: Any, ratings: Any) -> float:
    """Spearman's rho; 0 when either side is constant."""
    if not np.ptp(scores) or not np.ptp(ratings):
        return 0.0
    return float(require("scipy.stats", "train").spearmanr(scores, ratings).statistic)


def fit_judge(rated: Sequence[Rated], seed: int = 0) -> FittedJudge:
    """Hold out a fifth, choose the penalty by cross-validation over the other four, and fit on those four."""
    linear_model = require("sklearn.linear_model", "train")
    held_out, *folds = fifths(rated, seed)
    rows = [row for fold in folds for row in fold]
    fold_of = np.repeat(range(len(folds)), [len(fold) for fold in folds])
    ratings = np.array([row.rating for row in rows])
    if not np.ptp(ratings):
        raise SumtoneError("the sentences all have the same rating; give some of each kind")
    table, features = _features([tokens(row.text) for row in rows])

    def cross_validate(penalty: float) -> float:
        predicted = np.zeros(len(rows))
        for fold in range(len(folds)):
            inside = fold_of != fold
            ridge = linear_model.Ridge(penalty).fit(features[inside], ratings[inside])
            predicted[~inside] = ridge.predict(features[~inside])
        return spearman(predicted, ratings)

    cross_validated, penalty = max((cross_validate(penalty), penalty) for penalty in PENALTIES)
    ridge = linear_model.Ridge(penalty).fit(features, ratings)
    gram_weights, measure_weights = np.split(ridge.coef_, [len(table.columns)])
    judge = Judge(
        table, gram_weights.astype(np.float16), measure_weights * _MEASURE_SCALE, float(ridge.intercept_)
    )
    rho = spearman(judge.score([row.text for row in held_out]), [row.rating for row in held_out])
    return FittedJudge(judge, penalty, cross_validated, rho, len(rows), len(held_out))


def _features(sentences: list[list[str]]) -> tuple[GramTable, Any]:
    """The n-grams seen in two sentences or more, and a sparse matrix: (sentences, n-grams + measures)."""
    sparse = require("scipy.sparse", "train")
    counts = [grams(sentence) for sentence in sentences]
    seen = Counter(gram for found in counts for gram in found)
    kept = sorted(gram for gram, count in seen.most_common(_MOST_GRAMS) if count > 1)
    idf = 1 + np.log(len(sentences) / np.array([seen[gram] for gram in kept]))
    table = GramTable({gram: at for at, gram in enumerate(kept)}, idf.astype(np.float16))
    columns, values = zip(*map(table.tf_idf, counts), strict=True)
    starts = np.cumsum([0, *map(len, columns)])
    matrix = sparse.csr_matrix(
        (np.concatenate(values), np.concatenate(columns), starts), shape=(len(sentences), len(kept))
    )
    dense = _MEASURE_SCALE * np.array([measures(sentence) for sentence in sentences])
    return table, sparse.hstack([matrix, dense], format="csr")
