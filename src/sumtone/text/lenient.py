"""Reading past the damaged lines of a large UTF-8 file."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator

from sumtone.errors import SumtoneError, first_line
from sumtone.text.sources import Source

_SAMPLE_CHARACTERS = 1 << 21
_DAMAGE = re.compile("[\0\ud800-\udfff]")


def is_damaged(text: str) -> bool:
    return "\0" in text or (not text.isascii() and _DAMAGE.search(text) is not None)


class LenientSource(Source):
    """Gives a line that is not valid UTF-8 with marks that `is_damaged` finds, where `Source` would stop."""

    def lines(self, newline: str | None = None) -> Iterator[str]:
        try:
            opener = gzip.open if self.head().startswith(b"\x1f\x8b") else open
            with io.TextIOWrapper(opener(self.file, "rb"), "utf-8-sig", "surrogateescape", newline) as file:
                in_utf8 = _is_mostly_utf8(file.read(_SAMPLE_CHARACTERS).split("\n"))
                file.seek(0)
                yield from file if in_utf8 else super().lines(newline)
        except (OSError, EOFError, zlib.error) as error:
            raise SumtoneError(
                f"cannot read {self.name} ({first_line(error)}); check that it is whole and readable"
            ) from error


def _is_mostly_utf8(lines: list[str]) -> bool:
    """In another encoding, nearly every line that is not plain ASCII would be damaged."""
    with_nulls = sum("\0" in line for line in lines)
    damaged = [is_damaged(line) for line in lines if not line.isascii()]
    return 2 * with_nulls < len(lines) and 2 * sum(damaged) <= len(damaged)
