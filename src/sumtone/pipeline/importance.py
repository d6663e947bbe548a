"""How much each passage of a document matters to its summary."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from sumtone.pipeline.context import leans_back
from sumtone.pipeline.cues import cue_scores, is_reported
from sumtone.pipeline.terms import Vector, centroid, similarity, vectors
from sumtone.scorers.saliency import SaliencyTagger
from sumtone.text.passage import Passage

Values = NDArray[np.float64]

# Each feature's weight in a working document and in a news story.
_WEIGHTS = {
    "opening": (0.15, 0.9),
    "ending": (0.05, 0.0),
    "late turn": (0.4, 0.0),
    "centrality": (0.3, 0.2),
    "focus": (0.3, 0.3),
    "cue": (0.5, 0.1),
    "beside a cue": (0.1, 0.0),
    "saliency": (0.3, 0.1),
}
_HALF_WEIGHT_WORDS = 100  # How far from either end a passage has half of that end's weight.
_NEWS_SHARES = (0.04, 0.16)  # The shares of reported speech at which a text starts to be news, and is.
_NEWS_WORDS = (2000, 4000)  # The lengths at which it starts to be too long for one story, and is.
_STRONGEST_CUE = 1.6
_EARLIEST_TURN = 0.7  # What a cue keeps when every other turn comes after it.
_FULL_SENTENCE = 8
_DEPENDENT = 0.85
_HEADING = 0.25
_TAGGED = 1000
_TAGGED_CHARACTERS = 400


@dataclass(frozen=True)
class Assessment:
    """One entry a passage in each list. `news` runs from 0, a working document, to 1, a news story."""

    scores: list[float]
    cues: list[float]
    vectors: list[Vector]
    news: float


def assess(passages: Sequence[Passage], overruling: Container[Passage] = ()) -> Assessment:
    """A passage in `overruling` reverses an earlier one, which is the strongest cue there is."""
    if not passages:
        return Assessment([], [], [], 0.0)
    texts = [passage.text for passage in passages]
    bags = vectors(texts)
    lengths = np.array([len(text.split()) for text in texts])
    headings = np.array([passage.heading for passage in passages])
    news = float(
        np.interp(sum(map(is_reported, texts)) / len(texts), _NEWS_SHARES, (0, 1))
        * np.interp(lengths.sum(), _NEWS_WORDS, (1, 0))
    )
    weights = {name: work + news * (story - work) for name, (work, story) in _WEIGHTS.items()}

    turns = np.array([passage.turn for passage in passages])
    recency = 1 - (1 - _EARLIEST_TURN) * (turns.max() - turns) / max(1, np.ptp(turns))
    cues = np.minimum(cue_scores(texts), _STRONGEST_CUE) * ~headings
    cues[[passage in overruling for passage in passages]] = _STRONGEST_CUE
    read = lengths.cumsum()
    opening = 1 / (1 + (read - lengths) / _HALF_WEIGHT_WORDS)
    padded = np.pad(cues, 1)
    features = {
        "opening": opening,
        "ending": 1 / (1 + (read[-1] - read) / _HALF_WEIGHT_WORDS),
        "late turn": recency - recency.min(),
        "centrality": _closeness(bags, np.ones(len(bags))),
        "focus": _closeness(bags, opening**2 + (1 - news) * cues**2),
        "cue": cues * recency,
        "beside a cue": np.maximum(padded[:-2], padded[2:]),
    }
    scores = np.sum([weights[name] * values for name, values in features.items()], axis=0)
    scores += weights["saliency"] * _saliency(texts, np.argsort(-scores, kind="stable")[:_TAGGED].tolist())
    scores *= np.minimum(1, lengths / _FULL_SENTENCE) ** 0.5 * np.where(headings, _HEADING, 1)
    scores *= [_DEPENDENT if leans_back(text) or text.endswith(("?", ":")) else 1 for text in texts]
    return Assessment(scores.tolist(), cues.tolist(), bags, news)


def _closeness(bags: Sequence[Vector], weights: Values) -> Values:
    centre = centroid(bags, weights.tolist())
    return _scaled(np.array([similarity(bag, centre) for bag in bags], dtype=np.float64))


def _saliency(texts: Sequence[str], shortlist: Sequence[int]) -> Values:
    """The expected number of salient tokens in each shortlisted text, scaled; 0 for the others."""
    tagged = _tagger().predict([texts[index][:_TAGGED_CHARACTERS] for index in shortlist])
    expected = np.zeros(len(texts))
    expected[list(shortlist)] = [sum(chance for _, _, chance in tokens) for tokens in tagged]
    return _scaled(expected)


def _scaled(values: Values) -> Values:
    return values / (float(values.max()) or 1.0)


@cache
def _tagger() -> SaliencyTagger:
    return SaliencyTagger.load()
