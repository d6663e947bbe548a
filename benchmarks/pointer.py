"""The pointer-generator's speed at the papers' sizes, beside its textbook form and OpenNMT-py.

    python benchmarks/pointer.py ../shared/data/news/cnn.train.jsonl.gz [--opennmt PYTHON]

A step is tokenizing, the loss, its gradients, clipping and Adam, on a batch of 16 as the trainer draws it.
A search writes exactly 60 tokens for such a batch, with 4 beams. The textbook form is the one that the tests
compare gradients with. Each row runs in a process of its own, on the same batches; the first is not timed.
"""

import argparse
import json
import multiprocessing
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path
from statistics import fmean

import torch

from sumtone.models.pointer.decoding import beam_search
from sumtone.models.pointer.model import PointerGenerator
from sumtone.models.pointer.spelling import tokens
from sumtone.models.pointer.vocabulary import Vocabulary
from sumtone.models.protocols import Prompt
from sumtone.text.tables import read_rows
from sumtone.training.corpus import Batches, Corpus, Example
from sumtone.training.objective import cross_entropy
from sumtone.training.recipe_files import load_recipe
from sumtone.training.setup import starting_model

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import textbook

DOCUMENTS = 8000  # Enough to fill the vocabulary.
SEARCHES, TOKENS = 2, 60

Timings = tuple[list[float], list[float], float]  # Seconds of each step and search, and peak memory in GB.


def peak_memory(who: int) -> float:
    return resource.getrusage(who).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


def ours(folder: Path, batches: list[list[Example]], fast: bool, coverage: float) -> Timings:
    model = PointerGenerator.load(folder)
    weights = list(model.weights().values())
    optimizer = torch.optim.AdamW(weights, fused=fast)
    steps, searches = [], []
    for batch in batches:
        began = time.perf_counter()
        optimizer.zero_grad()
        prompts = [example.prompt for example in batch]
        if fast:
            loss, _ = cross_entropy(model, model.encode(prompts), batch, coverage)
        else:
            loss = textbook.loss(model, prompts, [example.reference for example in batch], coverage)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 2.0)
        optimizer.step()
        steps.append(time.perf_counter() - began)
    for batch in batches[:SEARCHES] if fast else ():
        began = time.perf_counter()
        with torch.no_grad():
            beam_search(model.network, model.encode([each.prompt for each in batch]), 4, TOKENS, TOKENS)
        searches.append(time.perf_counter() - began)
    return steps, searches, peak_memory(resource.RUSAGE_SELF)


def opennmt(folder: Path, batches: list[list[Example]], python: Path, width: int) -> Timings:
    """Its decoder is as wide as both directions of its encoder, so no one width matches the papers'."""

    def write(name: str, texts: list[str], most: int) -> None:
        lines = [" ".join(tokens(text.lower())[:most]) + "\n" for text in texts]
        (folder / name).write_text("".join(lines), encoding="utf-8")

    examples = [each for batch in batches for each in batch]
    write("articles", [each.prompt.article for each in examples], 400)
    write("summaries", [each.reference for each in examples], 100)
    write("search", [each.prompt.article for batch in batches[:SEARCHES] for each in batch], 400)
    write("vocabulary", Vocabulary.load(folder).forms[1:], 1)
    settings = json.dumps({"width": width, "steps": len(batches), "tokens": TOKENS})
    command = [python.absolute(), Path(__file__).with_name("opennmt.py").absolute(), settings]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(done.stderr[-3000:])
    steps, searches = json.loads(done.stdout.splitlines()[-1])
    return steps, searches, peak_memory(resource.RUSAGE_CHILDREN)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("documents", type=Path)
    parser.add_argument("--steps", type=int, default=6)
    parser.add_argument("--opennmt", type=Path, metavar="PYTHON", help="of an environment with OpenNMT-py")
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
        "Textbook, with coverage": (ours, False, 1.0),
        "sumtone, with coverage": (ours, True, 1.0),
    }
    for width in (256, 512) if arguments.opennmt else ():
        rows[f"OpenNMT-py, {width} wide, without coverage"] = (opennmt, arguments.opennmt, width)
    print("| | Seconds a step | Speed | Seconds a search | Peak memory |\n" + "|---" * 5 + "|")
    context = multiprocessing.get_context("spawn")
    with (
        tempfile.TemporaryDirectory() as scratch,
        ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool,
    ):
        model.save(Path(scratch))
        baseline = None
        for name, (measure, *settings) in rows.items():
            steps, searches, peak = pool.submit(measure, Path(scratch), batches, *settings).result()
            step, search = fmean(steps[1:]), f"{fmean(searches[1:]):.2f}" if searches else ""
            baseline = baseline or step
            print(f"| {name} | {step:.2f} | {baseline / step:.1f}× | {search} | {peak:.1f} GB |", flush=True)


if __name__ == "__main__":
    main()
