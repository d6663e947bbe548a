"""Safetensors files of weights, with a format version and a checksum."""

import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from sumtone.errors import first_line
from sumtone.store.atomic import atomic_file
from sumtone.store.formats import Format
from sumtone.store.manifest import damaged

Arrays = Mapping[str, NDArray[Any]]


def _checksum(arrays: Arrays, details: str) -> str:
    running = zlib.crc32(details.encode())
    for name in sorted(arrays):
        running = zlib.crc32(arrays[name].tobytes(), running)
    return f"{running:08x}"


def write_tensors(path: Path, kind: Format, arrays: Arrays, details: Any = None) -> None:
    """Write atomically. `details` is anything that JSON can hold."""
    encoded = json.dumps(details)
    metadata = kind.stamp() | {"details": encoded, "crc32": _checksum(arrays, encoded)}
    with atomic_file(path) as scratch:
        scratch.write_bytes(save({name: np.asarray(a, order="C") for name, a in arrays.items()}, metadata))


def read_tensors(path: Path, kind: Format) -> tuple[dict[str, NDArray[Any]], Any]:
    """The arrays and details that `write_tensors` stored."""
    try:
        with safe_open(path, framework="numpy") as file:
            metadata = file.metadata()
            kind.check(metadata, path)
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (OSError, SafetensorError) as error:
        raise damaged(path, first_line(error)) from error
    details = metadata.get("details", "")
    if _checksum(arrays, details) != metadata.get("crc32"):
        raise damaged(path, "its checksum does not match")
    return arrays, json.loads(details)
