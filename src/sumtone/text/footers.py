"""Legal notices and other lines that mail systems add to a message."""

import re
from collections.abc import Iterator, Sequence

from sumtone.text.endings import is_finished
from sumtone.text.message import Line
from sumtone.text.timestamps import WEEKDAY

_LONGEST = 2500
_MAIL = r"(?:e-?mails?|electronic \w+|messages?|communications?|transmissions?)"
_NOTICE = re.compile(
    rf"""
    (?:(?:[\w-]+\ ){{0,2}}(?:notice|disclaimer|note|warning|confidential\w*|important)\W{{1,6}})?
    (?:(?:this|nothing\ in\ this|(?:the\ |any\ )?(?:information|contents?|views|opinions)\ .{{0,40}}this)
        \ {_MAIL}\b.{{0,160}}
        (?:confidential|privileged|intended\ (?:only|solely|exclusively|recipient)|addressee|legal\ advice
        |personal\ data|binding|admission|viruses|those\ of\ the|sole\ use)
      |if\ you\ (?:are\ not\ the\ (?:intended|named)|(?:have\ )?received?\ this\ (?:\S+\ ){{0,2}}in\ error)
      |{_MAIL}\ .{{0,60}}may\ be\ (?:monitored|public\ records)
      |(?:privileged\ (?:and|&)\ confidential|confidentiality\ notice|disclaimer)\W*$
      |please\ consider\ the\ environment|to\ unsubscribe
      |you\ (?:are\ receiving|received)\ this\ {_MAIL}\ because
      |sent\ from\ (?:my\ \w+(?:\ \w+)?|outlook|mail\ for)(?:\ for)?(?:\ \w+)?\W*$|get\ outlook\ for
    )
    |.{{0,80}}(?:registered\ office:|company\ registered\ in|registered\ in\ (?:england|scotland|ireland))
    """,
    re.IGNORECASE | re.VERBOSE,
)
_LEGAL_WORD = re.compile(
    rf"\b(?:{_MAIL}|confidential|privilege|recipient|addressee|in error|prohibited|unauthori[sz]ed|unlawful"
    r"|liabil|virus|sender|delete|destroy|disclos|distribut|registered|vat\b|policy|unsubscribe|thank you)",
    re.IGNORECASE,
)
# Boilerplate is the same every day, so it names no day or sum, and nobody says "I" in it.
_PERSONAL = re.compile(rf"\bI\b|[$€£¥]\d|(?i:\b(?:{WEEKDAY}|today|tomorrow|until|\d ?[ap]m|p\.?s)\b)")
_BANNER = re.compile(
    r"\W*(?:(?:strictly |(?:privileged|private) (?:and|&) )?confidential\W*$|external(?: e-?mail)?\W*$"
    r"|(?:\w+\W+){0,2}this (?:e-?mail|message) (?:originated|came|was sent) from outside)",
    re.IGNORECASE,
)
RULE = re.compile(r"[-_=*~ ]{2,}")


def without_footer(lines: Sequence[Line]) -> list[Line]:
    """A text that is nothing but a notice is kept whole."""
    end = len(lines)
    for start, text in _blocks_from_end(lines):
        text = text.lstrip("*_-[ ")
        if len(text) > _LONGEST or _PERSONAL.search(text):
            break
        sentences = re.split(r"(?<=[a-z]{2}[.!?]) +", text)
        mostly_legal = 2 * sum(bool(_LEGAL_WORD.search(part)) for part in sentences) > len(sentences)
        if _NOTICE.match(text) and (mostly_legal or len(text) < 100):
            end = start
        elif not mostly_legal:
            break
    while 0 < end < len(lines) and (not lines[end - 1].text or RULE.fullmatch(lines[end - 1].text)):
        end -= 1
    return list(lines[: end or None])


def is_banner(line: Line) -> bool:
    """Whether this is a label or warning that is stamped above a message."""
    return len(line.text) < 300 and bool(_BANNER.match(line.text))


def _blocks_from_end(lines: Sequence[Line]) -> Iterator[tuple[int, str]]:
    """Each run of lines that no full stop ends early, with its first line's index."""
    block: list[str] = []
    for index in reversed(range(len(lines))):
        text = lines[index].text
        if not text or RULE.fullmatch(text):
            continue
        block.append(text)
        above = lines[index - 1].text if index else ""
        wrapped = len(above) > 45 and not is_finished(above[-20:]) and not RULE.fullmatch(above)
        if not wrapped or (text[0].isupper() and _NOTICE.match(" ".join(block[:-4:-1])[:_LONGEST])):
            yield index, " ".join(reversed(block))
            block = []
