"""What the scripts that measure a model have in common."""

import argparse
import hashlib
import json
import random
import warnings
from collections.abc import Sequence
from dataclasses import astuple
from pathlib import Path

import numpy as np

from sumtone.evaluation.bootstrap import Floats, interval, resampled_sums
from sumtone.models.protocols import Hypothesis, Prompt
from sumtone.models.runtime import Runtime, converted
from sumtone.pipeline.register import Dial
from sumtone.pipeline.restyler import Restyler
from sumtone.pipeline.summarizer import TOO_SHORT_FOR_SHIPPED, Summarizer
from sumtone.scorers.rouge import DroppedLettersWarning
from sumtone.scorers.support import Checker
from sumtone.store.assets import DEFAULT_MODEL, RESTYLER
from sumtone.store.atomic import atomic_file
from sumtone.store.cache import cache_root
from sumtone.text.tables import Row, read_rows

REGISTERS = ["formal", "neutral", "informal"]

warnings.simplefilter("ignore", DroppedLettersWarning)


class Remembering(Runtime):
    """Keeps each batch's search in the cache, so that systems share it and a stopped run goes on."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._searches = cache_root() / "searches" / converted(folder).name

    def search(self, prompts: Sequence[Prompt], beams: int) -> list[list[Hypothesis]]:
        asked = json.dumps([beams, *map(astuple, prompts)])
        path = self._searches / f"{hashlib.sha256(asked.encode()).hexdigest()}.json"
        if not path.exists():
            found = [[astuple(each) for each in row] for row in super().search(prompts, beams)]
            with atomic_file(path) as scratch:
                scratch.write_text(json.dumps(found), encoding="utf-8")
        return [[Hypothesis(*each) for each in row] for row in json.loads(path.read_bytes())]


def shipped_restyler(checker: Checker | None) -> Restyler:
    return Restyler(lambda: Remembering(RESTYLER), Dial.of(RESTYLER, "restyle"), checker)


def shipped_summarizer(runtime: Runtime, too_short: int = TOO_SHORT_FOR_SHIPPED) -> Summarizer:
    """As `Summarizer.load()` gives it."""
    checker = Checker.load()
    return Summarizer(
        runtime, Dial.of(DEFAULT_MODEL, "summarize"), checker, shipped_restyler(checker), too_short
    )


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("documents", type=Path)
    parser.add_argument("--count", type=int, help="measure a seeded sample of this many documents")
    parser.add_argument("--outputs", type=Path, help="keep what was written, as JSON Lines")
    return parser


def sampled(path: Path, count: int | None) -> list[Row]:
    """A larger sample begins with a smaller one."""
    rows = list(read_rows(path))
    if count:
        random.Random(0).shuffle(rows)
    return rows[:count]


def keep(path: Path | None, records: Sequence[object]) -> None:
    if path:
        path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")


def with_interval(top: Floats, bottom: Floats | None, form: str) -> str:
    """A ratio of sums over documents, or else a mean, with its 95% bootstrap interval."""
    bottom = np.ones_like(top) if bottom is None else bottom
    sums = resampled_sums(np.stack([top, bottom], axis=1), seed=0)
    low, high = interval(sums[:, 0] / sums[:, 1]) or (np.nan, np.nan)
    return f"{top.sum() / bottom.sum():{form}} ({low:{form}} to {high:{form}})"


def print_row(*cells: object, header: bool = False) -> None:
    print(f"| {' | '.join(map(str, cells))} |" + ("\n" + "|---" * len(cells) + "|") * header, flush=True)
