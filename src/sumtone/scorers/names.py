"""Whether a source bears out a sentence's names."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from sumtone.scorers.mention import Mention
from sumtone.scorers.name_words import Token, aliases, is_capitalised, is_ordinary, tokens, word_lists

_LINKS = frozenset(["of", "and", "for", "the", "on", "in", "to", "de"])
_LONGEST_INITIALISM = 7
_NEAR = 3
_BREAK = re.compile(r"[,;:|\n]")
_PARTICLES = frozenset(["al", "bin", "da", "de", "del", "der", "di", "el", "la", "le", "van", "von"])
# An age beside a sex, or a sum of money: read as numbers.
_FIGURE = re.compile(r"[mf]\d\d|(?:usd|gbp|eur|jpy|cny|rmb|inr|chf)\d*|[mf]")
_QUARTERS = {"q1": "firstquarter", "q2": "secondquarter", "q3": "thirdquarter", "q4": "fourthquarter"}
_VERB_NEXT = re.compile(r"['’]s\b| (?:said|says|will|has|had|is|was|and|wants|told|asked|thinks|[A-Z][a-z])")


class Names:
    """The words of a source, and which of them it puts side by side."""

    def __init__(self, source: str) -> None:
        self._tokens = tokens(source)
        self._places: defaultdict[str, list[int]] = defaultdict(list)
        for place, token in enumerate(self._tokens):
            self._places[token.key].append(place)
        self._capitalised = {token.key for token in self._tokens if not token.written.islower()}
        self._near: dict[str, set[str]] = {}
        self._partners: dict[tuple[str, int], bool] = {}

    def lacking(self, sentence: str) -> list[Mention]:
        found = tokens(sentence)
        is_plain = not _has_capitals(found)
        named = [self._is_name(token, sentence, is_plain=is_plain) for token in found]
        absent = {place for place, token in enumerate(found) if named[place] and not self._has(token)}
        if absent:
            absent -= set(self._written_otherwise(found))
        for place, (first, second) in enumerate(pairwise(found)):
            if named[place] and named[place + 1] and second.gap == " " and self._are_two(first, second):
                absent |= {place, place + 1}
        return list(_joined(found, sorted(absent)))

    def _is_name(self, token: Token, sentence: str, *, is_plain: bool) -> bool:
        lists = word_lists()
        if token.key in lists.titles or _FIGURE.fullmatch(token.key):
            return False
        if token.key in lists.common or token.key.removesuffix("s") in lists.common:
            return False
        if token.key in lists.doubles and token.opens and not token.written.islower():
            return _VERB_NEXT.match(sentence, token.end) is not None
        is_code = token.key[0].isalpha() and not token.key.replace("'", "").isalpha()
        if is_code or is_capitalised(token):
            return True
        # A summary of a text in lower case writes its names so too.
        return is_plain and token.key.isalpha() and not is_ordinary(token.key) and not self._is_cased

    @cached_property
    def _is_cased(self) -> bool:
        return _has_capitals(self._tokens)

    def _has(self, token: Token) -> bool:
        key = token.key
        if key == "us":
            return False
        if key in word_lists().doubles and key not in self._capitalised and self._is_cased:
            return False
        return any(form in self._places for form in _forms(key))

    def _written_otherwise(self, found: Sequence[Token]) -> Iterator[int]:
        """The places whose name the source has as an alias, as initials, in full, or spaced differently."""
        for places, name in aliases(found):
            if name in self._aliases:
                yield from places
        for places, initials in _initialisms(found):
            # Two initials fit some invented person too easily.
            is_person = len(places) == 2 and all(_is_personal(found[place].key) for place in places)
            if not is_person and initials in self._short_forms:
                yield from places
        for place, token in enumerate(found):
            singular = token.written.removesuffix("s")
            if singular.isupper() and singular.lower().replace(".", "") in self._initials:
                yield place
            if token.key in self._compounds or _QUARTERS.get(token.key) in self._compounds:
                yield place
            if place and found[place - 1].key + token.key in self._places:
                yield from (place - 1, place)

    @cached_property
    def _aliases(self) -> set[str]:
        return {name for _, name in aliases(self._tokens)}

    @cached_property
    def _short_forms(self) -> set[str]:
        capitals = {
            token.key[:-1] if token.written.endswith("s") else token.key
            for token in self._tokens
            if token.written[:2].isupper()
        }
        return capitals | {
            key for key in self._places if len(key) <= _LONGEST_INITIALISM and not is_ordinary(key)
        }

    @cached_property
    def _initials(self) -> set[str]:
        found = {initials for _, initials in _initialisms(self._tokens)}
        if not self._is_cased:
            # Among all of a text's words, any two initials turn up by chance.
            found |= {one for _, one in _initialisms(self._tokens, any_case=True) if len(one) > 2}
        return found

    @cached_property
    def _compounds(self) -> set[str]:
        return {
            one.key + other.key for one, other in pairwise(self._tokens) if other.gap in (" ", "-", " & ")
        }

    def _are_two(self, first: Token, second: Token) -> bool:
        """Whether the source gives this first name and this surname to different people."""
        if not all(_is_personal(token.key) and token.key in self._places for token in (first, second)):
            return False
        if second.key in self._neighbours(first.key):
            return False
        return self._has_partner(first.key, 1) or self._has_partner(second.key, -1)

    def _neighbours(self, key: str) -> set[str]:
        """The words close to this one: "Bill and Hillary Clinton", "Okoye, Dana"."""
        if key not in self._near:
            near = self._near[key] = set()
            for place in self._places[key]:
                for step, token in enumerate(self._tokens[place + 1 : place + 1 + _NEAR]):
                    if _BREAK.search(token.gap):
                        break
                    near.add(token.key)
                    joins = token.key in _PARTICLES or (token.key == "and" and step == 0)
                    if token.written.islower() and is_ordinary(token.key) and not joins:
                        break
                if place and self._tokens[place].gap in (" ", ", "):
                    near.add(self._tokens[place - 1].key)
        return self._near[key]

    def _has_partner(self, key: str, side: int) -> bool:
        """Whether another name stands directly after (1) or before (-1) this one."""
        if (key, side) not in self._partners:
            self._partners[key, side] = any(
                self._tokens[max(place, place + side)].gap == " "
                and _is_personal(self._tokens[place + side].key)
                for place in self._places[key]
                if 0 <= place + side < len(self._tokens)
            )
        return self._partners[key, side]


def _has_capitals(found: Sequence[Token]) -> bool:
    """Whether the text gives any name a capital."""
    return any(token.written.istitle() and len(token.key) > 2 and not token.opens for token in found)


def _is_personal(key: str) -> bool:
    lists = word_lists()
    is_place = any(len(words) == 1 for words, _ in lists.aliases.get(key, ()))
    return len(key) > 1 and not is_place and (key in lists.doubles or not is_ordinary(key))


def _forms(key: str) -> list[str]:
    """The word, its plurals and its singulars."""
    forms = [key, key + "s", key + "es", key.removesuffix("s"), re.sub("(?<=[sxzh])es$", "", key)]
    return [*forms, re.sub("ies$", "y", key), re.sub("y$", "ies", key), key.replace("'", "")]


def _initialisms(found: Sequence[Token], *, any_case: bool = False) -> Iterator[tuple[range, str]]:
    """The initials of each run of capitalised words, with and without its "of" and "and"."""
    for start, first in enumerate(found):
        if first.key in _LINKS or (first.written.islower() and not any_case):
            continue
        short = full = first.key[0]
        for place in range(start + 1, min(start + _LONGEST_INITIALISM, len(found))):
            token = found[place]
            if token.gap not in (" ", "-", "'s ", "’s ", " & ", ", "):
                break
            full += token.key[0]
            if token.key in _LINKS:
                continue
            if token.written.islower() and not any_case:
                break
            short += token.key[0]
            yield from ((range(start, place + 1), initials) for initials in {short, full})


def _joined(found: Sequence[Token], places: list[int]) -> Iterator[Mention]:
    """One mention for each run of neighbouring places."""
    start = None
    for place, following in pairwise([*places, -1]):
        start = found[place].start if start is None else start
        if following != place + 1 or found[following].gap not in (" ", "-"):
            yield Mention("name", start, found[place].end, ())
            start = None
