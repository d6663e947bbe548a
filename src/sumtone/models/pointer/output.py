"""The log-probability of one word at each position, without a tensor of all positions by all words."""

from typing import Any

import torch
from torch import Tensor, nn

_CELLS_A_BLOCK = 2_000_000


def word_log_probs(hidden: Tensor, layer: nn.Linear, words: Tensor) -> Tensor:
    """layer(hidden).log_softmax(1) at `words`. hidden: (positions, width). words: (positions,)."""
    result: Tensor = _WordLogProbs.apply(hidden, layer.weight, layer.bias, words)
    return result


class _WordLogProbs(torch.autograd.Function):
    """Works through the vocabulary in blocks, and scales the small operands rather than the softmax."""

    @staticmethod
    def forward(ctx: Any, hidden: Tensor, weight: Tensor, bias: Tensor, words: Tensor) -> Tensor:
        ctx.size = max(1, _CELLS_A_BLOCK // len(hidden)) if hidden.is_cpu else len(weight)
        blocks, peaks, sums = [], [], []
        for rows, offsets in zip(weight.split(ctx.size), bias.split(ctx.size), strict=True):
            logits = torch.addmm(offsets, hidden, rows.T)
            peaks.append(logits.amax(dim=1))
            sums.append(logits.sub_(peaks[-1][:, None]).exp_().sum(dim=1))
            if any(ctx.needs_input_grad):
                blocks.append(logits)
        peak = torch.stack(peaks)
        total = (peak + torch.stack(sums).log()).logsumexp(dim=0)
        ctx.save_for_backward(hidden, weight, words, (peak - total).exp(), *blocks)
        return (hidden * weight[words]).sum(dim=1) + bias[words] - total

    @staticmethod
    def backward(ctx: Any, wanted: Tensor) -> tuple[Tensor | None, ...]:
        hidden, weight, words, scales, *blocks = ctx.saved_tensors
        for_hidden = wanted[:, None] * weight[words]
        for_weight, for_bias = torch.empty_like(weight), weight.new_empty(len(weight))
        for index, (block, scale) in enumerate(zip(blocks, -wanted * scales, strict=True)):
            rows = slice(index * ctx.size, (index + 1) * ctx.size)
            for_hidden.addcmul_(scale[:, None], block @ weight[rows])
            torch.mm(block.T, scale[:, None] * hidden, out=for_weight[rows])
            torch.mv(block.T, scale, out=for_bias[rows])
        for_weight.index_add_(0, words, wanted[:, None] * hidden)
        return for_hidden, for_weight, for_bias.index_add_(0, words, wanted), None
