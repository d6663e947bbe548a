"""An output file that a killed run can go on writing."""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from sumtone.errors import SumtoneError
from sumtone.store.atomic import atomic_file
from sumtone.store.formats import Format

RESUME_FORMAT = Format("sumtone-resume", 1)
_START_OVER = "delete it, or choose another name"


class ResumableFile:
    """Each piece of text goes into a state file beside the output before it goes into the output.

    So a piece that a kill cut short can be completed, and a file is known to be ours by its content.
    `progress` is whatever the caller last saved with a piece, or None at the start.
    """

    def __init__(self, path: Path, run: Mapping[str, object]) -> None:
        self.progress: dict[str, Any] | None = None
        self._path, self._run = path, dict(run)
        self._state = path.with_name(f".{path.name}.resume")
        self._size, self._digest = 0, hashlib.sha256()
        if os.path.lexists(path):
            self._resume()

    def append(self, text: str, progress: dict[str, Any]) -> None:
        fields = {"run": self._run, "size": self._size, "sha256": self._digest.hexdigest(), "piece": text}
        with atomic_file(self._state) as scratch:
            scratch.write_text(json.dumps(RESUME_FORMAT.stamp() | fields | {"progress": progress}), "ascii")
        self._write(text.encode(), "xb" if self.progress is None else "r+b")
        self.progress = progress

    def finish(self, *, keep: bool) -> None:
        if not keep and self.progress is not None:
            self._path.unlink()
        self._state.unlink(missing_ok=True)

    def _write(self, piece: bytes, mode: str) -> None:
        with _writing(self._path), self._path.open(mode) as file:
            file.seek(self._size)
            file.write(piece)
            file.truncate()
            file.flush()
            os.fsync(file.fileno())
        self._size += len(piece)
        self._digest.update(piece)

    def _resume(self) -> None:
        if not self._state.is_file() or not self._path.is_file():
            raise SumtoneError(f"{self._path} exists; {_START_OVER}")
        try:
            fields = json.loads(self._state.read_bytes())
            RESUME_FORMAT.check(fields, self._state)
            run, progress = dict(fields["run"]), dict(fields["progress"])
            size, digest, piece = int(fields["size"]), fields["sha256"], fields["piece"].encode()
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise SumtoneError(f"{self._state} is damaged; delete {self._path} to start again") from error
        if changed := [name for name, value in self._run.items() if run.get(name) != value]:
            raise SumtoneError(
                f"{self._path} is from an unfinished run that differs in {', '.join(changed)}; "
                f"repeat that run, {_START_OVER}"
            )
        with self._path.open("rb") as file:
            while chunk := file.read(min(1 << 20, size - self._size)):
                self._size += len(chunk)
                self._digest.update(chunk)
            tail = file.read()
        # Whatever else it holds, an unended last line is the remains of a write, once the rest is ours.
        whole_lines = tail[: tail.rfind(b"\n") + 1]
        if self._digest.hexdigest() != digest or not piece.startswith(
            whole_lines if size or whole_lines else tail
        ):
            raise SumtoneError(f"{self._path} has changed since the run that wrote it stopped; {_START_OVER}")
        self._write(piece, "r+b")
        self.progress = progress


@contextmanager
def resumable_file(path: Path, run: Mapping[str, object]) -> Iterator[ResumableFile]:
    """Open `path` for one process. `run` holds, as JSON values, all that its content depends on."""
    if path.is_dir():
        raise SumtoneError(f"{path} is a folder; name a file to write")
    lock_path = path.with_name(f".{path.name}.lock")
    lock = FileLock(lock_path, timeout=0)
    with _writing(path):
        try:
            lock.acquire()
        except Timeout as error:
            raise SumtoneError(
                f"another run is writing {path}; wait for it, or choose another name"
            ) from error
    try:
        with _writing(path):
            file = ResumableFile(path, run)
        yield file
    finally:
        lock.release()
        lock_path.unlink(missing_ok=True)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SumtoneError(f"cannot write {path} ({error.strerror}); choose another place") from error
