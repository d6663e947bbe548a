"""The socket, who may reach it, and serving on it until a signal comes."""

import errno
import gc
import logging
import os
import re
import signal
import socket
import sys
from collections.abc import Callable, Sequence
from types import FrameType

import uvicorn
from starlette.types import ASGIApp

from sumtone.errors import SumtoneError
from sumtone.server.access import KEY_VARIABLE, Access, host_name, is_loopback


def access_for(host: str, other_names: Sequence[str]) -> Access:
    """A server that other machines can reach, directly or by a proxy, must have a key."""
    key = os.environ.get(KEY_VARIABLE, "").strip() or None
    if key and not re.fullmatch(r"[!-~]+", key):
        raise SumtoneError(f"{KEY_VARIABLE} cannot be sent in a header; use ASCII without spaces")
    local = is_loopback(host.lower())
    if not key and (other_names or not local):
        option = "--allow-host" if local else f"--host {host}"
        raise SumtoneError(f"{option} lets other machines in; set {KEY_VARIABLE} to a long random key")
    names = set() if local else {host.lower(), socket.gethostname().lower()}
    for given in other_names:
        if (name := host_name(given)) is None:
            raise SumtoneError(f"--allow-host {given} is not a host's name; give one like notes.example.org")
        names.add(name)
    return Access(key, frozenset(names))


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:  # TypeError: a name that IDNA cannot encode.
        number = getattr(error, "errno", None) or 0
        if number == errno.EADDRINUSE:
            raise SumtoneError(f"port {port} is in use on {host}; choose another with --port") from error
        cause = os.strerror(number) if number > 0 else "no such host"
        raise SumtoneError(f"cannot listen on {host}, port {port} ({cause}); check both") from error
    # asyncio turns off Nagle's algorithm only if the socket names its protocol; with it, replies lag 40 ms.
    return socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP, listener.detach())


def url_of(listener: socket.socket) -> str:
    address, port, *_ = listener.getsockname()
    address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"


class Server(uvicorn.Server):
    """A signal stops it once the requests in flight are answered. Ctrl-C then stops it at once."""

    def __init__(self, app: ASGIApp, note: Callable[[str], None]) -> None:
        # These logs quote what clients send: query strings, and the bytes of a malformed upload.
        logging.getLogger("python_multipart").setLevel(logging.CRITICAL)
        super().__init__(
            uvicorn.Config(
                app, log_config=None, log_level="critical", access_log=False, lifespan="off", ws="none"
            )
        )
        self._note = note

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        for listener in sockets or []:
            self._note(f"Serving on {url_of(listener)}")

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        if self.server_state.tasks:
            self._note("Finishing the requests in flight. Press Ctrl-C to stop at once.")
        await super().shutdown(sockets)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # uvicorn's own raises the signal again at the end, which makes a clean stop look like a kill.
        if self.should_exit and sig == signal.SIGINT:
            raise KeyboardInterrupt
        self.should_exit = True


def favor_the_event_loop() -> None:
    """Keep `/healthz` quick while a worker runs Python. Call it once the models are loaded."""
    sys.setswitchinterval(0.001)  # The loop waits this long for the interpreter after each system call.
    gc.freeze()  # A full collection would otherwise walk every word list, with all threads stopped.
