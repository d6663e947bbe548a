"""Peak memory and CPU time of `sumtone prepare` at two sizes, and what each further row costs.

    python benchmarks/prepare.py           # 50,000 and 200,000 rows
    python benchmarks/prepare.py --full    # and 4,000,000, which needs about 20 GB of disk

The rows are generated from the shipped seed words, at about the lengths of Reddit posts. All are in
bounds and distinct, so that every row goes through every step. Each size runs in a process of its own.
"""

import argparse
import json
import os
import random
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from sumtone.store.assets import ASSETS

FULL = 4_000_000
ARTICLE_WORDS, SUMMARY_WORDS = (180, 360), (18, 38)
RSS_UNIT = 1 if sys.platform == "darwin" else 1024


def write_table(path: Path, rows: int) -> None:
    lines = "\n".join(file.read_text() for file in sorted((ASSETS / "formality").glob("*_seeds.txt")))
    generator = random.Random(path.name)
    # Slices of one long text are much quicker to make than a draw for each word.
    text = generator.choices([word for word in lines.splitlines() if word.isalpha()], k=100_000)

    def passage(number: int, bounds: tuple[int, int]) -> str:
        start = generator.randrange(len(text) - bounds[1])
        return " ".join([str(number), *text[start : start + generator.randint(*bounds)]])

    with path.open("w") as file:
        for n in range(rows):
            row = {"content": passage(n, ARTICLE_WORDS), "summary": passage(n, SUMMARY_WORDS)}
            file.write(json.dumps(row) + "\n")


def measure(rows: int, scratch: Path | None) -> tuple[int, float]:
    """Peak resident bytes, and CPU seconds."""
    with TemporaryDirectory(dir=scratch) as folder:
        write_table(Path(folder, "news.jsonl"), rows // 10)
        write_table(Path(folder, "social.jsonl"), rows - rows // 10)
        command = "-m sumtone prepare news.jsonl social.jsonl --match-lengths news --keep 0.5 --out corpus"
        child = subprocess.Popen([sys.executable, *command.split()], cwd=folder, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            sys.exit(f"prepare failed at {rows:,} rows")
    return usage.ru_maxrss * RSS_UNIT, usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--rows", type=int, nargs=2, default=[50_000, 200_000], metavar=("FEW", "MANY"))
    parser.add_argument("--full", action="store_true", help=f"also run {FULL:,} rows")
    parser.add_argument("--scratch", type=Path, help="a folder on a disk with room for the tables")
    options = parser.parse_args()
    few, many = options.rows
    if not 100 <= few < many:
        parser.error("--rows takes two sizes of 100 or more, the smaller first")

    print("| Rows | Peak memory, MB | CPU seconds |\n|--:|--:|--:|")
    results = {}
    for rows in [few, many, *[FULL] * options.full]:
        peak, seconds = results[rows] = measure(rows, options.scratch)
        print(f"| {rows:,} | {peak / 1e6:,.0f} | {seconds:,.1f} |", flush=True)
    size, time = ((b - a) / (many - few) for a, b in zip(results[few], results[many], strict=True))
    peak, seconds = results[many][0] + size * (FULL - many), results[many][1] + time * (FULL - many)
    print(f"| {FULL:,}, extrapolated | {peak / 1e6:,.0f} | {seconds:,.0f} |")
    print(f"\nEach further row: {size:.0f} bytes and {time * 1e6:.0f} microseconds.")


if __name__ == "__main__":
    main()
