"""Word tokens."""

import re
import unicodedata

_APOSTROPHES = str.maketrans("’‘ʼ´", "''''")
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
# What Penn Treebank tokenisers split: "do n't", "it 's", "I ' m", "gon na". A quoted 's' is not a clitic.
_SPLIT_CLITIC = re.compile(r"(?<=\w) (?:n ?' ?t|' ?(?:s|m|d|re|ve|ll))(?![\w']| ')", re.IGNORECASE)
_SPLIT_SLANG = re.compile(r"\b(?:gon na|wan na|got ta|lem me|gim me)\b", re.IGNORECASE)
_TELLING = re.compile(r"[-−+]?\d+(?:[.,:/]\d+)*|[^\W\d_]+|[$€£¥%<>=?]")


def rejoin(text: str) -> str:
    """Text with plain apostrophes, and with the words that a tokeniser split made whole again."""
    text = unicodedata.normalize("NFC", text).translate(_APOSTROPHES)
    for pattern in (_SPLIT_CLITIC, _SPLIT_SLANG):
        text = pattern.sub(lambda found: found.group().replace(" ", ""), text)
    return text


def cased_words(text: str) -> list[str]:
    """Words and numbers as written. A contraction is one word; a hyphen separates two."""
    return _WORD.findall(rejoin(text))


def words(text: str) -> list[str]:
    """`cased_words` in lower case."""
    return [word.lower() for word in cased_words(text)]


def telling_tokens(text: str) -> list[str]:
    """Words, figures, and the signs, currencies and question marks that change what a sentence says."""
    return _TELLING.findall(rejoin(text).casefold())


def is_plain_word(word: str) -> bool:
    """Whether this is one whole word as `words` would give it, with no digit in it."""
    return word.islower() and _WORD.fullmatch(word) is not None and word.replace("'", "").isalpha()
