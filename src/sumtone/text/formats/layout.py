"""Paragraphs and tables, from words that have only a place on a page."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from sumtone.text.endings import is_finished
from sumtone.text.formats.blocks import closed, heading_mark, row_sentences, with_break
from sumtone.text.wraps import compound_words, is_item, joinable

_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\uf0b7": "•"})
_PAGE_NUMBER = re.compile(r"\W*(?:page )?\d{1,3}(?: ?(?:of|/) ?\d+)?\W*", re.IGNORECASE)
_BULLET = re.compile(r"^[-*–•◦▪‣·] ")
_LEADER = re.compile(r"(?: ?\.){5,}")
_MAX_CELL_WORDS = 6
_MAX_CELL_LINES = 4
_HEADING_SIZE = 1.15  # Times that of the usual type.


class Word(NamedTuple):
    """A word, or several in a row. `bottom` grows up the page."""

    text: str
    left: float
    right: float
    bottom: float
    height: float


@dataclass
class Line:
    """`cells` are the runs of words that wide gaps separate."""

    cells: list[Word]
    heights: list[float]
    page: int

    @property
    def size(self) -> float:
        """Of its usual type, whatever a bullet or a word in another font has."""
        return median(self.heights)

    @property
    def text(self) -> str:
        return _tidied(" ".join(cell.text for cell in self.cells))


def lines_of(words: list[Word], page: int) -> list[Line]:
    """The words, in the order in which they were drawn, as lines."""
    lines: list[Line] = []
    for word in words:
        last = lines[-1].cells[-1] if lines else None
        if last is None or abs(word.bottom - last.bottom) > 0.6 * max(word.height, last.height):
            lines.append(Line([word], [], page))
        elif word.left - last.right > word.height and not _is_marker(last):
            lines[-1].cells.append(word)
        else:
            lines[-1].cells[-1] = last._replace(text=f"{last.text} {word.text}", right=word.right)
        lines[-1].heights.append(word.height)
    return lines


def pages_text(pages: list[list[Line]]) -> tuple[str, list[int]]:
    """The text, and the offset at which each page starts. A page without text starts where the next does."""
    pieces: list[str] = []
    starts: list[int] = []
    length = 0
    for page, piece in _pieces(_without_margins(pages)):
        starts += [length] * (page - len(starts))
        pieces.append(piece)
        length += len(piece)
    text = "".join(pieces).rstrip()
    return text, starts + [len(text)] * (len(pages) - len(starts))


def _tidied(text: str) -> str:
    return _LEADER.sub("", text).translate(_LIGATURES).strip()


def _without_margins(pages: list[list[Line]]) -> list[Line]:
    """All lines but page numbers, running headers and footers."""

    def margins(page: list[Line]) -> list[Line]:
        heights = [line.cells[0].bottom for line in page]
        edges = (min(heights), max(heights)) if page else ()
        return [line for line in page if line.cells[0].bottom in edges]

    def key(line: Line, number: int) -> tuple[str, int]:
        return re.sub(rf"\b{number}\b(?=\W*$| of \d|/\d)", "", line.text), round(line.cells[0].bottom)

    counts = Counter(key(line, number) for number, page in enumerate(pages, 1) for line in margins(page))
    kept: list[Line] = []
    for number, page in enumerate(pages, start=1):
        outer = margins(page)
        for line in page:
            running = line in outer and counts[key(line, number)] > max(1, len(pages) / 3)
            # The first page's header may be the only place that has the title.
            if not (running and kept) and not (line in outer and _PAGE_NUMBER.fullmatch(line.text)):
                kept.append(line)
    return kept


def _pieces(lines: list[Line]) -> Iterator[tuple[int, str]]:
    """What each line adds to the text, after its page's number."""
    compounds = compound_words("\n".join(line.text for line in lines))
    usual_size = median([height for line in lines for height in line.heights] or [0])
    start = 0
    while start < len(lines):
        if rows := _table(lines, start):
            pages = [lines[start + index].page for index, row in enumerate(rows) if row]
            sentences = zip(pages, row_sentences([row for row in rows if row]), strict=True)
            yield from ((page, with_break(sentence)) for page, sentence in sentences if sentence)
            start += len(rows)
            continue
        end = start + 1
        while end < len(lines) and _runs_on(lines, end) and not _table(lines, end):
            end += 1
        yield from _paragraph(lines[start:end], compounds, usual_size)
        start = end


