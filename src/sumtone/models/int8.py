"""Frozen linear layers that multiply in int8, forward and backward: twice float32's rate on x86.

An adapter trained through them also meets the rounding that it will meet in CTranslate2.
"""

import platform
from typing import Any

import torch
from torch import Tensor, nn

# AVX2 adds two products in 16 bits, so with inputs up to 255 a larger weight could overflow.
_LARGEST_WEIGHT = 63
_LARGEST_INPUT, _INPUT_ZERO = 127, 128
_TINY = 1e-30


def available() -> bool:
    return platform.machine().lower() in ("x86_64", "amd64") and torch.backends.mkldnn.is_available()


class _Matrix:
    """Called on `x`, gives about `x @ weight.T`. Each row of either has a scale of its own."""

    def __init__(self, weight: Tensor) -> None:
        self._scales = weight.abs().amax(dim=1).clamp(min=_TINY) / _LARGEST_WEIGHT
        rounded = (weight / self._scales[:, None]).round().to(torch.int8).contiguous()
        self._packed = torch.ops.onednn.qlinear_prepack(rounded, None)
        self._zeros = torch.zeros(len(weight), dtype=torch.long)

    def __call__(self, x: Tensor, bias: Tensor | None = None) -> Tensor:
        rows = x.reshape(-1, x.shape[-1])
        scales = rows.abs().amax(dim=1, keepdim=True).clamp_(min=_TINY) / _LARGEST_INPUT
        shift = rows.new_tensor(_INPUT_ZERO + 0.5)  # The cast rounds down.
        rounded = torch.addcdiv(shift, rows, scales).to(torch.uint8).contiguous()
        inputs, weights = (rounded, 1.0, _INPUT_ZERO), (self._packed, self._scales, self._zeros)
        as_float: tuple[Any, ...] = (1.0, 0, torch.float32, "none", [], "")
        product: Tensor = torch.ops.onednn.qlinear_pointwise(*inputs, *weights, None, *as_float)
        if bias is None:
            product.mul_(scales)
        else:
            torch.addcmul(bias, product, scales, out=product)
        return product.view(*x.shape[:-1], -1)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, layer: "Int8Linear") -> Tensor:
        context.layer = layer
        return layer.matrix(x, layer.bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return context.layer.backward(gradient), None


class Int8Linear(nn.Module):
    """Stands in for a frozen `nn.Linear`.

    The output layer needs `exact_backward`: its gradient is mostly probabilities that would round to 0.
    """

    def __init__(self, layer: nn.Linear, *, exact_backward: bool = False) -> None:
        super().__init__()
        self.weight, self.bias = layer.weight, layer.bias
        self.matrix = _Matrix(layer.weight)
        self._exact_backward = exact_backward
        self._transposed: _Matrix | None = None  # A frozen encoder never needs it.

    def forward(self, x: Tensor) -> Tensor:
        product: Tensor = _Product.apply(x, self)
        return product

    def backward(self, gradient: Tensor) -> Tensor:
        if self._exact_backward:
            return gradient @ self.weight
        self._transposed = self._transposed or _Matrix(self.weight.T)
        return self._transposed(gradient)


def quantize_frozen(network: Any) -> None:
    """Replace every linear layer that is not trained."""
    head = network.get_output_embeddings()
    for parent in list(network.modules()):
        for name, layer in parent.named_children():
            if isinstance(layer, nn.Linear) and not layer.weight.requires_grad:
                setattr(parent, name, Int8Linear(layer, exact_backward=layer is head))
