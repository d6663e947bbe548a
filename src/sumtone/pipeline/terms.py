"""Passages as weighted bags of content words."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

import Stemmer

from sumtone.text.words import words

Vector = Mapping[str, float]

_FUNCTION_WORDS = frozenset(
    """
    a about after all also am an and any are as at be because been before being but by can could did do does
    for from had has have he her here him his how i i'd i'll i'm i've if in into is it it's its just me more
    my of on or our out said says she so some than that that's the their them then there these they this those
    to up us very was we we'll we're we've were what when where which while who will with would you your
    """.split()  # noqa: SIM905
)


def vectors(texts: Sequence[str]) -> list[Vector]:
    """Each text's stems, weighted by how few of the texts hold them, at unit length."""
    stemmer = Stemmer.Stemmer("english")  # One may not be shared between threads.
    bags = [
        dict.fromkeys(stemmer.stemWords([word for word in words(text) if word not in _FUNCTION_WORDS]))
        for text in texts
    ]
    counts = Counter(stem for bag in bags for stem in bag)
    rarity = {stem: math.log(1 + len(texts) / count) for stem, count in counts.items()}
    return [_unit({stem: rarity[stem] for stem in bag}) for bag in bags]


def centroid(members: Sequence[Vector], weights: Sequence[float]) -> Vector:
    total: dict[str, float] = {}
    for member, weight in zip(members, weights, strict=True):
        for stem, value in member.items():
            total[stem] = total.get(stem, 0.0) + weight * value
    return _unit(total)


def similarity(short: Vector, other: Vector) -> float:
    """The cosine, in time that grows with `short` alone."""
    return sum(value * other.get(stem, 0.0) for stem, value in short.items())


def _unit(vector: Vector) -> Vector:
    length = math.hypot(*vector.values()) or 1.0
    return {stem: value / length for stem, value in vector.items()}
