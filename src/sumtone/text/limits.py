"""How large a document may be."""

from sumtone.errors import SumtoneError

MAX_WORDS = 1_000_000
MAX_CHARACTERS = 20_000_000
# Of a file that is one document, or of one message. Pictures and markup take most of it.
MAX_BYTES = 200_000_000
# Prose packs to a third and markup to a thirtieth. Below the floor, any ratio is harmless.
_MAX_RATIO = 100
_RATIO_FLOOR = 50_000_000


def check_length(text: str, name: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise too_large(name, f"{MAX_CHARACTERS:,} characters")
    if len(text) > 2 * MAX_WORDS:
        check_words(len(text.split(maxsplit=MAX_WORDS)), name)


def check_words(count: int, name: str) -> None:
    if count > MAX_WORDS:
        raise too_large(name, f"{MAX_WORDS:,} words")


def check_bytes(count: int, name: str) -> None:
    if count > MAX_BYTES:
        raise too_large(name, f"{MAX_BYTES // 1_000_000} MB")


def check_expansion(packed: int, unpacked: int, name: str) -> None:
    if unpacked > max(_RATIO_FLOOR, _MAX_RATIO * packed):
        raise SumtoneError(
            f"{name} expands to more than {_MAX_RATIO} times its size; "
            "if you trust it, save its text without compression"
        )


def too_large(name: str, limit: str) -> SumtoneError:
    return SumtoneError(f"{name} is past the limit of {limit} for one document; split it into parts")
