"""Sampling that depends on a prompt's own seed, and not on its batch, process or device."""

from collections.abc import Sequence

import torch
from torch import Tensor


def uniform_points(seeds: Sequence[int], count: int, steps: int) -> Tensor:
    """(prompts, count, steps) numbers in [0, 1)."""
    return torch.stack([torch.rand(count, steps, generator=torch.Generator().manual_seed(s)) for s in seeds])


def draw(probabilities: Tensor, points: Tensor) -> Tensor:
    """One token for each point, by inverting the cumulative distribution.

    probabilities: (..., tokens). points: (...). `multinomial` would draw a number for every word.
    """
    cumulative = probabilities.cumsum(-1)
    # In (0, total], so that a token of probability 0 is never the first to reach it.
    wanted = (1 - points[..., None]) * cumulative[..., -1:]
    return torch.searchsorted(cumulative, wanted)[..., 0].clamp(max=probabilities.shape[-1] - 1)
