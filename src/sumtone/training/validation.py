"""Measuring a model on held-out documents, and deciding whether to keep it."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import torch

from sumtone.models.protocols import Trainable
from sumtone.scorers.repetition import repetition
from sumtone.scorers.rouge import Rouge
from sumtone.training.corpus import Document, examples_of
from sumtone.training.losses import nll_loss
from sumtone.training.oracle import Oracle
from sumtone.training.recipe import Stage
from sumtone.training.rewards import Reward

_DOCUMENTS_A_BATCH = 12

Metrics = Mapping[str, float]


@dataclass(frozen=True)
class Validation:
    metrics: Metrics
    samples: list[dict[str, Any]]


@torch.no_grad()
def validate(
    model: Trainable, documents: Sequence[Document], rewards: Sequence[Reward], oracle: Oracle
) -> Validation:
    """Decode greedily, and score the summaries of each style."""
    ordered = sorted(documents, key=lambda document: len(document[0].prompt.article))
    examples = examples_of(ordered)
    nll, texts = 0.0, []
    for start in range(0, len(ordered), _DOCUMENTS_A_BATCH):
        batch = examples_of(ordered[start : start + _DOCUMENTS_A_BATCH])
        encoded = model.encode([example.prompt for example in batch])
        references = [model.target(example.reference) for example in batch]
        nll += nll_loss(*model.log_probs(encoded, references)).item() * len(batch) / len(examples)
        texts += [model.text(target) for target in model.greedy(encoded)]

    rouge = Rouge("unicode")
    scores: dict[str, list[float]] = defaultdict(list)
    for example, text, level in zip(examples, texts, oracle(texts), strict=True):
        style = example.prompt.style
        scores[f"rouge1/{style}"].append(100 * rouge.score(text, example.reference).rouge1.f1)
        scores[f"oracle/{style}"].append(level)
        scores[f"repetition/{style}"].append(repetition(text))
        scores[f"words/{style}"].append(len(text.split()))
    for reward in rewards:
        scores[f"reward/{reward.name}"] = [
            value for value in reward(examples, texts) if not math.isnan(value)
        ]
    metrics = {"nll": nll} | {name: fmean(values) for name, values in sorted(scores.items()) if values}
    samples = [
        {
            "id": each.columns.get("id"),
            "style": each.prompt.style,
            "summary": text,
            "reference": each.reference,
        }
        for each, text in zip(examples, texts, strict=True)
    ]
    return Validation(metrics, samples)


def objection(metrics: Metrics, start: Metrics, stage: Stage) -> str | None:
    """Why a checkpoint may not be kept, whatever its reward: its content has slipped in this stage."""
    if not all(map(math.isfinite, metrics.values())):
        return "a metric is not finite"
    for name, value in metrics.items() if stage.rewards else ():
        if name.startswith("rouge1/") and value < start[name] - stage.max_rouge_drop:
            return f"{name} fell from {start[name]:.1f} to {value:.1f}"
        if name.startswith("repetition/") and value > start[name] + stage.max_repetition_rise:
            return f"{name} rose from {start[name]:.3f} to {value:.3f}"
    return None


def merit(metrics: Metrics, stage: Stage) -> float:
    """What a stage's best checkpoint is best at: its rewards, or else likelihood."""
    if not stage.rewards:
        return -metrics["nll"]
    return sum(reward.weight * metrics.get(f"reward/{reward.name}", 0.0) for reward in stage.rewards)
