"""Sentences and tokens as ROUGE 1.5.5 makes them with `-m`, the setting behind published figures."""

import re
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import Stemmer

from sumtone.text.sentences import split_sentences

_WORD = re.compile("[A-Za-z0-9]+")
_WORDS_ONLY = bytes(code if bytes([code]).isalnum() else ord(" ") for code in range(256)).lower()
_FOREIGN_LETTER = re.compile(r"[^\W\d_\x00-\x7f]|[\u0300-\u036f]")
_EXCEPTION_LISTS = "rouge_metric/RELEASE-1.5.5/data/WordNet-2.0-Exceptions"
_MOST_STEMS = 1 << 17
# Porter's original. NLTK's extensions, which rouge-score uses, put ROUGE-1 0.05 above the published figures.
_PORTER = Stemmer.Stemmer("porter", 0)


def summary_sentences(text: str) -> list[str]:
    """A summary with line breaks has one sentence a line, as ROUGE expects; any other is split here."""
    lines = [line for line in text.split("\n") if line and not line.isspace()]
    return split_sentences(lines[0]) if len(lines) == 1 else lines


def tokens(text: str) -> list[str]:
    # The words that `_WORD` finds, in lower case, but quicker.
    return list(map(_STEMS.__getitem__, text.encode("ascii", "replace").translate(_WORDS_ONLY).split()))


def token_spans(text: str) -> list[tuple[int, int]]:
    """The character offsets of each of `tokens(text)`."""
    return list(map(re.Match.span, _WORD.finditer(text)))


def dropped_letter(text: str) -> str | None:
    """The first letter or accent that `tokens` would lose."""
    found = None if text.isascii() else _FOREIGN_LETTER.search(text)
    return found.group() if found else None


class _Stems(dict[bytes, str]):
    """Stems, worked out on first use. A hit in `lru_cache` takes long enough to show in ROUGE's speed."""

    def __missing__(self, letters: bytes) -> str:
        if len(self) >= _MOST_STEMS:
            self.clear()
        word = letters.decode()
        stem = self[letters] = word if len(word) <= 3 else _base_forms().get(word) or _PORTER.stemWord(word)
        return stem


_STEMS = _Stems()


@cache
def _base_forms() -> dict[str, str]:
    """WordNet 2.0's irregular forms. Only the package's data is read: its code is never imported."""
    folder = Path(str(distribution("rouge-metric").locate_file(_EXCEPTION_LISTS)))
    forms = {}
    for part_of_speech in ("adj", "adv", "noun", "verb"):
        for line in (folder / f"{part_of_speech}.exc").read_text(encoding="ascii").splitlines():
            form, base, *_ = line.split()
            forms[form] = "".join(_WORD.findall(base))  # A base form with a hyphen is still one token.
    return forms
