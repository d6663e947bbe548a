"""The processes that train one model together: one, or those that `torchrun` starts.

Each holds the whole model and takes a share of every batch. Only the first, the leader, uses the run's
folder, so machines need no common disk.
"""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import torch
from accelerate import PartialState
from accelerate.utils import broadcast_object_list, gather_object, reduce
from torch import Tensor

from sumtone.errors import SumtoneError

T = TypeVar("T")


class Team:
    def __init__(self, device: torch.device) -> None:
        self.rank, self.size, self.device = 0, 1, device
        if int(os.environ.get("WORLD_SIZE", "1")) > 1:
            if device.index is not None:
                raise SumtoneError("under torchrun each process takes a GPU of its own; use --device cuda")
            state = PartialState(cpu=device.type == "cpu")
            self.rank, self.size = state.process_index, state.num_processes
            self.device = device if device.type == "cpu" else state.device

    @property
    def leads(self) -> bool:
        return self.rank == 0

    def share(self, items: Sequence[T]) -> Sequence[T]:
        """This process's run of the items. Neighbours stay together, as they may share an encoder pass."""
        return items[len(items) * self.rank // self.size : len(items) * (self.rank + 1) // self.size]

    def gathered(self, items: list[T]) -> list[T]:
        """Every process's items, in order of rank."""
        return gather_object(items) if self.size > 1 else items

    def by_leader(self, work: Callable[[], T]) -> T:
        """Let the leader alone do the work. Its result, or its error, is everyone's."""
        if self.size == 1:
            return work()
        try:
            outcome = [work() if self.leads else None]
        except SumtoneError as error:
            broadcast_object_list([error])
            raise
        result: T = broadcast_object_list(outcome)[0]
        if isinstance(result, SumtoneError):
            raise result
        return result

    def add_gradients(self, weights: Iterable[Tensor]) -> None:
        """Sum over the processes. A weight that none of them used keeps no gradient, as it would alone."""
        if self.size == 1:
            return
        weights = list(weights)
        used = weights[0].new_tensor([weight.grad is not None for weight in weights])
        parts = [torch.zeros_like(weight) if weight.grad is None else weight.grad for weight in weights]
        summed = reduce(torch.cat([used, *(part.flatten() for part in parts)]), "sum")
        used, *parts = summed.split([len(weights), *(weight.numel() for weight in weights)])
        for weight, part, count in zip(weights, parts, used.tolist(), strict=True):
            weight.grad = part.view_as(weight) if count else None
