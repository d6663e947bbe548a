"""Writes that a kill cannot leave half done."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sumtone.errors import SumtoneError


def _flush(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` only if the block succeeds."""
    scratch = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            _flush(scratch)
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise SumtoneError(f"cannot write {path} ({error.strerror}); choose another place") from error


@contextmanager
def atomic_directory(path: Path) -> Iterator[Path]:
    """Yield a scratch folder that becomes `path`, which must not exist, only if the block succeeds.

    The caller holds a lock on `path`, so scratch left by a killed process can be cleared.
    """
    scratch = path.with_name(f".{path.name}.partial")
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(parents=True)
    try:
        yield scratch
        for file in scratch.rglob("*"):
            if file.is_file():
                _flush(file)
        scratch.rename(path)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
