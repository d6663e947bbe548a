"""Whether this processor gains from bfloat16."""

import torch


def native_bfloat16() -> bool:
    """With the instructions, matrix products are several times as fast as in float32; without, slower."""
    supported = getattr(torch.cpu, "_is_avx512_bf16_supported", None)
    return supported is not None and bool(supported())
