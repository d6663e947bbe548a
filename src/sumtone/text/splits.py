"""The split that a file's name, a folder's name or a cell stands for."""

import re
from pathlib import Path
from typing import Literal

from sumtone.errors import SumtoneError

Split = Literal["train", "validation", "test"]
SPLITS: tuple[Split, ...] = ("train", "validation", "test")

_SPELLINGS: dict[str, Split] = {
    "train": "train",
    "training": "train",
    "validation": "validation",
    "valid": "validation",
    "val": "validation",
    "dev": "validation",
    "test": "test",
}


def split_called(word: str) -> Split | None:
    return _SPELLINGS.get(word.strip().casefold())


def name_words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", name)


def split_of(file: Path, root: Path) -> Split | None:
    """By a word of the file's name, or else by the nearest folder, from `root` down, named after a split."""
    named = {split for word in name_words(file.name) if (split := split_called(word))}
    if len(named) > 1:
        raise SumtoneError(f"the name of {file} says both {' and '.join(sorted(named))}; rename it")
    # Folders above the one that was given say nothing: many people keep their work under "dev".
    folders = (folder for folder in file.parents if folder.is_relative_to(root))
    return named.pop() if named else next(filter(None, (split_called(each.name) for each in folders)), None)
