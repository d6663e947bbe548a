"""Print the figures in docs/formality.md.

Usage: python scripts/measure_formality.py DATA [--lexicon FILE] [--tuning-only]

DATA holds formality/CTRWpairsfull.txt, formality/bean/ and registers/validation.jsonl.
While choosing a lexicon's settings, pass --tuning-only, which keeps the other halves unseen.
"""

import argparse
import random
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean
from typing import TypeVar

from sumtone.scorers.formality import Lexicon
from sumtone.scorers.judge import Judge
from sumtone.text.files import read_lines
from sumtone.text.ratings import Rated, read_ratings
from sumtone.text.tables import read_rows
from sumtone.training.fit_judge import fifths, spearman

Item = TypeVar("Item")
REGISTERS = ("formal", "neutral", "informal")


def parts(items: Sequence[Item]) -> dict[str, Sequence[Item]]:
    generator = random.Random(0)
    shuffled = sorted(items, key=lambda _: generator.random())
    middle = len(items) // 2
    return {"tuning half": shuffled[:middle], "other half": shuffled[middle:], "whole": items}


def ctrw(lexicon: Lexicon, pairs: Sequence[str]) -> str:
    """Pairs are `less formal/more formal`. A tie counts as wrong."""
    scored = [[lexicon.word_score(word) for word in pair.split("/")] for pair in pairs]
    right = [less < more for less, more in scored if less is not None and more is not None]
    return f"CTRW {fmean(right):.1%} of {len(right)} pairs (coverage {len(right) / len(pairs):.1%})"


def bean(score: Callable[[str], float], rated: Sequence[Rated]) -> str:
    rho = spearman([score(row.text) for row in rated], [row.rating for row in rated])
    return f"BEAN Spearman {rho:.4f} on {len(rated):,} sentences"


def registers(score: Callable[[str], float], path: Path) -> str:
    rows = [[score(row.text(register)) for register in REGISTERS] for row in read_rows(path)]
    means = " / ".join(f"{fmean(column):+.2f}" for column in zip(*rows, strict=True))
    return (
        f"mean F / N / I {means}; F > I {fmean(f > i for f, _, i in rows):.1%}; "
        f"F > N > I {fmean(f > n > i for f, n, i in rows):.1%} of {len(rows)} documents"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--lexicon", type=Path)
    parser.add_argument("--tuning-only", action="store_true")
    arguments = parser.parse_args()
    lexicon = Lexicon.load(arguments.lexicon)
    pairs = parts([line for line in read_lines(arguments.data / "formality/CTRWpairsfull.txt") if line])
    rated = parts(read_ratings(arguments.data / "formality/bean"))
    for part in ["tuning half"] if arguments.tuning_only else pairs:
        print(f"lexicon, {part}: {ctrw(lexicon, pairs[part])}; {bean(lexicon.score, rated[part])}")
    validation = arguments.data / "registers/validation.jsonl"
    print(f"lexicon, registers: {registers(lexicon.score, validation)}")
    if not arguments.tuning_only:
        judge = Judge.load()

        def judged(text: str) -> float:
            return judge.score([text])[0]

        print(f"judge, held-out fifth: {bean(judged, fifths(rated['whole'])[0])}")
        print(f"judge, registers: {registers(judged, validation)}")


if __name__ == "__main__":
    main()
