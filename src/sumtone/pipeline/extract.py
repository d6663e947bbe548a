"""The passages that best stand for a document, within a number of words."""

from collections.abc import Sequence

from sumtone.pipeline.context import Context
from sumtone.pipeline.cues import KEY
from sumtone.pipeline.importance import Assessment
from sumtone.pipeline.terms import similarity

_SHORTLIST = 600
_KEY_SHARE = 0.6
_REDUNDANCY = 0.8
_FEW_WORDS = 5
_PRICE = 0.3  # The power of its length by which a passage's worth is divided.


def extract(sizes: Sequence[int], found: Assessment, context: Context, budget: int) -> list[int]:
    """Indices in order: key cues first, then the rest by importance, less what is already said.

    This is maximal marginal relevance over a shortlist, so its cost does not grow with the document.
    """
    if sum(sizes) <= budget:
        return list(range(len(sizes)))
    ranked = sorted(range(len(sizes)), key=lambda index: -found.scores[index])
    keys = [index for index in ranked if found.cues[index] >= KEY][:_SHORTLIST]
    overlap = dict.fromkeys(keys + ranked[:_SHORTLIST], 0.0)
    chosen: set[int] = set()
    used = 0

    def worth(index: int) -> float:
        price: float = max(sizes[index], _FEW_WORDS) ** _PRICE
        return found.scores[index] * (1 - _REDUNDANCY * overlap[index] ** 2) / price

    for waiting, room in ((keys, budget * _KEY_SHARE * (1 - found.news / 2)), (list(overlap), budget)):
        while waiting and room - used >= _FEW_WORDS:
            best = max(waiting, key=worth)
            waiting.remove(best)
            added = context.unit(best) - chosen
            cost = sum(sizes[index] for index in added)
            if best in context.titles or used + cost > (room if chosen else budget):
                continue
            chosen |= added
            used += cost
            for index in added:
                for other, most in overlap.items():
                    overlap[other] = max(most, similarity(found.vectors[index], found.vectors[other]))
    return sorted(chosen) or ranked[:1]
