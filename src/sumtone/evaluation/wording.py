"""How results are put in words and digits, alike in every format."""

from sumtone.evaluation.bootstrap import RESAMPLES
from sumtone.evaluation.metrics import Measure
from sumtone.evaluation.results import Cell, Results

UNDEFINED = "n/a"
SIGNIFICANCE = 0.05


def number(found: Measure, value: float | None, *, signed: bool = False) -> str:
    places = 3 if found.formality_range else 2
    return UNDEFINED if value is None else f"{value:{'+' * signed}z.{places}f}"


def score(found: Measure, cell: Cell) -> str:
    spread = "" if cell.deviation is None else f" ± {number(found, cell.deviation)}"
    return number(found, cell.value) + spread


def interval(found: Measure, cell: Cell) -> str:
    return f"[{', '.join(number(found, end) for end in cell.interval)}]" if cell.interval else ""


def difference(found: Measure, cell: Cell) -> str:
    return "" if cell.difference is None else number(found, cell.difference, signed=True)


def p_value(cell: Cell) -> str:
    return "" if cell.p_value is None else "<0.001" if cell.p_value < 0.001 else f"{cell.p_value:.3f}"


def improvement(cell: Cell) -> str:
    if cell.deviation is None or cell.difference is None:
        return ""
    percent = UNDEFINED if cell.improvement is None else f"{cell.improvement:+z.1f}%"
    return percent + ("" if cell.shift is None else f" ({cell.shift:+z.2f} s.d.)")


def is_significant(cell: Cell) -> bool:
    return cell.p_value is not None and cell.p_value < SIGNIFICANCE


def is_best(results: Results, found: Measure, system: str) -> bool:
    """Whether no other system is ahead, on a measure where ahead means something."""
    values = [cell.value for cell in results.cells[found.field].values() if cell.value is not None]
    value = results.cells[found.field][system].value
    return found.ranks and len(set(values)) > 1 and value == max(values)


def documents(results: Results) -> str:
    count = len(results.outputs)
    return f"{count:,} document{'s' * (count != 1)}"


def notes(results: Results, *, marks: bool) -> list[str]:
    """The sentences under a table. With `marks`, the table shows significance by a dagger."""
    sentences = [f"{documents(results)}; 95% intervals from {RESAMPLES:,} bootstrap resamples."]
    if results.baseline:
        lead = f"† differs (p < {SIGNIFICANCE})" if marks else "Changes and p-values are"
        sentences.append(f"{lead} from {results.baseline}, by a two-sided paired bootstrap.")
    if "rougeLsum" in results.cells:
        sentences.append("ROUGE-Lsum is the summary-level score that papers call ROUGE-L.")
    formality = [results.cells[found.field] for found in results.measures if found.formality_range]
    if formality:
        sentences.append("Formality is mean ± s.d., and higher is more formal.")
    if formality and results.baseline:
        informal = ", ".join(f"'{name}'" for name in results.systems if name in results.informal)
        exceptions = f", except for {informal}" if informal else ""
        everyone = all(name in results.informal for name in results.systems)
        sentences.append(f"Improvement is toward {'informal' if everyone else f'formal{exceptions}'}.")
        intervals = filter(None, (cells[results.baseline].interval for cells in formality))
        if any(low <= 0 <= high for low, high in intervals):
            sentences.append(
                "Where the baseline's mean is near 0, percentages mislead; read the shift in s.d."
            )
    return sentences
