"""The messages of a mail thread: whose lines are whose, which came first, and which are mere repeats."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from sumtone.text.endings import is_finished
from sumtone.text.mail_headers import Header, headers
from sumtone.text.message import Line, stripped
from sumtone.text.signatures import addressee, body_and_signer
from sumtone.text.speakers import name_parts
from sumtone.text.timestamps import time_order

_SHINGLE = 4
_UNMISTAKABLE_WORDS = 8


@dataclass(eq=False)
class Letter:
    header: Header
    lines: list[Line] = field(default_factory=list)
    speaker: str = ""
    chain: int = 0  # Shared by a message and those that it quotes.

    @property
    def quoted(self) -> bool:
        return self.header.cited or self.header.depth > 0


def letters(lines: Sequence[Line]) -> list[Letter]:
    """The messages in time order, each cut down to its own words. None, if the text is not mail."""
    if found := headers(lines):
        whole = _in_time_order(_assigned(lines, found))
    else:
        whole = [Letter(Header(0, 0, 0), list(lines))]
    greeted = any(addressee(line) for line in lines[:3])
    split = [part for letter in whole for part in _at_greetings(letter)]
    for letter in split:
        sender = letter.header.sender
        letter.lines, signer = body_and_signer(letter.lines, sender)
        letter.speaker = signer if signer and (not sender or "@" in sender) else sender
    if not (found or greeted or any(letter.speaker for letter in split)):
        return []
    repeats = _repeats(split)
    return [letter for letter in split if letter not in repeats]


def _assigned(lines: Sequence[Line], found: list[Header]) -> list[Letter]:
    """A line belongs to the latest message of its depth, so answers between quotations stay together."""
    starts = {header.start: header for header in found}
    result = [Letter(Header(0, 0, 0))]
    by_depth, current, skip_to = {0: result[0]}, result[0], 0
    for index, line in enumerate(lines):
        if header := starts.get(index):
            current, skip_to = Letter(header), header.end
            while by_depth and next(reversed(by_depth)) >= header.depth:
                by_depth.popitem()
            by_depth[header.depth] = current
            result.append(current)
        if index < skip_to:
            continue
        if line.text and line.depth != current.header.depth and not _is_overflow(lines, index):
            if line.depth not in by_depth:
                by_depth[line.depth] = Letter(Header(index, index, line.depth))
                result.append(by_depth[line.depth])
            current = by_depth[line.depth]
            current.lines.append(Line(line.start, "", ""))
        current.lines.append(line)
    return result


def _is_overflow(lines: Sequence[Line], index: int) -> bool:
    """Quoting makes a line too long, and the words that are wrapped again lose their marks."""
    if not 0 < index < len(lines) - 1:
        return False
    above, line, below = lines[index - 1 : index + 2]
    broken = len(above.text) > 60 and not is_finished(above.text[-20:]) and len(line.text) < 25
    return broken and line.depth < above.depth == below.depth


def _in_time_order(found: list[Letter]) -> list[Letter]:
    chains: list[list[Letter]] = []
    for letter in found:
        if not chains or not letter.quoted:
            chains.append([])
        letter.chain = len(chains)
        chains[-1].append(letter)
    before, after = [], []
    if len(chains) > 1:  # What stands above the first header is a reply to it, or else a title.
        top = chains.pop(0)
        if _is_reply(top[0], chains[0][0].header):
            after = [top]
        else:
            before = [top]
    heads = [chain[0].header for chain in chains]
    order = time_order([head.date for head in heads])
    if order is None:
        order = list(range(len(heads)))[:: -1 if after or _is_newest_first(heads) else 1]
    ordered = [*before, *(chains[index] for index in order), *after]
    return [letter for chain in ordered for letter in _quoted_first(chain)]


def _is_reply(top: Letter, below: Header) -> bool:
    spoken = any(is_finished(line.text[-20:]) or addressee(line) is not None for line in top.lines)
    return spoken and (below.outlook or bool(below.date and below.subject))


def _is_newest_first(heads: list[Header]) -> bool:
    first, last = heads[0], heads[-1]
    if first.subject and last.subject and first.replies != last.replies:
        return first.replies > last.replies
    return first.replies > 0 and (last.outlook or last.subject is not None)


def _quoted_first(chain: list[Letter]) -> list[Letter]:
    """Quoting shows the order better than times do, which each writer's program gives in its own zone."""
    head, *quoted = chain
    side_by_side = len({letter.header.depth for letter in quoted}) == 1
    days = [re.sub(r"\d+:\d\d\S*", "", letter.header.date) for letter in quoted]
    order = time_order(days) if side_by_side else None
    return [*(reversed(quoted) if order is None else (quoted[index] for index in order)), head]


def _at_greetings(letter: Letter) -> Iterator[Letter]:
    """Letters pasted one after another without headers show only by each "Dear ..."."""
    greetings = [index for index, line in enumerate(letter.lines) if addressee(line)]
    header, start = letter.header, 0
    for end in [*greetings[1:], len(letter.lines)]:
        yield Letter(header, stripped(letter.lines[start:end]), chain=letter.chain)
        header, start = Header(0, 0, header.depth, cited=header.cited), end


def _repeats(found: list[Letter]) -> set[Letter]:
    """The messages that say only what another does, however each is wrapped."""
    paragraphs = {letter: _paragraphs(letter.lines) for letter in found}
    lengths = {letter: sum(map(len, paragraphs[letter])) for letter in found}
    authors: dict[tuple[str, ...], str] = {}
    originals: dict[tuple[str, ...], Letter] = {}
    repeats = set()
    for letter in sorted(found, key=lambda letter: (letter.quoted, -lengths[letter])):
        words = tuple(word for paragraph in paragraphs[letter] for word in paragraph)
        original = originals.setdefault(words, letter)
        repeated = original is not letter and _may_be_one(letter.speaker, original.speaker)
        if len(words) < _UNMISTAKABLE_WORDS:  # Anyone may write "Agreed", and more than once.
            repeated = repeated and letter.quoted and original.chain != letter.chain
        elif letter.quoted and not repeated:
            seen = {authors.get(run) for paragraph in paragraphs[letter] for run in _shingles(paragraph)}
            repeated = None not in seen and any(_may_be_one(letter.speaker, name or "") for name in seen)
        if repeated and words:
            repeats.add(letter)
        else:
            for run in (*_shingles(words), *map(tuple, paragraphs[letter])):
                authors.setdefault(run, letter.speaker)
    return repeats


def _may_be_one(name: str, other: str) -> bool:
    return not name or "@" in name + other or not set(name_parts(name)).isdisjoint(name_parts(other))


def _paragraphs(lines: list[Line]) -> list[list[str]]:
    text = "\n".join(line.text for line in lines).lower()
    return [words for paragraph in text.split("\n\n") if (words := re.findall(r"\w+", paragraph))]


def _shingles(words: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return (tuple(words[start : start + _SHINGLE]) for start in range(max(1, len(words) - _SHINGLE + 1)))
