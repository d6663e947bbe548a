"""A prepared corpus's record of how it was made and what is in it."""

import json
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict

from sumtone.errors import SumtoneError, first_line
from sumtone.store.formats import Format
from sumtone.text.files import read_text

CORPUS_FORMAT = Format("sumtone-corpus", 1)
MANIFEST, DROPPED, FIGURE = "manifest.json", "dropped.jsonl", "formality.html"


def table_name(split: str) -> str:
    return f"{split}.jsonl"


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True)


class Settings(_Part):
    """All that the corpus depends on. `inputs` and `lexicon` are SHA-256 digests."""

    inputs: str
    lexicon: str
    text_field: str | None
    summary_field: str | None
    match_lengths: str | None
    keep: float
    held_out: int | None
    seed: int


class Lengths(_Part):
    """The fewest and the most words allowed."""

    article: tuple[int, int]
    summary: tuple[int, int]


class Counts(_Part):
    read: int
    kept: dict[str, int]  # By split.
    dropped: dict[str, int]  # By reason.


class CorpusManifest(_Part):
    sumtone_version: str
    settings: Settings
    thresholds: list[float]  # As a recipe's `style.thresholds` takes them.
    lengths: Lengths | None
    domains: dict[str, Counts]
    labels: dict[str, dict[str, int]]  # By split, then by class.

    def size(self, split: str) -> int:
        return sum(self.labels[split].values())

    def stored(self) -> dict[str, object]:
        return {**CORPUS_FORMAT.stamp(), **self.model_dump(mode="json")}

    @classmethod
    def read(cls, folder: Path) -> Self:
        path = folder / MANIFEST
        try:
            fields = json.loads(read_text(path))
            CORPUS_FORMAT.check(fields, path)
            return cls.model_validate(fields)
        except (ValueError, RecursionError) as error:
            raise SumtoneError(
                f"{path} is damaged ({first_line(error)}); prepare the corpus again"
            ) from error
