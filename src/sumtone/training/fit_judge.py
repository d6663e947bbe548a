"""Fitting the judge: ridge regression on rated sentences."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sumtone.errors import SumtoneError, require
from sumtone.scorers.judge import GramTable, Judge
from sumtone.scorers.judge_features import grams, measures, tokens
from sumtone.text.ratings import Rated
from sumtone.text.vectors import Vector

PENALTIES = (1.5, 3.0, 6.0)
_FEWEST_SENTENCES = 25
_MOST_GRAMS = 150_000
_MOST_WORDS = 80_000
_VECTOR_SCALE = 2.0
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


def fit_judge(rated: Sequence[Rated], vectors: Mapping[str, Vector], seed: int = 0) -> FittedJudge:
    """Hold out a fifth, choose the penalty by cross-validation over the other four, and fit on those four.

    `vectors`, most frequent word first, may be empty.
    """
    linear_model = require("sklearn.linear_model", "train")
    held_out, *folds = fifths(rated, seed)
    rows = [row for fold in folds for row in fold]
    fold_of = np.repeat(range(len(folds)), [len(fold) for fold in folds])
    ratings = np.array([row.rating for row in rows])
    if not np.ptp(ratings):
        raise SumtoneError("the sentences all have the same rating; give some of each kind")
    word_rows, word_vectors = _word_table(vectors)
    table, features = _features([tokens(row.text) for row in rows], word_rows, word_vectors)

    def cross_validate(penalty: float) -> float:
        predicted = np.zeros(len(rows))
        for fold in range(len(folds)):
            inside = fold_of != fold
            ridge = linear_model.Ridge(penalty, tol=1e-3).fit(features[inside], ratings[inside])
            predicted[~inside] = ridge.predict(features[~inside])
        return spearman(predicted, ratings)

    cross_validated, penalty = max((cross_validate(penalty), penalty) for penalty in PENALTIES)
    ridge = linear_model.Ridge(penalty, tol=1e-3).fit(features, ratings)
    ends = [len(table.columns), len(ridge.coef_) - word_vectors.shape[1]]
    gram_weights, measure_weights, direction = np.split(ridge.coef_, ends)
    judge = Judge(  # Rounded as its file will be, so that the judge tested here is the one saved.
        table,
        gram_weights.astype(np.float16),
        measure_weights * _MEASURE_SCALE,
        dict(zip(word_rows, (word_vectors @ direction).astype(np.float16).tolist(), strict=True)),
        float(ridge.intercept_),
    )
    rho = spearman(judge.score([row.text for row in held_out]), [row.rating for row in held_out])
    return FittedJudge(judge, penalty, cross_validated, rho, len(rows), len(held_out))


def _word_table(vectors: Mapping[str, Vector]) -> tuple[dict[str, int], NDArray[np.float32]]:
    """The most frequent words' rows, and their vectors, all of one length: (words, width)."""
    rows = {word: at for at, word in enumerate(islice(vectors, _MOST_WORDS))}
    table = np.stack([vectors[word] for word in rows]) if rows else np.zeros((0, 0), np.float32)
    table *= _VECTOR_SCALE / np.maximum(np.linalg.norm(table, axis=1, keepdims=True), 1e-12)
    return rows, table


def _features(
    sentences: list[list[str]], word_rows: dict[str, int], word_vectors: NDArray[np.float32]
) -> tuple[GramTable, Any]:
    """The n-grams that recur, and a sparse row for each sentence: n-grams, measures, mean word vector."""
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
    known = ([word_rows[word] for word in map(str.lower, found) if word in word_rows] for found in sentences)
    means = np.array([word_vectors[rows].sum(axis=0) / max(len(rows), 1) for rows in known])
    return table, sparse.hstack([matrix, sparse.csr_matrix(np.hstack([dense, means]))], format="csr")
