"""Finding the passages of a source that bear on a sentence."""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import Stemmer

from sumtone.text.passage import Passage
from sumtone.text.words import words

PREMISE_WORDS = 100
_SHORTLIST = 40
_COMMONEST = 2000  # A term in more passages than this tells none of them apart.
_PAIR_WEIGHT = 0.4
_ALREADY_COVERED = 0.25
_FUNCTION_WORD = 0.15
_FUNCTION_WORDS = frozenset(
    words(
        """a an and are as at be been but by can could did do does for from get got had has have he her him
        his however i if in into is it its me my of on or our said says she so than that the their them there
        they this though to up us was we were which who will with would you your"""
    )
)
_LEANS_BACK = re.compile(r"\W*(?:(?:and|but|so) )?(?:he|she|it|they|his|her|their|this|that|these)\b", re.I)


@dataclass(frozen=True)
class Evidence:
    """Indexes of passages."""

    best: int
    premise: list[int]  # In order; includes `best`.


def leans_back(sentence: str) -> bool:
    """Whether a sentence opens with a pronoun that an earlier one explains."""
    return _LEANS_BACK.match(sentence) is not None


def terms(text: str) -> set[str]:
    """A text's stems, and the pairs of neighbouring ones."""
    stems = Stemmer.Stemmer("english", 0).stemWords([word.partition("'")[0] for word in words(text)])
    return {*stems, *map(" ".join, pairwise(stems))}


class EvidenceIndex:
    def __init__(self, passages: Sequence[Passage]) -> None:
        self._passages = passages
        self._lengths = [len(passage.text.split()) for passage in passages]
        self._places: dict[str, list[int]] = defaultdict(list)
        for index, passage in enumerate(passages):
            for term in terms(passage.text) | terms(passage.speaker):
                self._places[term].append(index)

    def find(self, sentence: str) -> Evidence:
        """Greedily cover the sentence's terms, the rare ones first, within the premise's length."""
        shared = self._shared(sentence)
        chosen: list[int] = []
        covered: set[str] = set()
        room = PREMISE_WORDS

        def gain(index: int) -> float:
            found = shared[index].items()
            return sum(weight * (_ALREADY_COVERED if term in covered else 1) for term, weight in found)

        def take(index: int) -> None:
            nonlocal room
            free = 0 <= index < len(self._passages) and index not in chosen
            if free and (not chosen or self._lengths[index] <= room):
                chosen.append(index)
                covered.update(shared.get(index, ()))
                room -= self._lengths[index]

        left = sorted(heapq.nlargest(_SHORTLIST, shared, key=gain))
        while left:
            left.remove(index := max(left, key=gain))
            take(index)
            # What a pronoun stands for matters as much as the second and third best matches.
            if index in chosen[:3] and leans_back(self._passages[index].text):
                take(index - 1)
        take(0)
        for index in list(chosen):
            take(index + 1)
            take(index - 1)
        return Evidence(chosen[0], sorted(chosen))

    def _shared(self, sentence: str) -> dict[int, dict[str, float]]:
        """For each passage, the weights of the sentence's terms that it has."""
        shared: dict[int, dict[str, float]] = defaultdict(dict)
        for term in sorted(terms(sentence)):
            places = self._places.get(term, [])
            parts = term.split(" ")
            weight = math.log(1 + len(self._passages) / max(len(places), 1))
            weight *= _PAIR_WEIGHT if parts[1:] else 1
            weight *= _FUNCTION_WORD if _FUNCTION_WORDS.issuperset(parts) else 1
            for index in places[:_COMMONEST]:
                shared[index][term] = weight
        return dict(shared)
