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
from sumtone.training.corpus import Document, Example, examples_of
from sumtone.training.objective import cross_entropy, texts_of
from sumtone.training.oracle import Oracle
from sumtone.training.recipe import Stage
from sumtone.training.rewards import Reward
from sumtone.training.team import Team

_DOCUMENTS_A_BATCH = 12

Metrics = Mapping[str, float]


@dataclass(frozen=True)
class Validation:
    metrics: Metrics
    samples: list[dict[str, Any]]


Decoded = tuple[Example, str, dict[str, float]]  # With the model's summary, and its batch's losses.


@torch.no_grad()
def decode(model: Trainable, documents: Sequence[Document], coverage: float, team: Team) -> list[Decoded]:
    """Each example's greedy summary. The processes share the batches."""
    ordered = sorted(documents, key=lambda document: len(document[0].prompt.article))
    decoded = []
    for start in team.share(range(0, len(ordered), _DOCUMENTS_A_BATCH)):
        batch = examples_of(ordered[start : start + _DOCUMENTS_A_BATCH])
        prompts = [example.prompt for example in batch]
        encoded = model.encode(prompts)
        _, parts = cross_entropy(model, encoded, batch, coverage)
        texts = texts_of(model, prompts, model.greedy(encoded))
        decoded += [(example, text, parts) for example, text in zip(batch, texts, strict=True)]
    return team.gathered(decoded)


@torch.no_grad()
def validate(decoded: Sequence[Decoded], rewards: Sequence[Reward], oracle: Oracle) -> Validation:
    """Score the summaries of each style."""
    examples, texts, parts = zip(*decoded, strict=True)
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
    metrics = {name: fmean(each[name] for each in parts) for name in parts[0]}
    metrics |= {name: fmean(values) for name, values in sorted(scores.items()) if values}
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
    for name, value in metrics.items() if stage.rewards and stage.keep == "best" else ():
        if name.startswith("rouge1/") and value < start[name] - stage.max_rouge_drop:
            return f"{name} fell from {start[name]:.1f} to {value:.1f}"
        if name.startswith("repetition/") and value > start[name] + stage.max_repetition_rise:
            return f"{name} rose from {start[name]:.3f} to {value:.3f}"
    return None


def merit(metrics: Metrics, stage: Stage) -> float:
    """What a stage's best checkpoint is best at: its rewards, or else likelihood."""
    if not stage.rewards:
        return -metrics["nll"] - stage.coverage * metrics.get("coverage", 0.0)
    return sum(reward.weight * metrics.get(f"reward/{reward.name}", 0.0) for reward in stage.rewards)
