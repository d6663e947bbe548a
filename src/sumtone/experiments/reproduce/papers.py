"""The papers' systems, and what the papers claim of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

MAIN_SET = "news"


@dataclass(frozen=True)
class System:
    name: str
    recipe: str
    finish: Literal["none", "post-process", "restyle"] = "none"


@dataclass(frozen=True)
class Claim:
    """That `system` scores higher than `other`, or lower if `sign` is -1."""

    field: str
    system: str
    other: str
    sign: int = 1


@dataclass(frozen=True)
class Comparison:
    """One table: systems asked for one style, on one test set. The first system is the baseline."""

    name: str
    test_set: str
    style: str
    systems: list[System]
    metrics: list[str]
    claims: list[Claim]
    published: str  # Its table in published.toml.


def formality(style: Literal["formal", "informal"]) -> Comparison:
    """Chawla et al.'s Tables 2 and 3, and Figure 2, for one direction."""
    stylesum = "StyleSum (substitute restyler)"
    systems = [
        System("PGen", "formality/pgen"),
        System("VoTo", "formality/voto"),
        System(stylesum, "formality/pgen", "restyle"),
        System("GreedyRL", f"formality/greedyrl-{style}"),
        System("SymVoTo", "formality/symvoto"),
        System("ZeroRL", f"formality/zerorl-{style}"),
        System("A+B", "formality/a-plus-b"),
        System("Full approach", "formality/a-plus-b", "post-process"),
    ]
    further = [
        ("VoTo", "PGen"),
        ("SymVoTo", "PGen"),
        ("SymVoTo", "VoTo"),
        ("ZeroRL", "PGen"),
        ("ZeroRL", "GreedyRL"),
        ("A+B", "PGen"),
        ("A+B", "SymVoTo"),
        *(("Full approach", other) for other in ("PGen", "VoTo", "GreedyRL", "A+B")),
    ]
    sign = 1 if style == "formal" else -1
    claims = [Claim("formality_lexical", *pair, sign) for pair in further]
    if style == "formal":  # In the paper, StyleSum is the most informal of all.
        claims.append(Claim("formality_lexical", "Full approach", stylesum))
    # The paper has people confirm the oracle; here the judge does.
    claims += [
        Claim("formality_judge", "Full approach", other, sign) for other in ("PGen", "VoTo", "GreedyRL")
    ]
    claims += [Claim("rouge1", "Full approach", "PGen", -1), Claim("rouge1", stylesum, "Full approach", -1)]
    return Comparison(style, "mixed", style, systems, ["rouge", "formality", "length"], claims, style)


def multi_reward(transfer_sets: Sequence[str]) -> list[Comparison]:
    """Pasunuru and Bansal's Tables 1 and 3 with section 7's analyses, then Table 2 for each transfer set."""
    names = ("Baseline", "ROUGE", "Entail", "ROUGESal", "ROUGE+Ent", "ROUGESal+Ent")
    systems = {name: System(name, f"multi-reward/{name.lower().replace('+', '-')}") for name in names}
    rouge = ("rouge1", "rouge2", "rougeLsum")

    def above(system: str, others: Sequence[str], *fields: str) -> list[Claim]:
        return [Claim(field, system, other) for other in others for field in fields]

    best = above("ROUGESal+Ent", ["Baseline", "ROUGE"], *rouge, "meteor")
    claims = [
        *above("ROUGE", ["Baseline"], *rouge, "meteor", "novel2"),
        *above("ROUGESal", ["Baseline", "ROUGE"], *rouge, "meteor", "saliency", "cloze_proxy"),
        *above("ROUGESal", ["Baseline"], "novel2"),
        *above("Entail", ["Baseline"], "rougeLsum", "meteor", "entailment", "novel2"),
        *above("Entail", ["ROUGE"], "entailment", "meteor"),
        *above("Entail", ["ROUGESal"], "meteor"),
        *above("ROUGE", ["ROUGESal"], "novel2"),
        *above("ROUGE+Ent", ["ROUGE"], "rouge1", "rougeLsum", "meteor"),
        *above("ROUGE+Ent", ["Entail"], *rouge),
        *best,
    ]
    common = ["rouge", "meteor", "formality_judge", "length"]
    analyses = ["saliency", "cloze", "entailment", "novelty"]
    moved = [systems[name] for name in ("Baseline", "ROUGE", "ROUGESal+Ent")]
    return [
        Comparison(MAIN_SET, MAIN_SET, "neutral", [*systems.values()], common + analyses, claims, "news"),
        *(Comparison(name, name, "neutral", moved, common, best, "transfer") for name in transfer_sets),
    ]
