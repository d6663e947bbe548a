"""What the scripts that measure a model have in common."""

import argparse
import json
import random
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sumtone.evaluation.bootstrap import Floats, interval, resampled_sums
from sumtone.scorers.rouge import DroppedLettersWarning
from sumtone.text.tables import Row, read_rows

REGISTERS = ["formal", "neutral", "informal"]

warnings.simplefilter("ignore", DroppedLettersWarning)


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
