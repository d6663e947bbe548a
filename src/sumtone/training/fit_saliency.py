"""Training the saliency tagger on SQuAD's sentences and answer spans (Pasunuru & Bansal, section 4)."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from sumtone.errors import require
from sumtone.scorers.lookup import fold, token_spans
from sumtone.scorers.saliency import SHAPES, SUFFIXES, UNKNOWN_ROWS, SaliencyTagger, features
from sumtone.text.sentences import sentence_spans
from sumtone.text.squad import Paragraph, read_paragraphs
from sumtone.training.embedding import WordEmbedding, build_embedding
from sumtone.training.fitting import Schedule, Watcher, check_writable, fit, hold_out

# The paper's vocabulary size. Its 128 and 256 dimensions would make a file of 14 MB.
_WORDS, _WORD_SIZE, _HIDDEN_SIZE = 50_000, 32, 128
_BATCH_TOKENS = 1500
_LOWER_CASED_SHARE = 0.4
_UNKNOWN_SHARE = 0.05


@dataclass(frozen=True)
class MarkedSentence:
    text: str
    tokens: list[str]
    answers: list[range]  # Token positions.

    @property
    def salient(self) -> list[bool]:
        positions = set[int]().union(*self.answers)
        return [position in positions for position in range(len(self.tokens))]


def marked_sentences(paragraphs: Sequence[Paragraph]) -> list[MarkedSentence]:
    """The sentences that hold an answer, or part of one."""
    marked = []
    for paragraph in paragraphs:
        for first, last in sentence_spans(paragraph.text):
            text = paragraph.text[first:last]
            spans = token_spans(text)
            covered = [
                [at for at, (start, end) in enumerate(spans) if first + start < right and first + end > left]
                for left, right in sorted(paragraph.answers)
                if left < last and right > first
            ]
            if answers := [range(positions[0], positions[-1] + 1) for positions in covered if positions]:
                marked.append(MarkedSentence(text, [text[start:end] for start, end in spans], answers))
    return marked


class TaggerNetwork(nn.Module):
    """`SaliencyTagger` with gradients. One logit stands for the paper's softmax over two classes."""

    def __init__(self, word: WordEmbedding, hidden_size: int) -> None:
        super().__init__()
        self.word = word
        self.suffix = nn.Embedding(SUFFIXES, 8)
        self.shape = nn.Embedding(len(SHAPES), 8)
        nn.init.normal_(self.suffix.weight, std=0.1)
        self.dropout = nn.Dropout(0.15)
        self.lstm = nn.LSTM(
            word.learned.embedding_dim + 16, hidden_size, batch_first=True, bidirectional=True
        )
        self.output = nn.Linear(2 * hidden_size, 1)

    def forward(self, ids: Tensor) -> Tensor:
        """(batch, tokens) logits, from the (batch, tokens, 3) features of sentences of one length."""
        words, suffixes, shapes = ids.unbind(dim=2)
        if self.training:
            words = words.masked_fill(torch.rand(words.shape) < _UNKNOWN_SHARE, 0)
        embedded = torch.cat([self.word(words), self.suffix(suffixes), self.shape(shapes)], dim=2)
        logits: Tensor = self.output(self.lstm(self.dropout(embedded))[0])
        return logits.squeeze(2)

    def export(self, words: Sequence[str]) -> SaliencyTagger:
        def both(name: str) -> Tensor:
            return torch.stack([getattr(self.lstm, f"{name}_l0{way}") for way in ("", "_reverse")])

        weights = {
            "word": self.word.table(),
            "suffix": self.suffix.weight,
            "shape": self.shape.weight,
            "input": both("weight_ih").mT,
            "recurrent": both("weight_hh").mT,
            "bias": both("bias_ih") + both("bias_hh"),
            "output": self.output.weight.view(2, -1),
            "output_bias": self.output.bias,
        }
        return SaliencyTagger(words, {name: value.detach().numpy().copy() for name, value in weights.items()})


def fit_saliency(
    files: Sequence[Path], out: Path, vectors: Path | None, schedule: Schedule, watcher: Watcher
) -> float:
    """Write a tagger to `out`, and return its average precision on held-out articles."""
    metrics = require("sklearn.metrics", "train")
    check_writable(out)
    paragraphs, skipped = read_paragraphs(files)
    if skipped:
        watcher.note(f"skipped {skipped:,} answers for not being at their offsets")
    titled = len({paragraph.title for paragraph in paragraphs}) > 1
    split = hold_out(paragraphs, lambda one: one.title if titled else one.text, "paragraphs with answers")
    training, held_out = map(marked_sentences, split)
    watcher.note(f"{len(training):,} sentences to train on, {len(held_out):,} held out")
    torch.manual_seed(schedule.seed)
    counts = Counter(fold(token) for sentence in training for token in sentence.tokens)
    lookup, embedding = build_embedding(
        counts, vectors, most_words=_WORDS, size=_WORD_SIZE, unknown_rows=UNKNOWN_ROWS, tuned=2000
    )
    network = TaggerNetwork(embedding, _HIDDEN_SIZE)

    def encode(sentences: Sequence[MarkedSentence]) -> list[tuple[Tensor, Tensor, Tensor]]:
        """Features as written, features in lower case, and labels, by length so that nothing is padded."""
        groups = defaultdict(list)
        for sentence in sentences:
            lowered = [token.lower() for token in sentence.tokens]
            encoded = features(sentence.tokens, lookup), features(lowered, lookup), sentence.salient
            groups[len(lowered)].append(encoded)
        stacked = [
            [torch.from_numpy(np.array(part)) for part in zip(*group, strict=True)]
            for group in groups.values()
        ]
        return [(cased, lowered, labels.float()) for cased, lowered, labels in stacked]

    training_groups, held_out_groups = encode(training), encode(held_out)

    def batches(_: random.Random) -> list[tuple[Tensor, Tensor]]:
        dealt = []
        for cased, lowered, labels in training_groups:
            ids = torch.where(torch.rand(len(cased), 1, 1) < _LOWER_CASED_SHARE, lowered, cased)
            for rows in torch.randperm(len(ids)).chunk(-(-labels.numel() // _BATCH_TOKENS)):
                dealt.append((ids[rows], labels[rows]))
        return dealt

    def loss(batch: tuple[Tensor, Tensor]) -> Tensor:
        # Over a constant, so that a token in a small batch counts no more than any other.
        total = nn.functional.binary_cross_entropy_with_logits(network(batch[0]), batch[1], reduction="sum")
        return total / _BATCH_TOKENS

    def validate() -> float:
        """The mean over text as written and in lower case."""
        labels = torch.cat([group[2].flatten() for group in held_out_groups])
        logits = [torch.cat([network(group[case]).flatten() for group in held_out_groups]) for case in (0, 1)]
        return float(np.mean([metrics.average_precision_score(labels, scores) for scores in logits]))

    score = fit(
        network,
        batches,
        loss,
        validate,
        metric="average precision",
        learning_rate=5e-3,
        schedule=schedule,
        watcher=watcher,
    )
    network.export(lookup.words).save(out)
    return score
