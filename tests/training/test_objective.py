import pytest
import torch

from sumtone.models.protocols import Prompt
from sumtone.training.corpus import Example
from sumtone.training.objective import Objective, copy_weights
from sumtone.training.recipe import Stage
from sumtone.training.rewards import Reward

BATCH = [Example(Prompt("article", "formal"), "a", {})] * 4


class Coin:
    """A model that writes one token, "a" or "b"."""

    def __init__(self):
        self.logits = torch.tensor([0.1, 0.0], requires_grad=True)

    def weights(self):
        return {"logits": self.logits}

    def encode(self, prompts):
        return len(prompts)

    def log_probs(self, encoded, targets, dropout=False):
        ids = torch.tensor(targets)
        return self.logits.log_softmax(0)[ids], torch.ones_like(ids, dtype=torch.bool)

    def sample(self, encoded, count, seeds):
        return torch.multinomial(self.logits.softmax(0), encoded * count, replacement=True)[:, None].tolist()

    def greedy(self, encoded):
        return [[int(self.logits.argmax())]] * encoded

    def target(self, prompt, summary):
        return ["ab".index(summary)]

    def text(self, prompt, target):
        return "ab"[target[0]]


def likes(letter, weight=1.0):
    return Reward(letter, weight, lambda completions, **_: [float(text == letter) for text in completions])


def chance_of_b(rewards, **settings):
    torch.manual_seed(0)
    model = Coin()
    stage = Stage.model_validate({"steps": 1, "rewards": ["rouge1"], "mix": 1.0} | settings)
    objective = Objective(model, stage, rewards, copy_weights(model))
    optimizer = torch.optim.SGD([model.logits], lr=0.3)
    logs = []
    for step in range(60):
        loss, log = objective.loss(BATCH, step, range(4))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        logs.append(log)
    return model.logits.softmax(0)[1].item(), logs


@pytest.mark.parametrize("baseline", ["zero", "greedy", "group"])
def test_the_rewarded_token_gains_probability(baseline):
    assert chance_of_b([likes("b")], baseline=baseline)[0] > 0.85


def test_the_kl_term_and_the_references_hold_the_policy_back():
    assert 0.5 < chance_of_b([likes("b")], kl=2.0)[0] < 0.7
    assert chance_of_b([likes("b")], mix=0.5)[0] < 0.2


def test_rewards_alternate_by_batch_each_against_its_own_baseline():
    _, logs = chance_of_b([likes("a"), likes("b")], baseline="greedy")
    assert [[key for key in log if "/" in key] for log in logs[:3]] == [
        ["reward/a", "baseline/a"],
        ["reward/b", "baseline/b"],
        ["reward/a", "baseline/a"],
    ]
    assert (logs[0]["baseline/a"], logs[1]["baseline/b"]) == (1, 0)  # The greedy output is "a".


def test_a_weighted_sum_follows_the_heavier_reward():
    assert chance_of_b([likes("a", 1), likes("b", 2)], combine="sum")[0] > 0.85
    assert chance_of_b([likes("a", 2), likes("b", 1)], combine="sum")[0] < 0.15


@pytest.mark.parametrize("baseline", ["zero", "greedy", "group"])
def test_skipped_rows_teach_nothing(baseline):
    skip = Reward("skip", 1.0, lambda completions, **_: [None] * len(completions))
    chance, logs = chance_of_b([skip], baseline=baseline)
    assert chance == Coin().logits.softmax(0)[1].item()
    assert "reward/skip" not in logs[0]


def test_collapse_shows_in_the_log():
    _, logs = chance_of_b([likes("b", 100)])
    assert logs[0]["entropy"] == pytest.approx(0.69, abs=0.03)
    assert logs[-1]["entropy"] < 0.01
    assert (logs[0]["distinct"], logs[-1]["distinct"], logs[-1]["length"]) == (2 / 16, 1 / 16, 1)
