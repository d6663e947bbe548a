"""A saved editor on ONNX Runtime, without torch."""

import hashlib
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from sumtone.models.editor.layout import Layout
from sumtone.models.editor.phrases import Edit, Entry, Phrasebook
from sumtone.scorers.onnx_session import TOKENIZER, open_session, reading
from sumtone.store.cache import cached
from sumtone.store.formats import Format
from sumtone.store.hub import fetch
from sumtone.store.tensors import read_tensors

FORMAT = Format("sumtone-editor", 1)
_CONVERSION_VERSION = 1


class EditScorer:
    """It is opened on its first use, since a neutral summary needs none of it."""

    def __init__(self, converted: Path, entries: Sequence[Sequence[Any]]) -> None:
        self._converted, self._entries = converted, entries

    @cached_property
    def phrasebook(self) -> Phrasebook:
        return Phrasebook(Entry(*fields) for fields in self._entries)

    @cached_property
    def _opened(self) -> tuple[Any, Layout]:
        with reading(self._converted, "editor"):
            return open_session(self._converted), Layout(self._converted / TOKENIZER)

    @classmethod
    def load(cls, path: Path, note: Callable[[str], None] = lambda message: None) -> "EditScorer":
        """The first use of an editor downloads its base and converts it."""
        _, details = read_tensors(path, FORMAT)

        def build(target: Path) -> None:
            fetch(details["base"], details["revision"], note)
            note("Preparing the editor. This happens once.")
            from sumtone.models.editor.network import EditorNetwork

            EditorNetwork.load(path).export(target)

        digest = hashlib.sha256(path.read_bytes()).hexdigest()[:16]
        return cls(cached(f"editor-v{_CONVERSION_VERSION}-{digest}", build, note), details["phrasebook"])

    def odds(self, sentence: str, edits: Sequence[Edit]) -> list[float]:
        """Each edit's log-odds of being good."""
        session, layout = self._opened
        inputs = layout.inputs(sentence, edits)._asdict()
        (odds,) = session.run(None, {name: each[None] for name, each in inputs.items()})
        return [*map(float, odds[0])]
