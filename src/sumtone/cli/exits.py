"""Ending quietly, with the status that shells expect, on Ctrl-C and on a closed pipe."""

import os
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

_INTERRUPTED, _CLOSED_PIPE = 130, 141  # 128 plus SIGINT and SIGPIPE.


@contextmanager
def quiet_on_closed_pipe() -> Iterator[None]:
    """SIGPIPE stays ignored, since its default would also kill the server when a client leaves."""
    try:
        try:
            yield
        finally:
            if sys.stdout:
                sys.stdout.flush()  # Left until the interpreter ends, a failure would be printed.
    except (BrokenPipeError, SystemExit) as stop:
        # Typer and Rich turn the error into status 1, which here means that part of a batch failed.
        if not isinstance(stop, BrokenPipeError) and not isinstance(stop.__context__, BrokenPipeError):
            raise
        nowhere = os.open(os.devnull, os.O_WRONLY)
        for descriptor in (1, 2):
            os.dup2(nowhere, descriptor)
        sys.exit(_CLOSED_PIPE)


@contextmanager
def quiet_on_interrupt() -> Iterator[None]:
    """The first Ctrl-C unwinds, so that scratch files are removed. A second ends the process at once."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    if not in_main_thread or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield  # As in a script's background job, which must go on ignoring Ctrl-C.
        return
    signal.signal(signal.SIGINT, _unwind)
    try:
        with _second_interrupt_watched():
            yield
    finally:
        # Asked of the handler, since libraries turn KeyboardInterrupt into errors and statuses of their own.
        if signal.getsignal(signal.SIGINT) is signal.SIG_DFL:
            # Uncaught, this makes Python die of SIGINT. A plain status 130 would not stop a shell's loop.
            sys.excepthook = lambda *_: None
            raise KeyboardInterrupt
        signal.signal(signal.SIGINT, signal.default_int_handler)


def _unwind(number: int, frame: FrameType | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    raise KeyboardInterrupt


@contextmanager
def _second_interrupt_watched() -> Iterator[None]:
    """Python runs no handler until a native call returns, which for a batch of documents takes a while."""
    reader, writer = socket.socketpair()

    def watch() -> None:
        with reader:
            count = 0
            while numbers := reader.recv(64):
                count += numbers.count(signal.SIGINT)
                if count > 1:
                    os._exit(_INTERRUPTED)

    with writer:
        writer.setblocking(False)
        threading.Thread(target=watch, daemon=True).start()
        previous = signal.set_wakeup_fd(writer.fileno())
        try:
            yield
        finally:
            signal.set_wakeup_fd(previous)
