"""Fitting a lexicon: a linear SVM between two lists of seed words (Chawla et al., section 4.1)."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sumtone.errors import SumtoneError, require
from sumtone.scorers.formality import Lexicon
from sumtone.store.assets import ASSETS
from sumtone.text.vectors import WordVectors
from sumtone.text.wordlists import read_word_list
from sumtone.text.words import is_plain_word, words

_SVM_COST = 0.02
_COMMON_WORDS = 5000


@dataclass(frozen=True)
class Axis:
    """An axis of style: the words at its two ends, and two adjustments that favour the positive end."""

    positive: Sequence[str]
    negative: Sequence[str]
    rarity: float = 0.0  # Added to a score for each natural-log step that a word is rarer than common ones.
    gain: float = 1.0  # Multiplies positive scores, which Eq. 6 then also weights more.

    def __post_init__(self) -> None:
        if both := sorted(set(self.positive) & set(self.negative)):
            raise SumtoneError(f"both seed lists hold {', '.join(both[:5])}; keep each word in one list")
        if not (math.isfinite(self.rarity) and 0 < self.gain < math.inf):
            raise SumtoneError("rarity must be a number and gain must be above 0; try 0 and 1")


def read_axis(
    positive: Path | None = None,
    negative: Path | None = None,
    rarity: float | None = None,
    gain: float | None = None,
) -> Axis:
    """The axis that two seed files give, or formality without them."""
    if positive is None and negative is None:
        seeds = (read_word_list(ASSETS / "formality" / f"{end}_seeds.txt") for end in ("formal", "informal"))
        axis = Axis(next(seeds), next(seeds), rarity=0.45, gain=1.7)
    elif positive is None or negative is None:
        raise SumtoneError("an axis needs seeds for both ends; give --positive and --negative together")
    else:
        axis = Axis(read_word_list(positive), read_word_list(negative))
    return replace(
        axis, rarity=axis.rarity if rarity is None else rarity, gain=axis.gain if gain is None else gain
    )


def fit_lexicon(
    source: WordVectors,
    axis: Axis,
    *,
    size: int = 100_000,
    dictionary: Collection[str] = (),
    neutral: Sequence[str] | None = None,
) -> Lexicon:
    """Score the seeds and up to `size` other words, on a scale where the seeds lie near -1 and `axis.gain`.

    `dictionary` is a spelling list, in its own case. Zero is the mean of Eq. 6 over the `neutral` texts,
    or without them the SVM's hyperplane.
    """
    seeds = {*axis.positive, *axis.negative}
    vocabulary = sorted({*_vocabulary(source, size, dictionary), *(seeds & source.vectors.keys())})
    distances = _distances(source, vocabulary, axis)
    ranks = np.array([source.ranks[word] + 1 for word in vocabulary])
    eligible = [word not in seeds and (not dictionary or word in dictionary) for word in vocabulary]
    # Rare slang stays slang: the bonus fades out towards the negative seeds.
    bonus = np.maximum(np.log(ranks / _COMMON_WORDS), 0) * np.clip(1 + distances, 0, 1) * eligible
    scores = dict(zip(vocabulary, (distances + axis.rarity * bonus).tolist(), strict=True))
    for end, label in ((axis.positive, 1), (axis.negative, -1)):
        # A seed's label counts as much as its vector, and stands in where there is none (most contractions).
        scores |= {word: (scores.get(word, label) + label) / 2 for word in end}
    scores = {word: score * axis.gain if score > 0 else score for word, score in scores.items()}
    zero = 0.0 if neutral is None else _zero(scores, neutral)
    return Lexicon({word: score - zero for word, score in scores.items()})


def _vocabulary(source: WordVectors, size: int, dictionary: Collection[str]) -> list[str]:
    """The dictionary's words, then the most frequent of the rest; never names."""

    def is_name(word: str) -> bool:
        capitalised = word.capitalize()
        rank = source.ranks.get(capitalised, math.inf)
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
    high, low = distances[positive].mean(), distances[negative].mean()
    if high - low < 1e-9:
        raise SumtoneError("the vectors do not tell the two seed lists apart; give other seeds or vectors")
    if not low < 0 < high:  # Short lists lie wholly inside the margin, which leaves the intercept arbitrary.
        distances -= (high + low) / 2
    distances *= 2 / (high - low)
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
