"""The user's cache of converted models."""

import os
from collections.abc import Callable
from pathlib import Path

import platformdirs
from filelock import FileLock, Timeout

from sumtone.errors import SumtoneError
from sumtone.store.atomic import atomic_directory


def cache_root() -> Path:
    return Path(os.environ.get("SUMTONE_CACHE") or platformdirs.user_cache_path("sumtone"))


def cached(name: str, build: Callable[[Path], None], note: Callable[[str], None]) -> Path:
    """A cache folder, which `build` fills on first use.

    The folder appears whole or not at all, and of two processes that start together, one builds it.
    """
    root = cache_root()
    folder = root / name
    if folder.is_dir():
        return folder
    try:
        root.mkdir(parents=True, exist_ok=True)
        lock = FileLock(root / f".{name}.lock")
        try:
            held = lock.acquire(timeout=0)
        except Timeout:
            note("Waiting for another sumtone process to prepare the model")
            held = lock.acquire()
        with held:
            if not folder.is_dir():
                with atomic_directory(folder) as scratch:
                    build(scratch)
    except OSError as error:
        raise SumtoneError(
            f"cannot write to the cache {root} ({error.strerror}); free some space, or set SUMTONE_CACHE "
            "to another folder"
        ) from error
    return folder
