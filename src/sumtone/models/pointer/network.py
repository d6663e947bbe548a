"""The network's layers, and its pass over given summaries (Chawla et al., section 3)."""

from dataclasses import dataclass, fields

import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid

from sumtone.models.pointer.attention import attend
from sumtone.models.pointer.output import word_log_probs
from sumtone.models.pointer.vocabulary import END, UNKNOWN

# Rows of the embedding that are read but never written, before those of the vocabulary.
UNKNOWN_ROW, START_ROW, FIRST_INDICATOR, RESERVED_ROWS = 0, 1, 2, 8
_NEVER = 1e-30  # A probability of 0 has no finite logarithm or gradient.


@dataclass(frozen=True)
class Encoded:
    """A batch after the encoder, a row for each prompt."""

    source: Tensor  # (rows, length), ids in each document's extended vocabulary
    padding: Tensor  # (rows, length)
    states: Tensor  # (rows, length, 2 * hidden)
    keys: Tensor  # (rows, length, 2 * hidden)
    memory: Tensor  # (rows, 2 * hidden), the decoder's first state and cell
    start: Tensor  # (rows,), the embedding row that the decoder reads first

    def __getitem__(self, rows: Tensor) -> "Encoded":
        return Encoded(*(getattr(self, field.name)[rows] for field in fields(self)))


class Network(nn.Module):
    """It has no dropout, and stays in training mode: in any other, cuDNN's LSTM has no backward pass."""

    def __init__(self, words: int, embedding: int, hidden: int) -> None:
        super().__init__()
        self.words = words
        self.embedding = nn.Embedding(RESERVED_ROWS + words, embedding)
        # Two LSTMs over padded rows run fused on a CPU; one bidirectional LSTM over packed rows does not.
        self.onward = nn.LSTM(embedding, hidden, batch_first=True)
        self.backward = nn.LSTM(embedding, hidden, batch_first=True)
        self.bridge = nn.Linear(2 * hidden, 2 * hidden)
        self.decoder = nn.LSTM(embedding, hidden, batch_first=True)
        self.key = nn.Linear(2 * hidden, 2 * hidden, bias=False)
        self.query = nn.Linear(hidden, 2 * hidden)
        self.v = nn.Parameter(torch.randn(2 * hidden) / (2 * hidden) ** 0.5)
        self.coverage = nn.Parameter(torch.zeros(2 * hidden))  # At zero, the mechanism is off.
        self.cue = nn.Parameter(torch.zeros(2 * hidden, 2 * hidden))  # Only style indicators train it.
        self.gate = nn.Linear(3 * hidden + embedding, 1)
        self.blend = nn.Linear(3 * hidden, hidden)
        self.output = nn.Linear(hidden, words)
        nn.init.normal_(self.embedding.weight, std=0.3)

    def rows(self, ids: Tensor) -> Tensor:
        """The embedding row of each id. A copied word is read as unknown."""
        return torch.where((ids >= END) & (ids < self.words), ids + RESERVED_ROWS, UNKNOWN_ROW)

    def read(self, rows: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """The encoder's states, (documents, length, 2 * hidden), and the decoder's first memory."""
        documents = torch.arange(len(rows), device=rows.device)
        places = torch.arange(rows.shape[1], device=rows.device)
        mirrored = documents[:, None], (lengths[:, None] - 1 - places) % rows.shape[1]
        embedded = self.embedding(rows)
        onward, backward = self.onward(embedded)[0], self.backward(embedded[mirrored])[0]
        last = torch.cat([onward[documents, lengths - 1], backward[documents, lengths - 1]], dim=1)
        return torch.cat([onward, backward[mirrored]], dim=2), self.bridge(last).tanh()

    def first_state(self, memory: Tensor) -> tuple[Tensor, Tensor]:
        state, cell = memory[None].chunk(2, dim=2)
        return state.contiguous(), cell.contiguous()

    def coverage_weight(self) -> Tensor | None:
        return self.coverage if self.coverage.any() else None

    def mixed(self, context: Tensor, state: Tensor, embedded: Tensor) -> tuple[Tensor, Tensor]:
        """What the output layer reads, and the log-odds of generating rather than copying (Eq. 1)."""
        both = torch.cat([context, state], dim=-1)
        return self.blend(both), self.gate(torch.cat([both, embedded], dim=-1))[..., 0]

    def forward(
        self, encoded: Encoded, targets: Tensor, real: Tensor, weight: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        """Each target's log-probability by Eq. 2, or 0 for padding and `UNKNOWN`; and the attention.

        targets, real: (rows, steps). weight: the coverage's, if it is used.
        """
        embedded = self.embedding(torch.cat([encoded.start[:, None], self.rows(targets[:, :-1])], dim=1))
        states, _ = self.decoder(embedded, self.first_state(encoded.memory))
        steps = real.sum(dim=1).tolist()
        attention = attend(encoded.keys, encoded.padding, self.query(states), steps, self.v, weight)
        blended, odds = self.mixed(attention @ encoded.states, states, embedded)

        copied = (attention * (encoded.source[:, None] == targets[..., None])).sum(dim=2)
        generated = torch.full_like(copied, -torch.inf)
        known = real & (targets != UNKNOWN)
        if (listed := known & (targets < self.words)).any():
            generated[listed] = word_log_probs(blended[listed], self.output, targets[listed])
        either = torch.logaddexp(logsigmoid(odds) + generated, logsigmoid(-odds) + (copied + _NEVER).log())
        return either * known, attention
