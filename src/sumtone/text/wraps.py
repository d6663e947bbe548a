"""Undoing hard wraps, while lists, turns of speech and headings keep their own lines."""

import re
from itertools import groupby, pairwise

from sumtone.text.endings import is_finished

_NARROWEST, _WIDEST = 25, 200
_USUAL_WIDTHS = range(55, 101)
_QUOTE = re.compile(r"(?:\s*>)*")
_ITEM = re.compile(r"(?:[-*+–•◦▪‣·]|\(?\d{1,3}[.)]|\(?[a-z]\))\s")
_LABEL = re.compile(r"(?:\[[^\]]{1,30}\] ?)?[\w#.'-]{1,30}(?: [A-Z\d(][\w.')-]{0,30}){0,3}:(?:\s|$)")
# Headings, rules, code fences and the rows of a table.
_LAID_OUT = re.compile(r"^(?:#{1,6} |\||[-=_*~`]{3})|\t|\S {3,}\S+.* {3,}\S")
_BROKEN_WORD = re.compile(r"(?<![\w-])([\w-]*\w)-$")
_COMPOUND = re.compile(r"(?<![\w-])\w+(?:-\w+)+")
_COMPOUND_PARTS = frozenset(
    """
    based class cross day driven e eight end first five follow four free friendly full half high hour known
    level long low made month non off old one owned quarter related risk scale second self seven short six
    so term third three time two up week well wide year
    """.split()  # noqa: SIM905
)


def unwrap(text: str) -> str:
    """The text with each wrapped paragraph or list item on one line. All else stays as it is."""
    lines = re.split(r"\r\n?|\n", text)
    groups: list[list[str]] = []
    for line, continues in zip(lines, continuations(lines), strict=True):
        if continues:
            groups[-1].append(_body(line))
        else:
            groups.append([line])
    if len(groups) == len(lines):
        return text
    compounds = compound_words(text)
    return "\n".join(join_lines(group, compounds) for group in groups)


def continuations(lines: list[str]) -> list[bool]:
    """For each line, whether it carries on the one before, which ended only for lack of room."""
    runs = [list(run) for _, run in groupby(lines, key=_kind)]
    widths = [_wrap_width(run) for run in runs]
    # A paragraph whose every break follows a full stop shows its wrapping only by the others' width.
    usual = max(widths, default=0)
    found: list[bool] = []
    for run, width in zip(runs, widths, strict=True):
        wrapped = width or (usual and _kind(run[0]) is not None and _longest(run) <= 1.1 * usual)
        found += [False, *_breaks(run, width or usual)] if wrapped else [False] * len(run)
    return found


def compound_words(text: str) -> set[str]:
    return set(_COMPOUND.findall(text.lower()))


def join_lines(lines: list[str], compounds: set[str]) -> str:
    return "".join(joinable(lines, compounds))


def joinable(lines: list[str], compounds: set[str]) -> list[str]:
    """Lines with their ends made to fit. A broken word keeps its hyphen only if it seems to be a compound."""
    pieces = [_ready_to_join(line.rstrip(), following, compounds) for line, following in pairwise(lines)]
    return [*pieces, lines[-1]]


def label_length(line: str) -> int:
    """Of the "Ines: " or "Note: " that opens the line; 0 if none does."""
    return label.end() if (label := _LABEL.match(line)) else 0


def is_item(line: str) -> bool:
    return bool(_ITEM.match(line))


def _ready_to_join(line: str, following: str, compounds: set[str]) -> str:
    if line.endswith("\xad"):
        return line[:-1]
    broken, rest = _BROKEN_WORD.search(line[-80:]), re.match(r"[\w-]+", following)
    if not broken or not rest or rest.group() in ("and", "or"):  # As in "short- and long-term".
        return line + " "
    left, right = broken.group(1).lower(), rest.group()
    syllables = (left + right).isalpha() and right.islower()
    compound = f"{left}-{right}" in compounds or left in _COMPOUND_PARTS or right in _COMPOUND_PARTS
    return line[:-1] if syllables and not compound else line


def _body(line: str) -> str:
    return _QUOTE.sub("", line, count=1).strip()


def _kind(line: str) -> int | None:
    """How deeply the line is quoted, or None if it cannot be part of a paragraph."""
    body = _body(line)
    if not body or len(line) > _WIDEST or _LAID_OUT.search(body):
        return None
    return line.count(">", 0, line.index(body))


def _breaks(run: list[str], width: int) -> list[bool]:
    """For each line but the last, whether lack of room may be why it ends."""
    bodies = [_body(line) for line in run]
    # A word in lower case before a colon is a speaker's name only where the first line has a label too.
    chat = bool(_LABEL.match(bodies[0])) and not bodies[0][0].isupper()
    opens = [
        bool(_ITEM.match(body) or (_LABEL.match(body) and (chat or not body[0].islower()))) for body in bodies
    ]
    listed = sum(opens) > 1  # One dash or colon at a line's start may be chance.
    return [
        _is_full(line.rstrip(), following, width)
        and not (opener and (listed or is_finished(line) or line.rstrip().endswith(":")))
        for line, following, opener in zip(run, bodies[1:], opens[1:], strict=False)
    ]


def _runs_on(line: str, following: str) -> bool:
    return line.endswith("-") or (following[0].islower() and not is_finished(line))


def _is_full(line: str, following: str, width: int) -> bool:
    """Lines wrapped by hand, or in a proportional font, are ragged: a broken sentence gets more slack."""
    return len(line) + 1 + len(following.split()[0]) > (0.6 if _runs_on(line, following) else 0.85) * width


def _longest(run: list[str]) -> int:
    """Not counting a line that had nowhere to break, such as a long address."""
    return max((len(line.rstrip()) for line in run if " " in _body(line)), default=0)


def _is_one_sentence(lines: list[str]) -> bool:
    runs_on = all(" " in line and _runs_on(line, following) for line, following in pairwise(lines))
    return runs_on and lines[0][0].isupper() and is_finished(lines[-1])


def _wrap_width(run: list[str]) -> int:
    """The width of a paragraph that breaks in mid-sentence, or else 0."""
    if len(run) < 2 or _kind(run[0]) is None:
        return 0
    if (width := _longest(run)) < _NARROWEST:
        return width if _is_one_sentence([_body(line) for line in run]) else 0
    # A capital after the break may open a new point, so it counts only in what looks like wrapped prose.
    prose = width in _USUAL_WIDTHS and is_finished(run[-1])
    for line, following, full in zip(run, run[1:], _breaks(run, width), strict=False):
        if full and (_runs_on(line, _body(following)) or (prose and re.search(r"[\w,]\s*$", line))):
            return width
    return 0
