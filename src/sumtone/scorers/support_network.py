"""The adapted NLI model on ONNX Runtime, without torch."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from sumtone.errors import SumtoneError
from sumtone.scorers.onnx_session import TOKENIZER, open_session, reading
from sumtone.scorers.pairs import Ids, Pair, PairClassifier
from sumtone.scorers.support_tokens import PairTokens
from sumtone.scorers.weights import Floats
from sumtone.store.assets import ASSETS
from sumtone.store.cache import cached
from sumtone.store.formats import Format
from sumtone.store.hub import fetch
from sumtone.store.tensors import read_tensors

FORMAT = Format("sumtone-support", 1)
DEFAULT_ADAPTER = ASSETS / "support.safetensors"
_CONVERSION_VERSION = 1


class SupportNetwork(PairClassifier):
    labels = ("entailment", "other")
    window = PairTokens.room

    def __init__(self, converted: Path) -> None:
        with reading(converted, "checker"):
            self._session, self._tokens = open_session(converted), PairTokens(converted / TOKENIZER)

    @classmethod
    def load(
        cls, adapter: Path | None = None, note: Callable[[str], None] = lambda message: None
    ) -> "SupportNetwork":
        """The first use of an adapter downloads its base and converts it."""
        path = adapter or DEFAULT_ADAPTER
        if not path.is_file():
            raise SumtoneError(f"{path} is not a file; give the one that `sumtone fit support` wrote")

        def build(target: Path) -> None:
            _, details = read_tensors(path, FORMAT)
            fetch(details["base"], details["revision"], note)
            note("Preparing the support check. This happens once.")
            from sumtone.scorers.support_adapter import SupportAdapter

            SupportAdapter.load(path).export(target)

        digest = hashlib.sha256(path.read_bytes()).hexdigest()[:16]
        return cls(cached(f"support-v{_CONVERSION_VERSION}-{digest}", build, note))

    def encode(self, text: str) -> Ids:
        return self._tokens.encode(text)

    def classify_ids(self, pairs: Sequence[Pair]) -> Floats:
        """One pair at a time: in int8, padding and neighbours would change a pair's score."""
        inputs = (np.array([self._tokens.framed(pair)], dtype=np.int64) for pair in pairs)
        odds = np.concatenate([self._session.run(None, {"ids": ids})[0] for ids in inputs])
        supported = 0.5 + 0.5 * np.tanh(odds / 2)
        return np.stack([supported, 1 - supported], axis=1)
