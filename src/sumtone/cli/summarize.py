"""`sumtone summarize`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from sumtone.cli.console import note
from sumtone.errors import SumtoneError

commands = typer.Typer()


@commands.command()
def summarize(
    inputs: Annotated[
        list[Path] | None,
        typer.Argument(metavar="INPUT...", help="Documents, mail, tables, folders, or - for standard input."),
    ] = None,
    formality: Annotated[
        str | None,
        typer.Option("--formality", "--style", help="formal, neutral (the default), informal, or all."),
    ] = None,
    max_words: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="At most this many words.")
    ] = None,
    layout: Annotated[
        Literal["text", "bullets", "markdown"], typer.Option("--format", help="How to lay summaries out.")
    ] = "text",
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON Lines.")] = False,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Write to this new file, or continue a stopped run's."),
    ] = None,
    model: Annotated[Path | None, typer.Option(metavar="DIR", help="A folder that `train` wrote.")] = None,
    text_field: Annotated[str | None, typer.Option(metavar="NAME", help="A table's text column.")] = None,
    rerank: Annotated[
        int, typer.Option(min=1, max=32, metavar="K", help="The oracle chooses among the top K summaries.")
    ] = 4,
    reword: Annotated[
        Literal["fitting", "blind", "none"],
        typer.Option(help="Swap listed words where they fit, everywhere (as the paper does), or not at all."),
    ] = "fitting",
    no_check: Annotated[
        bool,
        typer.Option("--no-check", help="Changes nothing: summaries are not checked against their source."),
    ] = False,
) -> None:
    """Summarize documents in the register you ask for."""
    from sumtone.cli.results import Batches, Printer
    from sumtone.pipeline.batch import Tally, run_identity, summarize_batches
    from sumtone.pipeline.summarizer import DEFAULT_MODEL, Summarizer, requested_styles
    from sumtone.store.manifest import Manifest
    from sumtone.text.documents import count_documents, read_documents
    from sumtone.text.sources import gathered

    if not inputs and sys.stdin.isatty():
        raise SumtoneError("no input; name a file, or pipe text in")
    inputs, folder, form = inputs or [Path("-")], model or DEFAULT_MODEL, "json" if as_json else layout
    styles = requested_styles(Manifest.read(folder).styles, formality)  # Before any long work.

    def load() -> Summarizer:
        return Summarizer.load(model, rerank=rerank, reword=reword, progress=note)

    with gathered(inputs, output) as sources:

        def batches_from(start: Tally) -> Batches:
            return summarize_batches(read_documents(sources, text_field), load, formality, max_words, start)

        printer = Printer(form, lambda: count_documents(sources), digest=any(map(Path.is_dir, inputs)))
        if output is None:
            raise typer.Exit(printer.to_standard_output(batches_from(Tally())))
        run = run_identity(sources, folder) | {
            "--formality": styles,
            "--max-words": max_words,
            "--format or --json": form,
            "--text-field": text_field,
            "--rerank": rerank,
            "--reword": reword,
        }
        raise typer.Exit(printer.to_file(batches_from, output, run))
