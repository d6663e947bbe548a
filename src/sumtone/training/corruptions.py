"""Unsupported sentences made from supported ones, as negatives for the support check.

The rules prefer precision to yield: where grammar or falsehood is in doubt, they give nothing.
"""

import random
from collections.abc import Callable, Iterator

from sumtone.training import corruption_claims as claims
from sumtone.training import corruption_swaps as swaps
from sumtone.training.corruption_fusion import fused
from sumtone.training.corruption_source import Source, read_source

_RULES: dict[str, Callable[[str, Source], Iterator[str]]] = {
    "name": swaps.wrong_name,
    "number": swaps.wrong_number,
    "role": swaps.exchanged_roles,
    "pronoun": swaps.wrong_pronoun,
    "negation": claims.flipped_negation,
    "cause": claims.false_cause,
    "hedge": claims.lost_hedge,
    "condition": claims.lost_condition,
    "attribution": claims.wrong_attribution,
    "fusion": fused,
}
KINDS: tuple[str, ...] = tuple(_RULES)


def corruptions(sentence: str, source: str, generator: random.Random) -> dict[str, str]:
    """For a sentence that the source supports, one that it does not, of each kind that applies."""
    read = read_source(source)
    chosen: dict[str, str] = {}
    for kind, rule in _RULES.items():
        candidates = [
            candidate
            for candidate in dict.fromkeys(rule(sentence, read))
            if candidate != sentence
            and candidate not in chosen.values()
            and candidate.count('"') % 2 == sentence.count('"') % 2
            and candidate.rstrip(".!") not in source
        ]
        if candidates:
            chosen[kind] = generator.choice(candidates)
    return chosen
