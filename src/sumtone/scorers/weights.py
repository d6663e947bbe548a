"""A small network's file: its vocabulary, and its weights in float16."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sumtone.errors import SumtoneError
from sumtone.store.formats import Format
from sumtone.store.tensors import read_tensors, write_tensors

Floats = NDArray[np.float32]


def save_weights(path: Path, kind: Format, words: Sequence[str], weights: Mapping[str, Floats]) -> None:
    halves = {name: array.astype(np.float16) for name, array in weights.items()}
    write_tensors(path, kind, halves, {"words": " ".join(words)})


def load_weights(path: Path, kind: Format) -> tuple[list[str], dict[str, Floats]]:
    """The vocabulary, and the weights in float32."""
    if not path.is_file():
        raise SumtoneError(f"{path} is not a file; give the one that `sumtone fit` wrote")
    halves, details = read_tensors(path, kind)
    return details["words"].split(), {name: array.astype(np.float32) for name, array in halves.items()}
