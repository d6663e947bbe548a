"""A saved editor on ONNX Runtime, without torch."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path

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
    def __init__(self, converted: Path, phrasebook: Phrasebook) -> None:
        self.phrasebook = phrasebook
        with reading(converted, "editor"):
            self._session, self._layout = open_session(converted), Layout(converted / TOKENIZER)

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
        phrasebook = Phrasebook(Entry(*fields) for fields in details["phrasebook"])
        return cls(cached(f"editor-v{_CONVERSION_VERSION}-{digest}", build, note), phrasebook)

    def odds(self, sentence: str, edits: Sequence[Edit]) -> list[float]:
        """Each edit's log-odds of being good."""
        inputs = self._layout.inputs(sentence, edits)._asdict()
        (odds,) = self._session.run(None, {name: each[None] for name, each in inputs.items()})
        return [*map(float, odds[0])]
