"""The documents in what a user points at: text files, tables, folders and standard input."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from sumtone.errors import SumtoneError
from sumtone.text.files import display_name, read_text
from sumtone.text.tables import Row, is_table, read_rows

TEXT_COLUMNS = ("article", "text", "content", "document", "body")


@dataclass(frozen=True)
class Document:
    id: str | int
    text: str
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Failure:
    id: str | int
    error: str


def is_blank(text: str) -> bool:
    return not any(character.isalnum() for character in text)


def read_documents(inputs: Sequence[Path], text_field: str | None = None) -> Iterator[Document | Failure]:
    """Every document, in order. One that cannot be read is a `Failure`, and the rest go on."""
    files = [file for path in inputs for file in _files(path)]
    for file in files:
        try:
            empty = True
            for item in _read(file, text_field):
                empty = False
                yield item
            if empty:
                raise SumtoneError(f"{display_name(file)} has no rows; give a table with documents in it")
        except SumtoneError as error:
            yield Failure(str(file), str(error))


def _files(path: Path) -> list[Path]:
    if str(path) != "-" and not path.exists():
        raise SumtoneError(f"{path} does not exist; check the path")
    if str(path) == "-" or not path.is_dir():
        return [path]
    inside = sorted(file for file in path.rglob("*") if file.is_file())
    visible = [file for file in inside if not any(part[0] == "." for part in file.relative_to(path).parts)]
    if not visible:
        raise SumtoneError(f"{path} has no files; give a folder with documents in it")
    return visible


def _read(file: Path, text_field: str | None) -> Iterator[Document | Failure]:
    if is_table(file):
        yield from _table(file, text_field)
        return
    text = read_text(file)
    if str(file) == "-" and _opens_with_record(text):
        yield from _table(file, text_field, text)
    elif is_blank(text):
        raise SumtoneError(f"{display_name(file)} is empty; give some text to summarize")
    else:
        yield Document(str(file), text)


def _opens_with_record(text: str) -> bool:
    try:
        return isinstance(json.loads(text.lstrip().partition("\n")[0]), dict)
    except (ValueError, RecursionError):
        return False


def _table(file: Path, text_field: str | None, text: str | None = None) -> Iterator[Document | Failure]:
    malformed: list[Failure] = []
    rows = read_rows(
        file, text=text, on_error=lambda line, error: malformed.append(Failure(f"{file}:{line}", str(error)))
    )
    for row in rows:
        yield from malformed
        malformed.clear()
        yield _document(row, (text_field,) if text_field else TEXT_COLUMNS)
    yield from malformed


def _document(row: Row, columns: Sequence[str]) -> Document | Failure:
    given = row.get("id")
    name = f"{row.path}:{row.line}" if given in (None, "") else given if type(given) is int else str(given)
    try:
        text = row.text(*columns)
    except SumtoneError as error:
        return Failure(name, f"{error}; name the text column with --text-field")
    if is_blank(text):
        return Failure(name, str(row.error("the document is empty; give some text to summarize")))
    return Document(name, text)