def _paragraph(lines: list[Line], compounds: set[str], usual_size: float) -> Iterator[tuple[int, str]]:
    texts = [_BULLET.sub("", lines[0].text), *(line.text for line in lines[1:])]
    pieces = [piece.replace("\xad", "").lstrip() for piece in joinable(texts, compounds)]
    whole = "".join(pieces)
    if not closed(whole):
        return
    if lines[0].size > _HEADING_SIZE * usual_size and not is_finished(whole):
        pieces[0] = heading_mark(whole) + pieces[0]
    pieces[-1] += with_break(closed(whole))[len(" ".join(whole.split())) :]
    yield from ((line.page, piece) for line, piece in zip(lines, pieces, strict=True) if piece)


def _runs_on(lines: list[Line], index: int) -> bool:
    """Whether the line at `index` continues the one before."""
    before, line = lines[index - 1], lines[index]
    end, first = before.cells[-1], line.cells[0]
    unfinished = not is_finished(before.text)
    if is_item(line.text) and not (unfinished and line.text[0].isdigit() and not is_item(before.text)):
        return False
    resized = abs(line.size / before.size - 1)
    if unfinished and line.text[:1].islower() and resized < 0.3:
        return True
    if resized > 0.15:
        return False
    drop = end.bottom - first.bottom  # Negative at the top of a new column or page.
    if drop > 2.2 * line.size or (not unfinished and not 0 < drop < 1.6 * line.size):
        return False
    left = before.cells[0].left
    column = [near for near in lines[max(0, index - 6) : index + 6] if abs(near.cells[0].left - left) < 40]
    width = max(near.cells[-1].right for near in column) - left
    next_word = (first.right - first.left) * (len(first.text.split()[0]) + 1) / len(first.text)
    return len(before.text) > 30 and end.right - left + next_word > 0.95 * width


def _table(lines: list[Line], start: int) -> list[list[str]]:
    """The table that starts at this line, if one does: a row a line, empty where it continues a cell."""
    first = lines[start].cells
    if len(first) < 2 or start + 1 == len(lines) or len(second := lines[start + 1].cells) < 2:
        return []
    if min(len(cell.text.split()) for cell in first) > _MAX_CELL_WORDS:
        return []  # Loosely justified prose.
    # The corner above the rows' labels is often empty.
    columns = [second[0], *first] if second[0].right < first[0].left else first
    rows: list[list[str]] = []
    for index in range(start, len(lines)):
        cells = lines[index].cells
        places = [max(range(len(columns)), key=lambda n: _overlap(cell, columns[n])) for cell in cells]
        aligned = all(
            _overlap(cell, columns[n]) > -3 * cell.height for cell, n in zip(cells, places, strict=True)
        )
        if not aligned or len(set(places)) < len(places):
            break
        texts = dict(zip(places, (_tidied(cell.text) for cell in cells), strict=True))
        if len(cells) == 1 and not _is_within(lines, index, columns[places[0] + 1 :]):
            break
        if len(cells) == 1 and (places[0] or cells[0].text[0].islower()):
            next(filter(None, reversed(rows)))[places[0]] += f" {texts[places[0]]}"
            rows.append([])
        else:
            rows.append([texts.get(n, "") for n in range(len(columns))])
    return rows if len(rows) > 1 else []


def _is_within(lines: list[Line], index: int, further_columns: list[Word]) -> bool:
    """Whether a line with one cell is a wrapped cell or a subheading, and not what follows the table."""
    (cell,) = lines[index].cells
    near = 0 < lines[index - 1].cells[0].bottom - cell.bottom < 1.6 * cell.height
    more_rows = any(len(line.cells) > 1 for line in lines[index : index + _MAX_CELL_LINES])
    narrow = not further_columns or cell.right < further_columns[0].left
    return near and narrow and (more_rows or cell.text[0].islower())


def _overlap(one: Word, other: Word) -> float:
    """Negative for a gap."""
    return min(one.right, other.right) - max(one.left, other.left)


def _is_marker(word: Word) -> bool:
    """A list's bullet or number, which a tab may separate from its item."""
    return " " not in word.text and word.text not in "-–" and is_item(word.text.translate(_LIGATURES) + " ")
