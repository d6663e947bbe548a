"""Teaching the editor which of a phrasebook's edits fit a sentence."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from sumtone.models.editor.layout import WEAK_COST, Inputs, Layout
from sumtone.models.editor.network import EditorNetwork
from sumtone.models.editor.phrases import Entry, Phrasebook
from sumtone.scorers.entailment import DEFAULT_MODEL, DEFAULT_REVISION
from sumtone.scorers.precision import native_bfloat16
from sumtone.training.editor_examples import Judged, counted, is_useful, read_phrasebook, read_verdicts
from sumtone.training.fitting import Schedule, Watcher, check_writable, fit, hold_out

_RANK = 16
_LEARNING_RATE = 1e-3
_SENTENCES_A_BATCH = 8


def with_counts(rows: Sequence[Judged], entries: Mapping[Entry, Entry], *, own: bool) -> list[Judged]:
    """Where the counts are these rows' `own`, each edit's verdict is taken out, lest it be given away."""
    found = []
    for row in rows:
        verdicts = {}
        for edit, verdict in row.verdicts.items():
            entry = entries[edit.entry]
            entry = replace(entry, **{verdict: getattr(entry, verdict) - own})
            if is_useful(entry):
                verdicts[replace(edit, entry=entry)] = verdict
        found += [Judged(row.sentence, verdicts)] if verdicts else []
    return found


def _arrays(row: Judged, layout: Layout) -> list[NDArray[Any]]:
    """The network's inputs; which edits are good; and how much each counts."""
    verdicts = np.array([*row.verdicts.values()])
    weights = np.where(verdicts == "weak", WEAK_COST, 1).astype(np.float32)
    return [*layout.inputs(row.sentence, [*row.verdicts]), (verdicts == "good").astype(np.float32), weights]


def _stacked(arrays: Sequence[NDArray[Any]], fill: bool) -> Tensor:
    stack = np.full((len(arrays), *np.max([each.shape for each in arrays], axis=0)), fill, arrays[0].dtype)
    for row, each in zip(stack, arrays, strict=True):
        row[tuple(map(slice, each.shape))] = each
    return torch.from_numpy(stack)


def loss_of(network: EditorNetwork, batch: Sequence[Judged]) -> Tensor:
    """Binary cross-entropy, as a weighted mean over the edits."""
    columns = zip(*(_arrays(row, network.layout) for row in batch), strict=True)
    hidden = Inputs._fields.index("hidden")  # As padding is.
    *inputs, good, weights = (_stacked(column, fill=at == hidden) for at, column in enumerate(columns))
    total = torch.nn.functional.binary_cross_entropy_with_logits(
        network(*inputs), good, weights, reduction="sum"
    )
    return total / weights.sum()


def _batches(rows: Sequence[Judged], generator: random.Random) -> list[list[Judged]]:
    ordered = sorted(
        rows, key=lambda each: len(each.sentence) / 5 + 1.5 * len(each.verdicts) + generator.uniform(0, 6)
    )
    return [ordered[at : at + _SENTENCES_A_BATCH] for at in range(0, len(ordered), _SENTENCES_A_BATCH)]


def fit_editor(
    files: Sequence[Path],
    phrases: Path,
    out: Path,
    *,
    base: str | None = None,
    schedule: Schedule,
    watcher: Watcher,
) -> float:
    """Write the editor, and return its log-likelihood an edit on held-out sentences."""
    check_writable(out)
    phrasebook = read_phrasebook(phrases)
    judged = read_verdicts(files, phrasebook)
    rows, held = hold_out(judged, lambda row: row.sentence, "sentences")
    entries = counted(phrasebook, rows)
    rows, held = with_counts(rows, entries, own=True), with_counts(held, entries, own=False)
    watcher.note(f"{sum(len(row.verdicts) for row in rows):,} verdicts in {len(rows):,} sentences")
    torch.manual_seed(schedule.seed)
    network = EditorNetwork(base or DEFAULT_MODEL, None if base else DEFAULT_REVISION, _RANK)

    def loss(batch: Sequence[Judged]) -> Tensor:
        with torch.autocast("cpu", torch.bfloat16, enabled=native_bfloat16()):
            return loss_of(network, batch)

    score = fit(
        network,
        lambda generator: _batches(rows, generator),
        loss,
        lambda: -fmean([loss(batch).item() for batch in _batches(held, random.Random(0))] or [0]),
        metric="log-likelihood",
        learning_rate=_LEARNING_RATE,
        schedule=schedule,
        watcher=watcher,
    )
    network.save(out, Phrasebook(filter(is_useful, counted(phrasebook, judged).values())))
    return score
