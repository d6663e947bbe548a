"""The network's words, and each document's extension of them.

Ids below `size` are generated: the end token, then the words. A document's other words follow from `size`
on, and can only be copied. Since `UNKNOWN` has no id among these, the network cannot write it.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path

from sumtone.errors import first_line
from sumtone.models.pointer.spelling import Speller, token_matches, tokens, usual_forms
from sumtone.store.atomic import atomic_file
from sumtone.store.manifest import damaged
from sumtone.text.endings import with_full_stop

END, UNKNOWN = 0, -1
FILE = "vocabulary.json"


class Vocabulary:
    def __init__(self, forms: Sequence[str]) -> None:
        self.forms = ["", *forms]
        self.size = len(self.forms)
        self.ids = {form.lower(): index for index, form in enumerate(forms, start=1)}

    @classmethod
    def of(cls, texts: Iterable[str], words: int) -> "Vocabulary":
        counts: Counter[str] = Counter()
        for text in texts:
            counts.update(tokens(text))
        return cls(usual_forms(counts)[:words])

    @classmethod
    def load(cls, folder: Path) -> "Vocabulary":
        try:
            forms = json.loads((folder / FILE).read_bytes())
        except (OSError, ValueError) as error:
            raise damaged(folder / FILE, first_line(error)) from error
        if not (isinstance(forms, list) and all(form and isinstance(form, str) for form in forms)):
            raise damaged(folder / FILE, "it is not a list of words")
        return cls(forms)

    def save(self, folder: Path) -> None:
        with atomic_file(folder / FILE) as scratch:
            scratch.write_text(json.dumps(self.forms[1:], ensure_ascii=False), encoding="utf-8")

    def form(self, word: str) -> str | None:
        return self.forms[self.ids[word]] if word in self.ids else None


class Extended:
    """The vocabulary with the words of the first `window` tokens of one document."""

    def __init__(self, vocabulary: Vocabulary, article: str, window: int) -> None:
        self._vocabulary = vocabulary
        found = list(islice(token_matches(article), window + 1))
        self._read: list[re.Match[str]] = found[:window]
        self.words_read = len(found[0].string[: found[-1].start()].split()) if found[window:] else None
        words = [each[0].lower() for each in self._read]
        self._extra = [word for word in dict.fromkeys(words) if word not in vocabulary.ids]
        self._ids = {word: index for index, word in enumerate(self._extra, start=vocabulary.size)}
        self.source = self._encoded(words) or [END]

    def _encoded(self, words: Iterable[str]) -> list[int]:
        return [self._vocabulary.ids.get(word) or self._ids.get(word, UNKNOWN) for word in words]

    def target(self, summary: str) -> list[int]:
        """Highlights come one to a line, without the stops that would tell where each ends."""
        lines = [line.strip() for line in summary.splitlines() if line.strip()]
        text = " ".join(map(with_full_stop, lines) if lines[1:] else lines)
        return [*self._encoded(token.lower() for token in tokens(text)), END]

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self._read, self._vocabulary.form)

    def text(self, target: Sequence[int]) -> str:
        size, forms = self._vocabulary.size, self._vocabulary.forms
        return self._speller.text(
            [forms[at].lower() if at < size else self._extra[at - size] for at in target if at > END]
        )
