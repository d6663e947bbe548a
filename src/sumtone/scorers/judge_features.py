"""What the judge sees of a sentence. Nothing here depends on spacing, so tokenised text looks the same."""

import math
import re
import unicodedata
from collections import Counter

from sumtone.text.words import rejoin

_PLAIN = {"``": '"', "''": '"', "“": '"', "”": '"', "`": "'", "—": "--", "–": "--"}
_TYPOGRAPHY = re.compile("|".join(_PLAIN))
_CANNOT = re.compile(r"\b(can)(not)\b", re.IGNORECASE)
_TOKEN = re.compile(r"[^\W_]+(?:'[^\W_]+)*|\S")
_DIGIT = re.compile(r"\d")
_CHARACTER_GRAMS = (2, 3, 4)
_LONG_WORD = 7


def tokens(sentence: str) -> list[str]:
    """Words and single marks, with plain quotes and dashes, and every digit written 0."""
    text = _TYPOGRAPHY.sub(lambda found: _PLAIN[found.group()], rejoin(sentence))
    text = unicodedata.normalize("NFKC", text).encode(errors="replace").decode()
    return _TOKEN.findall(_DIGIT.sub("0", _CANNOT.sub(r"\1 \2", text)))


def _shape(token: str) -> str:
    if not token[0].isalpha():
        return token[0]
    return "x" if token.islower() else "X" if token.isupper() else "Xx"


def grams(sentence: list[str]) -> Counter[str]:
    """Counts of character n-grams, of words and word pairs, and of runs of word shapes."""
    line = f" {' '.join(sentence)} "
    found = Counter(f"c{line[at : at + n]}" for n in _CHARACTER_GRAMS for at in range(len(line) - n + 1))
    lowered = ["<s>", *(token.lower() for token in sentence), "</s>"]
    shapes = ["<s>", *map(_shape, sentence), "</s>"]
    for kind, items, sizes in (("w", lowered, (1, 2)), ("s", shapes, (2, 3))):
        found.update(kind + " ".join(items[at : at + n]) for n in sizes for at in range(len(items) - n + 1))
    return found


def measures(sentence: list[str]) -> list[float]:
    """Length, word length, capitals and final mark, each bounded and of about unit size."""
    words = [token for token in sentence if token[0].isalpha()]
    count = max(len(words), 1)
    length = math.log1p(min(len(words), 60))
    last = next((token for token in reversed(sentence) if token not in "\"')"), "")
    return [
        length,
        length**2 / 4,
        sum(min(len(word), 12) for word in words) / count / 2,
        math.log1p(min(sum(len(word) >= _LONG_WORD for word in words), 20)),
        sum(word.istitle() for word in words) / count,
        sum(word.isupper() and len(word) > 1 for word in words) / count,
        float(bool(words) and words[0][0].islower()),
        float(last == "."),
        float("!" in sentence),
        float("?" in sentence),
        float("i" in words),
        float(any("'" in word and not word.endswith("'s") for word in words)),
    ]
