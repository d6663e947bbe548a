"""Selected passages divided into sections, each with its main point in front."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise, takewhile

from sumtone.pipeline.context import Context
from sumtone.pipeline.cues import KEY
from sumtone.pipeline.importance import Assessment
from sumtone.text.passage import Passage

FEWEST_WORDS = 70
MOST_WORDS = 400

# What a section's first passage costs or earns, in the unit of a section twice as long as the mean.
_BROKEN_TIE = 5.0
_MID_PARAGRAPH = 0.6
_KEY_OPENER = 0.3
_GOOD_OPENER = 0.2
_EXTRA_WORD = 0.03
_PLACES = 240

_FRONT_WORDS = 20
_CLEARLY_BETTER = 1.15
_MOVED_WORDS = 110
_SEQUEL = 2


def divide(
    chosen: Sequence[int],
    count: int,
    passages: Sequence[Passage],
    sizes: Sequence[int],
    found: Assessment,
    context: Context,
) -> list[list[int]]:
    """`count` runs of about one length, or fewer if one would be too short, cut where a new matter starts."""
    before = [0, *accumulate(sizes[index] for index in chosen)]
    costs = {}
    for place, (last, index) in enumerate(pairwise(chosen), start=1):
        one, other = passages[last], passages[index]
        costs[place] = (
            _BROKEN_TIE * (one.heading or context.tied[index])
            + _MID_PARAGRAPH * ((one.paragraph, one.turn) == (other.paragraph, other.turn))
            - _KEY_OPENER * (found.cues[index] >= KEY)
            - _GOOD_OPENER * found.scores[index]
        )
    places = sorted(costs)
    step = math.ceil(len(places) / _PLACES) or 1
    ends = [min(places[at : at + step], key=costs.__getitem__) for at in range(0, len(places), step)]
    ends.append(len(chosen))

    mean = before[-1] / count
    best = [0, len(chosen)]
    routes = {0: (0.0, [0])}  # For each place, the cheapest cuts that end the latest section there.
    for _ in range(count):
        longer = {}
        for end in ends:
            options = [
                (cost + _misfit(before[end] - before[start], mean) + costs.get(end, 0.0), start)
                for start, (cost, _) in routes.items()
                if before[end] - before[start] >= FEWEST_WORDS
            ]
            if options:
                cost, start = min(options)
                longer[end] = (cost, [*routes[start][1], end])
        routes = longer
        if len(chosen) in routes:
            best = routes[len(chosen)][1]
    return [list(chosen[start:end]) for start, end in pairwise(best)]


def _misfit(length: int, mean: float) -> float:
    return (length / mean - 1) ** 2 + _EXTRA_WORD * max(0, length - MOST_WORDS)


def fronted(
    section: Sequence[int],
    passages: Sequence[Passage],
    sizes: Sequence[int],
    found: Assessment,
    context: Context,
) -> list[int]:
    """The section with its key passages first, if the chief one lies late. The title stays on top."""
    title = [0] if section[0] == 0 and passages[0].heading else []
    body = section[len(title) :]
    read = accumulate((sizes[index] for index in body), initial=0)
    early = [index for index, before in zip(body, read, strict=False) if before <= _FRONT_WORDS]
    keys = _keys(body, early, found)
    if not keys or keys[0] in early:
        return list(section)
    present = set(body)
    front: list[int] = []
    for key in keys:
        # What an earlier turn settled may be stale, and must not seem to follow what overruled it.
        if passages[key].turn < passages[keys[0]].turn:
            continue
        block = sorted(_block(key, present, passages, sizes, context).difference(front))
        if not front or sum(sizes[index] for index in front + block) <= _MOVED_WORDS:
            front += block
    rest = present.difference(front)
    # A heading or a list's opening is read twice if it also governs something left behind.
    rest |= {governor for index in rest for governor in context.governors(index)} & present
    return title + front + sorted(rest)


def _keys(body: Sequence[int], early: Sequence[int], found: Assessment) -> list[int]:
    """Passages with a key cue, best first, or else one clearly above the opening. News must show more."""
    ranked = sorted(body, key=lambda index: -found.scores[index])
    if keys := [index for index in ranked if found.cues[index] >= KEY + found.news]:
        return keys
    opening = max((found.scores[index] for index in early), default=0.0)
    return [index for index in ranked[:1] if found.scores[index] > (_CLEARLY_BETTER + found.news) * opening]


def _block(
    key: int, present: set[int], passages: Sequence[Passage], sizes: Sequence[int], context: Context
) -> set[int]:
    """What moves with a passage: its paragraph, or its sequel if that is long, and all that these need."""
    place = (passages[key].paragraph, passages[key].turn)
    members = {index for index in present if (passages[index].paragraph, passages[index].turn) == place}
    if sum(sizes[index] for index in members) > _MOVED_WORDS:
        members &= set(range(key, key + _SEQUEL + 1))
    following = range(max(members) + 1, len(passages))
    members.update(takewhile(lambda index: index in present and context.tied[index], following))
    return {needed for index in members for needed in context.unit(index)} & present
