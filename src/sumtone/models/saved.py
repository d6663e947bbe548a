"""Opening a saved model of either kind. Only what is opened gets imported."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from sumtone.models.protocols import Generator
from sumtone.store.manifest import WEIGHTS, Manifest, damaged
from sumtone.store.tensors import Arrays

if TYPE_CHECKING:
    from torch import Tensor


def load_generator(folder: Path, note: Callable[[str], None] = lambda message: None) -> Generator:
    if Manifest.read(folder).pointer:
        from sumtone.models.pointer.model import PointerGenerator

        return PointerGenerator.load(folder)
    from sumtone.models.runtime import Runtime

    return Runtime(folder, note=note)


def load_weights(weights: Mapping[str, "Tensor"], arrays: Arrays, folder: Path) -> None:
    if {name: a.shape for name, a in arrays.items()} != {name: w.shape for name, w in weights.items()}:
        raise damaged(folder / WEIGHTS, "its tensors do not fit the model in the manifest")
    for name, weight in weights.items():
        weight.detach().copy_(weight.new_tensor(arrays[name]))
