"""Additive attention with coverage (See et al., Eq. 11), over all decoder steps in one operation.

Autograd would keep a (rows, source, width) tensor for every step: over a gigabyte at the papers' sizes. Here
it is recomputed in the backward pass: by `kernels` on a CPU with Numba, and otherwise by PyTorch.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from types import ModuleType
from typing import Any

import torch
from torch import Tensor


def attend(
    keys: Tensor, padding: Tensor, queries: Tensor, steps: Sequence[int], v: Tensor, weight: Tensor | None
) -> Tensor:
    """Each step's distribution over the source: (rows, steps, source). Past a row's `steps` it is of no use.

    keys: (rows, source, width). padding: (rows, source), true after a row's end.
    queries: (rows, steps, width). v: (width,). weight: (width,), or None for no coverage.
    """
    weight = torch.zeros_like(v) if weight is None else weight
    attention: Tensor = _Attend.apply(keys, queries, v, weight, padding, steps)
    return attention


@torch.no_grad()
def attend_once(
    keys: Tensor, padding: Tensor, queries: Tensor, coverage: Tensor, v: Tensor, weight: Tensor
) -> Tensor:
    """One step of several outputs a row: (rows, outputs, source). It is also added to `coverage`.

    queries: (rows, outputs, width). coverage: (rows, outputs, source), contiguous.
    """
    if kernels := _kernels_for(keys):
        attention, lengths = torch.zeros_like(coverage), _lengths(padding)
        k, q, c, own_v, own_weight, out = _arrays(keys, queries, coverage, v, weight, attention)
        for row, length in enumerate(lengths):  # A step is too short to share among threads.
            kernels.beside(k[row, :length], q[row], c[row], own_v, own_weight, out[row])
        return attention
    scores = _features(keys[:, None], queries, coverage, weight) @ v
    attention = scores.masked_fill_(padding[:, None], -torch.inf).softmax(dim=2)
    coverage += attention
    return attention


def coverage_before(attention: Tensor) -> Tensor:
    """The attention that earlier steps gave each position (See et al., Eq. 10): (rows, steps, source)."""
    return torch.nn.functional.pad(attention[:, :-1].cumsum(dim=1), (0, 0, 1, 0))


def _features(keys: Tensor, query: Tensor, coverage: Tensor, weight: Tensor) -> Tensor:
    """keys: (..., source, width). query: (..., width). coverage: (..., source)."""
    return (keys + query.unsqueeze(-2)).addcmul_(coverage[..., None], weight).tanh_()


@cache
def _kernels() -> ModuleType | None:
    try:
        from sumtone.models.pointer import kernels
    except ImportError:
        return None
    return kernels


def _kernels_for(keys: Tensor) -> ModuleType | None:
    return _kernels() if keys.is_cpu and keys.dtype == torch.float32 else None


def _lengths(padding: Tensor) -> list[int]:
    return (~padding).sum(dim=1).tolist()


def _arrays(*tensors: Tensor) -> list[Any]:
    """Those that are contiguous share their memory."""
    return [tensor.detach().contiguous().numpy() for tensor in tensors]


def _each_row(work: Callable[[int], None], rows: int) -> None:
    with ThreadPoolExecutor(torch.get_num_threads()) as pool:
        list(pool.map(work, range(rows)))


class _Attend(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, keys: Tensor, queries: Tensor, v: Tensor, weight: Tensor, padding: Tensor, steps: list[int]
    ) -> Tensor:
        attention, lengths = keys.new_zeros(len(keys), queries.shape[1], keys.shape[1]), _lengths(padding)
        if kernels := _kernels_for(keys):
            k, q, *weights, out = _arrays(keys, queries, v, weight, attention)
            _each_row(
                lambda row: kernels.forward(k[row, : lengths[row]], q[row, : steps[row]], *weights, out[row]),
                len(keys),
            )
        else:
            coverage = torch.zeros_like(attention[:, :1])
            for step in range(queries.shape[1]):
                attention[:, step, None] = attend_once(
                    keys, padding, queries[:, step, None], coverage, v, weight
                )
        ctx.save_for_backward(keys, queries, v, weight, attention)
        ctx.lengths, ctx.steps = lengths, steps
        return attention

    @staticmethod
    def backward(ctx: Any, wanted: Tensor) -> tuple[Tensor | None, ...]:
        keys, queries, v, weight, attention = ctx.saved_tensors
        coverages = coverage_before(attention)
        for_keys, for_queries = keys.new_zeros(keys.shape), queries.new_zeros(queries.shape)
        for_v, for_weight = v.new_zeros(len(keys), len(v)), v.new_zeros(len(keys), len(v))
        if kernels := _kernels_for(keys):
            k, q, *weights = _arrays(keys, queries, v, weight)
            others = _arrays(attention, coverages, wanted, for_keys, for_queries, for_v, for_weight)

            def one(row: int) -> None:
                own = k[row, : ctx.lengths[row]], q[row, : ctx.steps[row]]
                kernels.backward(*own, *weights, *(each[row] for each in others))

            _each_row(one, len(keys))
        else:
            later = torch.zeros_like(attention[:, 0])  # The gradient through later steps' coverage.
            for step in reversed(range(queries.shape[1])):
                shares, coverage = attention[:, step], coverages[:, step]
                pulled = shares * (wanted[:, step] + later)
                for_scores = pulled - shares * pulled.sum(dim=1, keepdim=True)
                features = _features(keys, queries[:, step], coverage, weight)
                for_v += (for_scores[:, None] @ features)[:, 0]
                slopes = torch.ops.aten.tanh_backward(for_scores[..., None], features).mul_(v)
                for_keys += slopes
                for_queries[:, step] = slopes.sum(dim=1)
                for_weight += (coverage[:, None] @ slopes)[:, 0]
                later += slopes @ weight
        return for_keys, for_queries, for_v.sum(dim=0), for_weight.sum(dim=0), None, None
