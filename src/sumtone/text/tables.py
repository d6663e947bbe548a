"""Tables: JSON Lines, JSON arrays, CSV, TSV and Parquet, one record a row."""

import csv
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from sumtone.errors import SumtoneError, first_line, require
from sumtone.text.files import display_name
from sumtone.text.limits import check_expansion
from sumtone.text.sources import Source, unpacked

_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_DELIMITED_SUFFIXES = (".csv", ".tsv")
_TABLE_SUFFIXES = (*_JSON_SUFFIXES, *_DELIMITED_SUFFIXES, ".parquet")
_SAMPLE_LINES = 200
_SPACE = re.compile(r"\s*")
_JSON_KINDS = {dict: "an object", list: "a list", str: "text", bool: "true or false", type(None): "null"}

# A line number with that record's fields, or with what is wrong with it.
_Record = tuple[int, dict[str, Any] | str]


@dataclass(frozen=True)
class Row:
    """One record. Column names match whatever their case and surrounding space."""

    path: Path
    line: int
    fields: dict[str, Any]

    def column(self, *names: str) -> str | None:
        """The first of these columns that the row has, as the file spells it."""
        for name in names:
            if name in self.fields:
                return name
            for present in self.fields:
                if present.strip().casefold() == name.strip().casefold():
                    return present
        return None

    def get(self, name: str) -> Any:
        """A column's value, or None without that column."""
        column = self.column(name)
        return None if column is None else self.fields[column]

    def text(self, *names: str) -> str:
        """The text in the first of these columns that the row has; null gives ""."""
        column = self._require(names)
        return self._as_text(column, self.fields[column])

    def texts(self, *names: str) -> list[str]:
        """Like `text`, for a column that may hold a list of texts."""
        column = self._require(names)
        value = self.fields[column]
        return [self._as_text(column, item) for item in (value if isinstance(value, list) else [value])]

    def error(self, problem: str) -> SumtoneError:
        """An error that gives this row's file and line."""
        return _error(self.path, self.line, problem)

    def _require(self, names: tuple[str, ...]) -> str:
        column = self.column(*names)
        if column is None:
            wanted = " or ".join(map(repr, names))
            present = ", ".join(repr(name[:40]) for name in self.fields) or "none"
            raise self.error(f"no column {wanted}; the columns present are {present}")
        return column

    def _as_text(self, column: str, value: Any) -> str:
        if value is not None and not isinstance(value, str):
            raise self.error(f"column {column!r} holds {_kind(value)}, not text; give it a string")
        return value or ""


def is_table(path: Path) -> bool:
    """Whether the file's name says that it is a table."""
    return Source(path, path).suffix in _TABLE_SUFFIXES


def read_rows(
    table: Path | Source, *, on_error: Callable[[int, SumtoneError], None] | None = None
) -> Iterator[Row]:
    """A table's rows, skipping empty ones. Where the name does not give the format, the first line does.

    A malformed row raises, or is passed with its line to `on_error`, after which reading goes on.
    """
    source = table if isinstance(table, Source) else Source(table, table)
    path = source.path
    for line, fields in _records(source):
        if isinstance(fields, dict):
            yield Row(path, line, fields)
        elif on_error is None:
            raise _error(path, line, fields)
        else:
            on_error(line, _error(path, line, fields))


def _error(path: Path, line: int, problem: str) -> SumtoneError:
    return SumtoneError(f"{display_name(path)}, line {line}: {problem}")


def _kind(value: Any) -> str:
    return _JSON_KINDS.get(type(value), "a number")


def _records(source: Source) -> Iterator[_Record]:
    if source.suffix == ".parquet":
        return _parquet(source)
    rest = source.lines()
    sample = list(islice(rest, _SAMPLE_LINES))
    lines = chain(sample, rest)
    first = next((line.strip() for line in sample if line.strip()), "")
    suffix = source.suffix
    if suffix in _DELIMITED_SUFFIXES or (suffix not in _JSON_SUFFIXES and not first.startswith(("{", "["))):
        return _delimited(lines, sample, preferred="\t" if suffix == ".tsv" else ",")
    if first == "{" or re.match(r"\[\s*($|[{\]])", first):
        return _json_document("".join(lines))
    return _json_lines(lines)


def _parquet(packed: Source) -> Iterator[_Record]:
    arrow, parquet = require("pyarrow", "documents"), require("pyarrow.parquet", "documents")
    with unpacked(packed) as source:
        try:
            # With a buffer, and none read ahead, Arrow holds a few pages and not a whole row group.
            with parquet.ParquetFile(source.file, buffer_size=1 << 20, pre_buffer=False) as file:
                size = sum(file.metadata.row_group(n).total_byte_size for n in range(file.num_row_groups))
                check_expansion(source.file.stat().st_size, size, source.name)
                batches = file.iter_batches(256, use_threads=False)
                for number, row in enumerate(
                    (row for batch in batches for row in batch.to_pylist()), start=1
                ):
                    if any(value not in (None, "") for value in row.values()):
                        yield number, row
        except (OSError, ValueError, OverflowError, arrow.ArrowException) as error:
            raise SumtoneError(
                f"cannot read {source.name} ({first_line(error)}); give a whole Parquet file"
            ) from error


