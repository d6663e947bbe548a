"""What a sentence plans, refuses or gives a value to, as far as its wording alone shows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from sumtone.text.particulars import Particular, particulars, stems
from sumtone.text.passage import Passage

CLAUSE = r"(?:^|(?<=[,;:–—] )|(?<= - )|\b(?:and|but|so|then|ok|okay|no|yes|yeah|yep|fine|please|actually) )"
_ADVERB = r"(?:(?:still|now|then|just|also|definitely|actually|go ahead and|be) )*"
_PLAN = re.compile(
    r"(?:(?:\b(?:will|shall|going to|gonna|plan to|intend to|like to|let's|please|should)|'ll"
    r"|\b(?:shall|should|can|could) (?:i|we|you)|\b(?:i|we|you) can|\b(?:so|do) we(?! \w+ed\b)) "
    rf"|(?:\b(?:are|am|is)(?: we| you| i)?|'re|'m) (?={_ADVERB}\w+ing\b)"
    r"|^(?:(?:ok|so|then),? )?(?!(?:i|we|you)\b)"
    r"(?=\w+ (?:it|them|the|a|an|all)\b))"
    rf"(?={_ADVERB}(?P<verb>\w+))"
)
_REFUSAL = re.compile(
    rf"(?:{CLAUSE}(?:do not|don't|let's not) "
    r"|(?:\bwill not|\bwon't|\bshall not|\bmust not|\bwill no longer|\bnot going to) (?:be )?"
    r"|(?:\bnot|n't|\bno longer) (?!going to)(?=\w+ing\b))(?P<verb>\w+)"
)
_CLAUSE_END = re.compile(r"[;:!?(–—]|[,.](?!\d)| - | (?:and|but|because|so|since|as|after all)\b|$")
_CLAUSE_START = re.compile(r".*(?:[;:,–—]|\b(?:and|but|so|then|that|because)\b)")
_DOUBT = re.compile(
    r"\?|\b(?:if|unless|whether|maybe|perhaps|might|could|would|in case|otherwise|or else)\b|'d\b"
)
_NOT_ACTIONS = frozenset(
    stems("know think worry forget mind care want like hesitate get go say see need being")
)
_OLD = re.compile(
    r"(?:(?:,|\band|[–—-]) not|\binstead of|\brather than|\bno longer)(?: (?:on|at|in|by|the))* $"
)
_FROM = re.compile(
    r"\b(?:mov|chang|postpon|reschedul|push|brought|switch|shift)\w* (?:\w+ ){0,4}from (?:the )?$"
)
_LINKS = re.compile(
    r"(?:\W|\b(?:is|s|are|will|be|still|now|on|at|in|for|the|set|held|scheduled|booked|planned|starts?|takes?"
    r"|place|due|costs?|has|have|been|(?:moved|postponed|rescheduled|changed) (?:to|until))\b)*"
)
_GOVERNED = re.compile(r"\b(?:before|after|for|at|to|about|from|of|until|during|in|with) (?:\w+ ){0,3}$")


@dataclass(frozen=True)
class Action:
    subject: str  # In lower case; empty for a command.
    verb: str
    rest: str


class Statement:
    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        self.cased = passage.text.replace("’", "'")
        # Offsets must hold in both, and a few letters grow when they are lowered.
        self.text = self.cased.replace("İ", "I").lower()

    @cached_property
    def stems(self) -> set[str]:
        return set(stems(self.text))

    @cached_property
    def is_firm(self) -> bool:
        return not _DOUBT.search(self.text)

    @cached_property
    def plans(self) -> list[Action]:
        """What is promised, asked for or proposed."""
        refused = {action.verb for action in self.refusals}
        return [action for action in self._actions(_PLAN) if action.verb not in refused]

    @cached_property
    def refusals(self) -> list[Action]:
        return list(self._actions(_REFUSAL))

    @cached_property
    def withdrawn(self) -> list[Particular]:
        """The old values in "the 27th, not the 15th" and "moved from Denver to Houston"."""
        return [
            each
            for each in self._particulars
            if _OLD.search(before := self.text[max(0, each.start - 60) : each.start])
            or (_FROM.search(before) and self.text.startswith(" to ", each.end))
        ]

    @cached_property
    def given(self) -> list[Particular]:
        return [each for each in self._particulars if each not in self.withdrawn]

    def values(self, kind: str) -> set[str]:
        return {each.value for each in self.given if each.kind == kind}

    def linked(self, start: int) -> list[Particular]:
        """The values that follow an offset with only such words as "is on" between."""
        found = []
        for each in self._particulars:
            if each.start >= start and _LINKS.fullmatch(self.text, start, each.start):
                found.append(each)
                start = each.end
        return [each for each in found if each in self.given]

    def values_of(self, thing: list[str]) -> list[Particular]:
        """The day in "the audit meeting is on Friday", for the stems of "meeting" or "audit meeting"."""
        if not thing or thing[-1] not in self.stems:
            return []
        for word in re.finditer(r"\w+", self.text):
            before = self.text[: word.start()]
            if stems(word.group()) == thing[-1:] and not _GOVERNED.search(before):
                kind = stems("".join(before.split()[-1:]))
                if not kind or len(thing) == 1 or kind[-1] == thing[-2]:  # Not another meeting.
                    return self.linked(word.end())
        return []

    @cached_property
    def _particulars(self) -> list[Particular]:
        return particulars(self.cased)

    def _actions(self, pattern: re.Pattern[str]) -> Iterator[Action]:
        for found in pattern.finditer(self.text):
            verb = stems(found["verb"])
            if verb and verb[0] not in _NOT_ACTIONS:
                subject = _CLAUSE_START.sub("", self.text[: found.start()], count=1).strip()
                end = _CLAUSE_END.search(self.text, found.end("verb"))
                yield Action(subject, verb[0], self.cased[found.end("verb") : end.start() if end else None])
