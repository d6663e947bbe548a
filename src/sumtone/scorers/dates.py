"""Dates, weekdays and times of day, however they are written."""

import re
from collections.abc import Iterator

from sumtone.scorers.mention import Mention, folded
from sumtone.scorers.numerals import NUMBER_WORDS, ORDINAL, SMALL, either, spelled_value

_MONTH_NAMES = "january february march april may june july august september october november december"
_DAY_NAMES = "monday tuesday wednesday thursday friday saturday sunday"
_MONTHS = {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES.split(), start=1)
    for spelling in (name, name[:3])
} | {"sept": 9}
_WEEKDAYS = {spelling: name for name in _DAY_NAMES.split() for spelling in (name, name[:3], name + "s")} | {
    "tues": "tuesday",
    "weds": "wednesday",
    "thur": "thursday",
    "thurs": "thursday",
}
ALSO_WORDS = {"may", "march", "mar", "august", "sat", "sun", "wed", "mon", "jan", "jun"}

_MONTH = rf"{either(_MONTHS)}\b"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?"
_NOT_A_COUNT = r"(?![\w%]|[.,:]\d|-year| (?:%|percent|per cent|[ap]\.?m\b|million|billion|times\b))"
_LINK = r"(?: ?[-&] ?| (?:to|and|or|through|until) )(?:the )?"
_MERIDIEM = r"[ap](?:m\b|\. ?m\b(?:\.)?)"
_HOUR = rf"(?:[01]?\d(?:(?:: ?|\. ?)?[0-5]\d)?(?::\d\d)?|{SMALL})"
_FORMS = {
    "iso": r"(?P<iso_year>\d{4})[-/](?P<iso_month>[01]?\d)[-/](?P<iso_day>[0-3]?\d)(?!\d)(?:t(?=\d))?",
    "numeric": r"(?P<one>[0-3]?\d)(?P<bar>[/.-])(?P<other>[0-3]?\d)(?P=bar)"
    r"(?P<year>(?:19|20)\d\d|(?<=/)\d\d)\b",
    "clock": rf"(?:(?P<opens>{_HOUR}){_LINK})?(?P<hour>{_HOUR}) ?(?P<half>{_MERIDIEM}|o'clock)",
    "digital": r"(?P<hours>[01]?\d|2[0-4]): ?(?P<minutes>[0-5]\d)(?::\d\d)?(?!\d)",
    "named": r"(?:12 )?(?:noon|midday|midnight)\b",
    "day_first": rf"(?:(?P<since>{_DAY}){_LINK})?(?P<day>{_DAY}|{ORDINAL}(?= of))(?: of |[ -])?"
    rf"(?P<month>{_MONTH})(?!\.? {_DAY}{_NOT_A_COUNT})",
    "month_first": rf"(?P<of>{_MONTH})(?: ?\.)? ?(?:the (?=\w+(?:st|nd|rd|th)\b))?(?P<on>{_DAY}|{ORDINAL})"
    rf"{_NOT_A_COUNT}(?:{_LINK}(?P<until>{_DAY}){_NOT_A_COUNT}(?! {_MONTH}))?",
    "alone": rf"{either([*_MONTHS, *_WEEKDAYS])}\b(?!'t)",
}
_OPENING = either({word[:3] for word in (*NUMBER_WORDS, *_MONTHS, *_WEEKDAYS, "noon", "mid")} - {"a"})
_DATE = re.compile(
    rf"(?:(?<![\w$£€])(?<!\d[.,:])|(?<=\dt))(?=\d|{_OPENING})(?:"
    + "|".join(f"(?P<{name}>{form})" for name, form in _FORMS.items())
    + ")"
)
_CUE = re.compile(r"\b(?:in|on|of|by|last|next|until|till|since|from|early|late|mid|every|for|through)[ -]\Z")
_YEAR_NEXT = re.compile(r",? (?:19|20)\d\d\b")


def day_key(month: int, day: int) -> str:
    return f"{month:02}-{day:02}"


def find_dates(text: str) -> list[Mention]:
    """In order. A year is left to be read as a number, unless the date is all digits."""
    return [mention for found in _DATE.finditer(folded(text)) for mention in _read(found, text)]


