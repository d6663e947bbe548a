"""The support network in PyTorch: an NLI model with an adapter. Only training and conversion need it."""

import logging
import warnings
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, LoraModel
from torch import Tensor, nn

from sumtone.errors import SumtoneError
from sumtone.scorers.deberta import LeanDeberta
from sumtone.scorers.nli import PretrainedClassifier
from sumtone.scorers.support_network import FORMAT, NETWORK, TOKENIZER
from sumtone.scorers.support_tokens import WINDOW, PairTokens
from sumtone.store.hub import fetch
from sumtone.store.manifest import damaged
from sumtone.store.tensors import read_tensors, write_tensors


class SupportAdapter(nn.Module):
    """Gives the log-odds that a premise supports a sentence. `shift` puts the threshold at zero."""

    def __init__(self, base: str, revision: str | None, rank: int) -> None:
        super().__init__()
        folder = fetch(base, revision)
        classifier = PretrainedClassifier.load(str(folder))
        config = classifier.network.config
        if config.model_type != "deberta-v2" or config.position_biased_input or not config.share_att_key:
            raise SumtoneError(f"{base} is not a DeBERTa-v3 model; give one that was trained for NLI")
        local = Path(base).is_dir()
        self._origin = {
            "base": str(folder.resolve()) if local else base,
            "revision": None if local else folder.name,
            "rank": rank,
        }
        self._folder, self.tokens = folder, PairTokens(folder / TOKENIZER)
        self.shift = 0.0
        self._entailment = classifier.labels.index("entailment")
        self._others = [index for index in range(len(classifier.labels)) if index != self._entailment]
        self.lean = LeanDeberta(classifier.network.cpu(), WINDOW)
        names = [name for name, layer in classifier.network.named_modules() if isinstance(layer, nn.Linear)]
        settings: Any = {"r": rank, "lora_alpha": 2 * rank, "target_modules": names}
        self._merge = LoraModel(classifier.network, LoraConfig(**settings), "default").merge_and_unload

    @classmethod
    def load(cls, path: Path) -> "SupportAdapter":
        arrays, details = read_tensors(path, FORMAT)
        with torch.random.fork_rng(devices=[]):  # Building an adapter draws from the caller's generator.
            adapter = cls(details["base"], details["revision"], details["rank"])
        adapter.shift = details["shift"]
        weights = adapter.weights()
        if {name: a.shape for name, a in arrays.items()} != {name: w.shape for name, w in weights.items()}:
            raise damaged(path, "its tensors do not fit its base model")
        with torch.no_grad():
            for name, weight in weights.items():
                weight.copy_(torch.tensor(arrays[name]))
        return adapter

    def save(self, path: Path) -> None:
        arrays = {name: weight.detach().half().numpy() for name, weight in self.weights().items()}
        write_tensors(path, FORMAT, arrays, self._origin | {"shift": self.shift})

    def weights(self) -> dict[str, Tensor]:
        named = self.lean.network.named_parameters()
        return {name.replace(".default.", "."): weight for name, weight in named if weight.requires_grad}

    def train(self, mode: bool = True) -> "SupportAdapter":
        return super().train(False)  # Examples are seen once or twice, and dropout is slow on a CPU.

    def forward(self, ids: Tensor, padding: Tensor | None = None) -> Tensor:
        return self.odds(self.lean(ids, padding))

    def odds(self, logits: Tensor) -> Tensor:
        """(pairs, labels) from the NLI head to (pairs,)."""
        return logits[:, self._entailment] - logits[:, self._others].logsumexp(dim=1) + self.shift

    def merged(self) -> Any:
        """The plain transformers network, with the adapter folded in for good."""
        return self._merge()

    def export(self, target: Path, *, int8: bool = True) -> None:
        """Write what `SupportNetwork` reads. The adapter is merged, and cannot be trained afterwards."""
        from onnxruntime.quantization import quantize_dynamic

        self.merged()
        full = target / "float32.onnx" if int8 else target / NETWORK
        with warnings.catch_warnings(), torch.no_grad():
            # The newer exporter needs another package and takes several times as long.
            warnings.simplefilter("ignore")
            torch.onnx.export(
                self,
                (torch.zeros((1, 8), dtype=torch.long),),
                str(full),
                input_names=["ids"],
                dynamic_axes={"ids": {1: "tokens"}},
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
        (target / TOKENIZER).write_bytes((self._folder / TOKENIZER).read_bytes())
