"""Which words are names, and which names mean the same."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from sumtone.scorers.formality import Lexicon
from sumtone.store.assets import ASSETS

_PART = r"[^\W_](?:[^\W_]|[\u0300-\u036f])*+"
_TOKEN = re.compile(rf"(?:[^\W\d_]\.)+[^\W\d_]\b\.?|\b[uU]\. [sSkKnN]\b\.?|{_PART}(?:['’ʼ&]{_PART})*+")
_CLITIC = re.compile(r"(?<=.)['’ʼ](?:s|d|m|ll|ve|re|ed|ing|d've)$", re.IGNORECASE)
_OPENS = re.compile(r"""[.!?:;(\[“"‘`|•*>—–\n]|\s['-]""")
_PREFIX = re.compile(r"^(?:un|non|re|pre|mis|over|under)(?=\w{6})")
_SHORT_TITLES = frozenset(["mr", "mrs", "ms", "dr", "prof", "sen", "gov", "gen", "lt", "sgt", "capt", "rev"])
_PLAIN = str.maketrans("’ʼ", "''", ". \u0307")


class Token(NamedTuple):
    """`key` has no case, stops or clitic, and neither does `written` a clitic. `gap` is the text before."""

    key: str
    written: str
    start: int
    gap: str

    @property
    def end(self) -> int:
        return self.start + len(self.written)

    @property
    def opens(self) -> bool:
        """Whether any word would have a capital here."""
        return _OPENS.search(self.gap) is not None


class WordLists(NamedTuple):
    titles: frozenset[str]
    common: frozenset[str]
    doubles: frozenset[str]
    ordinary: frozenset[str]
    aliases: dict[str, list[tuple[list[str], str]]]
    """By first word, the longest first: a spelling's words, and the name that it stands for."""


@cache
def word_lists() -> WordLists:
    lists = tomllib.loads((ASSETS / "names.toml").read_text(encoding="utf-8"))
    aliases = defaultdict(list)
    for line in lists.pop("aliases").splitlines():
        spellings = line.split(", ")
        for spelling in sorted(spellings, key=len, reverse=True):
            *words, last = spelling.split()
            for ending in ("", "s"):
                phrase = [*words, last + ending]
                aliases[phrase[0]].append((phrase, spellings[0]))
    return WordLists(**{name: frozenset(text.split()) for name, text in lists.items()}, aliases=dict(aliases))


def tokens(text: str) -> list[Token]:
    found: list[Token] = []
    done = 0
    for match in _TOKEN.finditer(text):
        key, written = _normalised(match.group())
        start = match.start()
        gap = text[done:start] if found else "\n"
        if gap == ". " and found[-1].key in _SHORT_TITLES:
            gap = " "
        found.append(Token(key, written, start, gap))
        done = start + len(written)
    return found


@lru_cache(maxsize=2**16)
def _normalised(token: str) -> tuple[str, str]:
    written = _CLITIC.sub("", token)
    return unicodedata.normalize("NFC", written).lower().translate(_PLAIN), written


@lru_cache(maxsize=2**16)
def is_ordinary(key: str) -> bool:
    """Whether English has this word in lower case. The formality lexicon was selected to leave names out."""
    lists = word_lists()
    if key in lists.common or key in lists.ordinary or key in lists.titles:
        return True
    stems = {key, _PREFIX.sub("", key)}
    return any(Lexicon.load().word_score(stem) is not None for stem in stems)


def is_capitalised(token: Token) -> bool:
    """Whether the capitals are the word's own, and not those of the start of a sentence."""
    if token.written == token.written.lower() or token.key[0].isdigit():
        return False
    return not (token.opens and token.written[1:] == token.written[1:].lower() and is_ordinary(token.key))


def aliases(found: Sequence[Token]) -> Iterator[tuple[range, str]]:
    """The places that hold a listed spelling, each with the name that it stands for."""
    listed = word_lists().aliases
    for place, token in enumerate(found):
        if token.key not in listed:
            continue
        # In lower case, "us", "fed" and "un-" are seldom names.
        is_short = len(token.key) < 4 and token.written.isalpha() and not token.written.isupper()
        is_word = is_short and (token.key == "us" or (token.written.islower() and is_ordinary(token.key)))
        if is_word and found[place - 1].key != "the":
            continue
        for words, name in listed[token.key]:
            if [one.key for one in found[place : place + len(words)]] == words:
                yield range(place, place + len(words)), name


def name_keys(text: str) -> set[str]:
    """A key for each name, also where it is written in lower case."""
    found, lists = tokens(text), word_lists()
    keys, aliased = set(), set[int]()
    for places, name in aliases(found):
        keys.add(name)
        aliased.update(places)
    for place, token in enumerate(found):
        skipped = place in aliased or token.key in lists.titles or token.key in lists.common
        if skipped or len(token.key) < 2 or token.key[0].isdigit():
            continue
        doubtful = token.key in lists.doubles and not token.written.islower()
        if doubtful or is_capitalised(token) or not is_ordinary(token.key):
            keys.add(token.key.removesuffix("s"))
    return keys
