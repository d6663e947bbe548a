"""The output folder, which appears whole or not at all and replaces nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from sumtone.errors import SumtoneError
from sumtone.experiments.prepare.manifest import MANIFEST, CorpusManifest, Settings, table_name

_START_OVER = "delete it, or give another --out"


@contextmanager
def claimed(out: Path) -> Iterator[CorpusManifest | None]:
    """Keep other runs from `out`, an absolute path. Yields the manifest of the corpus there, if any."""
    try:
        _existing(out)  # First, so that a refusal leaves no lock or parent folder behind.
        out.parent.mkdir(parents=True, exist_ok=True)
        lock_path = out.with_name(f".{out.name}.lock")
        lock = FileLock(lock_path, timeout=0)
        lock.acquire()
        try:
            yield _existing(out)
        finally:
            lock.release()
            lock_path.unlink(missing_ok=True)
    except Timeout as error:
        raise SumtoneError(f"another run is writing {out}; wait for it, or give another --out") from error
    except OSError as error:
        raise SumtoneError(f"cannot write {out} ({error.strerror}); choose another place") from error


def _existing(out: Path) -> CorpusManifest | None:
    if (out / MANIFEST).is_file():
        return CorpusManifest.read(out)
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise SumtoneError(f"{out} exists and is not a prepared corpus; give a new folder as --out")
    if out == Path.cwd() or out.is_mount():  # The finished folder could not take its place.
        raise SumtoneError(f"{out} is in use as it is; give a new folder inside it as --out")
    return None


def check_reusable(out: Path, manifest: CorpusManifest, settings: Settings) -> None:
    if changed := [name for name, value in settings if getattr(manifest.settings, name) != value]:
        names = (f"its {name}" if name == "inputs" else f"--{name.replace('_', '-')}" for name in changed)
        raise SumtoneError(f"{out} holds a corpus that differs in {', '.join(names)}; {_START_OVER}")
    for split in filter(manifest.size, manifest.labels):
        if not (out / table_name(split)).is_file():
            raise SumtoneError(f"{out} has lost its {table_name(split)}; {_START_OVER}")
