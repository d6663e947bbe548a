"""E-mail: one message (EML), or a mailbox of them (mbox)."""

import email
import email.policy
import mailbox
import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from email.headerregistry import Address
from email.message import EmailMessage

from sumtone.errors import SumtoneError, first_line
from sumtone.text.formats.blocks import closed
from sumtone.text.formats.html import html_text
from sumtone.text.limits import MAX_BYTES, check_bytes, check_length
from sumtone.text.sources import Source

_SIGNATURES = ("application/pgp-signature", "application/pkcs7-signature", "application/x-pkcs7-signature")
_BLOCKQUOTE = re.compile(r"<(/?)blockquote\b[^<>]*>", re.IGNORECASE)
_CITE = re.compile(r"cite|_quote", re.IGNORECASE)
# Noncharacters, which no text holds, with a letter so that they count as a line.
_QUOTE_START, _QUOTE_END = "\ufdd0q", "\ufdd1q"
_DEEPEST = 50


@dataclass(frozen=True)
class Mail:
    """`text` opens with the sender, date and subject, which the body often takes as known."""

    title: str
    text: str
    unread: list[str]


def mailbox_messages(source: Source) -> Iterator[bytes]:
    with closing(mailbox.mbox(source.file, create=False)) as box:
        for key in box.iterkeys():
            with closing(box.get_file(key)) as file:
                # A mailbox escapes the lines of a body that would look like the start of a message.
                yield re.sub(rb"(?m)^>(>*From )", rb"\1", file.read(MAX_BYTES + 1))


def read_mail(data: bytes, name: str) -> Mail:
    check_bytes(len(data), name)
    try:
        message = email.message_from_bytes(
            data.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=email.policy.default
        )
        if not message.keys():
            raise SumtoneError(f"{name} has no mail headers; if it is plain text, name it .txt")
        unread: list[str] = []
        body = _body(message, name, unread).strip()
        sender, subject = _sender(message), _header(message, "subject")
    except (ValueError, LookupError, AttributeError, RecursionError) as error:  # From malformed headers.
        raise SumtoneError(f"{name} is a damaged message ({first_line(error)}); save it as text") from error
    if not body:
        remedy = f"summarize its attachments ({', '.join(unread)}) as files" if unread else "leave it out"
        raise SumtoneError(f"{name} has no text in its body; {remedy}")
    return Mail(": ".join(filter(None, (sender, subject))), _with_headers(message, body), unread)


def _header(message: EmailMessage, field: str) -> str:
    return " ".join(str(message.get(field, "")).split())


def _sender(message: EmailMessage) -> str:
    addresses: list[Address] = list(getattr(message["from"], "addresses", ()))
    if len(addresses) != 1 or not addresses[0].domain:
        # Such as Outlook's unquoted "Tanaka, Mei <mei@example.com>".
        raw = next((value for field, value in message.raw_items() if field.lower() == "from"), "")
        return _mended(" ".join(raw.partition("<")[0].split()).strip('"'))
    return _mended(addresses[0].display_name or addresses[0].addr_spec)


def _mended(text: str) -> str:
    """The parser leaves a header's unencoded UTF-8 as escapes."""
    return text.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def _with_headers(message: EmailMessage, body: str) -> str:
    fields = {
        "From": _sender(message),
        "Date": _header(message, "date") if _sender(message) else "",
        "Subject": _header(message, "subject"),
    }
    headers = "\n".join(closed(f"{field}: {value}") for field, value in fields.items() if value)
    return f"{headers}\n\n{body}".strip()


def _body(part: EmailMessage, name: str, unread: list[str]) -> str:
    """The text of a part and of those inside it. Attachments are added to `unread`."""
    kind = part.get_content_type()
    if kind in ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"):
        raise SumtoneError(f"{name} is encrypted or sealed; open it in your mail program and save its text")
    if part.is_attachment() or not (
        kind in ("text/plain", "text/html", "message/rfc822") or part.is_multipart()
    ):
        shown_inline = (
            part.get_content_maintype() == "image" and part["content-id"] and not part.is_attachment()
        )
        if kind not in _SIGNATURES and not shown_inline:
            unread.append(part.get_filename() or kind)
        return ""
    if not part.is_multipart():
        return _text(part, name)
    parts = [inner for inner in part.get_payload() if isinstance(inner, EmailMessage)]
    texts = [_body(inner, name, unread).strip() for inner in parts]
    if kind == "message/rfc822":
        return f"Forwarded message:\n{_with_headers(parts[0], texts[0])}"
    if kind == "multipart/alternative":
        # The last is the richest: only HTML keeps a table's columns, and plain text may be a mere pointer.
        return next(filter(None, reversed(texts)), "")
    return "\n\n".join(filter(None, texts))


def _text(part: EmailMessage, name: str) -> str:
    data = part.get_payload(decode=True)
    assert isinstance(data, bytes)
    charset = part.get_content_charset("us-ascii")
    try:
        # As in browsers, since mail programs give these labels to text with curly quotes.
        text = data.decode({"us-ascii": "utf-8", "iso-8859-1": "cp1252"}.get(charset, charset))
    except (UnicodeError, LookupError):
        import chardet

        found = chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True)
        text = data.decode(found["encoding"] or "utf-8", "replace")
    if part.get_content_subtype() == "html":
        return _quoted_html(text, name)
    check_length(text, name)
    text = text.replace("\r\n", "\n")
    if str(part.get_param("format")).lower() == "flowed":
        # RFC 3676: a line that ends in a space runs on, unless it is the signature's mark.
        space = "" if str(part.get_param("delsp")).lower() == "yes" else " "
        text = re.sub(r"(?m)(?<!^--)(?<=[^>\n]) \n>* ?(?=[^>\n])", space, text)
    return text


def _quoted_html(markup: str, name: str) -> str:
    """HTML as text, with "> " before the lines that a reply quotes, as in plain mail."""
    cites: list[bool] = []

    def marked(tag: re.Match[str]) -> str:
        if tag[1]:
            return f"<p>{_QUOTE_END}</p>{tag[0]}" if cites and cites.pop() else tag[0]
        cites.append(bool(_CITE.search(tag[0])))  # Other blockquotes only indent.
        return f"{tag[0]}<p>{_QUOTE_START}</p>" if cites[-1] else tag[0]

    lines, depth = [], 0
    for line in html_text(_BLOCKQUOTE.sub(marked, markup), name).split("\n"):
        depth = max(0, depth + line.count(_QUOTE_START) - line.count(_QUOTE_END))
        if words := re.sub(rf"(?:{_QUOTE_START}|{_QUOTE_END})\.?", "", line).strip():
            lines.append("> " * min(depth, _DEEPEST) + words)
    return "\n".join(lines)
