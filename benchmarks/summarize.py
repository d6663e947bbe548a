"""Seconds a document for sumtone, beside transformers' `generate` in float32, on the same weights.

    python benchmarks/summarize.py ../shared/data/registers/validation.jsonl

Both search with four beams from the same prefix, with the same length limit and no n-gram blocking.
sumtone's rows include choosing what to read, re-ranking and rewording. The documents are a seeded sample, and
take the three registers in turn. Each row runs in a process of its own, after one warm-up.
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

from sumtone.models.protocols import Prompt
from sumtone.pipeline.register import BEAMS
from sumtone.pipeline.summarizer import Summarizer
from sumtone.store.assets import DEFAULT_MODEL
from sumtone.text.tables import read_rows

REGISTERS = ("formal", "neutral", "informal")
Run = Callable[[list[Prompt]], list[str]]


def with_transformers() -> Run:
    import torch
    from transformers import GenerationConfig

    from sumtone.models.seq2seq import Seq2Seq

    model = Seq2Seq.load(DEFAULT_MODEL)
    network, codec = model.merged(), model.codec
    network.set_attn_implementation("sdpa")  # The library's default.
    network.generation_config = GenerationConfig(
        num_beams=BEAMS,
        early_stopping=True,
        max_new_tokens=codec.framing.max_summary_tokens,
        decoder_start_token_id=codec.framing.decoder_start[0],
        eos_token_id=codec.framing.end,
        pad_token_id=network.config.pad_token_id,
    )

    def summarize(prompt: Prompt) -> str:
        start = codec.decoder_start(prompt.style)
        ids = network.generate(torch.tensor([codec.source(prompt)]), decoder_input_ids=torch.tensor([start]))
        return codec.text(ids[0, len(start) :].tolist())

    return lambda prompts: [summarize(prompt) for prompt in prompts]


def one_at_a_time(*, check: bool) -> Run:
    summarizer = Summarizer.load(check=check)
    return lambda prompts: [summarizer.summarize(each.article, each.style).summary for each in prompts]


def batched(*, check: bool) -> Run:
    summarizer = Summarizer.load(check=check)
    return lambda prompts: [
        result.summary
        for style in REGISTERS
        for result in summarizer.summarize_many(
            [each.article for each in prompts if each.style == style], style
        )
    ]


def convert() -> None:
    Summarizer.load()


def measure(make: Callable[[], Run], prompts: list[Prompt]) -> tuple[float, float, float]:
    """Seconds a document, words a summary, and peak memory in GB."""
    run = make()
    run(prompts[:1])
    began = time.perf_counter()
    summaries = run(prompts)
    seconds = time.perf_counter() - began
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return seconds / len(prompts), statistics.fmean(len(text.split()) for text in summaries), peak / 1e9


def help_seconds() -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, "-m", "sumtone", "--help"], check=True, capture_output=True)
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("documents", type=Path)
    parser.add_argument("--count", type=int, default=24)
    arguments = parser.parse_args()
    articles = random.Random(0).sample(
        [row.text("article") for row in read_rows(arguments.documents)], arguments.count
    )
    prompts = [Prompt(article, REGISTERS[index % 3]) for index, article in enumerate(articles)]
    print(
        f"{len(articles)} documents of {statistics.fmean(len(text.split()) for text in articles):.0f} words"
    )
    print("| | Seconds a document | Speed | Words a summary | Peak memory |\n" + "|---" * 5 + "|")
    rows = {
        "transformers, float32, one at a time": with_transformers,
        "`--no-check`, one at a time": partial(one_at_a_time, check=False),
        "`--no-check`, batched": partial(batched, check=False),
        "Checked, one at a time": partial(one_at_a_time, check=True),
        "Checked, batched": partial(batched, check=True),
    }
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        pool.submit(convert).result()
        baseline = None
        for name, make in rows.items():
            seconds, words, peak = pool.submit(measure, make, prompts).result()
            baseline = baseline or seconds
            print(
                f"| {name} | {seconds:.2f} | {baseline / seconds:.1f}× | {words:.0f} | {peak:.1f} GB |",
                flush=True,
            )
    print(f"sumtone --help: {statistics.median(help_seconds() for _ in range(9)):.2f} s")


if __name__ == "__main__":
    main()
