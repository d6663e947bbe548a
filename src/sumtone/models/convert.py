"""Merging a saved model and converting it to CTranslate2. Only this step of summarizing needs torch."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from ctranslate2.converters import TransformersConverter

from sumtone.models.seq2seq import Seq2Seq


class InMemory(TransformersConverter):  # type: ignore[misc]
    """Converts a network that is already loaded, which saves writing 1.6 GB and reading it back."""

    def __init__(self, network: Any, tokenizer: Any, scratch: Path) -> None:
        # The converter reads the architecture from disk, and expects a key that transformers 5 has dropped.
        network.config.normalize_before = getattr(network.config, "normalize_before", False)
        network.config.dtype = network.dtype  # Or it falls back on a deprecated key, with a warning.
        network.config.save_pretrained(scratch)
        super().__init__(str(scratch))
        self._network, self._tokenizer = network, tokenizer

    def load_model(self, *_: Any, **__: Any) -> Any:
        return self._network

    def load_tokenizer(self, *_: Any, **__: Any) -> Any:
        return self._tokenizer


def convert(folder: Path, target: Path, quantization: str, note: Callable[[str], None]) -> None:
    note("[1/3] Loading the base model")
    with torch.random.fork_rng(devices=[]):  # Building a network draws from the caller's generator.
        model = Seq2Seq.load(folder)
    note("[2/3] Merging the trained weights")
    network = model.merged()
    note(f"[3/3] Converting to {quantization}")
    InMemory(network, model.tokenizer, target).convert(str(target / "network"), quantization=quantization)
    model.codec.tokenizer.save(str(target / "tokenizer.json"))
