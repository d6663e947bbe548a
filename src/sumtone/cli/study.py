"""`sumtone study export` and `sumtone study collect`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from sumtone.cli.console import json_line, note, printable
from sumtone.cli.evaluate import TableFormat

commands = typer.Typer()


@commands.command("export")
def export_command(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            help="Tables of formal and informal summaries, such as one for each system from "
            "`sumtone summarize --formality all --json`.",
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder for the pages and their key.")],
    documents: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A table of the documents and references, by id.")
    ] = None,
    text_field: Annotated[str | None, typer.Option(metavar="COLUMN", help="The documents' column.")] = None,
    reference_field: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The references' column.")
    ] = None,
    domain_field: Annotated[str | None, typer.Option(metavar="COLUMN", help="The domains' column.")] = None,
    count: Annotated[int, typer.Option(min=2, metavar="N", help="Documents to draw.")] = 50,
    raters: Annotated[int, typer.Option(min=1, metavar="N", help="Pages to write, one a person.")] = 5,
    min_seconds: Annotated[
        int, typer.Option(min=0, metavar="N", help="The least time that a document must take.")
    ] = 150,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="For the sample and its order.")] = 0,
) -> None:
    """Draw a sample across domains, and write a blind rating page for each rater."""
    from sumtone.experiments.study.export import export
    from sumtone.experiments.study.material import read_material
    from sumtone.experiments.study.stored import ANSWERS, KEY, PAGES

    material = read_material(
        files,
        documents=documents,
        text_field=text_field,
        reference_field=reference_field,
        domain_field=domain_field,
        warn=lambda message: note(f"warning: {message}"),
    )
    key = export(material, out, count=count, raters=raters, seed=seed, min_seconds=min_seconds)
    shares = ", ".join(f"{name} {n}" for name, n in sorted(Counter(key.domains.values()).items()) if name)
    note(f"drew {len(key.domains)} of {len(material.cases):,} documents{f' ({shares})' if shares else ''}")
    alone = "" if key.systems[1:] else " (with no baseline, only its two registers will be compared)"
    note(f"systems: {', '.join(key.systems)}{alone}")
    note(f"send each rater one page from {out / PAGES}, and keep {out / KEY} to yourself")
    note(f"put the files that they send back in {out / ANSWERS}, then run `sumtone study collect`")


@commands.command("collect")
def collect_command(
    study: Annotated[Path, typer.Argument(metavar="DIR", help="The folder that export wrote.")],
    answers: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[ANSWERS]...", help="Answers files or folders; by default DIR/answers."),
    ] = None,
    system: Annotated[
        str | None, typer.Option(metavar="NAME", help="What is compared with the rest; by default the first.")
    ] = None,
    min_seconds: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Another least time than the pages announced.")
    ] = None,
    table_format: Annotated[
        TableFormat, typer.Option("--format", help="The tables' format.")
    ] = TableFormat.text,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON line a result instead.")] = False,
) -> None:
    """Reject careless work, take majorities, and print the comparisons and the raters' agreement."""
    from sumtone.experiments.study.collect import collect
    from sumtone.experiments.study.findings import findings
    from sumtone.experiments.study.markup import marked_up
    from sumtone.experiments.study.stored import ANSWERS, read_key
    from sumtone.experiments.study.tables import tables

    collected = collect(read_key(study), answers or [study / ANSWERS], min_seconds)
    for message in collected.warnings:
        note(f"warning: {message}")
    for message in collected.errors:
        note(f"error: {message}")
    records = findings(collected, system)
    print(
        "\n".join(map(json_line, records)) if as_json else printable(marked_up(tables(records), table_format))
    )
    if collected.errors:
        raise typer.Exit(1)
