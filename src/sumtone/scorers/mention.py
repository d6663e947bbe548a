"""A place where a text gives a number, a date, a name or a quotation."""

from typing import Literal, NamedTuple

Kind = Literal["number", "date", "name", "quotation"]

# "İ" is the one letter whose lower case is longer.
_SAME_LENGTH = str.maketrans("’‘ʼ´İ–‑‐−\u00a0\u202f\u2009\t", "''''i----    ")


class Mention(NamedTuple):
    """`keys` are its possible readings, likeliest first; a source must offer one of them.

    In a source, it offers those and whatever it `implies`: "3 May" bears out "in May", but not the reverse.
    One without keys is too doubtful to ask anything of a source.
    """

    kind: Kind
    start: int
    end: int
    keys: tuple[str, ...]
    implies: tuple[str, ...] = ()


def folded(text: str) -> str:
    """The text in lower case with plain apostrophes, hyphens and spaces, at the same offsets."""
    return (text if text.isascii() and "\t" not in text else text.translate(_SAME_LENGTH)).lower()


def blanked(text: str, found: list[Mention]) -> str:
    """The text with these mentions (in order) struck out, so that no other reader takes them again."""
    pieces, done = [], 0
    for mention in found:
        start = max(mention.start, done)
        pieces += [text[done:start], "~" * (mention.end - start)]
        done = max(mention.end, done)
    return "".join([*pieces, text[done:]])
