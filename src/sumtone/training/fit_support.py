"""Adapting an NLI model to tell whether a source supports a summary's sentence."""

import math
import random
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from sumtone.scorers.entailment import DEFAULT_MODEL, DEFAULT_REVISION
from sumtone.scorers.support import Checker, Grounds
from sumtone.scorers.support_adapter import SupportAdapter
from sumtone.scorers.support_network import SupportNetwork
from sumtone.training import support_examples
from sumtone.training.fitting import Schedule, Watcher, check_writable, fit
from sumtone.training.support_examples import Claim, Contrast

FALSE_ALARMS = 0.07
_RANK = 16
_LEARNING_RATE = 5e-4
_PAIRS_A_BATCH = 12
_CORRUPTED_SHARE, _SPLICED_SHARE = 0.55, 0.2  # Of the documents. More would drown the labelled errors.
_LOWER_CASED_SHARE = 0.1  # Chat, and many research corpora, have no capitals.
_REPORTED_ON = 48

Example = tuple[list[int], bool]


def fit_support(
    files: Sequence[Path],
    validation: Path,
    labels: Sequence[Path],
    sources: Sequence[Path],
    out: Path,
    *,
    base: str | None = None,
    schedule: Schedule,
    watcher: Watcher,
) -> dict[str, float]:
    """Write the adapter, and return the false alarms on each of the validation set's summary columns."""
    check_writable(out)
    documents = support_examples.read_summarized(files)
    held_out = support_examples.read_summarized([validation])
    labelled = support_examples.read_labelled(labels, [*files, *sources])
    generator = random.Random(schedule.seed)
    torch.manual_seed(schedule.seed)
    adapter = SupportAdapter(base or DEFAULT_MODEL, None if base else DEFAULT_REVISION, _RANK)
    grounds = cache(Grounds)

    def encoded(contrast: Contrast) -> list[Example]:
        case = str.lower if generator.random() < _LOWER_CASED_SHARE else str
        examples = []
        for claim in contrast:
            premise = adapter.tokens.encode(case(grounds(claim.source).premise(claim.sentence)[1]))
            sentence = adapter.tokens.encode(case(claim.sentence))[: adapter.tokens.room // 2]
            pair = premise[: adapter.tokens.room - len(sentence)], sentence
            examples.append((adapter.tokens.framed(pair), claim.supported))
        return examples

    def loss(batch: list[Example]) -> Tensor:
        ids = pad_sequence([torch.tensor(ids) for ids, _ in batch], batch_first=True, padding_value=-1)
        wanted = torch.tensor([float(supported) for _, supported in batch])
        return torch.nn.functional.binary_cross_entropy_with_logits(
            adapter(ids.clamp(min=0), ids < 0), wanted
        )

    corrupted, spliced = (
        generator.sample(documents, math.ceil(share * len(documents)))
        for share in (_CORRUPTED_SHARE, _SPLICED_SHARE)
    )
    contrasts = [
        *support_examples.labelled_contrasts(labelled, documents),
        *support_examples.corrupted_contrasts(corrupted, generator),
        *(support_examples.spliced_contrast(each.article, generator) for each in spliced),
    ]
    groups = [encoded(contrast) for contrast in contrasts if contrast]
    watcher.note(f"{sum(map(len, groups)):,} sentences, {len(labelled):,} of them labelled")
    watched = [
        encoded(contrast)
        for contrast in support_examples.corrupted_contrasts(held_out[:_REPORTED_ON], generator)
    ]
    fit(
        adapter,
        lambda shuffler: _batches(groups, shuffler),
        loss,
        lambda: -sum(loss(group).item() for group in watched) / max(len(watched), 1),
        metric="log-likelihood",
        learning_rate=_LEARNING_RATE,
        schedule=schedule,
        watcher=watcher,
    )
    adapter.save(out)
    watcher.note("Setting the threshold")
    return calibrate(out, [claim for document in held_out for claim in document.references])


def _batches(groups: list[list[Example]], generator: random.Random) -> list[list[Example]]:
    """Whole groups, of roughly one length."""
    batches: list[list[Example]] = [[]]
    for group in sorted(groups, key=lambda group: len(group[0][0]) + generator.uniform(0, 12)):
        if len(batches[-1]) >= _PAIRS_A_BATCH:
            batches.append([])
        batches[-1] += group
    return batches


def calibrate(path: Path, references: Sequence[Claim]) -> dict[str, float]:
    """Shift an adapter's scores so that no kind of reference has more than `FALSE_ALARMS`.

    The whole check is measured, as it is run: with its rules, and in int8.
    """
    with tempfile.TemporaryDirectory() as scratch:
        SupportAdapter.load(path).export(Path(scratch))
        checker, grounds = Checker(SupportNetwork(Path(scratch))), cache(Grounds)
        support = np.array(
            [checker.verdict(grounds(each.source), each.sentence).support for each in references]
        )
    bounded = support.clip(1e-6, 1 - 1e-6)
    odds = np.log(bounded / (1 - bounded))
    kinds = np.array([claim.kind for claim in references])
    threshold = min(np.quantile(odds[kinds == kind], FALSE_ALARMS, method="lower") for kind in set(kinds))
    adapter = SupportAdapter.load(path)
    adapter.shift -= float(threshold)
    adapter.save(path)
    flagged = (odds < threshold) | (support == 0)
    return {str(kind): float(flagged[kinds == kind].mean()) for kind in dict.fromkeys(kinds)}
