"""English number words: patterns over lower-case text, and their values."""

import re
from collections.abc import Iterable
from decimal import Decimal


def _counted(names: str, start: int, step: int = 1) -> dict[str, int]:
    return {name: start + step * place for place, name in enumerate(names.split())}


def either(choices: Iterable[str]) -> str:
    """A pattern for any of these, the longest first."""
    return f"(?:{'|'.join(map(re.escape, sorted(choices, key=len, reverse=True)))})"


_UNITS = _counted("one two three four five six seven eight nine", 1)
_TEENS = _counted("ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 10)
_TENS = _counted("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
_FIRSTS = _counted("first second third fourth fifth sixth seventh eighth ninth", 1)
_ORDINALS = (
    _FIRSTS
    | {name.replace("twelve", "twelf") + "th": value for name, value in _TEENS.items()}
    | {name[:-1] + "ieth": value for name, value in _TENS.items()}
)
_DECADES = {name[:-1] + "ies": value for name, value in _TENS.items()}
NUMBER_WORDS = {"zero": 0, "a": 1} | _UNITS | _TEENS | _TENS | _ORDINALS | _DECADES
SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}

_SCALE = either(SCALES)
SMALL = rf"(?>{either(_TENS)}(?:[ -]{either(_UNITS)}\b)?\b|{either(['zero', *_TEENS, *_UNITS])}\b)"
_GROUP = rf"(?>(?:{SMALL}|a)[ -]hundred\b(?: (?:and )?{SMALL}(?! hundred))?|{SMALL})"
# The last scale of "two million" is left to the caller, who also reads it after digits.
CARDINAL = (
    rf"(?:(?:{_GROUP}|a) {_SCALE}(?: {_GROUP} thousand(?: (?:and )?{_GROUP})?"
    rf"| (?:and )?{_GROUP}(?! {_SCALE}|-))|{_GROUP})"
)
ORDINAL = rf"(?:{either(_TENS)}[ -]{either(_FIRSTS)}|{either(_ORDINALS)})\b"
DECADE = rf"{either(_DECADES)}\b"


def spelled_value(phrase: str) -> int:
    """The value of what `CARDINAL`, `ORDINAL` or `DECADE` matched."""
    total = group = 0
    for word in phrase.replace("-", " ").split():
        if word == "hundred":
            group *= 100
        elif word in SCALES:
            total, group = total + group * SCALES[word], 0
        elif word != "and":
            group += NUMBER_WORDS[word]
    return total + group


def number_key(value: Decimal | int) -> str:
    """One spelling for each value: no separators, no exponent, no needless zeros."""
    plain = f"{Decimal(value):f}"
    return plain.rstrip("0").rstrip(".") if "." in plain else plain
