"""A training run's curves as a self-contained HTML page."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from sumtone.evaluation.page import escape, page
from sumtone.evaluation.plots import Point, line_chart

_NOT_CURVES = ("step", "seconds")


def _is_number(value: Any) -> bool:
    # The bound leaves out NaN and infinities, and whatever would overflow an axis.
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e300


def _chart_of(key: str) -> str:
    """Rewards differ in scale, so each has its own chart, which it shares with its baseline."""
    group, _, name = key.partition("/")
    return f"reward/{name}" if name and group in ("reward", "baseline") else group


def curves_page(records: Sequence[Mapping[str, Any]], title: str) -> str:
    """Small charts of every number in the records (the lines of a run's metrics.jsonl) against `step`."""
    ordered = sorted(
        (record for record in records if _is_number(record.get("step"))), key=lambda r: r["step"]
    )
    charts: dict[str, dict[tuple[str, Any], list[Point]]] = defaultdict(lambda: defaultdict(list))
    stages: dict[str, list[float]] = defaultdict(list)
    for record in ordered:
        if "stage" in record:
            stages[str(record["stage"])].append(record["step"])
        for key, value in record.items():
            if key not in _NOT_CURVES and _is_number(value):
                charts[_chart_of(key)][key, record.get("event")].append((record["step"], value))
    if not charts:
        return page(title, '<p class="note">Nothing has been logged yet.</p>')
    spans = "; ".join(f"{name}, steps {steps[0]:,} to {steps[-1]:,}" for name, steps in stages.items())
    note = f'<p class="note">{escape(f"Stages: {spans}. " if spans else "")}Long curves are averaged.</p>'
    figures = "\n".join(line_chart(name, _labelled(series)) for name, series in charts.items())
    return page(title, f'{note}\n<div class="grid">\n{figures}\n</div>')


def _labelled(series: Mapping[tuple[str, Any], list[Point]]) -> dict[str, list[Point]]:
    """A key that both training and validation log is two curves, told apart by their event."""
    keys = [key for key, _ in series]
    return {f"{key} ({event})" if keys.count(key) > 1 else key: line for (key, event), line in series.items()}
