"""`sumtone serve`."""

from pathlib import Path
from typing import Annotated

import typer

from sumtone.cli.console import note
from sumtone.errors import require

commands = typer.Typer()


@commands.command()
def serve(
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any but loopback needs a key in SUMTONE_API_KEY.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes a free one.")] = 8000,
    model: Annotated[Path | None, typer.Option(metavar="DIR", help="A folder that `train` wrote.")] = None,
    restyler: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A folder that `train restyle` wrote.")
    ] = None,
    no_check: Annotated[
        bool, typer.Option("--no-check", help="Do not check sentences against the source.")
    ] = False,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Another name that clients call this server.")
    ] = None,
    max_queue: Annotated[int, typer.Option(min=1, metavar="N", help="The most requests held at once.")] = 64,
    max_body: Annotated[int, typer.Option(min=1, metavar="MB", help="The largest request.")] = 20,
) -> None:
    """Serve a web page and an HTTP API."""
    for module in ("fastapi", "uvicorn", "python_multipart"):
        require(module, "serve")
    from sumtone.server.app import Service
    from sumtone.server.engine import Engine
    from sumtone.server.intake import Limits
    from sumtone.server.listening import Server, access_for, favor_the_event_loop, listen

    access = access_for(host, allow_host or [])
    with listen(host, port) as listener:  # Before the models, so that a port in use is reported at once.
        engine = Engine.load(model, restyler, check=not no_check, note=note)
        service = Service(engine, access, Limits(max_queue, max_body * 1_000_000))
        favor_the_event_loop()
        Server(service.app, note).run([listener])
        service.close()
