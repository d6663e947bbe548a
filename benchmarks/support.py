"""Sentences a second for the support network on ONNX Runtime in int8, beside PyTorch in float32.

    python benchmarks/support.py ../shared/data/registers/validation.jsonl

Both run the same merged weights on the same sentences and premises, a pair at a time, as the check does.
"""

import argparse
import random
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch

from sumtone.scorers.pairs import Pair
from sumtone.scorers.support import THRESHOLD, Grounds
from sumtone.scorers.support_adapter import SupportAdapter
from sumtone.scorers.support_network import DEFAULT_ADAPTER, SupportNetwork
from sumtone.training.support_examples import read_summarized


def in_pytorch() -> Callable[[Pair], float]:
    adapter = SupportAdapter.load(DEFAULT_ADAPTER)
    network = adapter.merged()

    @torch.inference_mode()
    def support(pair: Pair) -> float:
        logits = network(torch.tensor([adapter.tokens.framed(pair)])).logits
        return float(adapter.odds(logits).sigmoid())

    return support


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("documents", type=Path)
    parser.add_argument("--count", type=int, default=120)
    arguments = parser.parse_args()
    claims = [claim for document in read_summarized([arguments.documents]) for claim in document.references]
    network = SupportNetwork.load()
    pairs = [
        (network.encode(Grounds(claim.source).premise(claim.sentence)[1]), network.encode(claim.sentence))
        for claim in random.Random(0).sample(claims, arguments.count)
    ]
    rows: dict[str, Callable[[Pair], float]] = {
        "transformers, float32": in_pytorch(),
        "ONNX Runtime, int8": lambda pair: float(network.classify_ids([pair])[0, 0]),
    }
    print("| | Milliseconds a sentence | Speed |\n|---|---|---|")
    baseline, verdicts = None, []
    for name, support in rows.items():
        support(pairs[0])
        began = time.perf_counter()
        verdicts.append(np.array([*map(support, pairs)]) >= THRESHOLD)
        seconds = (time.perf_counter() - began) / len(pairs)
        baseline = baseline or seconds
        print(f"| {name} | {1000 * seconds:.0f} | {baseline / seconds:.1f}× |", flush=True)
    print(f"The same verdict on {np.equal(*verdicts).sum()} of {len(pairs)} sentences")


if __name__ == "__main__":
    main()
