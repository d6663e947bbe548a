"""A document without its repeats."""

from collections.abc import Sequence

from sumtone.pipeline.context import leans_back
from sumtone.text.passage import Passage
from sumtone.text.words import telling_tokens

_FILLERS = frozenset({"the", "an", "also", "again", "that", "please", "just", "very", "really"})
_STANDS_ALONE = 5


def distinct(passages: Sequence[Passage]) -> list[Passage]:
    """Each statement once, whatever its case, punctuation and filler words.

    Of copies in several turns the latest stays, since it may overrule what came between. A short or
    dependent passage ("Approved.") repeats another only if it follows the same passage too.
    """
    kept: dict[tuple[str, bool, str, str], int] = {}
    before = previous = ""
    for index, passage in enumerate(passages):
        tokens = [token for token in telling_tokens(passage.text) if token not in _FILLERS]
        wording = " ".join(tokens) or passage.text
        if wording != previous:
            before, previous = previous, wording
        alone = len(tokens) >= _STANDS_ALONE and not leans_back(passage.text)
        key = (passage.speaker, passage.heading, wording, "" if alone else before)
        if key not in kept or passage.turn > passages[kept[key]].turn:
            kept[key] = index
    return [passages[index] for index in sorted(kept.values())]
