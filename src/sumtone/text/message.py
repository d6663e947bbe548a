"""A message or turn of speech, and the lines that it is read from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

_BREAK = re.compile(r"\r\n?|\n|\Z")
_QUOTE_MARKS = re.compile(r" {0,8}>(?: {0,2}>)* ?")
_FIGURE = re.compile(r"=|[$€£¥]?\d")


@dataclass(frozen=True)
class Message:
    """`lines` and `subject` are offsets into the text. A blank line is an empty span."""

    speaker: str
    lines: tuple[tuple[int, int], ...]
    subject: tuple[int, int] | None = None


class Line(NamedTuple):
    """`raw` starts at `start`, after `depth` quote marks. `text` is `raw` without the space around it."""

    start: int
    raw: str
    text: str
    depth: int = 0

    def after(self, count: int) -> "Line":
        """What follows the first `count` characters of `text`."""
        rest = self.text[count:].lstrip()
        return Line(self.start + len(self.raw.rstrip()) - len(rest), rest, rest, self.depth)

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.start + (len(self.raw) if self.text else 0)


def split_lines(text: str) -> list[Line]:
    lines: list[Line] = []
    start = 0
    for found in _BREAK.finditer(text):
        body, depth = start, 0
        if marks := _QUOTE_MARKS.match(text, start, found.start()):
            # Outside a quotation, "> 5%" means "more than".
            above = next((line for line in reversed(lines[-2:]) if line.text), None)
            quoting = above is not None and (above.depth > 0 or above.text.endswith("wrote:"))
            if quoting or not _FIGURE.match(text, marks.end()):
                body, depth = marks.end(), marks.group().count(">")
        raw = text[body : found.start()]
        lines.append(Line(body, raw, raw.strip(), depth))
        start = found.end()
    return lines


def stripped(lines: Sequence[Line]) -> list[Line]:
    """The lines without the blank ones at either end."""
    filled = [index for index, line in enumerate(lines) if line.text]
    return list(lines[filled[0] : filled[-1] + 1]) if filled else []


def message_of(speaker: str, lines: Sequence[Line], subject: Line | None = None) -> Message:
    return Message(speaker, tuple(line.span for line in lines), subject.span if subject else None)
