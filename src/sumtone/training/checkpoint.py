"""All that resuming needs, in one file that is replaced atomically."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch

from sumtone.store.formats import Format
from sumtone.store.tensors import read_tensors, write_tensors
from sumtone.training.objective import Weights

CHECKPOINT_FORMAT = Format("sumtone-checkpoint", 1)
CHECKPOINT = "checkpoint.safetensors"


@dataclass
class Position:
    """How far a run has come."""

    stage: int = 0
    earlier_steps: int = 0  # Those of the finished stages.
    step: int = 0
    seconds: float = 0.0
    validated_step: int | None = None
    start_metrics: dict[str, float] = field(default_factory=dict)
    best_merit: float | None = None


@dataclass(frozen=True)
class Checkpoint:
    position: Position
    settings: dict[str, Any]  # The recipe, to notice if it changes under the run.
    log_sizes: dict[str, int]
    groups: dict[str, Weights]  # "current", "best", "start", and the optimizer's moments.

    def write(self, folder: Path) -> None:
        arrays = {
            f"{group}/{name}": tensor.detach().cpu().numpy()
            for group, tensors in self.groups.items()
            for name, tensor in tensors.items()
        }
        details = {"position": asdict(self.position), "settings": self.settings, "log_sizes": self.log_sizes}
        write_tensors(folder / CHECKPOINT, CHECKPOINT_FORMAT, arrays, details)

    @classmethod
    def read(cls, folder: Path) -> "Checkpoint":
        arrays, details = read_tensors(folder / CHECKPOINT, CHECKPOINT_FORMAT)
        groups: dict[str, Any] = {}
        for key, array in arrays.items():
            group, _, name = key.partition("/")
            groups.setdefault(group, {})[name] = torch.tensor(array)
        return cls(Position(**details["position"]), details["settings"], details["log_sizes"], groups)


_MOMENTS = ("step", "exp_avg", "exp_avg_sq")


def optimizer_groups(optimizer: torch.optim.AdamW, weights: Weights) -> dict[str, Weights]:
    states = {name: optimizer.state[weight] for name, weight in weights.items() if weight in optimizer.state}
    return {moment: {name: state[moment] for name, state in states.items()} for moment in _MOMENTS}


def restore_optimizer(optimizer: torch.optim.AdamW, weights: Weights, groups: dict[str, Weights]) -> None:
    state = {
        index: {moment: groups[moment][name] for moment in _MOMENTS}
        for index, name in enumerate(weights)
        if name in groups.get("step", {})
    }
    optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
