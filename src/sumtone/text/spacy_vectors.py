"""The vectors in a spaCy model's folder, read without spaCy."""

import json
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from sumtone.errors import require

_MULTIPLIER = 0xC6A4A7935BD1E995
_MASK = (1 << 64) - 1


def string_key(word: str) -> int:
    """spaCy's key for a string: MurmurHash64A of its UTF-8, with seed 1."""
    data = word.encode(errors="surrogatepass")
    whole = len(data) - len(data) % 8
    state = 1 ^ (len(data) * _MULTIPLIER & _MASK)
    for (block,) in struct.iter_unpack("<Q", data[:whole]):
        block = block * _MULTIPLIER & _MASK
        state = (state ^ ((block ^ block >> 47) * _MULTIPLIER & _MASK)) * _MULTIPLIER & _MASK
    if data[whole:]:
        state = (state ^ int.from_bytes(data[whole:], "little")) * _MULTIPLIER & _MASK
    state = (state ^ state >> 47) * _MULTIPLIER & _MASK
    return state ^ state >> 47


def spacy_entries(folder: Path) -> Iterator[tuple[str, Any]]:
    """Each word and its vector. The few words that spaCy reserves as labels ("agent") have no key here."""
    found = sorted(folder.rglob("key2row"))
    if len(found) != 1:
        raise ValueError(f"the folder holds {len(found)} spaCy vector tables, not one")
    vocab = found[0].parent
    rows = require("msgpack", "train").unpackb(found[0].read_bytes(), strict_map_key=False)
    if not isinstance(rows, dict) or not rows:
        raise ValueError("this spaCy model has no table of words; those named _md and _lg have")
    strings = json.loads((vocab / "strings.json").read_bytes())
    if not isinstance(strings, list) or not all(isinstance(word, str) for word in strings):
        raise ValueError("strings.json is not a list of strings")
    table = np.asarray(np.load(vocab / "vectors", mmap_mode="r", allow_pickle=False))
    if table.ndim != 2 or not all(isinstance(row, int) and 0 <= row < len(table) for row in rows.values()):
        raise ValueError("key2row does not match the vectors")
    names = {string_key(word): word for word in strings}
    return ((names[key], table[row]) for key, row in rows.items() if key in names)
