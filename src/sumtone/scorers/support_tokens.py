"""The support network's input: shared by training and the converted network."""

import re
from pathlib import Path

from tokenizers import Tokenizer

from sumtone.scorers.pairs import Ids, Pair

WINDOW = 320
_CONTROL = re.compile(r"\[(?=[A-Z]{3,4}\])")


class PairTokens:
    room = WINDOW - 3

    def __init__(self, path: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(path))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._first, self._separator = self._tokenizer.encode("").ids  # [CLS] and [SEP].

    def encode(self, text: str) -> Ids:
        # A lone surrogate would raise, and "[SEP]" in a text would be the control token.
        plain = _CONTROL.sub("[ ", text.encode("utf-8", "replace").decode())
        return tuple(self._tokenizer.encode(plain, add_special_tokens=False).ids)

    def framed(self, pair: Pair) -> list[int]:
        return [self._first, *pair[0], self._separator, *pair[1], self._separator]
