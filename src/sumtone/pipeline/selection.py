"""What the model reads of a document, and in how many sittings."""

import math
from bisect import bisect_left
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

from sumtone.pipeline.context import Context
from sumtone.pipeline.duplicates import distinct
from sumtone.pipeline.extract import extract
from sumtone.pipeline.importance import assess
from sumtone.pipeline.sections import FEWEST_WORDS, MOST_WORDS, divide, fronted
from sumtone.text.passage import Passage

_TOTAL_WORDS = 1750
_SLACK = 50  # Room for each cut between sections to fall at a paragraph's end.
_USUAL_WORDS = 290  # The model was trained mostly on inputs up to this long, which it reads as written.
_SUMMARY_WORDS = 50  # What the model writes for a section.
_MOST_SECTIONS = 8
_ANOTHER_SECTION = (1600, 4500, 9000)  # Without a limit, a document longer than each of these gets one more.
_LONGEST_PASSAGE = 120


def plan(
    passages: Sequence[Passage], max_words: int | None, overruling: Container[Passage] = ()
) -> list[list[Passage]]:
    """The sections to summarize, each one input to the model, in order; none for no passages.

    A passage too long to be a sentence may come back in parts, each with the offsets of the whole.
    """
    if not passages:
        return []
    short = _length(passages) <= _USUAL_WORDS
    unique = distinct(passages)
    count = _section_count(_length(unique), max_words)
    if short and count == 1:
        return [unique]

    parts = distinct([part for passage in unique for part in _parts(passage)])
    sizes = [_length([part]) for part in parts]
    found, context = assess(parts, overruling), Context(parts)
    budget = min(count * MOST_WORDS - (count - 1) * _SLACK, _TOTAL_WORDS)
    chosen = extract(sizes, found, context, budget)
    runs = divide(chosen, count, parts, sizes, found, context)
    return [[parts[index] for index in fronted(run, parts, sizes, found, context)] for run in runs]


def highlights(
    passages: Sequence[Passage], max_words: int | None, overruling: Container[Passage]
) -> list[Passage]:
    """The passages that stand as the summary of a text too short for the model, in order."""
    unique = distinct(passages)
    prose = [passage for passage in unique if not passage.heading] or unique
    sizes = [_length([passage]) for passage in prose]
    budget = max_words or _SUMMARY_WORDS
    if sum(sizes) <= budget:
        return prose
    return [prose[index] for index in extract(sizes, assess(prose, overruling), Context(prose), budget)]


def _length(passages: Sequence[Passage]) -> int:
    return sum(len(passage.text.split()) for passage in passages)


def _section_count(length: int, max_words: int | None) -> int:
    if max_words is None:
        return 1 + bisect_left(_ANOTHER_SECTION, length)
    wanted = math.ceil(max_words / _SUMMARY_WORDS - 0.5)
    return max(1, min(wanted, length // FEWEST_WORDS, _MOST_SECTIONS))


def _parts(passage: Passage) -> Iterator[Passage]:
    tokens = passage.text.split()
    if len(tokens) <= _LONGEST_PASSAGE:
        yield passage
        return
    size = math.ceil(len(tokens) / math.ceil(2 * len(tokens) / _LONGEST_PASSAGE))
    for first in range(0, len(tokens), size):
        yield replace(passage, text=" ".join(tokens[first : first + size]))
