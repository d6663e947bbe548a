"""A study's tables for a terminal, Markdown or LaTeX."""

from collections.abc import Sequence

from rich.cells import cell_len

from sumtone.evaluation.tables import latex_text, markdown_text, one_line
from sumtone.experiments.study.tables import Table


def _terminal(table: Table) -> list[str]:
    columns = []
    for index, column in enumerate(zip(table.header, *table.rows, strict=True)):
        is_label = index < table.labels
        cells = [one_line(cell) if is_label else cell for cell in column]
        width = max(map(cell_len, cells))
        gaps = [" " * (width - cell_len(cell)) for cell in cells]
        columns.append(
            [cell + gap if is_label else gap + cell for cell, gap in zip(cells, gaps, strict=True)]
        )
    return [one_line(table.title), *map("  ".join, zip(*columns, strict=True)), *table.notes]


def _markdown(table: Table) -> list[str]:
    rows = [[*map(markdown_text, row[: table.labels]), *row[table.labels :]] for row in table.rows]
    rule = [":--" if index < table.labels else "--:" for index in range(len(table.header))]
    lines = [f"| {' | '.join(row)} |" for row in (table.header, rule, *rows)]
    notes = ["", " ".join(table.notes)] if table.notes else []
    return [f"### {markdown_text(table.title)}", "", *lines, *notes]


def _latex(table: Table) -> list[str]:
    header, *rows = (" & ".join(map(latex_text, row)) + r" \\" for row in (table.header, *table.rows))
    return [
        *(r"\begin{table*}", r"\centering\small"),
        rf"\begin{{tabular}}{{{'l' * table.labels}{'r' * (len(table.header) - table.labels)}}}",
        *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}"),
        rf"\caption{{{latex_text(' '.join([f'{table.title}.', *table.notes]))}}}",
        r"\end{table*}",
    ]


def marked_up(tables: Sequence[Table], name: str) -> str:
    """`name` is text, markdown or latex."""
    lines = {"text": _terminal, "markdown": _markdown, "latex": _latex}[name]
    return "\n\n".join("\n".join(lines(table)) for table in tables)
