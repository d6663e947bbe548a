"""The mathematics of training, as pure functions of tensors."""

import torch
from torch import Tensor

from sumtone.models.pointer.attention import coverage_before


def nll_loss(log_probs: Tensor, mask: Tensor) -> Tensor:
    """Negative log-likelihood: a mean over each summary's tokens, then over the batch (Chawla et al., Eq. 3).

    log_probs, mask: (batch, steps).
    """
    return -((log_probs * mask).sum(dim=1) / mask.sum(dim=1).clamp(min=1)).mean()


def coverage_loss(attention: Tensor, mask: Tensor) -> Tensor:
    """The attention that falls where earlier steps' did (See et al., Eq. 12), averaged as `nll_loss` is.

    attention: (batch, steps, source). mask: (batch, steps).
    """
    return nll_loss(-torch.minimum(attention, coverage_before(attention)).sum(dim=2), mask)


def policy_gradient_loss(log_probs: Tensor, mask: Tensor, advantage: Tensor) -> Tensor:
    """REINFORCE: a sum over each sample's tokens, then a mean over the batch (Chawla et al., Eq. 4).

    log_probs, mask: (batch, steps). advantage: (batch,).
    """
    return -((log_probs * mask).sum(dim=1) * advantage).mean()


def kl_penalty(log_probs: Tensor, start_log_probs: Tensor, mask: Tensor) -> Tensor:
    """The policy's divergence from the stage's starting model, in nats a sample.

    Each sampled token contributes r - 1 - log r, where r is the start's probability over the policy's:
    an unbiased estimate that is never negative. All arguments: (batch, steps).
    """
    log_ratio = (start_log_probs - log_probs) * mask
    return (torch.expm1(log_ratio) - log_ratio).sum(dim=1).mean()


def mixed_loss(nll: Tensor, reinforcement: Tensor, mix: float) -> Tensor:
    """Chawla et al.'s Eq. 5; Pasunuru and Bansal's mixed loss."""
    return (1 - mix) * nll + mix * reinforcement


def group_baseline(rewards: Tensor) -> Tensor:
    """For each sample, the mean reward of the prompt's other samples.

    rewards: (prompts, samples), NaN where skipped. The result is NaN where no other sample has a reward.
    """
    others = (~rewards.isnan()).sum(dim=1, keepdim=True) - 1
    mean = (rewards.nansum(dim=1, keepdim=True) - rewards) / others
    return mean.masked_fill(others < 1, torch.nan)


def advantages(rewards: Tensor, baselines: Tensor) -> Tensor:
    """Reward less baseline, flattened; 0 where either was skipped. Both broadcast to (prompts, samples)."""
    return (rewards - baselines).nan_to_num(0.0).flatten()
