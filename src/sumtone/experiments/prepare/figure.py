"""Figure 1 of Chawla et al.: the summaries' formality in each domain and in the whole corpus."""

import math
from collections.abc import Mapping, Sequence
from typing import cast

import numpy as np
from numpy.typing import NDArray

from sumtone.evaluation.page import escape, page
from sumtone.evaluation.plots import histogram
from sumtone.experiments.prepare.ledger import Fate, Ledger

_Series = Mapping[str, NDArray[np.float64]]


def figure_page(ledger: Ledger, thresholds: tuple[float, float]) -> str:
    passed_over = ledger.fate == Fate.NOT_SELECTED
    usable = ledger.kept | passed_over
    panels = {"All usable pairs": _series(ledger, usable)}
    if passed_over.any():
        panels["Training pairs, after selection"] = _series(ledger, ledger.fate == Fate.TRAIN)
    # A multiple of a half gives the ten buckets round edges.
    limit = max(1, math.ceil(2 * np.quantile(np.abs(ledger.score[usable]), 0.995))) / 2
    low, high = thresholds
    note = (
        f'<p class="note">The lexical score of each summary. Below {low:.3f} it is labelled informal, '
        f"and above {high:.3f} formal. Bars are shares of their own domain; the outer two take the rest.</p>"
    )
    figures = "".join(_panel(title, series, limit) for title, series in panels.items())
    return page("Formality of the corpus", f'{note}\n<div class="grid wide">{figures}</div>')


def _series(ledger: Ledger, chosen: NDArray[np.bool_]) -> _Series:
    series = {name: ledger.score[span][chosen[span]] for name, span in ledger.domains.items()}
    if len(series) > 1:
        series["all domains"] = ledger.score[chosen]
    return {name: scores for name, scores in series.items() if len(scores)}


def _panel(title: str, series: _Series, limit: float) -> str:
    # Left as arrays, since millions of Python floats would take more memory than all the rest.
    chart = histogram(title, cast(Mapping[str, Sequence[float]], series), limit, "informal ← score → formal")
    heads = "".join(f"<th>{name}</th>" for name in ("Domain", "Pairs", "Mean", "Lowest", "Highest"))
    rows = "".join(
        f"<tr><th>{escape(name)}</th><td>{len(scores):,}</td>"
        + "".join(f"<td>{value:z.3f}</td>" for value in (scores.mean(), scores.min(), scores.max()))
        + "</tr>"
        for name, scores in series.items()
    )
    table = f"<table><thead><tr>{heads}</tr></thead><tbody>{rows}</tbody></table>"
    return f'<div>{chart}<div class="scroll">{table}</div></div>'
