"""Fitting a lexicon: a linear SVM between two lists of seed words (Chawla et al., section 4.1)."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from sumtone.errors import SumtoneError, require
from sumtone.scorers.formality import Lexicon
from sumtone.store.assets import ASSETS
from sumtone.text.vectors import WordVectors
from sumtone.text.wordlists import read_word_list
from sumtone.text.words import words

_PLAIN_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")
_SVM_COST = 0.1
_COMMON_WORDS = 5000
_FORMAL_RARITY = 0.4


@dataclass(frozen=True)
class Axis:
    """An axis of style: the words at its two ends, and how far a word's rarity moves it to the positive one."""

    positive: Sequence[str]
    negative: Sequence[str]
    rarity: float = 0.0

    def __post_init__(self) -> None:
        if both := sorted(set(self.positive) & set(self.negative)):
            raise SumtoneError(f"both seed lists hold {', '.join(both[:5])}; keep each word in one list")


def read_axis(
    positive: Path | None = None, negative: Path | None = None, rarity: float | None = None
) -> Axis:
    """The axis that two seed files give, or formality without them."""
    if positive is None and negative is None:
        positive, negative = (ASSETS / "formality" / f"{end}_seeds.txt" for end in ("formal", "informal"))
        rarity = _FORMAL_RARITY if rarity is None else rarity
    if positive is None or negative is None:
        raise SumtoneError("an axis needs seeds for both ends; give --positive and --negative together")
    return Axis(read_word_list(positive), read_word_list(negative), rarity or 0.0)


def is_plain_word(word: str) -> bool:
    """Whether a lexicon can hold this word: lower-case letters and inner apostrophes, so no numbers."""
    return word.islower() and _PLAIN_WORD.fullmatch(word) is not None


def fit_lexicon(
    source: WordVectors,
    axis: Axis,
    *,
    size: int = 100_000,
    dictionary: Collection[str] = (),
    neutral: Sequence[str] | None = None,
) -> Lexicon:
    """Score the seeds and up to `size` other words. The two seed lists' means end up 2 apart.

    `dictionary` is a spelling list, in its own case. Zero is the mean of Eq. 6 over the `neutral` texts,
    or without them the SVM's hyperplane.
    """
    seeds = {*axis.positive, *axis.negative}
    vocabulary = sorted({*_vocabulary(source, size, dictionary), *(seeds & source.vectors.keys())})
    distances = _distances(source, vocabulary, axis)
    ranks = np.array([source.ranks[word] + 1 for word in vocabulary])
    eligible = [word not in seeds and (not dictionary or word in dictionary) for word in vocabulary]
    distances += axis.rarity * np.maximum(np.log(ranks / _COMMON_WORDS), 0) * eligible
    scores = dict(zip(vocabulary, distances.tolist(), strict=True))
    for end in (axis.positive, axis.negative):
        # Vector files lack most contractions. A seed without a vector is a typical member of its list.
        typical = fmean(scores[word] for word in end if word in scores)
        scores |= {word: typical for word in end if word not in scores}
    zero = 0.0 if neutral is None else _zero(scores, neutral)
    return Lexicon({word: score - zero for word, score in scores.items()})


def _vocabulary(source: WordVectors, size: int, dictionary: Collection[str]) -> list[str]:
    """The dictionary's words, then the most frequent of the rest; never names."""

    def is_name(word: str) -> bool:
        capitalised = word.capitalize()
        rank = source.ranks.get(capitalised, len(source.ranks))
        if not dictionary:
            return 2 * rank < source.ranks[word]
        if word not in dictionary:
            return capitalised in dictionary or rank < source.ranks[word]
        return capitalised in dictionary and rank < source.ranks[word]

    common = [word for word in source.vectors if is_plain_word(word) and not is_name(word)]
    return sorted(common, key=lambda word: word not in dictionary)[:size]


def _distances(source: WordVectors, vocabulary: list[str], axis: Axis) -> NDArray[np.float64]:
    """Each word's signed distance to the hyperplane, in half the gap between the seed lists' means."""
    svm = require("sklearn.svm", "train")
    row = {word: at for at, word in enumerate(vocabulary)}
    positive, negative = (
        [row[word] for word in end if word in row] for end in (axis.positive, axis.negative)
    )
    if not positive or not negative:
        end = "negative" if positive else "positive"
        raise SumtoneError(f"none of the {end} seeds has a vector; check the seeds' and vectors' language")
    unit = np.stack([source.vectors[word] for word in vocabulary])
    unit /= np.maximum(np.linalg.norm(unit, axis=1, keepdims=True), 1e-12)
    labels = [1] * len(positive) + [0] * len(negative)
    model = svm.SVC(kernel="linear", C=_SVM_COST, class_weight="balanced")
    model.fit(unit[positive + negative], labels)
    distances: NDArray[np.float64] = unit @ model.coef_[0] + model.intercept_[0]
    gap = distances[positive].mean() - distances[negative].mean()
    if gap < 1e-9:
        raise SumtoneError("the vectors do not tell the two seed lists apart; give other seeds or vectors")
    distances *= 2 / gap
    return distances


def _zero(scores: dict[str, float], neutral: Sequence[str]) -> float:
    """The score to subtract from every word so that Eq. 6 averages 0 over these texts."""
    known = ([scores[word] for word in words(text) if word in scores] for text in neutral)
    texts = [found for found in known if found]
    if not texts:
        raise SumtoneError("the neutral texts hold no known word; give plain prose, one text a line")
    values = np.concatenate(texts)
    text_of = np.repeat(range(len(texts)), [len(text) for text in texts])

    def mean_score(zero: float) -> float:
        shifted = values - zero
        weights = np.maximum(np.bincount(text_of, abs(shifted)), 1e-12)
        return float((np.bincount(text_of, abs(shifted) * shifted) / weights).mean())

    return float(require("scipy.optimize", "train").brentq(mean_score, values.min() - 1, values.max() + 1))
