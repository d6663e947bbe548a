import math

import pytest
import torch

from sumtone.training import losses

LOG_PROBS = torch.tensor([[-1.0, -2.0, -3.0], [-4.0, -9.0, -9.0]])
MASK = torch.tensor([[True, True, True], [True, False, False]])
NAN = math.nan


def test_nll_is_a_mean_over_tokens():
    assert losses.nll_loss(LOG_PROBS, MASK) == (2 + 4) / 2


def test_the_policy_gradient_is_a_sum_over_tokens():
    assert losses.policy_gradient_loss(LOG_PROBS, MASK, torch.tensor([0.5, -2.0])) == (0.5 * 6 - 2 * 4) / 2


def test_the_mix_is_equation_5():
    assert losses.mixed_loss(torch.tensor(10.0), torch.tensor(2.0), 0.9).item() == pytest.approx(2.8)


def test_the_kl_estimate_averages_to_the_divergence():
    policy, start = torch.tensor([0.75, 0.25]), torch.tensor([0.5, 0.5])
    draws = torch.tensor([[0], [0], [0], [1]])  # In the policy's proportions.
    estimate = losses.kl_penalty(policy.log()[draws], start.log()[draws], torch.ones(4, 1))
    assert estimate.item() == pytest.approx(0.75 * math.log(1.5) + 0.25 * math.log(0.5))
    assert losses.kl_penalty(LOG_PROBS, LOG_PROBS.masked_fill(~MASK, 99), MASK) == 0


def test_the_group_baseline_leaves_out_the_sample_itself_and_skipped_ones():
    rewards = torch.tensor([[1.0, 2.0, 6.0], [1.0, NAN, 4.0], [NAN, 5.0, NAN], [NAN, NAN, NAN]])
    found = losses.advantages(rewards, losses.group_baseline(rewards))
    assert found.tolist() == [-3, -1.5, 4.5, -3, 0, 3, 0, 0, 0, 0, 0, 0]
