"""The figures that the papers published, beside those of a reproduction."""

import math
import tomllib
from pathlib import Path

from sumtone.evaluation import wording
from sumtone.evaluation.metrics import Measure
from sumtone.evaluation.results import Results


def beside_published(name: str, results: Results) -> str:
    """In Markdown. A system or a measure that the results lack is left out."""
    table = tomllib.loads(Path(__file__).with_name("published.toml").read_text("utf-8"))[name]
    published = {
        system: dict(zip(table["fields"], row, strict=False)) for system, row in table["systems"].items()
    }
    measures = [found for found in results.measures if found.field in table["fields"]]

    def cell(system: str, found: Measure) -> str:
        ours, theirs = results.cells[found.field][system], published[system].get(found.field, math.nan)
        if not found.formality_range:
            return wording.number(found, ours.value) + ("" if math.isnan(theirs) else f" ({theirs:.2f})")
        if ours.shift is None:
            return ""
        return f"{ours.shift:+z.2f} ({(theirs - published['PGen'][found.field]) / table['deviation']:+.2f})"

    labels = ["Formality shift, s.d." if found.formality_range else found.label for found in measures]
    rows = [["System", *labels], [":--", *["--:"] * len(measures)]]
    rows += [
        [each, *(cell(each, found) for found in measures)] for each in results.systems if each in published
    ]
    note = (
        f"In brackets: {table['source']}. With other data, compare the differences between rows, not levels."
    )
    return "\n".join(["## Beside the paper", "", note, "", *(f"| {' | '.join(row)} |" for row in rows)])
