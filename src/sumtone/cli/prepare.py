"""`sumtone prepare`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sumtone.cli.console import json_line, note, printable

if TYPE_CHECKING:
    from sumtone.experiments.prepare.manifest import CorpusManifest

commands = typer.Typer()


@commands.command()
def prepare(
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="[DOMAIN=]SOURCE...",
            help="Tables, folders of tables, .story or DUC-2002 files, or hub:cnn_dailymail.",
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder for the corpus.")],
    match_lengths: Annotated[
        str | None,
        typer.Option(
            metavar="DOMAIN", help="From the other domains, keep pairs about as long as this one's."
        ),
    ] = None,
    keep: Annotated[
        float,
        typer.Option(metavar="SHARE", help="Keep this share of the training pairs: each class's clearest."),
    ] = 1.0,
    held_out: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Pairs for validation, and again for test, from each domain that has none; "
            "by default a tenth, up to 5,000.",
        ),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="For the held-out pairs.")] = 0,
    lexicon: Annotated[
        Path | None, typer.Option(metavar="FILE", help="An oracle that `fit lexicon` wrote.")
    ] = None,
    text_field: Annotated[str | None, typer.Option(metavar="COLUMN", help="The articles' column.")] = None,
    summary_field: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The summaries' column.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the manifest as one JSON line.")] = False,
) -> None:
    """Build a training corpus: clean, remove duplicates, label by formality, and split."""
    from sumtone.experiments.prepare import build
    from sumtone.experiments.prepare.inputs import by_domain
    from sumtone.experiments.prepare.manifest import DROPPED, FIGURE

    manifest = build.prepare(
        by_domain(sources),
        out,
        match_lengths=match_lengths,
        keep=keep,
        held_out=held_out,
        seed=seed,
        lexicon=lexicon,
        text_field=text_field,
        summary_field=summary_field,
        note=note,
    )
    print(json_line(manifest.stored()) if as_json else _report(manifest))
    for domain, counts in manifest.domains.items():
        if counts.dropped["unreadable"]:
            note(f"warning: {domain}: {counts.dropped['unreadable']:,} of its rows could not be read")
        if not counts.kept["train"]:
            note(f"warning: {domain} gave no pairs to train on")
    note(f"{out / DROPPED} has each dropped row and its reason; {out / FIGURE} plots the scores")


def _report(manifest: "CorpusManifest") -> str:
    columns = [
        {"read": counts.read, **{f"dropped: {why}": n for why, n in counts.dropped.items()}, **counts.kept}
        for counts in manifest.domains.values()
    ]
    rows = [["", *map(printable, manifest.domains)]]
    for name in columns[0]:
        if not name.startswith("dropped") or any(column[name] for column in columns):
            rows.append([name, *(f"{column[name]:,}" for column in columns)])
    first, *widths = (max(map(len, cells)) for cells in zip(*rows, strict=True))
    lines = ["  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows]
    shares = ", ".join(f"{count:,} {label}" for label, count in manifest.labels["train"].items())
    return "\n".join([*lines, "", f"train has {shares}", f"style.thresholds={manifest.thresholds}"])
