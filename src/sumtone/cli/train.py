"""`sumtone train`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from sumtone.cli.console import note, progress_bar

commands = typer.Typer()


@commands.command()
def train(
    recipe: Annotated[str, typer.Argument(metavar="RECIPE", help="A bundled recipe's name, or a TOML file.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The run's folder, which then works as --model.")],
    overrides: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Override a recipe key.")
    ] = None,
    device: Annotated[str, typer.Option(help="auto, cpu, cuda or cuda:N.")] = "auto",
    minutes: Annotated[
        float | None, typer.Option(min=0, help="Save a checkpoint and pause after this long.")
    ] = None,
) -> None:
    """Train a model by a recipe. Run the same command again to resume."""
    from sumtone.training.recipe_files import load_recipe

    checked = load_recipe(recipe, overrides or [])

    from sumtone.training import trainer

    with progress_bar() as progress:
        finished = trainer.train(
            checked, out, device=device, minutes=minutes, reporter=trainer.Reporter(note, progress)
        )
    if os.environ.get("RANK", "0") == "0":  # Under torchrun, one process speaks for all.
        note(f"finished; use it with --model {out}" if finished else "paused; run the same command to resume")
