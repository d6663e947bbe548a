"""The `sumtone` command. Command modules import their work inside functions, which keeps `--help` quick."""

import io
import sys
from typing import Annotated

import typer

from sumtone.cli import (
    evaluate,
    fit_content,
    fit_formality,
    prepare,
    reproduce,
    score,
    serve,
    study,
    summarize,
    train,
)
from sumtone.cli.console import note
from sumtone.cli.exits import quiet_on_closed_pipe, quiet_on_interrupt
from sumtone.errors import SumtoneError


def _group(description: str) -> typer.Typer:
    return typer.Typer(
        help=description, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False
    )


app = _group("Summaries in the register you ask for, and the toolkit that trains them.")
app.add_typer(summarize.commands)
app.add_typer(serve.commands)
app.add_typer(prepare.commands)
app.add_typer(train.commands)
app.add_typer(evaluate.commands)
app.add_typer(reproduce.commands)

score_group = _group("Score texts.")
score_group.add_typer(score.commands)
app.add_typer(score_group, name="score")

fit_group = _group("Train a scorer.")
fit_group.add_typer(fit_formality.commands)
fit_group.add_typer(fit_content.commands)
app.add_typer(fit_group, name="fit")

study_group = _group("Have people rate summaries blind.")
study_group.add_typer(study.commands)
app.add_typer(study_group, name="study")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"sumtone {version('sumtone')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Whatever the locale, as for the files that sumtone writes.
    with quiet_on_interrupt(), quiet_on_closed_pipe():
        try:
            app(prog_name="sumtone", color=False)  # Typer's own colours ignore NO_COLOR.
        except SumtoneError as error:
            note(f"error: {error}")
            sys.exit(2)
