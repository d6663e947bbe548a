"""The phrasebook: which phrases may be replaced by which, and where a sentence has them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

STYLES = ("formal", "informal")

# Whatever is joined without a space is one token, so nothing matches inside "follow-up" or an address.
_LETTERS, _ENDING = r"[\w\u0300-\u036f]+", r"(?:s|re|ve|ll|d|m)\b"
_TOKEN = re.compile(
    rf"\w+n['’]t\b|(?<=\w)['’]{_ENDING}|{_LETTERS}(?:(?:[-./@:_]+|,(?=\d)|['’](?!{_ENDING})){_LETTERS})*|\S"
)
_ATTACHED = re.compile(rf"'{_ENDING}|[,;:.]")
_OPENS_WITH_VOWEL = re.compile(
    r"(?!uni|us[aeu]|uti|eu|one\b|once)[aeiou]|hour|honest|hono|heir", re.IGNORECASE
)
_ARTICLE = re.compile(r"\b(an?|^An?) $")
_LONGEST_PHRASE = 6

Key = tuple[str, ...]


@dataclass(frozen=True)
class Token:
    start: int
    end: int
    key: str


def tokens_of(sentence: str) -> list[Token]:
    """Keys keep their case, so that names match nothing; only the sentence's own capital is dropped."""
    tokens = []
    for found in _TOKEN.finditer(sentence):
        key = found[0].replace("’", "'")
        if not found.start() and key != "I" and key == key.capitalize():
            key = key.lower()
        tokens.append(Token(found.start(), found.end(), "a" if key == "an" else key))
    return tokens


def key_of(phrase: str) -> Key:
    """A phrase's tokens, as they would be within a sentence."""
    return tuple(token.key for token in tokens_of(spaced("x", phrase))[1:])


def spaced(before: str, phrase: str) -> str:
    return before + ("" if _ATTACHED.match(phrase) or not before else " ") + phrase


@dataclass(frozen=True)
class Entry:
    """One substitution."""

    style: str
    old: str
    new: str
    fit: float = 5  # In how many of ten uses its author expected it to be right.
    # Its verdicts in training sentences:
    good: int = 0
    weak: int = 0
    wrong: int = 0


@dataclass(frozen=True)
class Edit:
    """An entry at a place in a sentence, as offsets."""

    start: int
    end: int
    entry: Entry

    def overlaps(self, start: int, end: int) -> bool:
        return self.start < end and start < self.end


class Phrasebook:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = list(entries)
        self._by_phrase: dict[Key, list[Entry]] = defaultdict(list)
        for entry in self.entries:
            self._by_phrase[key_of(entry.old)].append(entry)

    def offers(self, sentence: str, styles: Sequence[str] = STYLES) -> list[Edit]:
        """Every edit that the sentence's words allow, by position."""
        tokens = tokens_of(sentence)
        keys = tuple(token.key for token in tokens)
        return [
            Edit(tokens[first].start, tokens[stop - 1].end, entry)
            for first in range(len(tokens))
            for stop in range(first + 1, min(first + _LONGEST_PHRASE, len(tokens)) + 1)
            for entry in self._by_phrase.get(keys[first:stop], ())
            if entry.style in styles and _may_follow(keys[first - 1] if first else "", entry)
        ]


def _may_follow(before: str, entry: Entry) -> bool:
    """Nothing attaches at a sentence's start, "'m" only to "I", and no contraction to a figure or a mark."""
    if entry.new.startswith("'m"):
        return before == "I"
    if entry.new.startswith("'"):
        return before[-1:].isalpha()
    return bool(before) or not _ATTACHED.match(entry.new)


def applied(sentence: str, edits: Iterable[Edit]) -> str:
    """The sentence after edits that do not overlap, with spaces, its capital and "a" or "an" put right."""
    text, done = "", 0
    for edit in sorted(edits, key=lambda edit: edit.start):
        text, new = text + sentence[done : edit.start], edit.entry.new
        if "’" in sentence and "'" not in sentence:
            new = new.replace("'", "’")
        if article := _ARTICLE.search(text):
            text = text[: article.start() + 1] + ("n " if _OPENS_WITH_VOWEL.match(new) else " ")
        if _ATTACHED.match(edit.entry.new):
            text = text.rstrip()
        elif _ATTACHED.match(edit.entry.old):
            text = text.rstrip() + " "
        if new.split()[-1] in ("a", "an"):
            new = new.removesuffix("n") + "n" * bool(_OPENS_WITH_VOWEL.match(sentence[edit.end :].lstrip()))
        text += new[0].upper() + new[1:] if not edit.start and sentence[0].isupper() else new
        done = edit.end
    return text + sentence[done:]
