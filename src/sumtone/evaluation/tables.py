"""Results as a table for a terminal, Markdown or LaTeX."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from rich.cells import cell_len

from sumtone.evaluation import wording
from sumtone.evaluation.metrics import Measure
from sumtone.evaluation.results import Results

_PANEL = 4
_LATEX = {
    **{mark: f"\\{mark}" for mark in "#$%&_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "±": r"$\pm$", "†": r"$^\dagger$"},
    **{"[": "{[}", "]": "{]}", "*": "{*}"},  # After a row's `\\`, these would be read as its options.
}


def one_line(text: str) -> str:
    return " ".join(text.split())


def terminal(results: Results) -> str:
    """One line for each measure and system, which stays narrow however many there are."""
    rows = [["Metric", "System", "Score", "95% interval", "Change", "p", "Improvement"]]
    for found in results.measures:
        for index, (system, cell) in enumerate(results.cells[found.field].items()):
            rows.append(
                [
                    "" if index else found.label,
                    one_line(system),
                    wording.score(found, cell),
                    wording.interval(found, cell),
                    wording.difference(found, cell),
                    wording.p_value(cell),
                    wording.improvement(cell),
                ]
            )
    columns = []
    for index, column in enumerate(column for column in zip(*rows, strict=True) if any(column[1:])):
        width = max(map(cell_len, column))
        gaps = [" " * (width - cell_len(text)) for text in column]
        columns.append(
            [text + gap if index < 2 else gap + text for text, gap in zip(column, gaps, strict=True)]
        )
    lines = ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]
    notes = [*wording.notes(results, marks=False), f"Signature: {results.signature}"]
    return "\n".join([*lines, "", *map(one_line, notes)])


@dataclass(frozen=True)
class _Markup:
    text: Callable[[str], str]  # Escapes text that may be a user's.
    number: Callable[[str], str]
    bold: str
    small: str


def _paper_rows(results: Results, measures: list[Measure], markup: _Markup) -> list[list[str]]:
    """A header, then one row for each system."""
    columns = [["System", *map(markup.text, results.systems)]]
    for found in measures:
        cells = results.cells[found.field]
        column = [markup.text(found.label)]
        for system, cell in cells.items():
            text = markup.number(wording.score(found, cell))
            if wording.is_best(results, found, system):
                text = markup.bold % text
            if wording.is_significant(cell):
                text += markup.text("†")
            if cell.interval:
                text += " " + markup.small % markup.number(wording.interval(found, cell))
            column.append(text)
        columns.append(column)
        if found.formality_range and results.baseline:
            columns.append(["Improvement", *(markup.number(wording.improvement(c)) for c in cells.values())])
    return [list(row) for row in zip(*columns, strict=True)]


def markdown_text(text: str) -> str:
    # Numeric references are inert in every dialect, where some do not know every backslash escape.
    special = r"[\\`*\[\]>|&~$#!@:]|<(?! )|(?<![^\W_])_|_(?![^\W_])|(?<=www)\."
    return re.sub(special, lambda mark: f"&#{ord(mark.group())};", one_line(text))


def markdown(results: Results) -> str:
    header, *rows = _paper_rows(
        results, results.measures, _Markup(markdown_text, str, bold="**%s**", small="%s")
    )
    rule = [":--", *["--:"] * (len(header) - 1)]
    lines = [f"| {' | '.join(row)} |" for row in (header, rule, *rows)]
    notes = markdown_text(" ".join(wording.notes(results, marks=True)))
    signature = one_line(results.signature).replace("`", "'")
    return "\n".join([*lines, "", notes, "", f"Signature: `{signature}`"])


def latex_text(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in one_line(text))


def _tabular(results: Results, measures: list[Measure]) -> str:
    markup = _Markup(
        latex_text,
        lambda text: latex_text(text).replace("-", "$-$"),
        bold=r"\textbf{%s}",
        small=r"{\scriptsize %s}",
    )
    cells = _paper_rows(results, measures, markup)
    header, *rows = (" & ".join(row) + r" \\" for row in cells)
    opening = rf"\begin{{tabular}}{{l{'r' * (len(cells[0]) - 1)}}}"
    return "\n".join([opening, r"\toprule", header, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}"])


def latex(results: Results) -> str:
    """A table that needs the booktabs package, in panels narrow enough for a page."""
    plain = [found for found in results.measures if not found.formality_range]
    panels = [plain[start : start + _PANEL] for start in range(0, len(plain), _PANEL)]
    panels += [[found] for found in results.measures if found.formality_range]
    return "\n".join(
        [
            f"% {one_line(results.signature)}",
            r"\begin{table*}",
            r"\centering\small",
            "\n\\par\\medskip\n".join(_tabular(results, panel) for panel in panels),
            rf"\caption{{{latex_text(' '.join(wording.notes(results, marks=True)))}}}",
            r"\end{table*}",
        ]
    )


FORMATS = {"text": terminal, "markdown": markdown, "latex": latex}
