"""The files that a user points at, as ordinary files that can be read more than once."""

import gzip
import hashlib
import os
import shutil
import sys
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from sumtone.errors import SumtoneError, first_line
from sumtone.text.files import display_name, stream_lines
from sumtone.text.limits import check_expansion

_GZIP = b"\x1f\x8b"
_CLUTTER = ("thumbs.db", "desktop.ini", "__macosx")


@dataclass(frozen=True)
class Source:
    """`path` is what the user calls it; its bytes are in `file`, which differs for a pipe or an archive."""

    path: Path
    file: Path

    @property
    def name(self) -> str:
        return display_name(self.path)

    @property
    def suffix(self) -> str:
        return Path(self.path.name.lower().removesuffix(".gz")).suffix

    def head(self) -> bytes:
        with self.file.open("rb") as file:
            return file.read(4096)

    def lines(self, newline: str | None = None) -> Iterator[str]:
        try:
            yield from stream_lines(self.file, newline)
        except SumtoneError as error:
            raise SumtoneError(str(error).replace(display_name(self.file), self.name, 1)) from error


@contextmanager
def gathered(inputs: Sequence[Path], output: Path | None = None) -> Iterator[list[Source]]:
    """The inputs' files in order, without hidden ones or the `output` that is being written among them."""
    for path in inputs:
        if str(path) != "-" and not os.path.exists(path):  # noqa: PTH110 (Path's raises on a long name.)
            raise SumtoneError(f"{path} does not exist; check the path")
    with ExitStack() as stack:
        sources: list[Source] = []
        for path in inputs:
            if str(path) == "-" or not (path.is_file() or path.is_dir()):
                sources.append(_spooled(path, _scratch(stack)))
            else:
                sources += [
                    Source(file, file) for file in (_inside(path, output) if path.is_dir() else [path])
                ]
        yield sources


@contextmanager
def unpacked(source: Source) -> Iterator[Source]:
    """The source, out of its gzip wrapping if it has one. A failure to read it becomes a `SumtoneError`."""
    try:
        with ExitStack() as stack:
            if source.head().startswith(_GZIP):
                source = _gunzipped(source, _scratch(stack))
            if source.head().startswith(_GZIP):
                raise SumtoneError(f"{source.name} is an archive inside an archive; unpack it first")
            yield source
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise SumtoneError(
            f"{source.name} is a damaged gzip file ({first_line(error)}); get it again"
        ) from error
    except OSError as error:
        raise _unreadable(source.path, error) from error


def fingerprint(sources: Sequence[Source]) -> str:
    """Changes with the sources' names, order or content."""
    digest = hashlib.sha256()
    for source in sources:
        digest.update(os.fsencode(source.path) + b"\0")
        try:
            with source.file.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        except OSError:
            digest.update(b"unreadable")
    return digest.hexdigest()


def _scratch(stack: ExitStack) -> Path:
    return Path(stack.enter_context(TemporaryDirectory(prefix="sumtone-"))) / "input"


def _unreadable(path: Path, error: OSError) -> SumtoneError:
    reason = error.strerror or first_line(error)
    return SumtoneError(f"cannot read {display_name(path)} ({reason}); check its path and permissions")


def _spooled(path: Path, scratch: Path) -> Source:
    try:
        with scratch.open("wb") as copy, ExitStack() as stack:
            shutil.copyfileobj(
                sys.stdin.buffer if str(path) == "-" else stack.enter_context(path.open("rb")), copy
            )
    except OSError as error:
        raise _unreadable(path, error) from error
    return Source(path, scratch)


def _gunzipped(source: Source, scratch: Path) -> Source:
    packed = source.file.stat().st_size
    with gzip.open(source.file) as archive, scratch.open("wb") as copy:
        while chunk := archive.read(1 << 20):
            check_expansion(packed, copy.tell() + len(chunk), source.name)
            copy.write(chunk)
    return Source(source.path, scratch)


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _CLUTTER  # "~$" marks Word's lock files.


def _inside(folder: Path, output: Path | None) -> list[Path]:
    found: list[Path] = []
    # A folder that cannot be listed is kept, so that it fails in its place and is not silently left out.
    for parent, folders, names in os.walk(folder, onerror=lambda error: found.append(Path(error.filename))):
        folders[:] = [name for name in folders if not _is_hidden(name)]
        found.extend(filter(os.path.isfile, (Path(parent, name) for name in names if not _is_hidden(name))))
    files = [
        file
        for file in found
        if not (output and file.name == output.name and file.resolve() == output.resolve())
    ]
    if not files:
        raise SumtoneError(f"{folder} has no files; give a folder with documents in it")
    return sorted(files)
