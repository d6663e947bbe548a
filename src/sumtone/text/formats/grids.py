"""Tables in plain text, whose columns are set apart by pipes, tabs or runs of spaces."""

import re
from collections.abc import Callable
from functools import reduce
from itertools import groupby
from operator import or_
from statistics import median_low

from sumtone.text.formats.blocks import row_sentences
from sumtone.text.wraps import is_item

_Rows = list[list[str]]

_PIPE = re.compile(r"(?<!\\)[|│]")
_RULE = re.compile(r"[-=+:|\s─-╿]+")
_CELL = re.compile(r"\S+(?: \S+)*")
# Typists put two spaces after a sentence.
_GAP = re.compile(r"[^\s.!?:;,\"”)] {2}|\S {3}")
_DIGIT = re.compile(r"\d")
_WIDEST = 300
_MAX_LABEL_WORDS = 6


def table_lines(lines: list[str]) -> dict[int, str]:
    """The sentence of each line that is in a table, by index. That of a header or a rule is empty."""
    found: dict[int, str] = {}
    for fits, read in ((_has_pipes, _piped), (_has_tabs, _tabbed), (_has_gaps, _aligned)):
        inside = [index not in found and (_is_rule(line) or fits(line)) for index, line in enumerate(lines)]
        for within, indices in groupby(range(len(lines)), key=inside.__getitem__):
            if within:
                found.update(_table({index: lines[index] for index in indices}, read))
    return found


def _table(lines: dict[int, str], read: Callable[[list[str], bool], _Rows]) -> dict[int, str]:
    filled = [index for index, line in lines.items() if not _is_rule(line)]
    if len(filled) < 2:
        return {}
    underlined = filled[0] + 1 != filled[1]
    rows = read([lines[index] for index in filled], underlined)
    if not rows:
        return {}
    if len(rows[0]) + 1 == len(rows[1]) and _DIGIT.search(rows[1][-1]) and _lacks_corner(rows):
        rows[0].insert(0, "")
    ruled_throughout = filled[2:] and filled[1] + 1 != filled[2]
    named = (underlined and not ruled_throughout) or _names_figures(rows)
    sentences = row_sentences(rows, 1 if named else None)
    return dict.fromkeys(lines, "") | dict(zip(filled, sentences, strict=True))


def _lacks_corner(rows: _Rows) -> bool:
    """Trimming a pasted table takes away the empty cell above the rows' labels."""
    return all(len(row) == len(rows[1]) and _DIGIT.search(row[1]) for row in rows[1:])


def _names_figures(rows: _Rows) -> bool:
    return (
        len(rows) > 2
        and not _DIGIT.search(" ".join(rows[0]))
        and all(_DIGIT.search(" ".join(row[1:])) for row in rows[1:])
    )


def _is_rule(line: str) -> bool:
    return bool(line.strip() and _RULE.fullmatch(line))


def _is_labelled(cells: list[str]) -> bool:
    """A list's marker, a speaker or a mail header, with a tab or spaces before its text."""
    return len(cells) == 2 and (cells[0].endswith(":") or (" " not in cells[0] and is_item(cells[0] + " ")))


def _has_pipes(line: str) -> bool:
    return bool(_PIPE.search(line))


def _piped(lines: list[str], underlined: bool) -> _Rows:
    framed = all(_PIPE.match(line.lstrip()) for line in lines)
    rows = [[cell.strip().replace("\\|", "|") for cell in _PIPE.split(line.strip())] for line in lines]
    if framed or underlined:
        return [
            row[bool(_PIPE.match(line.lstrip())) : len(row) - (not row[-1])]
            for row, line in zip(rows, lines, strict=True)
        ]
    # A signature may have pipes on two of its lines.
    return rows if len(rows) > 2 and len(set(map(len, rows))) == 1 else []


def _has_tabs(line: str) -> bool:
    return "\t" in line.strip() and not _is_labelled([cell for cell in line.strip().split("\t") if cell])


def _tabbed(lines: list[str], underlined: bool) -> _Rows:
    rows = [[cell.strip() for cell in line.split("\t")] for line in lines]
    # Several tabs in a row may only line the columns up.
    packed = [[cell for cell in row if cell] for row in rows]
    if len(set(map(len, packed))) == 1 and len(set(map(len, rows))) > 1:
        return packed
    indent = min(next(n for n, cell in enumerate(row) if cell) for row in rows)
    return [row[indent:] for row in rows]


def _has_gaps(line: str) -> bool:
    return len(line) <= _WIDEST and bool(_GAP.search(line.strip())) and not _is_labelled(_CELL.findall(line))


def _aligned(lines: list[str], underlined: bool) -> _Rows:
    cells = [list(_CELL.finditer(line)) for line in lines]
    if 2 * sum(len(row[0][0].split()) > _MAX_LABEL_WORDS for row in cells) > len(cells):
        return []
    inked = reduce(or_, ((1 << cell.end()) - (1 << cell.start()) for row in cells for cell in row))
    # Past the end of the other lines, any double space in the longest would pass for a gutter.
    inked &= (1 << median_low(row[-1].end() for row in cells)) - 1
    gutter = ("00" if underlined or len(lines) > 2 else "000") in f"{inked:b}".strip("0")
    even = len(set(map(len, cells))) == 1
    # Columns that were lined up in a proportional font share no gutter, but nor does justified prose.
    if even and (gutter or all(_DIGIT.search(row[-1][0]) and " " not in row[-1][0] for row in cells[1:])):
        return [[cell[0] for cell in row] for row in cells]
    fullest = max(cells, key=len)
    return [_placed(row, fullest) for row in cells] if gutter else []


def _placed(cells: list[re.Match[str]], columns: list[re.Match[str]]) -> list[str]:
    """Each cell under the column that it overlaps most."""
    row = [""] * len(columns)
    for cell in cells:
        overlaps = [min(cell.end(), each.end()) - max(cell.start(), each.start()) for each in columns]
        place = overlaps.index(max(overlaps))
        row[place] = f"{row[place]} {cell[0]}".lstrip()
    return row
