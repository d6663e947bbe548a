"""Training documents, their style labels, and the order in which they are seen."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import starmap
from pathlib import Path
from typing import Any

import numpy as np

from sumtone.errors import SumtoneError
from sumtone.models.protocols import Prompt
from sumtone.text.parallel import read_parallel
from sumtone.text.tables import read_rows
from sumtone.training.oracle import Oracle
from sumtone.training.recipe import Data, Style

_BATCHES_A_POOL = 32
_KEPT_AS_IT_IS = 5  # One source in this many is also its own target. More would teach mere copying.


@dataclass(frozen=True)
class Example:
    prompt: Prompt
    reference: str
    columns: dict[str, Any]


Document = list[Example]  # One for each summary that its row has.


@dataclass(frozen=True)
class Corpus:
    train: list[Document]
    validation: list[Document]
    skipped: int

    def digest(self) -> str:
        running = hashlib.sha256()
        for split in (self.train, self.validation):
            for example in examples_of(split):
                running.update(
                    json.dumps([example.prompt.article, example.prompt.style, example.reference]).encode()
                )
            running.update(b"\n")
        return running.hexdigest()


def examples_of(documents: Sequence[Document]) -> list[Example]:
    return [example for document in documents for example in document]


@dataclass(frozen=True)
class _Row:
    article: str
    summaries: dict[str | None, str]  # None is the key of a summary that the oracle must label.
    columns: dict[str, Any]


def _read(path: Path, data: Data, classes: list[str]) -> tuple[list[_Row], int]:
    rows, skipped = [], 0
    for row in read_rows(path):
        article = row.text(data.article_field)
        row.text(data.summary_field, *classes)  # Lists the columns present if none of these is.
        texts: dict[str | None, str] = {
            name: row.text(name).strip() for name in classes if row.get(name) is not None
        }
        if not any(texts.values()) and row.get(data.summary_field) is not None:
            texts = {None: row.text(data.summary_field).strip()}
        summaries = {name: text for name, text in texts.items() if text}
        if article.strip() and summaries:
            rows.append(_Row(article, summaries, row.fields))
        else:
            skipped += 1
    if not rows:
        raise SumtoneError(f"{path} has no row with both an article and a summary; check the file")
    return rows, skipped


def load_corpus(data: Data, style: Style, oracle: Oracle) -> Corpus:
    """Read both splits. A row's only summary is labelled by the oracle (Chawla et al., section 4.2)."""
    if data.task == "restyle":
        return _restyling_corpus(data, style.classes)
    train, skipped = _read(Path(data.train), data, style.classes)
    validation, also_skipped = _read(Path(data.validation), data, style.classes)
    thresholds = style.thresholds
    lone = [row.summaries[None] for row in train + validation if None in row.summaries]
    sample = [text for row in train for text in row.summaries.values()] if lone and not thresholds else []
    texts = list(dict.fromkeys(lone + sample))
    scores = dict(zip(texts, oracle(texts), strict=True))
    if sample:
        thresholds = np.quantile([scores[text] for text in sample], style.quantiles).tolist()

    def label(summary: str) -> str:
        assert thresholds is not None
        score = scores[summary]
        return style.classes[0 if score > thresholds[1] else 2 if score < thresholds[0] else 1]

    def document(row: _Row) -> Document:
        return [
            Example(Prompt(row.article, name or label(summary)), summary, row.columns)
            for name, summary in row.summaries.items()
        ]

    return Corpus([*map(document, train)], [*map(document, validation)], skipped + also_skipped)


def _restyling_corpus(data: Data, classes: list[str]) -> Corpus:
    """Each set of parallel sentences gives one source, each class in turn, and the others as targets."""

    def document(index: int, texts: dict[str, str]) -> Document:
        source = list(texts)[index % len(texts)]
        targets = [name for name in texts if name != source or index % _KEPT_AS_IT_IS == 0]
        return [Example(Prompt(texts[source], name), texts[name], texts) for name in targets]

    (train, skipped), (validation, also_skipped) = (
        read_parallel(Path(path), classes) for path in (data.train, data.validation)
    )
    return Corpus(
        [*starmap(document, enumerate(train))],
        [*starmap(document, enumerate(validation))],
        skipped + also_skipped,
    )


def seeded_subset(documents: list[Document], size: int | None, seed: int) -> list[Document]:
    if size is None or size >= len(documents):
        return documents
    return [
        documents[index] for index in sorted(np.random.default_rng(seed).permutation(len(documents))[:size])
    ]


class Batches:
    """A stage's batches as a function of the step, so that resuming needs no state."""

    def __init__(self, documents: list[Document], size: int, seed: Sequence[int]) -> None:
        self._documents, self._size, self._seed = documents, size, seed
        self.per_epoch = -(-len(documents) // size)
        self._epoch = lru_cache(maxsize=1)(self._shuffle)

    def _shuffle(self, epoch: int) -> list[list[int]]:
        """Batch documents of like length, which wastes less on padding, then shuffle the batches."""
        generator = np.random.default_rng([*self._seed, epoch])
        order = generator.permutation(len(self._documents)).tolist()
        batches = []
        for start in range(0, len(order), self._size * _BATCHES_A_POOL):
            pool = order[start : start + self._size * _BATCHES_A_POOL]
            pool.sort(key=lambda index: len(self._documents[index][0].prompt.article))
            batches += [pool[first : first + self._size] for first in range(0, len(pool), self._size)]
        return [batches[index] for index in generator.permutation(len(batches))]

    def at(self, step: int) -> list[Example]:
        epoch, position = divmod(step, self.per_epoch)
        return examples_of([self._documents[index] for index in self._epoch(epoch)[position]])
