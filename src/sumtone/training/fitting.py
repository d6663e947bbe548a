"""The training loop of the saliency tagger and the entailment classifier."""

import copy
import math
import os
import random
import time
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor, nn

from sumtone.errors import SumtoneError

Item = TypeVar("Item")
_HELD_OUT_SHARE = 0.05
_HELD_OUT_MOST = 10_000
_WARM_UP = 0.03


@dataclass(frozen=True)
class Schedule:
    """Training ends after `epochs` or `minutes`, whichever comes first."""

    epochs: int
    minutes: float | None = None
    seed: int = 0


@dataclass(frozen=True)
class Watcher:
    """Who hears of progress (label, done, total) and of each epoch's result."""

    progress: Callable[[str, float, float], None] = lambda label, done, total: None
    note: Callable[[str], None] = lambda message: None


def check_writable(path: Path) -> None:
    """Fail now, rather than when the training is over."""
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise SumtoneError(f"cannot write {path} ({folder} is not a writable folder); choose another place")


def hold_out(
    items: Sequence[Item], group: Callable[[Item], Hashable], name: str
) -> tuple[list[Item], list[Item]]:
    """Training and held-out items. A group (`name`) is never divided, and every run makes the same split."""
    sizes = Counter(map(group, items))
    if len(sizes) < 2:
        raise SumtoneError(f"fitting needs at least two {name} and there are {len(sizes)}; give more data")
    groups = list(sizes)
    random.Random(0).shuffle(groups)
    held, count = set(), 0
    for key in groups[1:]:
        held.add(key)
        count += sizes[key]
        if count >= min(_HELD_OUT_SHARE * len(items), _HELD_OUT_MOST):
            break
    return [item for item in items if group(item) not in held], [
        item for item in items if group(item) in held
    ]


def fit(
    network: nn.Module,
    batches: Callable[[random.Random], list[Item]],
    loss: Callable[[Item], Tensor],
    validate: Callable[[], float],
    *,
    metric: str,
    learning_rate: float,
    schedule: Schedule,
    watcher: Watcher,
) -> float:
    """Train, and leave the network with the weights of its best epoch, whose `validate()` is returned.

    The learning rate falls to zero at the end of the schedule, so a time limit still gives a settled model.
    """
    optimizer = torch.optim.Adam(network.parameters(), fused=True)
    generator = random.Random(schedule.seed)
    seconds = math.inf if schedule.minutes is None else 60 * schedule.minutes
    started = time.monotonic()
    best_score, best_weights, done = -math.inf, network.state_dict(), 0.0
    for epoch in range(schedule.epochs):
        network.train()
        shuffled = batches(generator)
        generator.shuffle(shuffled)
        for step, batch in enumerate(shuffled):
            stepped = (epoch + (step + 0.5) / len(shuffled)) / schedule.epochs
            done = max(stepped, (time.monotonic() - started) / seconds)
            if done >= 1:
                break
            optimizer.param_groups[0]["lr"] = learning_rate * min(done / _WARM_UP, 1 - done)
            optimizer.zero_grad()
            loss(batch).backward()
            if not nn.utils.clip_grad_norm_(network.parameters(), 2.0).isfinite():
                raise SumtoneError("training diverged; check the word vectors for huge or missing values")
            optimizer.step()
            watcher.progress("Training", done, 1)
        network.eval()
        with torch.no_grad():
            score = validate()
        watcher.note(f"epoch {epoch + 1}: held-out {metric} {score:.4f}")
        if score >= best_score:  # A tie goes to the later epoch, which is more settled.
            best_score, best_weights = score, copy.deepcopy(network.state_dict())
        if done >= 1 or time.monotonic() - started >= seconds:
            break
    watcher.progress("Training", 1, 1)
    network.load_state_dict(best_weights)
    return best_score
