"""Opening a converted network on ONNX Runtime."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import onnxruntime

from sumtone.errors import SumtoneError, first_line

NETWORK = "network.onnx"
TOKENIZER = "tokenizer.json"


def open_session(converted: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    threads = os.environ.get("OMP_NUM_THREADS", "")
    options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
    # Or idle threads would go on taking the summarizer's cores.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(str(converted / NETWORK), options, providers=["CPUExecutionProvider"])


@contextmanager
def reading(converted: Path, what: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # ONNX Runtime and tokenizers both raise plain Exception.
        raise SumtoneError(
            f"the converted {what} is damaged ({first_line(error)}); delete {converted} and run again"
        ) from error
