"""Measure an entailment model's three-way accuracy. See docs/saliency-and-entailment.md."""

import argparse
import time
from pathlib import Path
from statistics import fmean

from sumtone.scorers.entailment import load_entailment
from sumtone.text.nli import LABELS, read_pairs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path, help="an SNLI or MultiNLI file")
    parser.add_argument("--model", help="a hub name or a folder; default: sumtone's")
    arguments = parser.parse_args()
    pairs, _ = read_pairs([arguments.pairs])
    model = load_entailment(arguments.model)
    if set(model.labels) != set(LABELS):
        parser.error(f"the model's labels are {', '.join(model.labels)}, not {', '.join(LABELS)}")
    started = time.process_time()
    found = model.classify([pair.premise for pair in pairs], [pair.hypothesis for pair in pairs])
    seconds = time.process_time() - started
    accuracy = fmean(
        model.labels[best] == LABELS[pair.label]
        for best, pair in zip(found.argmax(axis=1), pairs, strict=True)
    )
    print(f"accuracy {accuracy:.2%} on {len(pairs):,} pairs; {len(pairs) / seconds:,.0f} pairs a CPU-second")


if __name__ == "__main__":
    main()
