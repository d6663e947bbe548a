"""`sumtone fit saliency`, `fit entailment` and `fit support`."""

from pathlib import Path
from typing import Annotated

import typer

from sumtone.cli.console import note, progress_bar

commands = typer.Typer()

VectorsOption = Annotated[
    Path | None,
    typer.Option(help="Word vectors to start from (word2vec, GloVe or spaCy).", show_default=False),
]
Deberta = Annotated[str | None, typer.Option(help="A DeBERTa-v3 NLI model, on the hub or in a folder.")]
Epochs = Annotated[int, typer.Option(min=1, help="Passes over the data; the best on held-out data is kept.")]
Minutes = Annotated[
    float | None,
    typer.Option(min=0.01, help="Fit the training into this time, if the epochs would take longer."),
]
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1, metavar="N", help="Random seed.")]


@commands.command()
def saliency(
    out: Annotated[Path, typer.Option("--out", "-o", dir_okay=False, help="The .safetensors file to write.")],
    files: Annotated[
        list[Path] | None, typer.Argument(help="SQuAD files. With none, rajpurkar/squad is downloaded.")
    ] = None,
    vectors: VectorsOption = None,
    epochs: Epochs = 2,
    minutes: Minutes = None,
    seed: Seed = 0,
) -> None:
    """Train the token tagger behind ROUGESal on SQuAD's answer spans."""
    from sumtone.training.fit_saliency import fit_saliency
    from sumtone.training.fitting import Schedule, Watcher

    with progress_bar() as progress:
        score = fit_saliency(
            files or [], out, vectors, Schedule(epochs, minutes, seed), Watcher(progress, note)
        )
    print(f"wrote {out}: held-out average precision {score:.4f}")


@commands.command()
def entailment(
    out: Annotated[Path, typer.Option("--out", "-o", file_okay=False, help="The folder to write.")],
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            help="SNLI or MultiNLI files. With none, stanfordnlp/snli and nyu-mll/multi_nli are downloaded."
        ),
    ] = None,
    vectors: VectorsOption = None,
    epochs: Epochs = 8,
    minutes: Minutes = None,
    seed: Seed = 0,
) -> None:
    """Train a decomposable attention entailment classifier."""
    from sumtone.training.fit_entailment import fit_entailment
    from sumtone.training.fitting import Schedule, Watcher

    with progress_bar() as progress:
        score = fit_entailment(
            files or [], out, vectors, Schedule(epochs, minutes, seed), Watcher(progress, note)
        )
    print(f"wrote {out}: held-out accuracy {score:.4f}")


@commands.command()
def support(
    files: Annotated[list[Path], typer.Argument(help="Tables of articles and their correct summaries.")],
    validation: Annotated[Path, typer.Option(help="Another such table, on which the threshold is set.")],
    out: Annotated[Path, typer.Option("--out", "-o", dir_okay=False, help="The .safetensors file to write.")],
    labels: Annotated[
        list[Path] | None,
        typer.Option(help="A table with sentence, supported, and article or id. May be repeated."),
    ] = None,
    source: Annotated[
        list[Path] | None, typer.Option(help="A table of articles for the labels' ids. May be repeated.")
    ] = None,
    base: Deberta = None,
    epochs: Epochs = 1,
    minutes: Minutes = None,
    seed: Seed = 0,
) -> None:
    """Adapt an NLI model for the support check."""
    from sumtone.training.fit_support import fit_support
    from sumtone.training.fitting import Schedule, Watcher

    with progress_bar() as progress:
        alarms = fit_support(
            files,
            validation,
            labels or [],
            source or [],
            out,
            base=base,
            schedule=Schedule(epochs, minutes, seed),
            watcher=Watcher(progress, note),
        )
    print(f"wrote {out}: false alarms " + ", ".join(f"{kind} {share:.1%}" for kind, share in alarms.items()))
