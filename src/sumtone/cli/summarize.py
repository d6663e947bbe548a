"""`sumtone summarize` and `sumtone restyle`."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from sumtone.cli.console import json_line, note
from sumtone.errors import SumtoneError
from sumtone.store.assets import DEFAULT_MODEL, RESTYLER

if TYPE_CHECKING:
    from sumtone.pipeline.batch import Work
    from sumtone.text.documents import Document, Failure

commands = typer.Typer()

Inputs = Annotated[
    list[Path] | None,
    typer.Argument(metavar="INPUT...", help="Documents, mail, tables, folders, or - for standard input."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON Lines.")]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", help="Write to this new file, or continue a stopped run's.")
]
Model = Annotated[Path | None, typer.Option(metavar="DIR", help="A folder that `train` wrote.")]
TextField = Annotated[str | None, typer.Option(metavar="NAME", help="A table's text column.")]
NoCheck = Annotated[bool, typer.Option("--no-check", help="Do not check sentences against the source.")]
Part = Annotated[
    str,
    typer.Option("--shard", metavar="I/N", help="Do only part I of N, counted from 1.", show_default=False),
]


def _formality(explanation: str) -> Any:
    """Not a choice, since a model of the user's own brings its own classes."""
    names = ["formal", "neutral", "informal", "all"]
    return typer.Option("--formality", "--style", help=explanation, autocompletion=lambda: names)


@commands.command()
def summarize(
    inputs: Inputs = None,
    formality: Annotated[str | None, _formality("formal, neutral (the default), informal, or all.")] = None,
    max_words: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Come close to this many words, and never pass it.")
    ] = None,
    layout: Annotated[
        Literal["text", "bullets", "markdown"], typer.Option("--format", help="How to lay summaries out.")
    ] = "text",
    evidence: Annotated[bool, typer.Option("--evidence", help="Show each sentence's passage.")] = False,
    as_json: AsJson = False,
    output: Output = None,
    model: Model = None,
    text_field: TextField = None,
    rerank: Annotated[
        int, typer.Option(min=1, max=32, metavar="K", help="Choose among the K most probable summaries.")
    ] = 4,
    reword: Annotated[
        Literal["fitting", "blind", "none"],
        typer.Option(help="Swap listed words where they fit, everywhere (as the paper does), or not at all."),
    ] = "fitting",
    no_check: NoCheck = False,
    part: Part = "1/1",
) -> None:
    """Summarize documents in the register you ask for."""
    from sumtone.pipeline.result import requested_styles
    from sumtone.pipeline.summarizer import Summarizer
    from sumtone.store.manifest import Manifest

    if evidence and no_check:
        raise SumtoneError("--evidence comes from the check; leave out --no-check")
    folder = model or DEFAULT_MODEL
    styles = requested_styles(Manifest.read(folder, "summarize").styles, formality)  # Before any long work.

    def load() -> "Work":
        loaded = Summarizer.load(model, check=not no_check, rerank=rerank, reword=reword, progress=note)
        return partial(loaded._stream, formality=formality, max_words=max_words)

    options: dict[str, object] = {
        "--formality": styles,
        "--max-words": max_words,
        "--rerank": rerank,
        "--reword": reword,
        "--no-check": no_check,
    }
    shown = "json" if as_json else layout
    _run(inputs, load, folder, shown, output, text_field, part, options, evidence=evidence)


@commands.command()
def restyle(
    formality: Annotated[str, _formality("formal, neutral, informal, or all.")],
    inputs: Inputs = None,
    as_json: AsJson = False,
    output: Output = None,
    model: Model = None,
    text_field: TextField = None,
    no_check: NoCheck = False,
    part: Part = "1/1",
) -> None:
    """Rewrite texts in a register, without shortening them."""
    from sumtone.pipeline.restyler import Restyler
    from sumtone.pipeline.result import requested_styles
    from sumtone.store.manifest import Manifest

    folder = model or RESTYLER
    styles = requested_styles(Manifest.read(folder, "restyle").styles, formality)

    def load() -> "Work":
        return partial(Restyler.load(model, check=not no_check, progress=note)._stream, formality=formality)

    options: dict[str, object] = {"--formality": styles, "--no-check": no_check}
    _run(inputs, load, folder, "json" if as_json else "whole", output, text_field, part, options)


def _run(
    inputs: list[Path] | None,
    load: Callable[[], "Work"],
    model: Path,
    layout: str,
    output: Path | None,
    text_field: str | None,
    part: str,
    options: dict[str, object],
    *,
    evidence: bool = False,
) -> None:
    """`options` are all those that change the results, so that a run is continued only with the same."""
    from sumtone.cli.results import Batches, Printer
    from sumtone.pipeline.batch import Shard, Tally, in_batches, run_identity
    from sumtone.text.documents import count_documents, read_documents
    from sumtone.text.sources import gathered

    shard = Shard.parse(part)
    sharded = shard.count > 1
    if not inputs and sys.stdin.isatty():
        raise SumtoneError("no input; name a file, or pipe text in")
    inputs = inputs or [Path("-")]
    if sharded and output and any(path.resolve() in output.resolve().parents for path in inputs):
        raise SumtoneError(
            f"{output} is in an input folder, where other shards would read it; put it outside"
        )
    with gathered(inputs, output) as sources:

        def batches_from(start: Tally) -> Batches:
            return in_batches(shard.of(read_documents(sources, text_field)), load, start)

        digest = sharded or any(map(Path.is_dir, inputs))
        printer = Printer(
            layout, lambda: shard.size(count_documents(sources)), digest=digest, evidence=evidence
        )
        if output is None:
            raise typer.Exit(printer.to_standard_output(batches_from(Tally())))
        shown = {"--format or --json": layout, "--evidence": evidence, "--text-field": text_field}
        run = run_identity(sources, model) | options | shown | {"--shard": asdict(shard)}
        status = printer.to_file(batches_from, output, run)
        if sharded and not output.exists():
            _write_failures(output, shard.of(read_documents(sources, text_field)) if layout == "json" else ())
        raise typer.Exit(status)


def _write_failures(output: Path, items: Iterable["Document | Failure"]) -> None:
    """A run with no summary leaves no file, but a shard's is needed to make the others' whole."""
    from sumtone.store.atomic import atomic_file
    from sumtone.text.documents import Failure

    with atomic_file(output) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(json_line(asdict(item)) + "\n" for item in items if isinstance(item, Failure))
