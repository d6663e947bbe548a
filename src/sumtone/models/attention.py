"""Attention in which all the summaries of a document share its keys and values.

Training decodes each document many times: three registers, several samples of each. Passing the
encoder's states once, and folding the summaries into the query's time axis, saves projecting them,
and reading them at every sampling step, once for each summary.
"""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.masking_utils import eager_mask

GROUPED = "sumtone_grouped"


def _attend(
    module: nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: Tensor | None,
    *,
    scaling: float,
    dropout: float = 0.0,
    position_bias: Tensor | None = None,
    **unused: Any,
) -> tuple[Tensor, None]:
    """query: (summaries, heads, steps, size). key, value: (documents, heads, length, size)."""
    summaries, heads, steps, size = query.shape
    bias = attention_mask
    if summaries != len(key):  # Cross-attention, where T5's position bias is all zeros.
        query = query.unflatten(0, (len(key), -1)).transpose(1, 2).flatten(2, 3)
    elif position_bias is not None:
        bias = position_bias if bias is None else bias + position_bias
    if bias is not None:
        bias = bias.to(query.dtype)
    if query.dtype == torch.bfloat16 and query.device.type == "cpu":  # The fused kernel is slower here.
        scores = (query * scaling) @ key.transpose(2, 3)
        weights = (scores if bias is None else scores + bias).softmax(-1)
        output = nn.functional.dropout(weights, dropout) @ value
    else:
        output = nn.functional.scaled_dot_product_attention(query, key, value, bias, dropout, scale=scaling)
    return output.transpose(1, 2).reshape(summaries, steps, heads, size), None


AttentionInterface.register(GROUPED, _attend)
AttentionMaskInterface.register(GROUPED, eager_mask)  # Always an explicit mask, to be added to the scores.
