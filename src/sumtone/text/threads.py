"""The messages of a pasted mail thread, or the turns of a transcript or chat, in time order."""

import re
from collections.abc import Iterator

from sumtone.text.footers import without_footer
from sumtone.text.mail_threads import Letter, letters
from sumtone.text.message import Message, message_of, split_lines
from sumtone.text.transcripts import Turn, turns

__all__ = ["Message", "messages"]


def messages(text: str) -> list[Message]:
    """Any other text is one message, with no speaker."""
    lines = split_lines(text)
    mail = letters(lines)
    # The last turn of a chat may end as a letter does.
    if not any(letter.header.end for letter in mail):
        lines = without_footer(lines)
        if spoken := turns(lines):
            return [message_of(turn.speaker, turn.lines) for turn in spoken]
    return list(_from_mail(mail)) or [message_of("", lines)]


def _from_mail(mail: list[Letter]) -> Iterator[Message]:
    seen: set[tuple[str, ...]] = {()}
    for letter in mail:
        subject = letter.header.subject
        words = tuple(re.findall(r"\w+", subject.text.lower())) if subject else ()
        if words in seen:
            subject = None
        seen.add(words)
        if letter.lines or subject:
            for turn in turns(letter.lines) or [Turn("", letter.lines)]:
                yield message_of(turn.speaker or letter.speaker, turn.lines, subject)
                subject = None
