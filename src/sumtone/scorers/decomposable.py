"""The entailment classifier that Pasunuru & Bansal used: decomposable attention (Parikh et al., 2016)."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import torch
from torch import Tensor, nn

from sumtone.scorers.lookup import Lookup, folded_tokens
from sumtone.scorers.pairs import Ids, Pair, PairClassifier
from sumtone.scorers.weights import Floats, load_weights, save_weights
from sumtone.store.formats import Format
from sumtone.text.nli import LABELS

FORMAT = Format("sumtone-entailment", 1)
UNKNOWN_ROWS = 100
PADDING = -1
# Constants that the weights could absorb. They keep the attention and the sums in range from the first step.
_ATTENTION_SCALE, _SUM_SCALE = 0.25, 0.125


def _feed_forward(inputs: int, size: int, dropout: float) -> nn.Sequential:
    first, second = nn.Linear(inputs, size), nn.Linear(size, size)
    for layer in first, second:
        nn.init.kaiming_normal_(layer.weight, nonlinearity="relu")
        nn.init.zeros_(layer.bias)
    return nn.Sequential(first, nn.ReLU(), nn.Dropout(dropout), second, nn.ReLU())


def pad(texts: Sequence[Ids]) -> Tensor:
    """With the null word, lengths are multiples of 4: bfloat16 kernels are compiled anew for each shape."""
    longest = max(map(len, texts)) // 4 * 4 + 3
    return torch.tensor([text + (PADDING,) * (longest - len(text)) for text in texts], dtype=torch.long)


class DecomposableAttention(nn.Module):
    """Attend, compare, aggregate. Word order plays no part."""

    def __init__(self, embedding: nn.Module, size: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.embedding = embedding
        self.null = nn.Parameter(torch.zeros(size))  # What a word with no counterpart aligns to.
        self.attend = _feed_forward(size, size, dropout)
        self.compare = _feed_forward(2 * size, size, dropout)
        self.aggregate = _feed_forward(2 * size, size, dropout)
        self.output = nn.Linear(size, len(LABELS))
        nn.init.normal_(self.output.weight, std=0.01)
        # Half the comparing units start as a word minus its counterpart, which is slow to be learned.
        with torch.no_grad():
            differences = self.compare.get_parameter("0.weight")[: size // 2]
            differences[:, size:] = -differences[:, :size]

    def forward(self, premises: Tensor, hypotheses: Tensor) -> Tensor:
        """(batch, labels) logits, from (batch, tokens) ids filled out with PADDING."""
        first, first_mask = self._embed(premises)
        second, second_mask = self._embed(hypotheses)
        scores = self.attend(first) @ self.attend(second).mT * _ATTENTION_SCALE
        for_first = scores.masked_fill(~second_mask[:, None], -torch.inf).softmax(dim=2) @ second
        for_second = scores.mT.masked_fill(~first_mask[:, None], -torch.inf).softmax(dim=2) @ first
        sums = [
            (self.compare(torch.cat([words, aligned], dim=2)) * mask[..., None]).sum(dim=1)
            for words, aligned, mask in ((first, for_first, first_mask), (second, for_second, second_mask))
        ]
        logits: Tensor = self.output(self.aggregate(torch.cat(sums, dim=1) * _SUM_SCALE))
        return logits

    def _embed(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        words = self.embedding(ids.clamp(min=0))
        null = self.null.to(words.dtype).expand(len(ids), 1, -1)
        return torch.cat([null, words], dim=1), nn.functional.pad(ids != PADDING, (1, 0), value=True)


class DecomposableClassifier(PairClassifier):
    labels = LABELS
    window = 160  # A reference summary and a sentence. Sums over more words are unlike any seen in training.

    def __init__(self, words: Sequence[str], network: DecomposableAttention) -> None:
        self._lookup = Lookup(words, UNKNOWN_ROWS)
        self._network = network.eval()

    @classmethod
    def load(cls, path: Path) -> Self:
        words, weights = load_weights(path, FORMAT)
        rows, size = weights["embedding.weight"].shape
        with torch.device("meta"):  # Random starting weights would disturb the caller's seed.
            network = DecomposableAttention(nn.Embedding(rows, size), size)
        network.load_state_dict(
            {name: torch.from_numpy(array) for name, array in weights.items()}, assign=True
        )
        return cls(words, network)

    def save(self, path: Path) -> None:
        weights = {name: tensor.numpy() for name, tensor in self._network.state_dict().items()}
        save_weights(path, FORMAT, self._lookup.words, weights)

    def encode(self, text: str) -> Ids:
        return tuple(self._lookup.ids(folded_tokens(text)))

    @torch.inference_mode()
    def classify_ids(self, pairs: Sequence[Pair]) -> Floats:
        logits = self._network(pad([pair[0] for pair in pairs]), pad([pair[1] for pair in pairs]))
        probabilities: Floats = logits.softmax(dim=1).numpy()
        return probabilities
