"""`sumtone reproduce`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from sumtone.cli.console import note, printable, progress_bar
from sumtone.errors import SumtoneError

commands = typer.Typer()


@commands.command()
def reproduce(
    paper: Annotated[
        Literal["formality", "multi-reward"], typer.Argument(help="Chawla et al., or Pasunuru and Bansal.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Give both papers one, to share pretraining.")],
    scale: Annotated[
        Literal["smoke", "cpu", "paper"],
        typer.Option(help="A trial, smaller networks, or the papers' sizes."),
    ] = "cpu",
    news: Annotated[
        list[str] | None, typer.Option(metavar="SOURCE", help="News, as `prepare` reads it. May be repeated.")
    ] = None,
    social: Annotated[
        list[str] | None, typer.Option(metavar="SOURCE", help="Reddit posts, likewise.")
    ] = None,
    transfer: Annotated[
        list[str] | None, typer.Option(metavar="NAME=TABLE", help="A test-only set for multi-reward.")
    ] = None,
    entailment: Annotated[
        Path | None, typer.Option(metavar="MODEL", help="For the Entail reward: what `fit entailment` wrote.")
    ] = None,
    device: Annotated[str, typer.Option(help="auto, cpu, cuda or cuda:N.")] = "auto",
    minutes: Annotated[float | None, typer.Option(min=0, help="Pause after about this long.")] = None,
) -> None:
    """Train and evaluate every system in a paper's tables. Run the same command again to resume."""
    if any("=" not in given for given in transfer or ()):
        raise SumtoneError("--transfer takes a name and a table; write it like xsum=FILE")
    tables = {
        name: Path(path).expanduser() for name, _, path in (each.partition("=") for each in transfer or ())
    }

    from sumtone.experiments.reproduce import run
    from sumtone.experiments.reproduce.runs import PausedError
    from sumtone.training.trainer import Reporter

    sources = run.Sources(news or (), social or (), tables, entailment and entailment.resolve())
    try:
        with progress_bar() as progress:
            reporter = Reporter(note, progress)
            for page in run.reproduce(
                paper, sources, out, scale, device=device, minutes=minutes, reporter=reporter
            ):
                print(printable(page), end="\n\n", flush=True)
    except PausedError:
        note("paused; run the same command to resume")
    else:
        note(f"finished; the tables and reports are in {out / paper}")
