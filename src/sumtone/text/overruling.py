"""Which passages of a thread a later turn takes back. A false hit loses content, so every rule is narrow."""

import re
from collections.abc import Iterator, Sequence

from sumtone.text.particulars import particulars, stems
from sumtone.text.passage import Passage
from sumtone.text.speakers import name_parts
from sumtone.text.statements import CLAUSE, Action, Statement

_REACH = 80  # Passages. It keeps the time linear, and words shared at a greater distance are mostly chance.
_NEAR = 3  # Turns, for "that" in "make that 8".
_NEAR_ACTION = 8  # Turns, for "it" in "do not send it", where the verb says more.
_LONGEST = 300  # Characters. A longer sentence holds more than the one thing that was taken back.
_THING = r"(?P<thing>(?:[\w'-]+ ){0,2}?[\w'-]+)"
_CHANGED = r"(?:moved|postponed|rescheduled|pushed(?: back)?|put back|brought forward|changed|delayed)"
_NEW_VALUE = [
    re.compile(pattern)
    for pattern in (
        rf"\b{_THING} (?:(?:has|have|is|are|been|now) )*{_CHANGED} (?:from .{{1,30}}? )?(?:to|until) ",
        rf"\b{_THING} (?:is|are|will) now ",
        rf"\b(?:mov|postpon|reschedul|push|chang)(?:e|ed|ing)? (?:the|our) {_THING} (?:back )?(?:to|until) ",
        rf"\bthe new {_THING} (?:is|will be) ",
        rf"\b(?:correction|actually)\W+{_THING} (?=is |are |will be )",
        rf"\b{_THING} (?=(?:is|are|will be) .{{1,30}} instead\W*$)",
    )
]
_CORRECTION = re.compile(
    rf"{CLAUSE}(?:(?:let's )?make (?:that|it)|(?P<own>correction\W|i meant|sorry,|scratch that\W)) (?:the )?"
)
_RETRACTION = re.compile(
    r"(?:(?:no|wait|sorry|oh|ok|actually|please)\W+)*(?:scratch|strike|disregard|ignore|forget|i take back) "
    r"(?:that|my last(?: \w+)?|what i (?:just )?said)(?:[,.;:!]| [-–—])"
)
_CANCELLED = [
    re.compile(rf"\b{_THING} (?:is|are|has been|have been) (?:now )?(?:cancell?ed|called off|off(?=[.,!]))"),
    re.compile(
        rf"(?:{CLAUSE}|'ll |\bwill |\blet's |\b(?:i|we)(?:'ve|'m|'re| have| am| are)? )cancel(?:l?ed|l?ing)? "
        rf"(?:the|our|that) {_THING}(?=[,.;!]| (?:by|before|and|today|now)\b)"
    ),
]
_ARRANGING = frozenset(stems("arrange book buy hold host order organise organize place reserve run schedule"))
_GO_AHEAD = re.compile(rf"(?:{CLAUSE}go ahead and|\b(?:you|we) can now) (\w+)([^,.;!]*)")
_PARTIAL = re.compile(
    r"\b(?:until|till|before|without|else|more|again|all|both|twice|only|other)\b", re.IGNORECASE
)
_CUE = re.compile(
    r"\b(?:not|longer|instead|rather|now|new|mov|chang|postpon|reschedul|push|put|brought|switch|shift|delay"
    r"|correction|actually|make|meant|sorry|scratch|strike|disregard|ignore|forget|back|cancel|off|ahead)|n't"
)


def overruled(passages: Sequence[Passage]) -> dict[int, int]:
    """For each stale passage's index, that of the first passage in a later turn to overrule it."""
    statements = [Statement(passage) for passage in passages]
    indexes = {statement: index for index, statement in enumerate(statements)}
    stale: dict[int, int] = {}
    for index, later in enumerate(statements):
        if later.passage.turn == passages[0].turn or len(later.text) > 2 * _LONGEST:
            continue
        if later.passage.heading or not _CUE.search(later.text) or not later.is_firm:
            continue
        before = statements[max(0, index - _REACH) : index][::-1]
        earlier = [each for each in before if each.passage.turn < later.passage.turn]
        opens_turn = len(earlier) == len(before)
        rules = [_refused, _allowed, _contradicted, _changed, _cancelled] + [_taken_back] * opens_turn
        usable = [each for each in earlier if len(each.text) <= 2 * _LONGEST and not each.passage.heading]
        for rule in rules:
            for statement in rule(later, usable):
                if len(statement.text) <= _LONGEST:
                    stale.setdefault(indexes[statement], index)
    return stale


def _refused(later: Statement, earlier: list[Statement]) -> Iterator[Statement]:
    """As with "Do not sign" after "I will sign it on Friday"."""
    for refusal in later.refusals:
        found = [
            each
            for each in earlier
            if any(
                plan.verb == refusal.verb and _same_doer(refusal, later, plan, each) for plan in each.plans
            )
        ]
        yield from _same_object(refusal.rest, later, found)


