"""`sumtone evaluate`."""

import warnings
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from sumtone.cli.console import json_line, note, printable, progress_bar

commands = typer.Typer()


class TableFormat(StrEnum):
    text = "text"
    markdown = "markdown"
    latex = "latex"


class RougeMode(StrEnum):
    published = "published"
    unicode = "unicode"
    rouge_score = "rouge-score"


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    from sumtone.scorers.rouge import DroppedLettersWarning

    remedy = " (--rouge-mode unicode)" if isinstance(message, DroppedLettersWarning) else ""
    note(f"warning: {message}{remedy}")


@commands.command("evaluate")
def evaluate_command(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...", help="Tables (JSONL, JSON, CSV, TSV), or files of one summary a line."
        ),
    ],
    candidate_field: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="A system's column. Repeat for several.")
    ] = None,
    reference_field: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="The references' column. Repeat for several.")
    ] = None,
    text_field: Annotated[str | None, typer.Option(metavar="COLUMN", help="The articles' column.")] = None,
    references: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="References in another file. Repeat for several."),
    ] = None,
    articles: Annotated[Path | None, typer.Option(metavar="FILE", help="Articles in another file.")] = None,
    questions: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A folder of .question files, for cloze recall.")
    ] = None,
    metrics: Annotated[
        str | None,
        typer.Option(
            metavar="A,B",
            help="From rouge, meteor, rougesal, saliency, cloze, entailment, novelty, formality and length. "
            "By default: rouge, length, novelty with articles, cloze with --questions, and formality "
            "with --report.",
        ),
    ] = None,
    baseline: Annotated[
        str | None,
        typer.Option(metavar="SYSTEM", help="What the others are tested against; by default the first."),
    ] = None,
    informal: Annotated[
        list[str] | None,
        typer.Option(metavar="SYSTEM", help="A system that aims at informal, if its name does not say so."),
    ] = None,
    rouge_mode: Annotated[
        RougeMode, typer.Option(help="Match published figures, keep every script, or equal rouge-score.")
    ] = RougeMode.published,
    entailment_model: Annotated[
        str | None, typer.Option(metavar="MODEL", help="A Hugging Face NLI model, or a folder.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, metavar="N", help="For the bootstrap.")] = 0,
    table_format: Annotated[
        TableFormat, typer.Option("--format", help="The table's format.")
    ] = TableFormat.text,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON line a system instead.")] = False,
    report: Annotated[
        Path | None, typer.Option(metavar="OUT.html", help="Also write an HTML report.")
    ] = None,
) -> None:
    """Score systems' summaries, with confidence intervals and significance tests."""
    from sumtone.evaluation.metrics import default_metrics, needs_references
    from sumtone.evaluation.outputs import read_outputs
    from sumtone.evaluation.report import write_report
    from sumtone.evaluation.results import evaluate
    from sumtone.evaluation.tables import FORMATS

    names = None if metrics is None else metrics.split(",")
    outputs = read_outputs(
        files,
        candidate_fields=candidate_field or (),
        reference_fields=reference_field or (),
        text_field=text_field,
        reference_files=references or (),
        article_file=articles,
        questions=questions,
        needs_references=needs_references(names, has_questions=questions is not None),
    ).with_lead()
    with warnings.catch_warnings(), progress_bar() as progress:
        warnings.showwarning = _show_warning
        results = evaluate(
            outputs,
            names or default_metrics(outputs, formality=report is not None),
            baseline=baseline,
            informal=informal or (),
            rouge_mode=rouge_mode.value,
            entailment_model=entailment_model,
            seed=seed,
            progress=progress,
        )
    print(
        "\n".join(map(json_line, results.records())) if as_json else printable(FORMATS[table_format](results))
    )
    if report:
        write_report(results, report)
        note(f"wrote {report}")
