"""Headings, list items and table rows as sentences, since the model does not see line breaks."""

import re

from sumtone.text.endings import is_finished

_MAX_HEADING_WORDS = 25
_ENDED = re.compile(r"""[.!?:;,…。]["'”’)\]]*$""")
_FIGURE = re.compile(r"(?!(?:19|20)\d\d$)[-+−(]?[$€£¥]?\d[\d.,]* ?(?:%|[kKmMB]|bn)?\)?")


def closed(text: str) -> str:
    """The text on one line, ending in punctuation; nothing if it has no letter or digit."""
    text = " ".join(text.replace("\xad", "").split())
    if not any(character.isalnum() for character in text):
        return ""
    return text if _ENDED.search(text) else text + "."


def heading_mark(line: str) -> str:
    """What goes before a line that is styled as a heading. A whole paragraph in that style is none."""
    return "# " if len(line.split()) <= _MAX_HEADING_WORDS else ""


def with_break(line: str) -> str:
    """A line and its end. A blank line follows an unfinished one, which could else pass for a hard wrap."""
    return line + ("\n" if is_finished(line) else "\n\n")


def table_sentences(rows: list[list[str]], header_rows: int | None = None) -> list[str]:
    return [sentence for sentence in row_sentences(rows, header_rows) if sentence]


def row_sentences(rows: list[list[str]], header_rows: int | None = None) -> list[str]:
    """A sentence a row, in which each cell follows its column's name. A header's is empty.

    A merged cell is repeated in each place that it covers. Without `header_rows`, the first row names
    the columns, unless it holds figures or there are only two, which are then a label and its value.
    """
    if header_rows is None:
        header_rows = int(len(rows[0]) > 2 and not any(_FIGURE.fullmatch(cell) for cell in rows[0][1:]))
    if header_rows >= len(rows):
        header_rows = 0
    names = [
        " ".join(dict.fromkeys(row[column] for row in rows[:header_rows] if column < len(row))).strip(": ")
        for column in range(max(map(len, rows)))
    ]
    return [""] * header_rows + [closed(_row(row, names)) for row in rows[header_rows:]]


def row_cells(sentence: str) -> list[tuple[str, str]]:
    """The headers and cells of a sentence that `row_sentences` wrote of three columns or more, or none."""
    parts = [part.rpartition(": ") for part in sentence.removesuffix(".").split("; ")]
    is_row = len(parts) > 2 and all(header for header, _, _ in parts[1:])
    return [(header, cell) for header, _, cell in parts] if is_row else []


def _row(cells: list[str], names: list[str]) -> str:
    if len(cells) > 1 and len(set(cells)) == 1 and not _FIGURE.fullmatch(cells[0]):
        return cells[0]  # A subheading that spans the table.
    if len(cells) == 2 and all(cells) and not any(names):
        return f"{cells[0].rstrip(':')}: {cells[1]}"
    return "; ".join(
        f"{name}: {cell}" if name else cell for name, cell in zip(names, cells, strict=False) if cell
    )
