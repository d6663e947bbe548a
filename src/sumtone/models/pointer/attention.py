"""Additive attention with coverage over all decoder steps, in one operation.

Autograd would keep a (rows, source, width) tensor for every step: over a gigabyte at the papers' sizes. Here
that tensor is recomputed in the backward pass, for a few rows at a time, so that it stays in cache.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor

_CELLS_IN_CACHE = 400_000


def row_groups(keys: Tensor, cells_a_key: int = 1) -> Iterator[slice]:
    """A GPU takes all rows at once."""
    size = max(1, _CELLS_IN_CACHE // (keys[0].numel() * cells_a_key)) if keys.is_cpu else len(keys)
    return (slice(start, start + size) for start in range(0, len(keys), size))


def features(keys: Tensor, query: Tensor, coverage: Tensor, weight: Tensor | None, out: Tensor) -> Tensor:
    """tanh(key + query + weight * coverage) (See et al., Eq. 11).

    keys, out: (..., source, width). query: (..., width). coverage: (..., source). weight: (width,).
    """
    torch.add(keys, query.unsqueeze(-2), out=out)
    if weight is not None:
        out.view(-1, len(weight)).addr_(coverage.flatten(), weight)
    return out.tanh_()


def attend(
    keys: Tensor, padding: Tensor, queries: Tensor, steps: Sequence[int], v: Tensor, weight: Tensor | None
) -> Tensor:
    """Each step's distribution over the source: (rows, steps, source). Past a row's `steps` it is of no use.

    keys: (rows, source, width). padding: (rows, source), true after a row's end.
    queries: (rows, steps, width). v: (width,). weight: (width,), or None for no coverage.
    """
    lengths = (~padding).sum(dim=1).tolist()
    groups = [(rows, max(steps[rows]), max(lengths[rows])) for rows in row_groups(keys)]
    attention: Tensor = _Attend.apply(keys, queries, v, weight, padding, groups)
    return attention


def coverage_before(attention: Tensor) -> Tensor:
    """The attention that earlier steps gave each position (See et al., Eq. 10): (rows, steps, source)."""
    return torch.nn.functional.pad(attention[:, :-1].cumsum(dim=1), (0, 0, 1, 0))


class _Attend(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any,
        keys: Tensor,
        queries: Tensor,
        v: Tensor,
        weight: Tensor | None,
        padding: Tensor,
        groups: list[tuple[slice, int, int]],
    ) -> Tensor:
        attention = keys.new_zeros(len(keys), queries.shape[1], keys.shape[1])
        for rows, steps, length in groups:
            own, absent = keys[rows, :length], padding[rows, :length]
            scratch, coverage = own.new_empty(own.shape), own.new_zeros(own.shape[:2])
            found = []
            for query in queries[rows, :steps].unbind(dim=1):
                scores = features(own, query, coverage, weight, scratch) @ v
                found.append(scores.masked_fill_(absent, -torch.inf).softmax(dim=1))
                coverage += found[-1]
            attention[rows, :steps, :length] = torch.stack(found, dim=1)
        ctx.save_for_backward(keys, queries, v, weight, attention)
        ctx.groups = groups
        return attention

    @staticmethod
    def backward(ctx: Any, wanted: Tensor) -> tuple[Tensor | None, ...]:
        keys, queries, v, weight, attention = ctx.saved_tensors
        coverages = coverage_before(attention)
        # All but v's own are gradients before the factor v, which is applied once, at the end.
        for_keys, for_queries = torch.zeros_like(keys), torch.zeros_like(queries)
        for_v, for_weight = torch.zeros_like(v), torch.zeros_like(v)
        through_coverage = None if weight is None else v * weight
        for rows, steps, length in ctx.groups:
            own, for_own = keys[rows, :length], for_keys[rows, :length]
            scratch, later = own.new_empty(own.shape), own.new_zeros(own.shape[:2])
            flat = scratch.view(-1, len(v))
            for step in reversed(range(steps)):
                shares, coverage = attention[rows, step, :length], coverages[rows, step, :length]
                pulled = shares * (wanted[rows, step, :length] + later)
                for_scores = pulled.addcmul_(shares, pulled.sum(dim=1, keepdim=True), value=-1)
                features(own, queries[rows, step], coverage, weight, scratch)
                for_v.addmv_(flat.T, for_scores.flatten())
                torch.ops.aten.tanh_backward(for_scores[..., None], scratch, grad_input=scratch)
                for_own += scratch
                for_queries[rows, step] = scratch.sum(dim=1)
                if through_coverage is not None:
                    for_weight.addmv_(flat.T, coverage.flatten())
                    later += scratch @ through_coverage
        return for_keys * v, for_queries * v, for_v, None if weight is None else for_weight * v, None, None
