"""Seconds a training step of the pointer-generator at the papers' sizes, beside its textbook form.

    python benchmarks/pointer.py ../shared/data/news/cnn.train.jsonl.gz

A step is tokenizing, the loss, its gradients, clipping and Adam, on a batch of 16 as the trainer draws it.
The textbook form is the one that the tests compare gradients with. Each row runs in a process of its own.
"""

import argparse
import multiprocessing
import resource
import statistics
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path

import torch

from sumtone.models.pointer.model import PointerGenerator
from sumtone.models.protocols import Prompt
from sumtone.text.tables import read_rows
from sumtone.training.corpus import Batches, Corpus, Example
from sumtone.training.objective import cross_entropy
from sumtone.training.recipe_files import load_recipe
from sumtone.training.setup import starting_model

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import textbook

DOCUMENTS = 8000  # Enough to fill the vocabulary.


def measure(folder: Path, batches: list[list[Example]], form: str, coverage: float) -> tuple[float, float]:
    """The mean seconds of a step after the first, and peak memory in GB."""
    model = PointerGenerator.load(folder)
    weights = list(model.weights().values())
    optimizer = torch.optim.AdamW(weights, fused=form == "sumtone")
    seconds = []
    for batch in batches:
        began = time.perf_counter()
        optimizer.zero_grad()
        prompts = [example.prompt for example in batch]
        if form == "sumtone":
            loss, _ = cross_entropy(model, model.encode(prompts), batch, coverage)
        else:
            loss = textbook.loss(model, prompts, [example.reference for example in batch], coverage)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 2.0)
        optimizer.step()
        seconds.append(time.perf_counter() - began)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return statistics.fmean(seconds[1:]), peak / 1e9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("documents", type=Path)
    parser.add_argument("--steps", type=int, default=6)
    arguments = parser.parse_args()
    documents = [
        [Example(Prompt(row.text("article"), "neutral"), row.text("summary"), {})]
        for row in islice(read_rows(arguments.documents), DOCUMENTS)
    ]
    recipe = load_recipe("formality/symvoto", ["data.train=-", "data.validation=-"])
    drawn = Batches(documents, recipe.stages["xe"].batch_size, [0])
    batches = [drawn.at(step) for step in range(arguments.steps + 1)]
    model = starting_model(recipe, Corpus(documents, [], 0), {})
    rows = {
        "Textbook, with coverage": ("textbook", 1.0),
        "sumtone, with coverage": ("sumtone", 1.0),
        "sumtone, before coverage": ("sumtone", 0.0),
    }
    print("| | Seconds a step | Speed | Peak memory |\n" + "|---" * 4 + "|")
    context = multiprocessing.get_context("spawn")
    with (
        tempfile.TemporaryDirectory() as scratch,
        ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool,
    ):
        model.save(Path(scratch))
        baseline = None
        for name, settings in rows.items():
            seconds, peak = pool.submit(measure, Path(scratch), batches, *settings).result()
            baseline = baseline or seconds
            print(f"| {name} | {seconds:.2f} | {baseline / seconds:.1f}× | {peak:.1f} GB |", flush=True)


if __name__ == "__main__":
    main()
