"""Whether the papers' claims hold in a table of results."""

from collections.abc import Sequence

from sumtone.evaluation import wording
from sumtone.evaluation.bootstrap import p_value, resampled_sums
from sumtone.evaluation.results import Cell, Results
from sumtone.experiments.reproduce.papers import Claim


def claims_table(claims: Sequence[Claim], results: Results) -> str:
    """In Markdown. A claim about a system or a measure that the results lack is left out."""
    measures = {found.field: found for found in results.measures}
    lines = ["| Claim | Measure | Difference | p | Verdict |", "|---|---|--:|--:|---|"]
    for claim in claims:
        if claim.field not in measures or not {claim.system, claim.other} <= set(results.systems):
            continue
        found = measures[claim.field]
        pair = [found.counts[results.systems.index(name)] for name in (claim.system, claim.other)]
        ours, theirs = (found.score(counts.sum(axis=0)) for counts in pair)
        resampled = [found.score(resampled_sums(counts, results.seed)) for counts in pair]
        difference = float(ours - theirs)
        cell = Cell(
            None,
            difference=difference,
            p_value=p_value(difference, resampled[0] - resampled[1], len(pair[0])),
        )
        verdict = "held" if claim.sign * difference > 0 else "failed"
        cells = [
            f"{claim.system} {'above' if claim.sign > 0 else 'below'} {claim.other}",
            found.label,
            wording.difference(found, cell),
            wording.p_value(cell).replace("<", "< "),
            verdict if difference and wording.is_significant(cell) else "within noise",
        ]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)
