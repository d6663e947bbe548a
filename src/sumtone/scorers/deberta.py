"""DeBERTa-v3's forward pass with only the arithmetic that classifying a short pair needs.

It runs on the modules of transformers' model and gives the same logits. That model scores every token
against all 512 relative positions and gathers; this one scores the distances that occur and slices,
and runs the last layer for the first token alone.
"""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

from sumtone.errors import SumtoneError
from sumtone.scorers.nli import PretrainedClassifier
from sumtone.store.hub import fetch


def load_deberta(base: str, revision: str | None) -> tuple[PretrainedClassifier, Path, dict[str, Any]]:
    """An NLI model of this family, its folder, and what an adapter records of it."""
    folder = fetch(base, revision)
    classifier = PretrainedClassifier.load(str(folder))
    config = classifier.network.config
    if config.model_type != "deberta-v2" or config.position_biased_input or not config.share_att_key:
        raise SumtoneError(f"{base} is not a DeBERTa-v3 model; give one that was trained for NLI")
    local = Path(base).is_dir()
    return (
        classifier,
        folder,
        {"base": str(folder.resolve()) if local else base, "revision": None if local else folder.name},
    )


@torch.no_grad()
def distance_embeddings(encoder: Any, window: int) -> Tensor:
    """One for each distance from 1 - `window` to `window` - 1."""
    span = encoder.position_buckets
    buckets = make_log_bucket_position(torch.arange(1 - window, window), span, encoder.max_relative_positions)
    embeddings: Tensor = encoder.get_rel_embedding()[(buckets.long() + span).clamp(0, 2 * span - 1)]
    return embeddings


def _by_position(scores: Tensor) -> Tensor:
    """(..., n, 2n - 1) scores by distance to (..., n, n) by position: [i, j] is [i, j - i + n - 1]."""
    length = scores.shape[-2]
    flat = scores.flatten(-2)[..., length - 1 : -1]
    return flat.reshape(scores.shape[0], scores.shape[1], length, -1)[..., :length]


class LeanDeberta(nn.Module):
    distances: Tensor

    def __init__(self, network: Any, window: int) -> None:
        super().__init__()
        self.network, self._window = network, window
        embeddings = distance_embeddings(network.deberta.encoder, window)
        self.register_buffer("distances", embeddings, persistent=False)

    def forward(self, ids: Tensor, padding: Tensor | None = None) -> Tensor:
        """ids, padding: (pairs, tokens), the latter true where there is no token. Returns (pairs, labels)."""
        network = self.network
        embeddings, layers = network.deberta.embeddings, network.deberta.encoder.layer
        states = embeddings.LayerNorm(embeddings.word_embeddings(ids))
        bias = None if padding is None else padding[:, None, None] * -1e9
        for layer in layers:
            attended = self._attend(layer.attention.self, states, bias)
            if layer is layers[-1]:
                attended, states = attended[:, :1], states[:, :1]
            states = layer.attention.output(attended, states)
            states = layer.output(layer.intermediate(states), states)
        logits: Tensor = network.classifier(network.pooler(states))
        return logits

    def _attend(self, attention: Any, states: Tensor, bias: Tensor | None) -> Tensor:
        heads, size = attention.num_attention_heads, attention.attention_head_size
        scale = (3 * size) ** -0.5
        near = slice(self._window - states.shape[1], self._window + states.shape[1] - 1)

        def split(projected: Tensor) -> Tensor:
            return projected.reshape(projected.shape[0], -1, heads, size).transpose(1, 2)

        query, key = split(attention.query_proj(states) * scale), split(attention.key_proj(states))
        # Projected whole and then sliced, so that an export folds these into constants.
        position_keys = split(attention.key_proj(self.distances.flip(0)[None])).transpose(2, 3)
        position_queries = split(attention.query_proj(self.distances[None]) * scale).transpose(2, 3)
        scores = (
            query @ key.transpose(2, 3)
            + _by_position(query @ position_keys[..., near])
            + _by_position(key @ position_queries[..., near]).transpose(2, 3)
        )
        weights = (scores if bias is None else scores + bias).softmax(-1)
        attended: Tensor = (weights @ split(attention.value_proj(states))).transpose(1, 2).flatten(2)
        return attended
