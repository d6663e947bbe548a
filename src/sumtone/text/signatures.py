"""What stands around the body of a message: its greeting, sign-off and signature."""

import re
from collections.abc import Sequence

from sumtone.text.endings import is_finished
from sumtone.text.footers import RULE, is_banner, without_footer
from sumtone.text.message import Line, stripped
from sumtone.text.speakers import is_name, is_role, name_parts
from sumtone.text.timestamps import MONTH, WEEKDAY

_MOST_LINES = 12
_GREETING = re.compile(
    r"(?:dear|hi|hello|hey|greetings|good (?:morning|afternoon|evening)|morning)\b,?([^,:!]{0,50})[,:!]*",
    re.IGNORECASE,
)
_ADDRESSEES = re.compile(r"\b(?:all|and|both|colleagues|everyone|folks|guys|or|team|there)\b|[&/]")
_CLOSING = re.compile(
    r"(?:(?:with )?(?:(?:very )?best|kind(?:est)?|warm(?:est)?|many|thanks (?:and|&)) "
    r"(?:regards|wishes|thanks)"
    r"|regards|rgds|(?:all the )?best|cheers|(?:thanks|thank +you)(?: again| so much| in advance)?|thx|warmly"
    r"|(?:yours )?(?:sincerely|faithfully|truly)(?: yours)?|yours|respectfully|take care|talk soon)\b[,.! ]*",
    re.IGNORECASE,
)
_SIGNED = re.compile(r"[-–—~ ]*([^,|(]*?)(?:\.|(?: ?[,|(]| [-–—] | x(?=\d))(.*))?")
_CONTACT = re.compile(r"\S+@\S+|(?:https?://|www\.)\S+|\b(?:he|she|they)/\w+")
_LINKS = frozenset(["and", "at", "de", "ext", "fax", "for", "mobile", "of", "phone", "tel", "the", "to"])
_CONTENT = re.compile(
    rf"^(?:[-*•]|\d+[.)]) |[$€£¥%?]|\d:\d\d|\b(?:I|[Ww]e|[Yy]ou)\b|(?i:\b(?:{WEEKDAY}|\d+ {MONTH}|{MONTH} \d+"
    r"|not?|please|is|are|will|approved|cancell?ed|deadline|due|urgent)\b)"
)
_WRITER_AND_READER = re.compile(r"\b(?:I|me|my)\b"), re.compile(r"\b(?:your?|please)\b", re.IGNORECASE)
_QUOTED = re.compile(r'["“][^"“”]{0,1000}["”]')
_PAGE_FURNITURE = re.compile(
    r"(?i)\b(?:advertisement|bye|comments?|edit|end|goodbye|help|more|reply|share|sources?|(?:un)?subscribe)\b"
)
_POSTSCRIPT = re.compile(r"P\.? ?S\b", re.IGNORECASE)


def addressee(line: Line) -> str | None:
    """Whom a line greets, if greeting is all that it does."""
    if not (greeting := _GREETING.fullmatch(line.text)):
        return None
    name = " ".join(_ADDRESSEES.sub(" ", greeting[1]).split()).rstrip(".")
    return name if not name or is_name(name) else None


def body_and_signer(lines: Sequence[Line], sender: str) -> tuple[list[Line], str]:
    """A message's own words, and the name under them if that is plainly a signature."""
    body = stripped(without_footer(lines))
    start = next((index for index, line in enumerate(body) if not _is_opening(line)), 0)
    end = max(_afterword(body, sender), start)
    kept, signer = _unsigned(stripped(body[start:end]), sender)
    if postscript := body[end:]:
        kept += [Line(postscript[0].start, "", ""), *postscript]
    return stripped(kept), signer


def _afterword(lines: list[Line], sender: str) -> int:
    """Where a postscript starts, or whatever else follows the sender's full name and details."""
    filled = [index for index, line in enumerate(lines) if line.text][1:][-2 * _MOST_LINES :]
    signed = False
    for index in filled:
        text = lines[index].text
        if _POSTSCRIPT.match(text) or (signed and (len(text) > 120 or not _is_detail(text))):
            return index
        name = _signed_name(text[:120]) if not lines[index - 1].text else ""
        signed = signed or (" " in name and _is_sender(name, sender))
    return len(lines)


def _is_opening(line: Line) -> bool:
    by_name = line.text.endswith(",") and len(line.text) < 40 and is_name(line.text[:-1])
    return not line.text or by_name or is_banner(line) or addressee(line) is not None


def _unsigned(lines: list[Line], sender: str) -> tuple[list[Line], str]:
    while lines and RULE.fullmatch(lines[-1].text):
        lines.pop()
    filled = [index for index, line in enumerate(lines) if line.text]
    end, signer, below = len(lines), "", ""
    # The first line always stays: "Thanks!" may be the whole message.
    for above, index in zip(filled[-2::-1], filled[: -_MOST_LINES - 1 : -1], strict=False):
        text = lines[index].text
        if len(text) > 120:
            break
        closing = _CLOSING.match(text)
        rest = text[closing.end() :] if closing else text
        name = _signed_name(rest)
        if sender:
            signs = _is_sender(name, sender) and (bool(closing) or _ends_body(lines, above, index))
        else:
            signs = index == filled[-1] and _is_bare(name, text) and _is_letter(lines[:index])
        if closing and not rest:
            end, signer = index, _signed_name(below) or signer
        elif signs:
            end, signer = index, name
        elif lines[index].raw == "-- ":
            end = index
        elif not _is_detail(text):
            break
        below = text
    return lines[:end], signer


def _is_bare(name: str, line: str) -> bool:
    """Unlike a last word ("Goodbye."), a credit or a link's title."""
    return 0 < len(name.split()) <= 2 and line[-1].isalnum() and not _PAGE_FURNITURE.search(name)


def _is_letter(lines: list[Line]) -> bool:
    """Whether these are one person's finished words to another, so that a bare name below is the writer's."""
    text = " ".join(line.text for line in lines).rstrip()
    own = _QUOTED.sub("", text)
    return is_finished(text[-20:]) and all(person.search(own) for person in _WRITER_AND_READER)


def _ends_body(lines: list[Line], above: int, index: int) -> bool:
    """A name that follows a colon or other names is an item in a list."""
    text = lines[above].text
    return not text.endswith(":") and (above < index - 1 or is_finished(text[-20:]) or not is_name(text))


def _signed_name(text: str) -> str:
    """The name in "Mei", "-Mei" or "Mei Tanaka | Controller"."""
    signed = _SIGNED.fullmatch(text)
    if not signed or not is_name(signed[1]) or _CONTENT.search(signed[1]) or _CLOSING.match(signed[1]):
        return ""
    return signed[1].strip() if not signed[2] or _is_detail(signed[2].strip()) else ""


def _is_sender(name: str, sender: str) -> bool:
    """Allowing for "Thad" as Thaddeus, and for a name that only an address holds."""
    parts, known = name_parts(name), name_parts(sender)
    if not parts or is_role(name):
        return False
    if "@" in sender:
        return any(len(part) > 2 and part in sender.partition("@")[0].lower() for part in parts)
    return any(part.startswith(parts[0]) for part in known) and (len(parts) == 1 or parts[-1] in known)


def _is_detail(text: str) -> bool:
    """Whether this could be a signature's job title, firm, address or number."""
    if _CONTENT.search(text := _CONTACT.sub("", text)):
        return False
    words = [word for word in re.findall(r"[^\W\d_][\w'’-]+", text) if word not in _LINKS]
    return len(words) <= 12 and 3 * sum(word.islower() for word in words) <= len(words)
