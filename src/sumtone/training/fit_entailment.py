"""Training the decomposable attention classifier on SNLI and MultiNLI (Pasunuru & Bansal, section 4)."""

import random
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import torch
from torch import Tensor, nn

from sumtone.scorers.decomposable import UNKNOWN_ROWS, DecomposableAttention, DecomposableClassifier, pad
from sumtone.scorers.entailment import DECOMPOSABLE_FILE
from sumtone.scorers.lookup import folded_tokens
from sumtone.scorers.pairs import Ids
from sumtone.scorers.precision import native_bfloat16
from sumtone.text.nli import read_pairs
from sumtone.training.embedding import build_embedding
from sumtone.training.fitting import Schedule, Watcher, check_writable, fit, hold_out

_SIZE, _DROPOUT = 200, 0.1
_WORDS = 100_000
_BATCH = 48

_Example = tuple[Ids, Ids, int]


def _length_grouped(examples: Sequence[_Example]) -> list[list[_Example]]:
    """Batches with little padding on either side."""
    ordered = sorted(examples, key=lambda example: (len(example[0]) // 4, len(example[1]) // 4))
    return [ordered[first : first + _BATCH] for first in range(0, len(ordered), _BATCH)]


def fit_entailment(
    files: Sequence[Path], out: Path, vectors: Path | None, schedule: Schedule, watcher: Watcher
) -> float:
    """Write a classifier into the folder `out`, and return its accuracy on held-out premises."""
    check_writable(out / DECOMPOSABLE_FILE)
    pairs, skipped = read_pairs(files)
    if skipped:
        watcher.note(f"skipped {skipped:,} rows for having no label or no text")
    training, held_out = hold_out(pairs, lambda pair: pair.premise, "labelled premises")
    watcher.note(f"{len(training):,} pairs to train on, {len(held_out):,} held out")
    torch.manual_seed(schedule.seed)
    texts = dict.fromkeys(text for pair in training for text in (pair.premise, pair.hypothesis))
    counts = Counter(token for text in texts for token in folded_tokens(text))
    lookup, embedding = build_embedding(
        counts, vectors, most_words=_WORDS, size=_SIZE, unknown_rows=UNKNOWN_ROWS, tuned=0
    )
    network = DecomposableAttention(embedding, _SIZE, _DROPOUT)
    encode = cache(lambda text: tuple(lookup.ids(folded_tokens(text))))
    examples, held_out_examples = (
        [(encode(pair.premise), encode(pair.hypothesis), pair.label) for pair in part]
        for part in (training, held_out)
    )

    def run(batch: Sequence[_Example]) -> tuple[Tensor, Tensor]:
        premises, hypotheses, labels = zip(*batch, strict=True)
        with torch.autocast("cpu", torch.bfloat16, enabled=native_bfloat16()):
            return network(pad(premises), pad(hypotheses)).float(), torch.tensor(labels)

    def batches(generator: random.Random) -> list[list[_Example]]:
        generator.shuffle(examples)
        return _length_grouped(examples)

    def loss(batch: list[_Example]) -> Tensor:
        return nn.functional.cross_entropy(*run(batch))

    def validate() -> float:
        results = map(run, _length_grouped(held_out_examples))
        return sum(int((logits.argmax(dim=1) == labels).sum()) for logits, labels in results) / len(held_out)

    score = fit(
        network,
        batches,
        loss,
        validate,
        metric="accuracy",
        learning_rate=1e-3,
        schedule=schedule,
        watcher=watcher,
    )
    network.embedding = nn.Embedding.from_pretrained(embedding.table())
    DecomposableClassifier(lookup.words, network).save(out / DECOMPOSABLE_FILE)
    return score
