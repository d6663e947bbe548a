"""The lines that open a message in a pasted thread."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from sumtone.text.message import Line
from sumtone.text.signatures import addressee
from sumtone.text.speakers import is_name, name_parts, sender_name
from sumtone.text.timestamps import MONTH

_FIELD = re.compile(
    r"\*{0,2}(from|to|b?cc|date|sent|subject|re|reply-to|importance|attachments|message-id)\*{0,2}:\*{0,2}\s*",
    re.IGNORECASE,
)
_MARK = re.compile(
    r"[-_ ]*(?:original (?:message|appointment)|(?:begin )?forwarded message)[-_:. ]*|-{3,} ?forwarded by .*",
    re.IGNORECASE,
)
_WROTE = re.compile(r"(.*?),? (?:wrote|writes):")
_DATED = re.compile(
    rf"On (.*(?:\d|day)(?:st|nd|rd|th)?(?i: {MONTH}(?=,)|\s?[ap]\.?m\b\.?)?+(?: (?:UTC|GMT|[CEMP][DS]T))?+)"
    r"[,\s]+(\D.*)"
)
_PREFIX = re.compile(r"(?:(?:re|fwd?|aw|wg|sv)(?:\[\d+\])? ?: ?|\[ext(?:ernal)?\] ?)*", re.IGNORECASE)
_LABEL = re.compile(r"\w+(?: \w+)?: \S")
_MOST_LINES = 40


@dataclass(frozen=True)
class Header:
    """Lines `start` to `end` of the text, which open a message whose body is quoted `depth` deep."""

    start: int
    end: int
    depth: int
    sender: str = ""
    date: str = ""
    subject: Line | None = None
    replies: int = 0  # How many times "RE:" or "FW:" stands before the subject.
    cited: bool = False  # Introduced as what the message above answers or forwards.
    outlook: bool = False  # Outlook puts "Sent:" on the messages under a reply.
    recipients: str = ""
    certain: bool = True


def headers(lines: Sequence[Line]) -> list[Header]:
    found: list[Header] = []
    index = 0
    while index < len(lines):
        header = (_block(lines, index) or _attribution(lines, index)) if lines[index].text else None
        if header:
            found.append(header)
        index = header.end if header else index + 1
    senders = {part for header in found for part in name_parts(header.sender)}
    return [header for header in found if header.certain or _is_likely(header, lines, senders, len(found))]


def _is_likely(header: Header, lines: Sequence[Line], senders: set[str], count: int) -> bool:
    """A journey has a "From:" and a "To:" as well."""
    body = _next_filled(lines, header.end)
    if body is None or (header.start and lines[header.start - 1].text.endswith(":")):
        return False
    if not header.recipients:
        return count > 1 or header.start < 6
    if _LABEL.match(body.text):
        return False
    answered = not senders.isdisjoint(name_parts(header.recipients)) and " " in header.sender
    return answered or header.start < 3 or addressee(body) is not None


def _next_filled(lines: Sequence[Line], index: int) -> Line | None:
    return next((line for line in lines[index : index + 4] if line.text), None)


def _block(lines: Sequence[Line], start: int) -> Header | None:
    marked = len(lines[start].text) < 200 and bool(_MARK.fullmatch(lines[start].text))
    if not marked and not _FIELD.match(lines[start].text):
        return None
    first = start + marked
    while marked and first < min(len(lines), start + 4) and not lines[first].text:
        first += 1
    fields, end = _fields(lines, first)
    value = {name: line.text for name, line in fields.items()}
    sender = sender_name(value.get("from", "")[:300])
    addressed = "@" in value.get("from", "")
    if not marked and not (addressed or sender[:1].isalpha()):
        return None
    subject = fields.get("subject") or fields.get("re")
    prefix = _PREFIX.match(subject.text) if subject else None
    only_in_mail = not {"subject", "sent", "cc"}.isdisjoint(fields) or set(fields) == {"from", "date"}
    certain = marked or addressed or only_in_mail or lines[start].depth > 0
    if not certain and (not sender[0].isupper() or re.search(r"\d", sender)):
        return None
    return Header(
        start,
        end,
        lines[min(first, len(lines) - 1)].depth,
        sender,
        value.get("date") or value.get("sent", ""),
        subject.after(prefix.end()) if subject and prefix else None,
        prefix.group().count(":") if prefix else 0,
        cited=marked,
        outlook="sent" in fields,
        recipients=value.get("to", ""),
        certain=certain,
    )


def _fields(lines: Sequence[Line], start: int) -> tuple[dict[str, Line], int]:
    """Each field's value by its name, and the index of the line after the last."""
    fields: dict[str, Line] = {}
    name = ""
    for index in range(start, min(len(lines), start + _MOST_LINES)):
        line = lines[index]
        field = _FIELD.match(line.text) if line.depth == lines[start].depth else None
        if field and field[1].lower() not in fields:
            name = field[1].lower()
            fields[name] = line.after(field.end())
        elif not (line.text and name in ("to", "cc") and _runs_on(lines[index - 1], line)):
            return fields, index
    return fields, min(len(lines), start + _MOST_LINES)


def _runs_on(above: Line, line: Line) -> bool:
    """Whether a list of recipients goes on."""
    listed = all("@" in part or is_name(part) for part in re.split("[;,]", line.text) if part.strip())
    return listed and (above.text.endswith((";", ",")) or ">" in line.text or line.raw[0].isspace())


def _attribution(lines: Sequence[Line], start: int) -> Header | None:
    """Such as "On 9 April, Dana wrote:", which may be wrapped."""
    text, end = lines[start].text, start + 1
    if text.startswith("On ") and not text.endswith((":", ".")) and end < len(lines):
        text, end = f"{text} {lines[end].text}", end + 1
    if len(text) > 250 or not (wrote := _WROTE.fullmatch(text)):
        return None
    who, _, address = wrote[1].partition("<")
    dated = _DATED.fullmatch(f"{who.rstrip()}  " if address else who)
    date, who = (dated[1], dated[2]) if dated else ("", who)
    sender = sender_name(f"{who}<{address}")
    depth, body = lines[start].depth, _next_filled(lines, end)
    if body is None or not (is_name(sender) or "@" in wrote[1] or (dated and body.depth > depth)):
        return None
    # Prose quotes a letter in the same words, but gives no address or time of day.
    if not (body.depth or "@" in wrote[1] or re.search(r"\d:\d\d", date)):
        return None
    if not dated and sender in ("He", "I", "It", "She", "Someone", "They", "We", "You", "OP"):
        return None
    return Header(start, end, max(depth, body.depth), sender, date, cited=True)
