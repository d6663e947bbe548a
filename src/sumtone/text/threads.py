"""The messages of a pasted mail thread, or the turns of a transcript or chat, in time order."""

import re
from dataclasses import dataclass

_LINE = re.compile(r"(?:^|(?<=[\r\n]))(?!(?<=\r)\n)((?:[ \t]*>)+ ?)?([^\r\n]*)")
_FIELD = re.compile(r"(From|To|Cc|Date|Sent|Subject): *(.*)")
_TURN = re.compile(r"(?:\[?\d\d?:\d\d\]? )?([A-Z][\w.'-]*(?: [A-Z\d][\w.'-]*){0,2})(?: \([^)]{1,40}\))?: +")


@dataclass(frozen=True)
class Message:
    """`lines` and `subject` are offsets into the text. A blank line is an empty span."""

    speaker: str
    lines: tuple[tuple[int, int], ...]
    subject: tuple[int, int] | None = None


def messages(text: str) -> list[Message]:
    lines = [(line.span(2), line[2], (line[1] or "").count(">")) for line in _LINE.finditer(text)]
    names = [turn[1] for _, line, _ in lines if not _FIELD.match(line) and (turn := _TURN.match(line))]
    is_chat = len(names) > len(set(names)) > 1
    found: list[tuple[int, str, list[tuple[int, int]], list[tuple[int, int]]]] = [(0, "", [], [])]
    for (start, end), line, depth in lines:
        field = _FIELD.match(line)
        if field and field[1] == "From":
            found.append((depth, re.split("[,(<]", field[2])[0].strip(), [], []))
        elif field and found[-1][1] and not found[-1][2]:
            if field[1] == "Subject" and not field[2].upper().startswith(("RE:", "FW:")):
                found[-1][3].append((start + field.start(2), end))
        elif is_chat and (turn := _TURN.match(line)):
            found.append((0, turn[1], [(start + turn.end(), end)], []))
        else:
            found[-1][2].append((start, end if line.strip() else start))
    found.sort(key=lambda message: -message[0])
    return [
        Message(name, tuple(body), subject[0] if subject else None)
        for _, name, body, subject in found
        if body
    ]
