"""A stage's loss on one batch: cross-entropy, or its mix with rewards."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import torch
from torch import Tensor

from sumtone.models.protocols import Trainable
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
    """Run the model on other weights, which costs far less memory than a second model."""
    own = copy_weights(model)
    set_weights(model, weights)
    try:
        with torch.no_grad():
            yield
    finally:
        set_weights(model, own)


@dataclass(frozen=True)
class Objective:
    model: Trainable
    stage: Stage
    rewards: Sequence[Reward]
    start: Weights  # Where the stage began, for the KL term.

    def loss(self, batch: Sequence[Example], step: int) -> tuple[Tensor, dict[str, float]]:
        """The loss, and what to log about it."""
        model, stage = self.model, self.stage
        prompts = [example.prompt for example in batch]
        encoded = model.encode(prompts)
        references = [model.target(example.reference) for example in batch]
        if not self.rewards:
            return losses.nll_loss(*model.log_probs(encoded, references, dropout=stage.dropout)), {}

        samples = model.sample(encoded, stage.samples)
        texts = [model.text(sample) for sample in samples]
        greedy = (
            [model.text(target) for target in model.greedy(encoded)] if stage.baseline == "greedy" else []
        )
        advantage, log = self._advantage(batch, texts, greedy, step)
        if stage.kl:
            with _borrowing(model, self.start):
                start_log_probs, _ = model.log_probs(model.encode(prompts), samples)
            encoded = model.encode(prompts)  # Swapping weights has invalidated the first pass's graph.

        log_probs, mask = model.log_probs(encoded, samples)
        reinforcement = losses.policy_gradient_loss(log_probs, mask, advantage.to(log_probs.device))
        if stage.kl:
            divergence = losses.kl_penalty(log_probs, start_log_probs, mask)
            reinforcement = reinforcement + stage.kl * divergence
            log["kl"] = divergence.item()
        nll = losses.nll_loss(*model.log_probs(encoded, references, dropout=stage.dropout))
        log |= {
            "nll": nll.item(),
            "length": sum(len(text.split()) for text in texts) / len(texts),
            "entropy": -log_probs[mask].mean().item(),  # Sampled tokens estimate it without bias.
            "distinct": len(set(texts)) / len(texts),
        }
        return losses.mixed_loss(nll, reinforcement, stage.mix), log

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
