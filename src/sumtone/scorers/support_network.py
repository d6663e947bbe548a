"""The adapted NLI model on ONNX Runtime, without torch."""

import hashlib
import os
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import onnxruntime

from sumtone.errors import SumtoneError, first_line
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
NETWORK = "network.onnx"
TOKENIZER = "tokenizer.json"
_CONVERSION_VERSION = 1


class SupportNetwork(PairClassifier):
    labels = ("entailment", "other")
    window = PairTokens.room

    def __init__(self, converted: Path) -> None:
        options = onnxruntime.SessionOptions()
        threads = os.environ.get("OMP_NUM_THREADS", "")
        options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
        # Or idle threads would go on taking the summarizer's cores.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        try:
            self._session = onnxruntime.InferenceSession(
                str(converted / NETWORK), options, providers=["CPUExecutionProvider"]
            )
            self._tokens = PairTokens(converted / TOKENIZER)
        except Exception as error:  # Both libraries raise plain Exception.
            raise SumtoneError(
                f"the converted checker is damaged ({first_line(error)}); delete {converted} and run again"
            ) from error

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
