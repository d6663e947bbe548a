"""Whether a sentence keeps a table's figures with their rows and columns."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sumtone.scorers.mention import Mention
from sumtone.scorers.quantities import find_numbers
from sumtone.text.formats.blocks import row_cells
from sumtone.text.particulars import stems
from sumtone.text.passage import Passage

Name = frozenset[str]  # The stems of a row's first cell, or of a column's header.


class Cell(NamedTuple):
    row: Name
    column: Name
    others: dict[Name, set[str]]  # The figures in each column of its row.
    rows: set[Name]  # All those of its table.


class Cells:
    """The figures that a source gives only in tables. The NLI model reads rows poorly."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self._cells: dict[str, list[Cell]] = defaultdict(list)
        tables: dict[frozenset[Name], set[Name]] = defaultdict(set)
        elsewhere = []
        for passage in passages:
            if not (cells := row_cells(passage.text)):
                elsewhere.append(passage.text)
                continue
            elsewhere += [cells[0][1], *(header for header, _ in cells)]
            row, columns = _name(cells[0][1]), {_name(header): _values(text) for header, text in cells[1:]}
            rows = tables[frozenset(columns)]
            rows.add(row)
            for column, values in columns.items():
                for value in values:
                    self._cells[value].append(Cell(row, column, columns, rows))
        for value in _values("\n".join(elsewhere)) if self._cells else ():
            self._cells.pop(value, None)

    def misplaced(self, sentence: str) -> str | None:
        """The first figure that the sentence gives with another row's or column's name, and not its own."""
        if not self._cells:
            return None
        said, given = set(stems(sentence)), _values(sentence)

        def named(name: Name) -> bool:
            return bool(name) and name <= said

        def fits(cell: Cell) -> bool:
            # "South spent $2.1M against a budget of $3.5M" names Budget for Budget's own figure.
            idle = (column for column, values in cell.others.items() if values and not values & given)
            return (named(cell.row) or not any(map(named, cell.rows))) and (
                named(cell.column) or not any(map(named, idle))
            )

        for number in find_numbers(sentence):
            if (cells := self._cells.get(_value(number))) and not any(map(fits, cells)):
                return sentence[number.start : number.end]
        return None


def _name(text: str) -> Name:
    return frozenset(stems(text))


def _value(number: Mention) -> str:
    """Without its unit, which a table often gives once, in the header."""
    return number.keys[0].partition(" ")[0] if number.keys else ""


def _values(text: str) -> set[str]:
    return set(map(_value, find_numbers(text))) - {""}
