"""The steps of Chawla et al.'s section 5 that compare rows with each other. Each changes a ledger's fates."""

import math

import numpy as np
from numpy.typing import NDArray

from sumtone.errors import SumtoneError
from sumtone.experiments.prepare.ledger import Fate, Ledger
from sumtone.experiments.prepare.manifest import Lengths
from sumtone.training.recipe import Style

LABELS = Style().classes  # From the oracle's high end to its low end.
_LENGTH_FACTOR = 2
_HELD_OUT = 5_000  # Two domains then give the paper's 10,000.


def match_lengths(ledger: Ledger, model: str) -> Lengths:
    """Drop the other domains' training pairs that are under half or over twice the `model` domain's means."""
    span, kept = ledger.domains[model], ledger.kept
    if not kept[span].any():
        raise SumtoneError(f"{model} has no usable pair to take lengths from; check its files")
    unlike = np.zeros_like(kept)
    bounds = []
    for words in (ledger.article_words, ledger.summary_words):
        mean = words[span][kept[span]].mean()
        low, high = math.ceil(mean / _LENGTH_FACTOR), math.floor(mean * _LENGTH_FACTOR)
        unlike |= (words < low) | (words > high)
        bounds.append((low, high))
    unlike[span] = False
    ledger.fate[unlike & (ledger.fate == Fate.TRAIN)] = Fate.LENGTH
    return Lengths(article=bounds[0], summary=bounds[1])


def drop_duplicates(ledger: Ledger) -> None:
    """Of pairs that share an article or a summary, test's stay before validation's, and those before train's.

    Within a corpus's own validation or test split all stay, so that it keeps its published size.
    """
    for keys in (ledger.article_key, ledger.summary_key):
        rows = np.flatnonzero(ledger.kept & (keys != 0))
        rows = rows[np.lexsort((ledger.fate[rows], keys[rows]))]
        first = _starts_a_run(keys[rows])
        fates = ledger.fate[rows]
        best = fates[first][np.cumsum(first) - 1]
        ledger.fate[rows[~first & ((fates != best) | (fates == Fate.TRAIN))]] = Fate.DUPLICATE


def repeated_ids(ledger: Ledger) -> NDArray[np.bool_]:
    """The kept rows whose id another has. As among duplicates, a test pair has the first claim."""
    rows = np.flatnonzero(ledger.kept)
    rows = rows[np.lexsort((ledger.fate[rows], ledger.id_key[rows]))]
    repeated = np.zeros(len(ledger.fate), np.bool_)
    repeated[rows] = ~_starts_a_run(ledger.id_key[rows])
    return repeated


def _starts_a_run(ordered: NDArray[np.uint64]) -> NDArray[np.bool_]:
    starts = np.ones(len(ordered), np.bool_)
    starts[1:] = ordered[1:] != ordered[:-1]
    return starts


def hold_out(ledger: Ledger, size: int | None) -> None:
    """Draw from each domain's training pairs the splits that it did not come with."""
    for domain, span in ledger.domains.items():
        fates = ledger.fate[span]
        lacking = [fate for fate in (Fate.TEST, Fate.VALIDATION) if not (fates == fate).any()]
        rows = np.flatnonzero(fates == Fate.TRAIN)
        if not lacking or not len(rows):
            continue
        count = min(_HELD_OUT, max(len(rows) // 10, int(len(rows) > 2))) if size is None else size
        if count * len(lacking) >= len(rows):
            raise SumtoneError(
                f"{domain} has {len(rows):,} usable pairs, and holding out {count * len(lacking):,} "
                "would leave none to train on; lower --held-out"
            )
        rows = rows[np.argsort(ledger.article_key[span][rows])]
        for index, fate in enumerate(lacking):
            fates[rows[index * count : (index + 1) * count]] = fate


def class_thresholds(ledger: Ledger) -> tuple[float, float]:
    """The scores that give the paper's class shares, since its ±0.2 belongs to another scale."""
    training = ledger.fate == Fate.TRAIN
    low, high = np.quantile(ledger.score[training if training.any() else ledger.kept], Style().quantiles)
    return float(low), float(high)


def classes(scores: NDArray[np.float64], thresholds: tuple[float, float]) -> NDArray[np.uint8]:
    """Indices into `LABELS`, by the trainer's rule: a score on a threshold is neutral."""
    return (scores <= thresholds[1]).astype(np.uint8) + (scores < thresholds[0]).astype(np.uint8)


def keep_clearest(ledger: Ledger, thresholds: tuple[float, float], share: float) -> None:
    """Keep this share of each class's training pairs: the most formal, the most neutral, the most informal.

    The paper keeps "only the most formal and informal pairs", and yet 11% of them are neutral (section 6.1).
    """
    labels = classes(ledger.score, thresholds)
    for label in range(len(LABELS)):
        rows = np.flatnonzero((ledger.fate == Fate.TRAIN) & (labels == label))
        scores = ledger.score[rows]
        doubt = np.abs(scores - sum(thresholds) / 2) if label == 1 else -scores if label == 0 else scores
        clearest_first = rows[np.lexsort((ledger.article_key[rows], doubt))]
        ledger.fate[clearest_first[max(1, round(share * len(rows))) :]] = Fate.NOT_SELECTED
