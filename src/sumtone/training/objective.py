"""A stage's loss on one batch: cross-entropy, or its mix with rewards."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from sumtone.models.protocols import Covering, Prompt, Trainable
from sumtone.training import losses
from sumtone.training.corpus import Example
from sumtone.training.recipe import Stage
from sumtone.training.rewards import Reward

Weights = Mapping[str, Tensor]


def copy_weights(model: Trainable) -> Weights:
    return {name: weight.detach().clone() for name, weight in model.weights().items()}


@torch.no_grad()
def set_weights(model: Trainable, weights: Weights) -> None:
    for name, weight in model.weights().items():
        weight.copy_(weights[name])


@contextmanager
def _borrowing(model: Trainable, weights: Weights) -> Iterator[None]:
    """Run the model on other weights, which costs far less memory than a second model.

    Exchanging their storage, unlike copying into it, leaves a graph that was built before valid.
    """
    held = [(weight, weight.data, weights[name]) for name, weight in model.weights().items()]
    try:
        for weight, _, other in held:
            weight.data = other.to(weight.device)
        with torch.no_grad():
            yield
    finally:
        for weight, own, _ in held:
            weight.data = own


def cross_entropy(
    model: Trainable, encoded: Any, batch: Sequence[Example], coverage: float, *, dropout: bool = False
) -> tuple[Tensor, dict[str, float]]:
    """The references' loss, with `coverage` times the coverage loss (See et al., Eq. 13); and its parts."""
    references = [model.target(example.prompt, example.reference) for example in batch]
    if not coverage:
        nll = losses.nll_loss(*model.log_probs(encoded, references, dropout=dropout))
        return nll, {"nll": nll.item()}
    assert isinstance(model, Covering)
    log_probs, mask, attention = model.covered(encoded, references)
    nll, overlap = losses.nll_loss(log_probs, mask), losses.coverage_loss(attention, mask)
    return nll + coverage * overlap, {"nll": nll.item(), "coverage": overlap.item()}


def texts_of(model: Trainable, prompts: Sequence[Prompt], targets: Sequence[Sequence[int]]) -> list[str]:
    """Each prompt has the same number of neighbouring targets."""
    return [model.text(prompts[at * len(prompts) // len(targets)], each) for at, each in enumerate(targets)]


@dataclass(frozen=True)
class Objective:
    model: Trainable
    stage: Stage
    rewards: Sequence[Reward]
    start: Weights  # Where the stage began, for the KL term.

    def loss(
        self, batch: Sequence[Example], step: int, seeds: Sequence[int]
    ) -> tuple[Tensor, dict[str, float]]:
        """The loss, and what to log about it. Each example's samples are drawn by its own seed."""
        model, stage = self.model, self.stage
        prompts = [example.prompt for example in batch]
        encoded = model.encode(prompts)
        if not self.rewards:
            return cross_entropy(model, encoded, batch, stage.coverage, dropout=stage.dropout)

        samples = model.sample(encoded, stage.samples, seeds)
        texts = texts_of(model, prompts, samples)
        greedy = texts_of(model, prompts, model.greedy(encoded)) if stage.baseline == "greedy" else []
        advantage, log = self._advantage(batch, texts, greedy, step)
        if stage.kl:
            with _borrowing(model, self.start):
                start_log_probs, _ = model.log_probs(model.encode(prompts), samples)

        log_probs, mask = model.log_probs(encoded, samples)
        reinforcement = losses.policy_gradient_loss(log_probs, mask, advantage.to(log_probs.device))
        if stage.kl:
            divergence = losses.kl_penalty(log_probs, start_log_probs, mask)
            reinforcement = reinforcement + stage.kl * divergence
            log["kl"] = divergence.item()
        anchor, parts = cross_entropy(model, encoded, batch, stage.coverage, dropout=stage.dropout)
        log |= parts | {
            "length": sum(len(text.split()) for text in texts) / len(texts),
            "entropy": -log_probs[mask].mean().item(),  # Sampled tokens estimate it without bias.
            "distinct": len(set(texts)) / len(texts),
        }
        return losses.mixed_loss(anchor, reinforcement, stage.mix), log

    def _advantage(
        self, batch: Sequence[Example], texts: list[str], greedy: list[str], step: int
    ) -> tuple[Tensor, dict[str, float]]:
        """Each reward against its own baseline: one a step (Pasunuru and Bansal, Eq. 2), or all summed."""
        stage = self.stage
        active = self.rewards if stage.combine == "sum" else [self.rewards[step % len(self.rewards)]]
        repeated = [example for example in batch for _ in range(stage.samples)]
        total = torch.zeros(len(texts))
        log = {}
        for reward in active:
            values = torch.tensor(reward(repeated, texts)).view(len(batch), stage.samples)
            if stage.baseline == "greedy":
                baseline = torch.tensor(reward(batch, greedy))[:, None]
            elif stage.baseline == "group":
                baseline = losses.group_baseline(values)
            else:
                baseline = torch.zeros(1)
            total += reward.weight * losses.advantages(values, baseline)
            for kind, scores in (("reward", values), ("baseline", baseline)):
                if not scores.isnan().all():
                    log[f"{kind}/{reward.name}"] = scores.nanmean().item()
        return total, log
