"""The documents in what a user points at. A format's libraries are imported when it is first met."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sumtone.errors import SumtoneError
from sumtone.text.formats.detect import Kind, detect
from sumtone.text.limits import MAX_CHARACTERS, check_bytes, check_length
from sumtone.text.sources import Source, unpacked
from sumtone.text.tables import Row, read_rows

TEXT_COLUMNS = ("article", "text", "content", "document", "body")


@dataclass(frozen=True)
class Document:
    """`text` is what offsets point into: plain text as it was given, or what was extracted from a format."""

    id: str | int
    text: str
    warnings: tuple[str, ...] = ()
    title: str = ""  # A message's sender and subject.
    original: str | None = None  # A Markdown file's own text.
    pages: tuple[int, ...] = ()  # The offset at which each page of a PDF starts.

    def page_at(self, offset: int) -> int | None:
        """The page, counted from 1, that has the character at this offset; None if there are no pages."""
        return bisect_right(self.pages, min(offset, len(self.text) - 1)) or None


@dataclass(frozen=True)
class Failure:
    id: str | int
    error: str


def is_blank(text: str) -> bool:
    return not any(character.isalnum() for character in text)


def plain_text(text: str, name: str) -> str:
    """A user's text as it is, unless it is empty or too long. Errors call it `name`."""
    check_length(text, name)
    if is_blank(text):
        raise SumtoneError(f"{name} is empty; give some text to summarize")
    return text


def read_documents(sources: Sequence[Source], text_field: str | None = None) -> Iterator[Document | Failure]:
    """Every document, in order. One that cannot be read is a `Failure`, and the rest go on."""
    for packed in sources:
        try:
            with unpacked(packed) as source:
                kind = detect(source)
                if kind == "table":
                    columns = (text_field,) if text_field else TEXT_COLUMNS
                    for row in table_rows(source, columns):
                        yield row if isinstance(row, Failure) else row_document(row, columns)
                elif kind == "mailbox":
                    yield from _mailbox(source)
                else:
                    yield _document(source, kind)
        except SumtoneError as error:
            yield Failure(str(packed.path), str(error))


def count_documents(sources: Sequence[Source]) -> int:
    """About how many items `read_documents` will give, found without extracting their text."""
    return sum(map(_count, sources))


def _count(packed: Source) -> int:
    try:
        with unpacked(packed) as source:
            kind = detect(source)
            if kind == "mailbox":
                from sumtone.text.formats.mail import mailbox_messages

                return sum(1 for _ in mailbox_messages(source))
            return sum(1 for _ in _rows(source)) if kind == "table" else 1
    except SumtoneError:
        return 1


def _document(source: Source, kind: Kind) -> Document:
    check_bytes(source.file.stat().st_size, source.name)
    warnings: tuple[str, ...] = ()
    original: str | None = None
    pages: list[int] = []
    if kind == "mail":
        return _message(source.file.read_bytes(), str(source.path), source.name)
    if kind == "pdf":
        from sumtone.text.formats.pdf import read_pdf

        text, pages, scanned = read_pdf(source)
        if scanned:
            warnings = (f"pages with only pictures were not read: {_listed(scanned)}; run OCR on them",)
    elif kind == "docx":
        from sumtone.text.formats.docx import docx_text

        text = docx_text(source)
    elif kind == "html":
        from sumtone.text.formats.html import page_text

        text = page_text("".join(source.lines()), source.name)
    elif kind == "markdown":
        from sumtone.text.formats.markdown import markdown_text

        original = plain_text(_text(source), source.name)
        text = markdown_text(original, source.name)
    else:
        text = _text(source)
    text = plain_text(text, source.name)
    return Document(str(source.path), text, warnings, original=original, pages=tuple(pages))


def _text(source: Source) -> str:
    """The file's text with its own line ends, or enough of it to show that it is too long."""
    lines, length = [], 0
    for line in source.lines(newline=""):
        lines.append(line)
        length += len(line)
        if length > MAX_CHARACTERS:
            break
    return "".join(lines)


def _listed(items: Sequence[object]) -> str:
    return ", ".join(map(str, items[:10])) + (f" and {len(items) - 10:,} more" if items[10:] else "")


def _message(data: bytes, identifier: str, name: str) -> Document:
    from sumtone.text.formats.mail import read_mail

    mail = read_mail(data, name)
    warnings = (f"attachments were not read: {_listed(mail.unread)}",) if mail.unread else ()
    return Document(identifier, plain_text(mail.text, name), warnings, mail.title)


def _mailbox(source: Source) -> Iterator[Document | Failure]:
    from sumtone.text.formats.mail import mailbox_messages

    number = 0
    for number, data in enumerate(mailbox_messages(source), start=1):
        identifier = f"{source.path}:{number}"
        try:
            yield _message(data, identifier, f"{source.name}, message {number}")
        except SumtoneError as error:
            yield Failure(identifier, str(error))
    if not number:
        raise SumtoneError(f"{source.name} has no messages; export the mailbox again")


def _rows(source: Source) -> Iterator[Row | Failure]:
    malformed: list[Failure] = []
    for row in read_rows(
        source, on_error=lambda line, error: malformed.append(Failure(f"{source.path}:{line}", str(error)))
    ):
        yield from malformed
        malformed.clear()
        yield row
    yield from malformed


def table_rows(source: Source, columns: Sequence[str], summary: str | None = None) -> Iterator[Row | Failure]:
    """The rows of a table that has one of the text `columns`, and the `summary` column if one is named."""
    for role, wanted in [("text", columns), *([("summary", [summary])] if summary else [])]:
        rows = read_rows(source, on_error=lambda line, error: None)
        first = next(rows, None)
        # The rows of JSON may differ, so only all of them together show that a column is missing.
        if first and not first.column(*wanted) and not any(row.column(*wanted) for row in rows):
            _cell(first, wanted, role)
    empty = True
    for row in _rows(source):
        empty = False
        yield row
    if empty:
        raise SumtoneError(f"{source.name} has no rows; give a table with documents in it")


def _cell(row: Row, columns: Sequence[str], role: str = "text") -> str:
    try:
        return row.text(*columns)
    except SumtoneError as error:
        raise SumtoneError(f"{error}; name the {role} column with --{role}-field") from error


def row_document(row: Row, columns: Sequence[str]) -> Document | Failure:
    given = row.get("id")
    name = f"{row.path}:{row.line}" if given in (None, "") else given if type(given) is int else str(given)
    try:
        return Document(name, plain_text(_cell(row, columns), str(row.error("the document"))))
    except SumtoneError as error:
        return Failure(name, str(error))
