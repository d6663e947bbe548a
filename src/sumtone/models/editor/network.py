"""The editor in PyTorch: DeBERTa-v3 with an adapter and a head. Only training and conversion need it."""

from dataclasses import astuple
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, LoraModel
from torch import Tensor, nn

from sumtone.models.editor.layout import FEATURES, REACH, Inputs, Layout
from sumtone.models.editor.phrases import Edit, Entry, Phrasebook
from sumtone.models.editor.runtime import FORMAT
from sumtone.scorers.deberta import distance_embeddings, load_deberta
from sumtone.scorers.export import export_onnx
from sumtone.scorers.onnx_session import TOKENIZER
from sumtone.store.manifest import damaged
from sumtone.store.tensors import read_tensors, write_tensors

_HEAD_SIZE = 128


class EditorNetwork(nn.Module):
    """Gives each edit's log-odds of being good."""

    distances: Tensor

    def __init__(self, base: str, revision: str | None, rank: int) -> None:
        super().__init__()
        classifier, self._folder, origin = load_deberta(base, revision)
        self._origin = origin | {"rank": rank}
        self.layout = Layout(self._folder / TOKENIZER)
        self.body = classifier.network.cpu().deberta
        self.register_buffer("distances", distance_embeddings(self.body.encoder, REACH + 1), persistent=False)
        names = [name for name, layer in self.body.named_modules() if isinstance(layer, nn.Linear)]
        settings: Any = {"r": rank, "lora_alpha": 2 * rank, "target_modules": names}
        self._merge = LoraModel(self.body, LoraConfig(**settings), "default").merge_and_unload
        width = 3 * self.body.config.hidden_size + FEATURES
        self.head = nn.Sequential(nn.Linear(width, _HEAD_SIZE), nn.GELU(), nn.Linear(_HEAD_SIZE, 1))
        self.prior = nn.Linear(FEATURES, 1, bias=False)
        with torch.no_grad():  # It starts out believing the counts.
            self.prior.weight.copy_(torch.eye(1, FEATURES))

    @classmethod
    def load(cls, path: Path) -> "EditorNetwork":
        arrays, details = read_tensors(path, FORMAT)
        with torch.random.fork_rng(devices=[]):  # Building an adapter draws from the caller's generator.
            network = cls(details["base"], details["revision"], details["rank"])
        weights = network.weights()
        if {name: a.shape for name, a in arrays.items()} != {name: w.shape for name, w in weights.items()}:
            raise damaged(path, "its tensors do not fit its base model")
        for name, weight in weights.items():
            weight.detach().copy_(torch.tensor(arrays[name]))
        return network

    def save(self, path: Path, phrasebook: Phrasebook) -> None:
        arrays = {name: weight.detach().half().cpu().numpy() for name, weight in self.weights().items()}
        write_tensors(
            path, FORMAT, arrays, self._origin | {"phrasebook": [*map(astuple, phrasebook.entries)]}
        )

    def weights(self) -> dict[str, Tensor]:
        return {
            name.replace(".default.", "."): each
            for name, each in self.named_parameters()
            if each.requires_grad
        }

    def train(self, mode: bool = True) -> "EditorNetwork":
        return super().train(False)  # Examples are seen once or twice, and dropout is slow on a CPU.

    def forward(
        self, ids: Tensor, distances: Tensor, hidden: Tensor, new: Tensor, old: Tensor, features: Tensor
    ) -> Tensor:
        """`Inputs`, each with a first axis for the batch, to (batch, edits)."""
        states = self.body.embeddings.LayerNorm(self.body.embeddings.word_embeddings(ids))
        bias = hidden[:, None] * -1e9
        for layer in self.body.encoder.layer:
            attended = self._attend(layer.attention.self, states, distances[:, None], bias)
            states = layer.attention.output(attended, states)
            states = layer.output(layer.intermediate(states), states)
        new, old = new @ states, old @ states
        with torch.autocast("cpu", enabled=False):
            seen = torch.cat([new, old, new - old], dim=2).float()
            odds: Tensor = self.head(torch.cat([seen, features], dim=2)) + self.prior(features)
        return odds[..., 0]

    def _attend(self, attention: Any, states: Tensor, distances: Tensor, bias: Tensor) -> Tensor:
        heads, size = attention.num_attention_heads, attention.attention_head_size
        scale = (3 * size) ** -0.5

        def split(projected: Tensor) -> Tensor:
            return projected.reshape(projected.shape[0], -1, heads, size).transpose(1, 2)

        query, key = split(attention.query_proj(states) * scale), split(attention.key_proj(states))
        position_keys = split(attention.key_proj(self.distances[None])).transpose(2, 3)
        position_queries = split(attention.query_proj(self.distances[None]) * scale).transpose(2, 3)
        distances = distances.expand(-1, heads, -1, -1)
        scores = (
            query @ key.transpose(2, 3)
            + (query @ position_keys).gather(3, distances)
            + (key @ position_queries).transpose(2, 3).gather(2, distances)
        )
        attended: Tensor = (scores + bias).softmax(-1) @ split(attention.value_proj(states))
        return attended.transpose(1, 2).flatten(2)

    def export(self, target: Path, *, int8: bool = True) -> None:
        """Write what `EditScorer` reads. The adapter is merged, and cannot be trained afterwards."""
        self._merge()
        example = self.layout.inputs("It is so.", [Edit(3, 5, Entry("formal", "is", "was"))] * 2)
        tokens, pairs, pooled = {1: "tokens"}, {1: "tokens", 2: "tokens"}, {1: "edits", 2: "tokens"}
        axes = dict(zip(Inputs._fields, [tokens, pairs, pairs, pooled, pooled, {1: "edits"}], strict=True))
        export_onnx(
            self, [torch.tensor(each)[None] for each in example], axes, self._folder, target, int8=int8
        )
