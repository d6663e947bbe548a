"""OpenNMT-py's side of `pointer.py`, which runs this with the Python of an environment that has it.

Only its steps and its searches are timed, not its reading of the data. The last line printed is the result.
"""

import json
import os
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from onmt import inference_engine
from onmt.bin import train, translate
from onmt.trainer import Trainer
from onmt.translate.translator import Translator

TRAINING = """
--data {data} --src_vocab vocabulary --share_vocab --src_vocab_size 50000 --save_model model --seed 1
--encoder_type brnn --layers 1 --word_vec_size 128 --share_embeddings --hidden_size {width} --bridge
--global_attention mlp --copy_attn --reuse_copy_attn --dropout 0 --optim adam --learning_rate 0.001
--max_grad_norm 2 --batch_size 16 --bucket_size 16 --num_workers 0 --train_steps {steps}
"""
SEARCH = """
--model model_step_{steps}.pt --src search --output found --beam_size 4 --batch_size 16 --batch_type sents
--min_length {tokens} --max_length {tokens} --max_length_ratio 0
"""


def timed(owner: type, method: str, main: Callable[[], None], arguments: str) -> list[float]:
    """Run a command of OpenNMT-py's, and return the seconds of each call that it makes to a method."""
    original, seconds = getattr(owner, method), []

    def wrapper(*given: Any, **named: Any) -> Any:
        began = time.perf_counter()
        result = original(*given, **named)
        seconds.append(time.perf_counter() - began)
        return result

    setattr(owner, method, wrapper)
    sys.argv[1:] = [each.replace("+", " ") for each in arguments.split()]
    main()
    return seconds


def mend(path: str) -> None:
    """Version 3.5.1 cannot decode with copying: it misreads its checkpoint, and omits the source's map."""
    read = inference_engine.build_dynamic_dataset_iter
    inference_engine.build_dynamic_dataset_iter = partial(read, copy=True)
    checkpoint = torch.load(path)
    checkpoint["model"] |= {f"generator.{name}": each for name, each in checkpoint["generator"].items()}
    torch.save(checkpoint | {"generator": {}}, path)


if __name__ == "__main__":
    os.environ["TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD"] = "1"  # For the checkpoint that it writes here itself.
    settings = json.loads(sys.argv[1]) | {"data": "{news:+{path_src:+articles,+path_tgt:+summaries}}"}
    steps = timed(Trainer, "_gradient_accumulation", train.main, TRAINING.format(**settings))
    mend(f"model_step_{settings['steps']}.pt")
    searches = timed(Translator, "translate_batch", translate.main, SEARCH.format(**settings))
    print(json.dumps([steps, searches]))
