"""A scorer's vocabulary and word embeddings, started from pretrained vectors or from nothing."""

from collections import Counter
from collections.abc import Collection
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from sumtone.errors import SumtoneError
from sumtone.scorers.lookup import Lookup, fold, token_spans
from sumtone.scorers.weights import Floats
from sumtone.text.vectors import read_vectors


class WordEmbedding(nn.Module):
    """A projection of fixed vectors, plus a learned row for each of the first `learned` ids.

    The projection also serves words that training never sees. `table()` folds both parts into one.
    """

    fixed: Tensor | None

    def __init__(self, rows: int, size: int, learned: int, fixed: Tensor | None = None) -> None:
        super().__init__()
        self.rows = rows
        self.register_buffer("fixed", fixed, persistent=False)
        self.learned = nn.Embedding(learned + 1, size, padding_idx=learned)
        nn.init.normal_(self.learned.weight[:learned], std=0.3 if fixed is None else 0.01)
        if fixed is not None:
            self.projection = nn.Linear(fixed.shape[1], size, bias=False)
            nn.init.normal_(self.projection.weight, std=0.5)

    def forward(self, ids: Tensor) -> Tensor:
        words: Tensor = self.learned(ids.clamp(max=self.learned.padding_idx))
        return words if self.fixed is None else words + self.projection(self.fixed[ids])

    @torch.no_grad()
    def table(self) -> Tensor:
        return self.forward(torch.arange(self.rows))


def _read_folded(path: Path, frequent: Collection[str], most_words: int) -> dict[str, Floats]:
    """The vectors of the `frequent` tokens and of the file's first ones, each in its commonest spelling."""
    kept: set[str] = set()

    def keep(word: str) -> bool:
        token = fold(word)
        has_room = len(kept) < most_words or token in frequent
        wanted = has_room and token not in kept and token_spans(word) == [(0, len(word))]
        if wanted:
            kept.add(token)
        return wanted

    return {fold(word): vector for word, vector in read_vectors(path, keep).vectors.items()}


def build_embedding(
    counts: Counter[str], vectors: Path | None, *, most_words: int, size: int, unknown_rows: int, tuned: int
) -> tuple[Lookup, WordEmbedding]:
    """The words that training sees often, then the vectors' words, commonest first.

    With vectors, only the first `tuned` ids get learned rows too, since those of rare words overfit.
    """
    least = 2 if vectors is None else 5
    frequent = [word for word, count in counts.most_common(most_words) if count >= least]
    if vectors is None:
        lookup = Lookup(frequent, unknown_rows)
        return lookup, WordEmbedding(len(lookup), size, learned=len(lookup))
    source = _read_folded(vectors, set(frequent), most_words)
    if source.keys().isdisjoint(counts):
        raise SumtoneError(f"{vectors} has none of the training words; give vectors for their language")
    lookup = Lookup(list(dict.fromkeys([*frequent, *source]))[:most_words], unknown_rows)
    known = [word for word in lookup.words if word in source]
    found = torch.from_numpy(np.stack([source[word] for word in known]))
    # As in Parikh et al., a word with no vector gets a random one, so that it can still match itself.
    fixed = torch.randn(len(lookup), found.shape[1])
    fixed[lookup.ids(known)] = found - found.mean(dim=0)
    return lookup, WordEmbedding(len(lookup), size, min(tuned, len(lookup)), nn.functional.normalize(fixed))