def _allowed(later: Statement, earlier: list[Statement]) -> Iterator[Statement]:
    """As with "Go ahead and sign" after "Do not sign"."""
    if allowed := _GO_AHEAD.search(later.text):
        verb = stems(allowed[1])
        found = [each for each in earlier if any([refusal.verb] == verb for refusal in each.refusals)]
        yield from _same_object(later.cased[slice(*allowed.span(2))], later, found)


def _same_doer(refusal: Action, later: Statement, plan: Action, earlier: Statement) -> bool:
    """That one person will not come says nothing of whether another will."""
    doer, planner = set(stems(refusal.subject)), set(stems(plan.subject))
    if doer:
        return doer <= planner | set(stems(earlier.passage.speaker) if _is_own(plan) else ())
    if _is_own(refusal):
        same_speaker = later.passage.speaker == earlier.passage.speaker
        return not planner and (same_speaker or not plan.subject)
    told = re.match(r"(\w+), (?:please )?do", later.text)
    if told and _is_own(plan) and told[1] not in ("no", "ok", "so", "sorry", "wait", "actually", "stop"):
        return not earlier.passage.speaker or told[1] in name_parts(earlier.passage.speaker)
    return not planner or planner <= later.stems


def _is_own(action: Action) -> bool:
    return bool(re.search(r"\bi\b", action.subject))


def _same_object(rest: str, later: Statement, found: list[Statement]) -> list[Statement]:
    if _PARTIAL.search(rest):
        return []
    values = [each for each in particulars(rest) if each.kind != "place"]
    for each in reversed(values):
        rest = rest[: each.start] + rest[each.end :]
    if not (words := set(stems(rest))) and not values:
        return [each for each in found[:1] if later.passage.turn - each.passage.turn <= _NEAR_ACTION]
    return [
        each
        for each in found
        if words <= each.stems and all(value.value in each.values(value.kind) for value in values)
    ]


def _contradicted(later: Statement, earlier: list[Statement]) -> Iterator[Statement]:
    """As with "The price is €41,000, not €36,000" after the old price."""
    for old in later.withdrawn:
        if not (new := later.values(old.kind)):
            continue
        topic = {word for word in later.stems if word.isalpha()}
        topic -= {word for each in [old, *later.given] for word in stems(later.text[each.start : each.end])}
        rare = old.kind in ("amount", "number") and len(old.value.strip("0$€£¥")) > 1 and len(old.value) > 3
        for each in earlier:
            values = each.values(old.kind)
            if old.value in values and not new & values:
                said_of_it = any(value[:2] == old[:2] for word in topic for value in each.values_of([word]))
                if said_of_it or len(topic & each.stems) >= (1 if rare else 2):
                    yield each


def _changed(later: Statement, earlier: list[Statement]) -> Iterator[Statement]:
    """As with "The meeting has moved to Monday" after "The meeting is on Friday"."""
    for found in filter(None, (pattern.search(later.text) for pattern in _NEW_VALUE)):
        thing = _thing(found)
        for kind in {each.kind for each in later.linked(found.end())}:
            for each in earlier:
                old = {value.value for value in each.values_of(thing) if value.kind == kind}
                if old and not later.values(kind) & each.values(kind):
                    yield each


def _cancelled(later: Statement, earlier: list[Statement]) -> Iterator[Statement]:
    """As with "The party is off" after "The party is on Friday" or "I will book the party"."""
    for found in filter(None, (pattern.search(later.text) for pattern in _CANCELLED)):
        thing = _thing(found)
        for each in earlier:
            if not thing or not each.stems.issuperset(thing) or "cancel" in each.text:
                continue
            arranged = any(
                plan.verb in _ARRANGING and thing[-1] in stems(plan.rest)[:3] for plan in each.plans
            )
            if arranged or any(value.kind in ("day", "time") for value in each.values_of(thing)):
                yield each


def _thing(found: re.Match[str]) -> list[str]:
    return stems(re.split(r"\b(?:the|our|that|and|but|so)\b", found["thing"])[-1])


def _taken_back(later: Statement, earlier: list[Statement]) -> Iterator[Statement]:
    """As with "Make that 8" or "Scratch that", where only one sentence of the turn before can be meant."""
    correction, retraction = _CORRECTION.search(later.text), _RETRACTION.match(later.text)
    if not correction and not retraction:
        return
    near = [each for each in earlier if later.passage.turn - each.passage.turn <= _NEAR]
    if retraction or (correction and correction["own"]):
        near = [each for each in near if each.passage.speaker == later.passage.speaker]
    meant = [each for each in near if each.passage.turn == near[0].passage.turn and len(each.stems) > 1]
    new = [each for each in later.given if correction and each.start == correction.end()]
    # In "Sorry, Friday is bad for me" the day corrects nothing.
    if new and re.match(r"(?: \w+)?(?:[,.;!]| instead)", later.text[new[0].end :]):
        meant = [each for each in meant if each.values(new[0].kind)]
        if len(meant) == 1 and len(old := meant[0].values(new[0].kind)) == 1 and new[0].value not in old:
            yield meant[0]
    elif retraction and len(meant) == 1:
        yield meant[0]
