"""The paragraphs, list items, headings, tables and code of plain text, with their places in it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from sumtone.text.endings import is_finished
from sumtone.text.formats.grids import table_lines
from sumtone.text.wraps import continuations

Span = tuple[int, int]
Kind = Literal["prose", "item", "heading", "row", "code"]

_LINE_END = re.compile(r"\r\n?|\n")
_QUOTE = re.compile(r"(?:\s*+>(?![=\d$€£]))*+")  # Not the sign in ">5%".
_FENCE = re.compile(r"(`{3,}+|~{3,4}+(?!~))[^`~]*")
_FIELD = re.compile(r"[\w-]+:")
_HASHES = re.compile(r"#{1,6}\s+")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_MARKER = re.compile(r"(?:[-*+–]\s+|[•◦▪‣·●]\s*|(?:\(?\d{1,3}[.)]|\(?[a-z]\))\s+){1,2}(?:\[([ xX])\]\s+)?")
_CODE = re.compile(r"[={}]|\w\(|^(?:#|//|\$ )")
_BOLD = re.compile(r"\*\*[^*]+\*\*:?")
# What shows that a short line without a full stop is a statement or a greeting, and no title.
_STATEMENT = re.compile(
    r"[$€£¥%@|]|://|\b(?:i|we|you|is|are|was|were|will|has|have|not|no|please|hi|hey|hello|dear|thanks)\b",
    re.IGNORECASE,
)
_MAX_TITLE_WORDS = 8
_MAX_COLUMN = 200


@dataclass
class Block:
    """`lines` are the spans of its words, without quote marks, list markers or indentation."""

    kind: Kind
    lines: list[Span]
    first: bool = False  # Whether a blank line, or nothing, comes before it.
    sentence: str = ""  # Of a table's row.
    done: bool | None = None  # Of an item with a tick box.


class _Line(NamedTuple):
    start: int
    body: str
    indent: str
    shape: str  # With its quote marks and as wide as it was, which is what shows a hard wrap.


def line_spans(text: str) -> list[Span]:
    ends = [found.span() for found in _LINE_END.finditer(text)]
    starts = [0, *(end for _, end in ends)]
    return list(zip(starts, [*(start for start, _ in ends), len(text)], strict=True))


def plain_blocks(text: str, spans: Sequence[Span]) -> list[Block]:
    """The blocks that these lines of the text make up."""
    lines = [_line(text, start, end) for start, end in spans]
    bodies = [line.body for line in lines]
    fixed = _fenced(lines) | dict.fromkeys(range(_front_matter(bodies)))
    rows = table_lines(["" if n in fixed else line.indent + line.body for n, line in enumerate(lines)])
    fixed |= {n: Block("row", [_span(lines[n])], sentence=row) if row else None for n, row in rows.items()}
    fixed |= {n: block for n in range(len(lines)) if n not in fixed and (block := _marked_heading(lines, n))}
    wrapped = continuations(["" if n in fixed else line.shape for n, line in enumerate(lines)])
    blocks: list[Block] = []
    for n, line in enumerate(lines):
        if n in fixed:
            blocks += filter(None, [fixed[n]])
        elif not line.body:
            continue
        elif wrapped[n] or (n and n - 1 not in fixed and _hangs(line, lines[n - 1], blocks)):
            blocks[-1].lines.append(_span(line))
        else:
            blocks.append(_opened(line, first=not n or not bodies[n - 1]))
    for n, block in enumerate(blocks):
        if block.kind == "prose" and _is_title(text, block, blocks[n + 1 : n + 2], opening=not n):
            block.kind = "heading"
        elif block.kind == "code" and block.first and _reads_as_prose(text, block):
            block.kind = "prose"
    return blocks


def block_text(text: str, block: Block) -> str:
    return " ".join(text[start:end] for start, end in block.lines)


def _line(text: str, start: int, end: int) -> _Line:
    before = text[max(0, start - _MAX_COLUMN) : start]
    before = before[max(before.rfind("\n"), before.rfind("\r")) + 1 :]
    whole = (before[len(before.rstrip()) :] + text[start:end]).rstrip()
    quote = _QUOTE.match(whole)
    assert quote
    body = whole[quote.end() :].lstrip()
    end = start + len(text[start:end].rstrip())
    shape = (quote[0] + " ".join(body.split())).rjust(len(before) + end - start) if body else ""
    return _Line(end - len(body), body, whole[quote.end() : len(whole) - len(body)], shape)


def _span(line: _Line, skip: int = 0) -> Span:
    return line.start + skip, line.start + len(line.body)


def _front_matter(bodies: list[str]) -> int:
    """How many lines of settings open a Markdown file."""
    if len(bodies) < 3 or bodies[0] != "---" or not _FIELD.match(bodies[1]):
        return 0
    end = next((n for n in range(2, len(bodies)) if bodies[n] in ("---", "...", "")), 0)
    return end + 1 if end and bodies[end] else 0


def _fenced(lines: list[_Line]) -> dict[int, Block | None]:
    """Code between fences. A fence that is never closed is taken as a decoration."""
    found: dict[int, Block | None] = {}
    opening, mark = 0, ""
    for index, line in enumerate(lines):
        if not (fence := _FENCE.fullmatch(line.body)):
            continue
        if not mark:
            opening, mark = index, fence[1]
        elif line.body == fence[1] and line.body.startswith(mark):
            found |= {n: Block("code", [_span(lines[n])]) for n in range(opening, index) if lines[n].body}
            found[opening] = found[index] = None
            mark = ""
    return found


def _marked_heading(lines: list[_Line], index: int) -> Block | None:
    line = lines[index]
    if (hashes := _HASHES.match(line.body)) and not _is_indented(line):
        title = line.body.rstrip("#")
        title = title.rstrip() if title.endswith(" ") else line.body  # Not the sign of "C#".
        return Block("heading", [_span(line._replace(body=title), min(hashes.end(), len(title)))])
    alone = not index or not any(map(str.isalnum, lines[index - 1].body))
    underlined = index + 1 < len(lines) and _UNDERLINE.fullmatch(lines[index + 1].body)
    short = 0 < len(line.body.split()) <= 2 * _MAX_TITLE_WORDS and not line.body.endswith(".")
    if alone and short and (underlined or _BOLD.fullmatch(line.body)) and not line.body.endswith(".**"):
        return Block("heading", [_span(line)])
    return None


def _is_indented(line: _Line) -> bool:
    return len(line.indent.expandtabs(4)) >= 4


def _hangs(line: _Line, before: _Line, blocks: list[Block]) -> bool:
    """Whether a line is indented under a list item that it goes on with, however short the lines."""
    return bool(
        before.body
        and blocks[-1].kind == "item"
        and len(line.indent) >= max(2, len(before.indent) + (len(blocks[-1].lines) == 1))
        and line.body[0].islower()
        and not _MARKER.match(line.body)
        and not is_finished(before.body)
    )


def _opened(line: _Line, first: bool) -> Block:
    if marker := _MARKER.match(line.body):
        done = None if marker[1] is None else marker[1] != " "
        return Block("item", [_span(line, marker.end())], first, done=done)
    # `first` lets indented text prove to be prose once all its lines are known.
    return Block("code", [_span(line)], True) if _is_indented(line) else Block("prose", [_span(line)], first)


def _reads_as_prose(text: str, block: Block) -> bool:
    words = block_text(text, block)
    return is_finished(words) and not _CODE.search(words)


def _is_title(text: str, block: Block, following: list[Block], opening: bool) -> bool:
    """A short, unpunctuated line that stands above a list, a table or a paragraph."""
    if not block.first or not following or len(block.lines) > 1:
        return False
    title = block_text(text, block)
    if len(title.split()) > _MAX_TITLE_WORDS or not title[0].isupper() or not title[-1].isalnum():
        return False
    if _STATEMENT.search(title) or (": " in title and not opening):
        return False
    below = block_text(text, following[0])
    long = len(below.split()) > _MAX_TITLE_WORDS and (is_finished(below) or below.endswith(":"))
    return long or following[0].kind in ("item", "row")
