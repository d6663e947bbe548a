"""The days, times, places and amounts that a sentence gives, and the words that say what it is about."""

import re
from typing import NamedTuple

import Stemmer

from sumtone.text.timestamps import MONTH, WEEKDAY

_PARTICULAR = re.compile(
    rf"""
    (?<![\w.,:$€£¥-])(?:
      (?P<day>(?i:(?:{WEEKDAY},?\ )?(?:\d\d?(?:st|nd|rd|th)?\ (?:of\ )?{MONTH}|{MONTH}\ \d\d?(?:st|nd|rd|th)?)
        (?:,?\ 20\d\d)?|{WEEKDAY}|(?<=the\ )\d\d?(?:st|nd|rd|th)|today|tomorrow)|(?=[A-Z])(?i:{MONTH}))
    | (?P<time>(?i:\d\d?(?:[:.]\d\d)?\ ?[ap]\.?m|\d\d?:\d\d|noon|midnight))
    | (?P<amount>[$€£¥]\d[\d,]*+(?:\.\d+)?(?:k|m|bn|\ million|\ billion)?)
    | (?P<place>(?i:room|hall|building)\ [A-Z\d]\w*
        |(?:(?<=\b(?:in|at|to|of)\ )|(?<=\bfrom\ )|(?<=\bnot\ ))[A-Z][a-z]+(?:\ [A-Z][a-z]+)?)
    | (?P<number>\d+(?:,\d{{3}})*+(?:\.\d+)?)
    )(?!\w)
    """,
    re.VERBOSE,
)
_EMPTY_WORDS = frozenset(
    """
    a about after all also am an and any anyone anything are as at be been but by can could d did do does
    either for from had has have he her here him his i if in is it its just ll m me my no not now of off ok
    okay on one or our out please re s she should so sorry still t that the their them then there these they
    this those to up us ve was we well were will with would yep yes yet you your
    """.split()  # noqa: SIM905
)


class Particular(NamedTuple):
    kind: str
    value: str  # The same for "3 May" and "Friday, May 3rd".
    start: int
    end: int


def particulars(sentence: str) -> list[Particular]:
    return [
        Particular(kind := str(found.lastgroup), _value(kind, found.group().lower()), *found.span())
        for found in _PARTICULAR.finditer(sentence)
    ]


def stems(text: str) -> list[str]:
    """The content words' stems, in order."""
    words = [word for word in re.findall(r"[^\W_]+", text.lower()) if word not in _EMPTY_WORDS]
    return list(Stemmer.Stemmer("english", 0).stemWords(words))


def _value(kind: str, text: str) -> str:
    if kind == "day" and (month := re.search(rf"\b{MONTH}\b", text)) and (day := re.search(r"\d+", text)):
        return f"{int(day.group())} {month.group()[:3]}"
    if kind == "time" and (clock := re.match(r"(\d+)\D?(\d\d)? ?([ap])?", text.replace(" ", ""))):
        hour = (
            int(clock[1]) % 12 + 12 * text.replace(".", "").endswith("pm") if "m" in text else int(clock[1])
        )
        return f"{hour}:{clock[2] or '00'}"
    return text.replace(",", "")