def _json_record(value: Any) -> dict[str, Any] | str:
    if isinstance(value, dict):
        return value
    return f'this row is {_kind(value)}, not a JSON object; write it as {{"column": "text"}}'


def _json_problem(error: Exception) -> str:
    reason = f"{error.msg}: column {error.colno}" if isinstance(error, json.JSONDecodeError) else None
    return f"not valid JSON ({reason or first_line(error)}); fix or remove this row"


def _json_lines(lines: Iterable[str]) -> Iterator[_Record]:
    for number, line in enumerate(lines, start=1):
        # Joining files with `cat` leaves their byte-order marks inside.
        if line := line.lstrip("\ufeff").rstrip():
            try:
                yield number, _json_record(json.loads(line, strict=False))
            except (ValueError, RecursionError) as error:
                yield number, _json_problem(error)


def _json_document(text: str) -> Iterator[_Record]:
    """The items of an array, or indented objects one after another. A syntax error ends the reading."""
    decoder = json.JSONDecoder(strict=False)

    def skip(position: int, mark: str = "") -> int:
        """The next position past space and, if it is there, `mark`."""
        space = _SPACE.match(text, position)
        position = space.end() if space else position
        return skip(position + 1) if mark and text.startswith(mark, position) else position

    in_array = text.startswith("[", skip(0))
    position, counted, line = skip(0, "["), 0, 1
    while True:
        line, counted = line + text.count("\n", counted, position), position
        if in_array and text.startswith("]", position):
            if skip(position + 1) < len(text):
                yield line, "there is more after the array's closing bracket; keep one array a file"
            return
        if position == len(text):
            if in_array:
                yield line, "the array has no closing bracket; the file may have been cut short"
            return
        try:
            value, end = decoder.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            yield getattr(error, "lineno", line), _json_problem(error)
            return
        yield line, _json_record(value)
        position = skip(end, ",")


def _layout(sample: list[str], preferred: str) -> tuple[str, int]:
    """The delimiter under which the most rows agree on a width above one, and that width."""
    best = (0.0, preferred, 1)
    for delimiter in dict.fromkeys(preferred + ",;\t|"):
        widths = [len(row) for row in csv.reader(sample, delimiter=delimiter) if "".join(row).strip()]
        for width, count in Counter(widths).items():
            # Narrower rows, such as titles, may not outnumber the table's own.
            if width > 1 and count / len(widths) > best[0] and count >= widths.count(1):
                best = (count / len(widths), delimiter, width)
    return best[1:]


def _quotes_are_text(sample: list[str], delimiter: str) -> bool:
    """TSV is often written without quoting, which shows as a cell that goes on after its closing quote."""
    return delimiter == "\t" and any(re.search(r'(^|\t)"[^"\t]*"[^"\t\n]', line) for line in sample)


def _is_title(cells: list[str], width: int) -> bool:
    filled = sum(bool(cell.strip()) for cell in cells)
    return cells[0].startswith("# ") or (width > 1 and bool(cells[0]) and filled < max(2, width / 2))


def _delimited(lines: Iterable[str], sample: list[str], preferred: str) -> Iterator[_Record]:
    csv.field_size_limit(2**31 - 1)  # The default, 128 kB, is less than a long document.
    delimiter, width = _layout(sample, preferred)
    reader = csv.reader(
        lines,
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if _quotes_are_text(sample, delimiter) else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    header: list[str] = []
    while True:
        line = reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            yield line, f'bad quoting ({error}); close each quoted cell, and write a quote inside one as ""'
            continue
        if not "".join(cells).strip() or (not header and _is_title(cells, width)):
            continue
        if not header:
            header = [cell.strip() for cell in cells]
            while not header[-1]:
                header.pop()
            if twice := [name for name, count in Counter(header).items() if name and count > 1]:
                yield line, f"the header has the column {twice[0]!r} twice; rename one"
                return
        elif len(cells) < len(header) or "".join(cells[len(header) :]).strip():
            remedy = (
                "add the missing ones" if len(cells) < len(header) else f"quote text that holds {delimiter!r}"
            )
            yield line, f"the header has {len(header)} cells and this row {len(cells)}; {remedy}"
        else:
            yield line, {name: cell for name, cell in zip(header, cells, strict=False) if name}
