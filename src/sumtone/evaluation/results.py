"""Scores with their intervals, tests against a baseline, and signature."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import numpy as np

from sumtone.errors import SumtoneError
from sumtone.evaluation.bootstrap import RESAMPLES, Floats, interval, p_value, resampled_sums
from sumtone.evaluation.metrics import Measure, Progress, Scoring, default_metrics, measure
from sumtone.evaluation.outputs import Outputs

_FEW_DOCUMENTS = 30


@dataclass(frozen=True)
class Cell:
    """One system's result on one measure. What is undefined, or does not apply, is None."""

    value: float | None
    interval: tuple[float, float] | None = None
    difference: float | None = None  # From the baseline.
    p_value: float | None = None
    # Formality only:
    deviation: float | None = None
    improvement: float | None = None  # Toward the system's side, in percent of the baseline's absolute mean.
    shift: float | None = None  # Toward formal, in the baseline's standard deviations.


@dataclass(frozen=True)
class Results:
    outputs: Outputs
    measures: list[Measure]
    cells: dict[str, dict[str, Cell]]  # By field, then by system.
    baseline: str | None
    informal: frozenset[str]
    seed: int

    @property
    def systems(self) -> list[str]:
        return list(self.outputs.systems)

    @property
    def signature(self) -> str:
        """Every setting that the numbers depend on."""
        counts = {len(texts) for texts in self.outputs.references or [()]}
        parts = [
            f"sumtone:{version('sumtone')}",
            f"refs:{counts.pop() if len(counts) == 1 else 'var'}",
            *dict.fromkeys(found.signature for found in self.measures),
            f"bootstrap:{RESAMPLES}",
            f"seed:{self.seed}",
        ]
        return "|".join(parts)

    def records(self) -> list[dict[str, Any]]:
        """One JSON object for each system."""
        return [self._record(system) for system in self.systems]

    def _record(self, system: str) -> dict[str, Any]:
        cells = {field: by_system[system] for field, by_system in self.cells.items()}
        compared = self.baseline not in (None, system)
        record: dict[str, Any] = {"system": system, "count": len(self.outputs), "signature": self.signature}
        for found in self.measures:
            cell = cells[found.field]
            record[found.field] = cell.value
            if found.formality_range:
                record[f"{found.field}_sd"] = cell.deviation
                if compared:
                    record[f"{found.field}_improvement"] = cell.improvement
                    record[f"{found.field}_shift"] = cell.shift
        record["intervals"] = {field: cell.interval for field, cell in cells.items()}
        if compared:
            record["baseline"] = self.baseline
            record["p_values"] = {field: cell.p_value for field, cell in cells.items()}
        return record


def evaluate(
    outputs: Outputs,
    metrics: Sequence[str] | None = None,
    *,
    baseline: str | None = None,
    informal: Sequence[str] = (),
    rouge_mode: str = "published",
    entailment_model: str | None = None,
    seed: int = 0,
    progress: Progress = lambda label, done, total: None,
) -> Results:
    """Score every system, and test the others against `baseline`, which is by default the first.

    A system improves by becoming more formal, unless it is listed in `informal` or has that word in its name.
    """
    systems = list(outputs.systems)
    for name in (*informal, *filter(None, [baseline])):
        if name not in systems:
            raise SumtoneError(f"there is no system {name!r}; choose from {', '.join(map(repr, systems))}")
    baseline = (baseline or systems[0]) if len(systems) > 1 else None
    downward = frozenset(name for name in systems if name in informal or "informal" in name.casefold())
    scoring = Scoring(outputs, rouge_mode, entailment_model, progress)
    measures = measure(scoring, default_metrics(outputs) if metrics is None else metrics)
    _warn_of_doubtful_input(outputs)

    # (documents, every statistic of every system and measure), so that the resamples are drawn once.
    blocks = [found.counts.transpose(1, 0, 2).reshape(len(outputs), -1) for found in measures]
    edges = np.cumsum([block.shape[1] for block in blocks])[:-1]
    resampled = np.split(resampled_sums(np.hstack(blocks), seed), edges, axis=1)
    cells = {}
    for found, sums in zip(measures, resampled, strict=True):
        samples = found.score(sums.reshape(RESAMPLES, len(systems), -1)).T
        cells[found.field] = _cells(found, dict(zip(systems, samples, strict=True)), baseline, downward)
    return Results(outputs, measures, cells, baseline, downward, seed)


def _warn_of_doubtful_input(outputs: Outputs) -> None:
    for system, texts in outputs.systems.items():
        if empty := sum(not text.strip() for text in texts):
            warnings.warn(
                f"{system}: {empty} of {len(texts)} summaries are empty, and count as such", stacklevel=3
            )
    if 1 < len(outputs) < _FEW_DOCUMENTS:
        warnings.warn(
            f"with only {len(outputs)} documents, intervals and p-values come out too small", stacklevel=3
        )


def _defined(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


def _cells(
    found: Measure, samples: dict[str, Floats], baseline: str | None, informal: frozenset[str]
) -> dict[str, Cell]:
    values = dict(zip(samples, found.score(found.counts.sum(axis=1)), strict=True))
    deviations = dict(zip(samples, found.counts[..., 0].std(axis=1), strict=True))
    documents = found.counts.shape[1]
    cells = {}
    for system, value in values.items():
        details: dict[str, Any] = {"interval": interval(samples[system]) if documents > 1 else None}
        if found.formality_range:
            details["deviation"] = float(deviations[system])
        if baseline not in (None, system) and math.isfinite(difference := value - values[baseline]):
            details["difference"] = float(difference)
            if documents > 1:
                details["p_value"] = p_value(difference, samples[system] - samples[baseline], documents)
            if found.formality_range:
                toward = -difference if system in informal else difference
                details["improvement"] = _over(100 * toward, abs(values[baseline]))
                details["shift"] = _over(difference, deviations[baseline])
        cells[system] = Cell(_defined(value), **details)
    return cells


def _over(part: float, whole: float) -> float | None:
    return float(part / whole) if whole > 1e-9 else None
