"""The tokens that the saliency tagger and the decomposable attention classifier read, and their ids."""

import re
import unicodedata
import zlib
from collections.abc import Iterable, Sequence

# Penn Treebank spellings are single tokens, so that raw and pre-tokenised text give the same sequence.
_LETTER = r"(?:[^\W_]|[\u0300-\u036f])"
_TOKEN = re.compile(
    rf"-[lr][rsc]b-|``|''|--|(?:n['’]t|['’](?:s|re|ve|ll|d|m))\b|{_LETTER}+?(?=n['’]t\b)|{_LETTER}+|\S",
    re.IGNORECASE,
)
_BRACKETS = {"-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "-lcb-": "{", "-rcb-": "}"}
_SPELLINGS = _BRACKETS | {"``": '"', "''": '"', "“": '"', "”": '"', "`": "'", "‘": "'", "—": "--", "–": "--"}


def token_spans(text: str) -> list[tuple[int, int]]:
    """The character offsets of each word, clitic and punctuation mark."""
    return [found.span() for found in _TOKEN.finditer(text)]


def fold(token: str) -> str:
    """A token as a vocabulary holds it: lower case, with one spelling for each quote and bracket."""
    folded = unicodedata.normalize("NFC", token.lower().replace("’", "'"))
    return _SPELLINGS.get(folded, folded)


def folded_tokens(text: str) -> list[str]:
    return [fold(token) for token in _TOKEN.findall(text)]


def bucket(text: str, buckets: int) -> int:
    """A hash that, unlike `hash`, is the same in every process."""
    return zlib.crc32(text.encode("utf-8", "replace")) % buckets


class Lookup:
    """Folded tokens to embedding rows. Unknown tokens are hashed to the first `unknown_rows` rows."""

    def __init__(self, words: Sequence[str], unknown_rows: int) -> None:
        self.words = list(words)
        self.unknown_rows = unknown_rows
        self._rows = {word: row for row, word in enumerate(words, start=unknown_rows)}

    def __len__(self) -> int:
        return self.unknown_rows + len(self.words)

    def ids(self, tokens: Iterable[str]) -> list[int]:
        return [self._rows.get(token) or bucket(token, self.unknown_rows) for token in tokens]
