"""Which format a file is in."""

import re
from typing import Literal

from sumtone.errors import SumtoneError
from sumtone.text.sources import Source
from sumtone.text.tables import is_table

Kind = Literal["text", "markdown", "html", "pdf", "docx", "mail", "mailbox", "table"]

_SUFFIXES: dict[str, Kind] = {
    ".txt": "text",
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".pdf": "pdf",
    ".docx": "docx",
    ".eml": "mail",
    ".mbox": "mailbox",
}
_MAILBOX = re.compile(rb"From \S+ .*\d\d:\d\d.*\n[\w-]+:")
# Headers that only mail programs write: a pasted thread with "From:" and "Subject:" is text.
_MAIL = re.compile(rb"(?=[\w-]+:)(?:[^\r\n]+\r?\n)*?(?:Received|MIME-Version|Message-ID):", re.IGNORECASE)
_HTML = re.compile(rb"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)[\s>]", re.IGNORECASE)
_RECORDS = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:')


def detect(source: Source) -> Kind:
    """A binary format shows in its first bytes. For the others the suffix decides, or else the opening."""
    head = source.head().removeprefix(b"\xef\xbb\xbf")
    if not head and not is_table(source.path):
        return "text"
    if head.startswith(b"%PDF-"):
        return "pdf"
    if head.startswith(b"PK\x03\x04"):
        return "docx"
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise SumtoneError(
            f"{source.name} is an encrypted or old Office file; "
            "save it without a password as DOCX, PDF, EML or CSV"
        )
    if head.startswith(b"{\\rtf"):
        raise SumtoneError(f"{source.name} is RTF; save it as DOCX or text")
    if is_table(source.path):
        return "table"
    if source.suffix == ".mbox" and not head.lstrip().startswith(b"From "):
        raise SumtoneError(f'{source.name} does not open with a "From " line; name a single message .eml')
    if source.suffix in _SUFFIXES:
        return _SUFFIXES[source.suffix]
    if _MAILBOX.match(head):
        return "mailbox"
    if _MAIL.match(head):
        return "mail"
    if _HTML.match(head):
        return "html"
    # Dropping NUL bytes lets this see through UTF-16, which PowerShell pipes.
    return "table" if _RECORDS.match(head.replace(b"\0", b"").decode("ascii", "ignore")) else "text"
