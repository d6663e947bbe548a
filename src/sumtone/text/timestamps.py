"""Putting messages in order by their dates, however those are written."""

import re
from collections.abc import Sequence

MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_CLOCK = re.compile(r"(?<!\d)(\d\d?):(\d\d)(?::(\d\d))?\s?(?:([ap])\.?m\b)?(?: ?([+-]\d\d):?(\d\d))?")
_NAMED = re.compile(
    rf"\b(?:(\d\d?)(?:st|nd|rd|th)?[ -]({MONTH})\b\.?|({MONTH})\.? (\d\d?)(?:st|nd|rd|th)?\b)"
    r"(?:,?[ -](\d{4}))?"
)
_NUMBERED = re.compile(r"\b(\d{1,4})[./-](\d\d?)[./-](\d{1,4})(?!\d)")
_DAY = 24 * 60 * 60
_YEAR = 12 * 31 * _DAY


def time_order(stamps: Sequence[str]) -> list[int] | None:
    """The stamps' indexes, earliest first, or None if the stamps leave the order open."""
    orders = []
    # 3/4/26 is in March or in April: every reading that fits all the stamps must give one order.
    for day_first in (True, False):
        read = [moment for stamp in stamps if (moment := _moment(stamp[:80].lower(), day_first))]
        if len(read) < len(stamps) or len({kind for kind, _ in read}) != 1:
            continue
        times = [time for _, time in read]
        if read[0][0] == "no year" and max(times) - min(times) > _YEAR / 2:  # Across New Year.
            times = [time + _YEAR * (time < _YEAR / 2) for time in times]
        if len(set(times)) > 1:
            # Messages of the same moment run the same way as the rest.
            indexes = range(len(times)) if times[0] <= times[-1] else reversed(range(len(times)))
            orders.append(sorted(indexes, key=times.__getitem__))
    return orders[0] if orders and orders[0] == orders[-1] else None


def _moment(stamp: str, day_first: bool) -> tuple[str, int] | None:
    """What kind of stamp this is, and seconds that order it among others of its kind."""
    seconds = 0
    if clock := _CLOCK.search(stamp):
        hour = int(clock[1]) % 12 + 12 * (clock[4] == "p") if clock[4] else int(clock[1])
        zone = int(clock[5]) * 60 + int(clock[5][0] + clock[6]) if clock[5] else 0
        seconds = (hour * 60 + int(clock[2]) - zone) * 60 + int(clock[3] or 0)
        stamp = stamp.replace(clock.group(), " ")
    if named := _NAMED.search(stamp):
        year, day = int(named[5] or 0), int(named[1] or named[4])
        month = _MONTHS.index((named[2] or named[3])[:3]) + 1
    elif numbered := _NUMBERED.search(stamp):
        a, b, c = map(int, numbered.groups())
        year, month, day = (a, b, c) if a > 31 else (c, b, a) if day_first else (c, a, b)
        year += 2000 * (year < 100)
    else:
        # Times compare only within one day, which the remaining words name: "Monday", "Yesterday".
        return (" ".join(re.findall(r"[a-z]+", stamp)), seconds) if clock else None
    if month > 12:
        return None
    return "dated" if year else "no year", year * _YEAR + ((month - 1) * 31 + day) * _DAY + seconds
