"""Teaching the editor which of a phrasebook's edits fit a sentence."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from sumtone.models.editor.layout import Layout, features
from sumtone.models.editor.network import EditorNetwork
from sumtone.models.editor.phrases import Edit, Phrasebook
from sumtone.scorers.entailment import DEFAULT_MODEL, DEFAULT_REVISION
from sumtone.training.editor_examples import Rewritten, choices, counted, read_phrasebook, read_rewritten
from sumtone.training.fitting import Schedule, Watcher, check_writable, fit, hold_out

_RANK = 16
_LEARNING_RATE = 1e-3
_SENTENCES_A_BATCH = 8


@dataclass(frozen=True)
class Example:
    sentence: str
    taken: dict[Edit, bool]
    counted: bool  # In the phrasebook's counts.

    def arrays(self, layout: Layout) -> list[NDArray[Any]]:
        """The network's inputs; which edits are rivals for one place; and which were taken."""
        inputs = layout.inputs(self.sentence, list(self.taken))
        for at, (edit, taken) in enumerate(self.taken.items() if self.counted else ()):
            # Or a rare entry's counts would give its label away.
            inputs.features[at] = features(
                edit.entry, max(edit.entry.offered - 1, 0), max(edit.entry.taken - taken, 0)
            )
        places = [(edit.start, edit.entry.style) for edit in self.taken]
        rivals = np.array([[one == other for other in places] for one in places])
        return [*inputs, rivals, np.array(list(self.taken.values()))]


def _stacked(arrays: Sequence[NDArray[Any]], fill: bool) -> Tensor:
    stack = np.full((len(arrays), *np.max([each.shape for each in arrays], axis=0)), fill, arrays[0].dtype)
    for row, each in zip(stack, arrays, strict=True):
        row[tuple(map(slice, each.shape))] = each
    return torch.from_numpy(stack)


def loss_of(network: EditorNetwork, batch: Sequence[Example]) -> Tensor:
    """Cross-entropy for each place: of its edits and keeping its words, the one that was chosen."""
    columns = zip(*(example.arrays(network.layout) for example in batch), strict=True)
    *inputs, rivals, taken = (
        _stacked(column, fill=at == 2) for at, column in enumerate(columns)
    )  # Padding is hidden.
    odds = network(*inputs)
    totals = torch.nn.functional.pad(odds[:, None].masked_fill(~rivals, -torch.inf), (0, 1)).logsumexp(dim=2)
    shares = rivals.any(dim=2) / rivals.sum(dim=2).clamp(min=1)  # So that each place counts once.
    loss: Tensor = ((totals * shares).sum() - odds[taken].sum()) / shares.sum()
    return loss


def _examples(rows: Sequence[Rewritten], phrasebook: Phrasebook, *, in_counts: bool) -> list[Example]:
    return [Example(row.sentence, taken, in_counts) for row in rows if (taken := choices(row, phrasebook))]


def _batches(examples: Sequence[Example], generator: random.Random) -> list[list[Example]]:
    ordered = sorted(
        examples, key=lambda each: len(each.sentence) / 5 + 1.5 * len(each.taken) + generator.uniform(0, 6)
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
    """Write the editor, and return its log-likelihood a place on held-out sentences."""
    check_writable(out)
    rows, held_rows = hold_out(read_rewritten(files), lambda row: row.sentence, "sentences")
    phrasebook = counted(read_phrasebook(phrases), rows)
    examples, held = (
        _examples(rows, phrasebook, in_counts=True),
        _examples(held_rows, phrasebook, in_counts=False),
    )
    watcher.note(f"{len(examples):,} sentences, {len(phrasebook.entries):,} substitutions")
    torch.manual_seed(schedule.seed)
    network = EditorNetwork(base or DEFAULT_MODEL, None if base else DEFAULT_REVISION, _RANK)
    score = fit(
        network,
        lambda generator: _batches(examples, generator),
        lambda batch: loss_of(network, batch),
        lambda: -fmean([loss_of(network, batch).item() for batch in _batches(held, random.Random(0))] or [0]),
        metric="log-likelihood",
        learning_rate=_LEARNING_RATE,
        schedule=schedule,
        watcher=watcher,
    )
    network.save(out, phrasebook)
    return score