def _read(found: re.Match[str], text: str) -> Iterator[Mention]:
    start, end = found.span()
    match found.lastgroup:
        case "iso":
            yield _day(start, end, int(found["iso_month"]), int(found["iso_day"]))
            yield Mention("date", *found.span("iso_year"), (found["iso_year"],))
        case "numeric":
            one, other, year = int(found["one"]), int(found["other"]), found["year"]
            first, second = _day(start, end, one, other), _day(start, end, other, one)
            if one > 12:
                first, second = second, first
            yield Mention("date", start, end, first.keys + second.keys, first.implies + second.implies)
            years = (year,) if len(year) == 4 else ("20" + year, "19" + year)
            yield Mention("date", *found.span("year"), years)
        case "clock":
            if found["opens"]:
                opening = _time(*found.span("opens"), *_hour(found["opens"]), "")
                yield opening._replace(keys=opening.keys + opening.implies)
            yield _time(found.start("hour"), end, *_hour(found["hour"]), found["half"][0])
        case "digital":
            half = "a" if found["hours"].startswith("0") else ""
            yield _time(start, end, int(found["hours"]), int(found["minutes"]), half)
        case "named":
            yield _time(start, end, 12, 0, "a" if found.group().endswith("midnight") else "p")
        case "day_first" | "month_first":
            yield from _days(found, text)
        case _:
            yield from _alone(found, text)


def _day(start: int, end: int, month: int, day: int) -> Mention:
    return Mention("date", start, end, (day_key(month, day),), (f"month {month}", str(day)))


def _days(found: re.Match[str], text: str) -> Iterator[Mention]:
    """A day with its month, and the other end of a range such as "3-5 May"."""
    month, day, other = ("month", "day", "since") if found["month"] else ("of", "on", "until")
    number = _MONTHS[found[month]]
    start, end = min(found.start(month), found.start(day)), max(found.end(month), found.end(day))
    main = _day(start, end, number, _day_number(found[day]))
    if found[month] in ALSO_WORDS and text[found.start(month)].islower():
        # "14 may have died" holds no date.
        main = main._replace(keys=main.keys + (() if _is_cued(found) else main.implies[1:]))
    days = [main]
    if found[other]:
        # "On May 3 and 4 people left" holds no range.
        far = _day(*found.span(other), number, _day_number(found[other]))
        days.append(far._replace(keys=far.keys + far.implies[1:]))
    yield from sorted(days, key=lambda mention: mention.start)


def _day_number(written: str) -> int:
    return int(written.rstrip("stndrh")) if written[0].isdigit() else spelled_value(written)


def _alone(found: re.Match[str], text: str) -> Iterator[Mention]:
    """A month or weekday by itself. "May" may be a name, and "next may" a verb: only "next May" is sure."""
    word, (start, end) = found.group(), found.span()
    key = f"month {_MONTHS[word]}" if word in _MONTHS else _WEEKDAYS[word]
    is_cued = _is_cued(found) or _YEAR_NEXT.match(text, end)
    if word not in ALSO_WORDS or (is_cued and text[start].isupper()):
        yield Mention("date", start, end, (key,))
    elif text[start].isupper():
        yield Mention("date", start, end, (key, word))
    elif is_cued:
        yield Mention("date", start, end, (), (key,))


def _is_cued(found: re.Match[str]) -> bool:
    return _CUE.search(found.string, max(found.start() - 9, 0), found.start()) is not None


def _hour(written: str) -> tuple[int, int]:
    if not written[0].isdigit():
        return spelled_value(written), 0
    digits = re.sub(r"\D", "", written)
    digits = digits[:-2] if len(digits) > 4 else digits
    return (int(digits[:-2]), int(digits[-2:])) if len(digits) > 2 else (int(digits), 0)


def _time(start: int, end: int, hour: int, minute: int, half: str) -> Mention:
    """`half` is "a" or "p" where the text says which half of the day it is."""
    if hour > 12:
        hours = [hour % 24]
    else:
        hours = [hour % 12 + shift for shift, letter in ((12, "p"), (0, "a")) if half in (letter, "", "o")]
    keys = tuple(f"{one:02}:{minute:02}" for one in hours)
    return Mention(
        "date", start, end, keys, () if minute else (str(hour if half == "" else hour % 12 or 12),)
    )
