"""Seconds a document for sumtone, beside transformers' `generate` on untuned bart-large-cnn.

    python benchmarks/summarize.py ../shared/data/registers/validation.jsonl

The baseline takes one document at a time, in float32, with the model's own settings. The documents are a
seeded sample. Each row runs in a process of its own, after one warm-up.
"""

import argparse
import multiprocessing
import random
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from sumtone.pipeline.summarizer import Summarizer
from sumtone.store.assets import DEFAULT_MODEL
from sumtone.store.hub import fetch
from sumtone.store.manifest import Manifest
from sumtone.text.tables import read_rows

Run = Callable[[list[str]], list[str]]

WARM_START = """
import sys, sumtone
sumtone.Summarizer.load().summarize("We got it.", sys.argv[1])  # Too short for the model, but it is edited.
sys.exit("torch was imported" if "torch" in sys.modules else 0)
"""


def with_transformers() -> Run:
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    base = Manifest.read(DEFAULT_MODEL).base
    assert base
    folder = fetch(base.name, base.revision)
    network, tokenizer = AutoModelForSeq2SeqLM.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)

    def summarize(article: str) -> str:
        ids = network.generate(**tokenizer(article, truncation=True, max_length=1024, return_tensors="pt"))
        return str(tokenizer.decode(ids[0], skip_special_tokens=True))

    return lambda articles: [*map(summarize, articles)]


def with_sumtone(register: str, *, check: bool = True, batched: bool = False) -> Run:
    summarizer = Summarizer.load(check=check)
    return lambda articles: [
        each.summary
        for batch in ([articles] if batched else [[article] for article in articles])
        for each in summarizer.summarize_many(batch, register)
    ]


ROWS: dict[str, Callable[[], Run]] = {
    "transformers, one at a time": with_transformers,
    "Neutral, one at a time": partial(with_sumtone, "neutral"),
    "Neutral, batched": partial(with_sumtone, "neutral", batched=True),
    "Neutral, batched, `--no-check`": partial(with_sumtone, "neutral", batched=True, check=False),
    "Formal, one at a time": partial(with_sumtone, "formal"),
    "Formal, batched": partial(with_sumtone, "formal", batched=True),
    "All three, one at a time": partial(with_sumtone, "all"),
}


def measure(make: Callable[[], Run], articles: list[str]) -> tuple[float, float, float]:
    """Seconds a document, words a summary, and peak memory in GB."""
    run = make()
    run(articles[:1])
    began = time.perf_counter()
    summaries = run(articles)
    seconds = time.perf_counter() - began
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return seconds / len(articles), statistics.fmean(len(text.split()) for text in summaries), peak / 1e9


def median_seconds(*arguments: str) -> float:
    def once() -> float:
        began = time.perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - began

    return statistics.median(once() for _ in range(5))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("documents", type=Path)
    parser.add_argument("--count", type=int, default=16)
    arguments = parser.parse_args()
    articles = random.Random(0).sample(
        [row.text("article") for row in read_rows(arguments.documents)], arguments.count
    )
    converting = "import sumtone; sumtone.Summarizer.load()"
    subprocess.run([sys.executable, "-c", converting], check=True)
    print(
        f"{len(articles)} documents of {statistics.fmean(len(text.split()) for text in articles):.0f} words"
    )
    print("| | Seconds a document | Speed | Words a summary | Peak memory |\n" + "|---" * 5 + "|")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        baseline = None
        for name, make in ROWS.items():
            seconds, words, peak = pool.submit(measure, make, articles).result()
            baseline = baseline or seconds
            print(
                f"| {name} | {seconds:.2f} | {baseline / seconds:.1f}× | {words:.0f} | {peak:.1f} GB |",
                flush=True,
            )
    for register in ("neutral", "formal"):
        print(f"A warm start without torch, {register}: {median_seconds('-c', WARM_START, register):.2f} s")
    print(f"sumtone --help: {median_seconds('-m', 'sumtone', '--help'):.2f} s")


if __name__ == "__main__":
    main()
