"""The support network in PyTorch: an NLI model with an adapter. Only training and conversion need it."""

from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, LoraModel
from torch import Tensor, nn

from sumtone.scorers.deberta import LeanDeberta, load_deberta
from sumtone.scorers.export import export_onnx
from sumtone.scorers.onnx_session import TOKENIZER
from sumtone.scorers.support_network import FORMAT
from sumtone.scorers.support_tokens import WINDOW, PairTokens
from sumtone.store.manifest import damaged
from sumtone.store.tensors import read_tensors, write_tensors


class SupportAdapter(nn.Module):
    """Gives the log-odds that a premise supports a sentence. `shift` puts the threshold at zero."""

    def __init__(self, base: str, revision: str | None, rank: int) -> None:
        super().__init__()
        classifier, folder, origin = load_deberta(base, revision)
        self._origin = origin | {"rank": rank}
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
        self.merged()
        export_onnx(
            self,
            [torch.zeros((1, 8), dtype=torch.long)],
            {"ids": {1: "tokens"}},
            self._folder,
            target,
            int8=int8,
        )
