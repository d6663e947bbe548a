"""Text files, gzipped or not, in the encodings that editors and spreadsheets save."""

import codecs
import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, cast

from sumtone.errors import SumtoneError, first_line

_SAMPLE_BYTES = 1 << 21
_UNDECODED = re.compile("[\udc80-\udcff]")


def display_name(path: Path) -> str:
    """What a message calls this file."""
    return "standard input" if str(path) == "-" else str(path)


def read_text(path: Path) -> str:
    """A file's text with `\\n` line ends; `-` is standard input."""
    return "".join(stream_lines(path))


def read_lines(path: Path) -> list[str]:
    """A file's lines without their ends. Blank lines stay, so that line-aligned files stay aligned."""
    return [line.removesuffix("\n") for line in stream_lines(path)]


def stream_lines(path: Path, newline: str | None = None) -> Iterator[str]:
    """A file's lines, each with its `\\n`, without holding the file in memory. `newline` is `open`'s."""
    name = display_name(path)
    if str(path) != "-" and path.is_dir():
        raise SumtoneError(f"{name} is a folder; name a file inside it")
    try:
        with ExitStack() as stack:
            source = _open(path, stack)
            encoding = _encoding(source.read(_SAMPLE_BYTES), name)
            source.seek(0)
            lines = stack.enter_context(io.TextIOWrapper(source, encoding, "surrogateescape", newline))
            for number, line in enumerate(lines, start=1):
                if not line.isascii() and _UNDECODED.search(line):
                    raise SumtoneError(f"{name}, line {number}: not valid text; save the file as UTF-8")
                yield line
    except FileNotFoundError as error:
        raise SumtoneError(f"{name} does not exist; check the path") from error
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise SumtoneError(f"{name} is a damaged gzip file ({first_line(error)}); get it again") from error
    except UnicodeError as error:
        raise SumtoneError(f"{name} is not valid text ({first_line(error)}); save it as UTF-8") from error
    except OSError as error:
        raise SumtoneError(
            f"cannot read {name} ({error.strerror}); check its path and permissions"
        ) from error


def _open(path: Path, stack: ExitStack) -> IO[bytes]:
    """The file's bytes, decompressed, in a stream that can be rewound (which a pipe cannot)."""
    source: IO[bytes] = sys.stdin.buffer if str(path) == "-" else stack.enter_context(path.open("rb"))
    if str(path) == "-" or not source.seekable():
        source = io.BytesIO(source.read())
    gzipped = source.read(2) == b"\x1f\x8b"
    source.seek(0)
    return cast(IO[bytes], gzip.GzipFile(fileobj=source)) if gzipped else source


def _encoding(sample: bytes, name: str) -> str:
    if _is_utf8_text(sample):
        return "utf-8-sig"
    import chardet

    found = chardet.detect(
        sample, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(sample), prefer_superset=True
    )
    if found["encoding"] is None:
        kind = "binary data" if found["mime_type"] == "application/octet-stream" else found["mime_type"]
        raise SumtoneError(f"{name} is not text (it looks like {kind}); save or export it as UTF-8 text")
    return found["encoding"]


def _is_utf8_text(sample: bytes) -> bool:
    """Asked before chardet, which takes short UTF-8 text with a few control characters for binary data."""
    try:
        codecs.getincrementaldecoder("utf-8")().decode(sample, final=len(sample) < _SAMPLE_BYTES)
    except UnicodeDecodeError:
        return False
    return b"\0" not in sample and not sample.startswith(b"%PDF-")
