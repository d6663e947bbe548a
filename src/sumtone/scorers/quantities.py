"""Numbers, with their magnitude and their currency or percent sign, however they are written."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal

from sumtone.scorers.dates import day_key
from sumtone.scorers.mention import Kind, Mention, folded
from sumtone.scorers.numerals import (
    CARDINAL,
    DECADE,
    NUMBER_WORDS,
    ORDINAL,
    SCALES,
    SMALL,
    either,
    number_key,
    spelled_value,
)

_UNIT_SPELLINGS = {
    "$": "$ usd dollar dollars buck bucks",
    "£": "£ gbp quid pound pounds",
    "€": "€ eur euro euros",
    "¥": "¥ jpy yen cny rmb yuan",
    "₹": "₹ inr rs rupee rupees",
    "chf": "chf franc francs",
    "lb": "lb lbs",
    "%": "% percent pct",
}
_UNITS = {spelling: unit for unit, listed in _UNIT_SPELLINGS.items() for spelling in listed.split()}
_UNITS |= {"per cent": "%", "per-cent": "%"}
_SCALES = SCALES | {"hundred": 100, "dozen": 12, "lakh": 10**5, "crore": 10**7, "bn": 10**9, "tn": 10**12}
# These are also metres, a man's age, a seat or a jury, except in a sum of money.
_DOUBTFUL_SCALES = {
    "k": 10**3,
    "grand": 10**3,
    "m": 10**6,
    "mm": 10**6,
    "mn": 10**6,
    "mil": 10**6,
    "b": 10**9,
}
_MULTIPLES = {"twice": 2, "thrice": 3}
_PLURALS = {"dozens": 12, "hundreds": 100} | {name + "s": value for name, value in SCALES.items()}

# Most words are turned away by their first letters, before the long alternatives are tried.
_OPENING = either({word[:3] for word in (*NUMBER_WORDS, *_SCALES, *_MULTIPLES, "half", "a ", "a-")} - {"a"})
_FRACTION = rf"(?:{SMALL}|a)[ -](?:half|quarter|third|fourth|fifth|sixth|eighth|tenth)s?\b"
_SCALE = rf"[ -]?{either(_SCALES)}\b|{either(_DOUBTFUL_SCALES)}\b| (?:k|grand|m|mn|mil)\b"


def _pattern(gap: str) -> re.Pattern[str]:
    digits = rf"\d{{1,3}}(?:,{gap}\d{{2,3}}){{0,6}},{gap}\d{{3}}(?!\d)|\d+"
    return re.compile(
        r"(?:(?P<sign>[$£€¥₹]|\b(?:usd|gbp|eur|jpy|cny|rmb|inr|chf|rs\.?)) ?"
        rf"|(?<![^\W_])(?=[\d.½¼¾⅓⅔]|{_OPENING})|(?<=\dx))(?:"
        r"(?P<ratio>(?<!/)\d{1,2}/\d{1,3}(?![\d/]))"
        rf"|(?P<digits>(?:{digits})(?:\.{gap}\d+)*|(?<!\.)\.\d+)(?P<part> ?[½¼¾⅓⅔]| [13]/[24]\b)?"
        rf"|(?P<fraction>[½¼¾⅓⅔]|(?:{_FRACTION}|half\b)(?:(?: of)?[ -]a(?={_SCALE}))?)"
        rf"|(?P<spelled>{ORDINAL}|{DECADE}|{CARDINAL}|{either(_MULTIPLES)}\b"
        rf"|a(?= {either([*_SCALES, 'grand'])}\b))"
        rf"|(?P<lone>(?:dozen|hundred|{either(SCALES)})s?\b))"
        rf"(?P<half>[ -]and[ -]a[ -]half\b)?(?P<scale>(?: hundred(?= \w+(?:and|ion)\b))?(?:{_SCALE}))?"
        rf"(?:[ -]?(?:u\.?s\.? )?(?P<unit>{either(_UNITS)})(?!\w))?"
    )


_NUMBER = _pattern("")
# Some corpora put a space after every stop and comma: "3. 5", "10, 000".
_SPACED_NUMBER = _pattern(" ?")
_SPACED = re.compile(r"\d[.,] \d")
_RANGE = re.compile(r" ?- ?|,? (?:to|and|or) |-to-")
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d")
_ANY_UNIT = re.compile(rf"[$£€¥₹%]|\b{either(_UNITS)}\b")


def is_spaced(text: str) -> bool:
    """Whether the text may hold a number that a tokeniser split."""
    return _SPACED.search(text) is not None


def units_named(text: str) -> set[str]:
    return {_UNITS[spelling] for spelling in _ANY_UNIT.findall(folded(text))}


def find_numbers(text: str, *, spaced: bool = False) -> list[Mention]:
    """In order. A key is the value, then a space and the unit if there is one: "1200000 $"."""
    found = list((_SPACED_NUMBER if spaced else _NUMBER).finditer(folded(text)))
    before, after = [None, *found], [*found[1:], None]
    return [
        _read(one, left if _is_range(left, one) else None, right if _is_range(one, right) else None)
        for left, one, right in zip(before, found, after, strict=False)
    ]


def _is_range(low: re.Match[str] | None, high: re.Match[str] | None) -> bool:
    return bool(low and high and _RANGE.fullmatch(low.string, low.end(), high.start()))


def _read(found: re.Match[str], low: re.Match[str] | None, high: re.Match[str] | None) -> Mention:
    """`low` and `high` are the other end of a range, which lends what this one omits: "$5 to 10 million"."""
    start, end = found.span()
    digits = (found["digits"] or "").replace(" ", "").replace(",", "")
    if digits.count(".") > 1 or len(digits) > 24:
        return Mention("number", start, end, (digits,))
    if found["lone"] in _PLURALS:
        return Mention("number", start, end, (found["lone"],))
    value, units = _value(found, digits), _units(found)
    values = _scaled(value, found["scale"], certain=bool(units))
    if high and not found["scale"] and high["scale"]:
        values += _scaled(value, high["scale"], certain=True)
    keys = [f"{number_key(one)} {unit}".strip() for one in values for unit in units or [""]]
    implies = [key for one in values for key in (number_key(one), *_magnitudes(one))]
    if not units:
        keys += _other_readings(found, values[0], low)
        lent = [unit for other in (low, high) if other for unit in _units(other)]
        implies += [f"{number_key(one)} {unit}" for one in values for unit in lent]
    if found["scale"] == " grand":
        implies += [f"{number_key(values[0])} {unit}" for unit in "$£"]
    if found["ratio"]:
        implies += found["ratio"].split("/")
    elif found["part"] or found["half"] or (found["fraction"] and found["fraction"][0].isalpha()):
        implies.append(number_key(int(value)))
    kind: Kind = "date" if _YEAR.fullmatch(found.group()) else "number"
    return Mention(kind, start, end, tuple(keys), tuple(implies))


def _value(found: re.Match[str], digits: str) -> Decimal:
    if digits:
        value = Decimal(digits) + (_fraction(found["part"].strip()) if found["part"] else 0)
    elif written := found["spelled"]:
        value = Decimal(_MULTIPLES.get(written) or spelled_value(written))
    elif found["lone"]:
        value = Decimal(_SCALES[found["lone"]])
    else:
        value = _fraction(found["fraction"] or found["ratio"])
    return value + Decimal("0.5") if found["half"] else value


def _fraction(written: str) -> Decimal:
    if len(written) == 1:
        share = unicodedata.numeric(written)
    elif "/" in written:
        over, under = map(int, written.split("/"))
        share = over / (under or 1)
    else:
        *count, part = re.split("[ -]", re.sub(r"(?: of)?[ -]a$", "", written))
        part = part.removesuffix("s")
        under = {"half": 2, "quarter": 4}.get(part) or spelled_value(part)
        share = (spelled_value(" ".join(count)) if count else 1) / under
    return Decimal(f"{share:.4f}")


def _units(found: re.Match[str]) -> list[str]:
    written = (found["sign"] or found["unit"] or "").rstrip(".")
    return ["£", "lb"] if written.startswith("pound") else [_UNITS[written]] if written else []


def _scaled(value: Decimal, scale: str | None, *, certain: bool) -> list[Decimal]:
    for word in (scale or "").replace("-", " ").split():
        if word in _DOUBTFUL_SCALES and not certain:
            return [value * _DOUBTFUL_SCALES[word], value]
        value *= _SCALES.get(word) or _DOUBTFUL_SCALES[word]
    return [value]


def _magnitudes(value: Decimal) -> Iterator[str]:
    """The vague words that a figure bears out: 4,000 is "thousands"."""
    for word, size in _PLURALS.items():
        if size * Decimal("1.5") <= value < size * (1000 if size > 100 else 20):
            yield word


def _other_readings(found: re.Match[str], value: Decimal, low: re.Match[str] | None) -> Iterator[str]:
    written, text = found.group(), found.string
    if found["fraction"] or found["ratio"]:
        yield f"{number_key(value * 100)} %"
    if found["ratio"]:
        one, other = map(int, found["ratio"].split("/"))
        yield from (day_key(one, other), day_key(other, one))
    elif re.fullmatch(r"a \w+(?:th|rd)", written):
        yield str(spelled_value(written[2:]))
    elif re.fullmatch(r"\d\d", written) and low and _YEAR.fullmatch(low.group()):
        yield low.group()[:2] + written
    elif written.endswith("ies") or (len(written) == 2 and text[found.start() - 1 : found.start()] == "'"):
        yield from (number_key(century + value) for century in (1900, 2000))
    elif re.fullmatch(r"\d0", written) and text.startswith(("s", "'s"), found.end()):
        yield "19" + written
