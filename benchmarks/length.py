"""Time and memory of `sumtone summarize` as a document grows.

    python benchmarks/length.py ../shared/data/news/cnn.validation.jsonl.gz

Each document is the table's articles, end to end, up to a length. Each run is the whole command, loading and
checking included, in a process of its own.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from sumtone.text.tables import read_rows

LENGTHS = (1_000, 10_000, 100_000)


def document(table: Path, length: int) -> str:
    paragraphs, words = [], 0
    for row in read_rows(table):
        for paragraph in row.text("article").splitlines():
            paragraphs.append(paragraph)
            words += len(paragraph.split())
            if words >= length:
                return "\n".join(paragraphs)
    raise SystemExit(f"{table} has only {words:,} words")


def measure(text: str) -> tuple[float, float, int]:
    """Seconds, peak memory in GB, and the summary's words."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "document.txt")
        path.write_text(text, encoding="utf-8")
        began = time.perf_counter()
        command = [sys.executable, "-m", "sumtone", "summarize", str(path), "--json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            assert process.stdout
            summary = json.load(process.stdout)["summary"]
            peak = os.wait4(process.pid, 0)[2].ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return time.perf_counter() - began, peak / 1e9, len(summary.split())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("articles", type=Path)
    table = parser.parse_args().articles
    measure(document(table, 10))  # Any conversion happens here.
    print("| Words | Seconds | Times the first | Peak memory | Words in the summary |\n" + "|---" * 5 + "|")
    first = None
    for length in LENGTHS:
        seconds, peak, words = measure(document(table, length))
        first = first or seconds
        print(
            f"| {length:,} | {seconds:.1f} | {seconds / first:.1f}× | {peak:.1f} GB | {words} |", flush=True
        )


if __name__ == "__main__":
    main()
