"""Whether a source bears out a sentence's numbers and dates."""

import re
from collections import defaultdict
from functools import cached_property

from sumtone.scorers.dates import ALSO_WORDS, find_dates
from sumtone.scorers.mention import Mention, blanked, folded
from sumtone.scorers.numerals import either
from sumtone.scorers.quantities import find_numbers, is_spaced, units_named

_HINT_WORDS = {
    "1": "once single annual annually",
    "2": "both couple pair duo twin twins double doubled doubles doubling fortnight",
    "3": "trio triple tripled triplets treble trebled hat-trick",
    "4": "quartet quadruple quadrupled",
    "10": "decade",
    "100": "century centenary",
    "0": "no none nothing nil",
    "0.5": "halved halfway halve halves",
}
_HINTS = {word: key for key, listed in _HINT_WORDS.items() for word in listed.split()}
_HINTS |= {word: word for word in ALSO_WORDS}
_HINT = re.compile(rf"\b{either(_HINTS)}\b")
_SPACES = re.compile(r"[ \t\u00a0]{2,}")
# An age beside a sex ("F25"), a quarter, a financial year, a multiple.
_IN_CODE = re.compile(r"\b(?:[mf](?=\d\d\b)|q(?=\d\b)|fy|x(?=\d\b))(\d{1,4})\b")
_CODE = re.compile(r"\b[a-z]{1,20}\d{1,6}\b")
_SPLIT_CODE = re.compile(r"\b([a-z]{1,20})[ -](\d{1,6})\Z")
_BARE_HOUR = re.compile(
    r"\b(?:at|by|until|till|til|around|about|before|after|from|to|like) (1[0-2]|[1-9])(?:\.?([0-5]\d))?"
    r"(?:ish)?\b(?![.,:]\d| ?[ap]\.? ?m\b)"
)
# Writers count these for themselves, or use them as pronouns and adverbs.
_SMALL = re.compile(
    r"one|first|second|(?:a )?half|a quarter|zero|(?:(?<=the )|(?<=ose )|(?<=ese )|(?<=other )|(?<=you ))two"
)
_NEXT_WORD = re.compile(r"[ -]?([^\W\d_]+)")
_NOT_COUNTED = re.compile(
    r"an?|and|are|a[st]|but|by|for|from|ha(?:d|s|ve)|i[ns]|o[fnr]|that|the|to|was|were|who|will|with"
)
_MINUTES = {"minute": 1, "min": 1, "hour": 60, "hr": 60, "day": 1440, "week": 10_080}
_MONTHS = {"month": 1, "year": 12, "yr": 12, "decade": 120}


def _find_figures(text: str, *, spaced: bool = False) -> list[Mention]:
    dates = find_dates(text)
    return dates + find_numbers(blanked(text, dates), spaced=spaced)


class Figures:
    """The numbers and dates that a source offers."""

    def __init__(self, source: str) -> None:
        self._source = source = _SPACES.sub(" ", source)
        self._keys: set[str] = set()
        self._without_unit: set[str] = set()
        self._counts: defaultdict[str, set[str]] = defaultdict(set)
        plain, dates = folded(source), find_dates(source)
        undated = blanked(source, dates)
        numbers = find_numbers(undated) + (find_numbers(undated, spaced=True) if is_spaced(undated) else [])
        for mention in dates + numbers:
            self._keys.update(mention.keys, mention.implies)
        for mention in numbers:
            noun = _noun(plain, mention)
            self._counts[noun.removesuffix("s")].update(mention.keys)
            self._keys.update(_durations(mention, noun))
            if not noun.endswith("s"):
                self._without_unit.update(mention.keys)
        self._keys.update(_HINTS[word] for word in _HINT.findall(plain))
        self._keys.update(_IN_CODE.findall(plain), _CODE.findall(plain))
        for hour, minute in set(_BARE_HOUR.findall(plain)):
            self._keys.update(f"{int(hour) % 12 + shift:02}:{minute or '00'}" for shift in (0, 12))

    @cached_property
    def _units(self) -> set[str]:
        return units_named(self._source)

    def lacking(self, sentence: str) -> list[Mention]:
        plain = folded(sentence)
        readings = [
            [one for one in _find_figures(sentence, spaced=spaced) if not self._offers(one, plain)]
            for spaced in ((True, False) if is_spaced(sentence) else (False,))
        ]
        return min(readings, key=len)

    def _offers(self, mention: Mention, sentence: str) -> bool:
        if not mention.keys:
            return True
        noun = _noun(sentence, mention)
        if not self._keys.isdisjoint([*mention.keys, *_durations(mention, noun)]):
            return True
        code = _SPLIT_CODE.search(sentence, max(mention.start - 21, 0), mention.end)
        if code and code[1] + code[2] in self._keys:
            return True
        if sentence[mention.start : mention.end] == "two" and not noun:
            return True
        if _SMALL.fullmatch(sentence, mention.start, mention.end):
            return not (noun and self._counts.get(noun.removesuffix("s")))
        # A table names its currency once, at the head of the column.
        value, _, unit = mention.keys[0].partition(" ")
        return bool(unit) and value in self._without_unit and unit in self._units


def _noun(text: str, mention: Mention) -> str:
    """The word that a number counts, or "" if none follows."""
    found = _NEXT_WORD.match(text, mention.end)
    return found[1].replace("people", "persons") if found and not _NOT_COUNTED.fullmatch(found[1]) else ""


def _durations(mention: Mention, noun: str) -> list[str]:
    """A length of time in a common unit, so that 48 hours are two days."""
    unit = noun.removesuffix("s")
    if not re.fullmatch(r"\d{1,6}(?:\.\d+)?", mention.keys[0]):
        return []
    return [
        f"{float(mention.keys[0]) * sizes[unit]} {name}"
        for name, sizes in (("minutes", _MINUTES), ("months", _MONTHS))
        if unit in sizes
    ]
