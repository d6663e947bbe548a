"""Converting a PyTorch network for ONNX Runtime."""

import logging
import warnings
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from sumtone.scorers.onnx_session import NETWORK, TOKENIZER


def export_onnx(
    network: nn.Module,
    example: Sequence[Tensor],
    axes: dict[str, dict[int, str]],
    base: Path,
    target: Path,
    *,
    int8: bool,
) -> None:
    """Write the network, and its base's tokenizer. `axes` names each input's axes that vary."""
    from onnxruntime.quantization import quantize_dynamic

    full = target / "float32.onnx" if int8 else target / NETWORK
    with warnings.catch_warnings(), torch.no_grad():
        # The newer exporter needs another package and takes several times as long.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            network,
            tuple(example),
            str(full),
            input_names=list(axes),
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
        )
    if int8:
        logging.disable(logging.WARNING)  # Its advice to pre-process goes to the root logger.
        try:
            # Without reduce_range, processors that lack VNNI overflow.
            quantize_dynamic(full, target / NETWORK, per_channel=True, reduce_range=True)
        finally:
            logging.disable(logging.NOTSET)
        full.unlink()
    (target / TOKENIZER).write_bytes((base / TOKENIZER).read_bytes())
