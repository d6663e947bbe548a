"""The list of replacements, and the contexts in which each one fits. The list's header gives the syntax."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

from sumtone.store.assets import ASSETS

Direction = Literal["formal", "informal"]
SHIPPED = ASSETS / "formality" / "replacements.toml"
START, END = "^", "$"


@dataclass(frozen=True)
class Slot:
    """A condition on one token."""

    pattern: re.Pattern[str]
    negated: bool

    def accepts(self, token: str) -> bool:
        return bool(self.pattern.fullmatch(token)) != self.negated


@dataclass(frozen=True)
class Context:
    before: tuple[Slot, ...]  # Nearest first.
    after: tuple[Slot, ...]

    def fits(self, sentence: Sequence[str], start: int, stop: int) -> bool:
        """Whether `sentence[start:stop]` has these neighbours."""
        before = [*reversed(sentence[:start]), *[START] * len(self.before)]
        after = [*sentence[stop:], *[END] * len(self.after)]
        return all(map(Slot.accepts, self.before, before)) and all(map(Slot.accepts, self.after, after))


@dataclass(frozen=True)
class Replacement:
    old: tuple[str, ...]  # Tokens in lower case.
    new: str
    contexts: tuple[Context, ...]  # It fits where any of them does; with none, only blind rewording uses it.


def parse_context(notation: str, classes: Mapping[str, str]) -> Context:
    def expand(item: str) -> str:
        if item.isupper():
            value = classes[item]
            return value[1:-1] if value.startswith("/") else "|".join(map(expand, value.split()))
        return re.escape(item)

    def slot(text: str) -> Slot:
        wanted, _, unwanted = text.partition("!")
        allowed, barred = (
            "|".join(map(expand, side.split("|"))) if side else "" for side in (wanted, unwanted)
        )
        if allowed and barred:
            allowed = f"(?!(?:{barred})$)(?:{allowed})"
        return Slot(re.compile(allowed or barred, re.IGNORECASE), negated=not allowed)

    before, after = (side.split() for side in notation.split("_"))
    return Context(tuple(map(slot, reversed(before))), tuple(map(slot, after)))


@cache
def replacements(direction: Direction) -> dict[str, list[Replacement]]:
    """The shipped replacements that move text in this direction, by first token, longest first."""
    listed = tomllib.loads(SHIPPED.read_text(encoding="utf-8"))
    found = []
    for group in listed["group"]:
        contexts = tuple(parse_context(text, listed["classes"]) for text in group.get(direction, ()))
        for pair in group["pairs"]:
            informal, formal = pair.split(" / ")
            old, new = (informal, formal) if direction == "formal" else (formal, informal)
            found.append(Replacement(tuple(old.lower().replace(",", " ,").split()), new, contexts))
    table: dict[str, list[Replacement]] = {}
    for replacement in sorted(found, key=lambda replacement: -len(replacement.old)):
        table.setdefault(replacement.old[0], []).append(replacement)
    return table
