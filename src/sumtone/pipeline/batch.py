"""Many documents, some of which may be unreadable, in batches that a later run can take up."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Self

from sumtone.errors import SumtoneError
from sumtone.pipeline.audit import Audited
from sumtone.pipeline.result import Summary
from sumtone.pipeline.summarizer import DOCUMENTS_A_BATCH
from sumtone.store.manifest import EDITOR, LEXICON, MANIFEST, WEIGHTS
from sumtone.text.documents import Document, Failure
from sumtone.text.sources import Source, fingerprint


@dataclass(frozen=True)
class Summarized:
    """One document in each register that was asked for."""

    id: str | int
    title: str
    summaries: list[Summary]


@dataclass(frozen=True)
class Tally:
    """How far a run has come. `last` is the id of the latest document."""

    done: int = 0
    failed: int = 0
    last: str | int | None = None

    @property
    def seen(self) -> int:
        return self.done + self.failed

    @property
    def exit_status(self) -> int:
        return 0 if not self.failed else 1 if self.done else 2

    def after(self, result: Summarized | Audited | Failure) -> "Tally":
        failed = isinstance(result, Failure)
        return Tally(self.done + (not failed), self.failed + failed, result.id)


@dataclass(frozen=True)
class Shard:
    """Every `count`th batch, beginning with batch `number`, counted from 1.

    Whole batches are dealt out, since in int8 a summary depends on the others in its batch.
    """

    number: int = 1
    count: int = 1

    @classmethod
    def parse(cls, text: str) -> Self:
        found = re.fullmatch(r"(\d{1,9})/(\d{1,9})", text.strip())
        if not found or not 1 <= int(found[1]) <= int(found[2]):
            raise SumtoneError(f"--shard takes I/N with I from 1 to N, such as 1/4; it was given {text!r}")
        return cls(int(found[1]), int(found[2]))

    def of(self, items: Iterable[Document | Failure]) -> Iterator[Document | Failure]:
        return (item for position, item in enumerate(items) if self._has(position))

    def size(self, total: int) -> int:
        return sum(map(self._has, range(total)))

    def _has(self, position: int) -> bool:
        return position // DOCUMENTS_A_BATCH % self.count == self.number - 1


Work = Callable[[list[Document]], Iterator[list[Summary]]]


def in_batches(
    items: Iterable[Document | Failure], load: Callable[[], Work], start: Tally
) -> Iterator[list[Summarized | Failure]]:
    """The results after `start`, in order. No model is loaded until a document needs it.

    In int8 a summary depends on the others in its batch, so `start` must be the tally after a whole one.
    """
    work = cache(load)
    remaining = iter(items)
    # The same files can give other documents, as when a missing extra has been installed since.
    if start.seen and [item.id for item in deque(islice(remaining, start.seen), maxlen=1)] != [start.last]:
        raise SumtoneError("the inputs no longer give the same documents; delete the output to start again")
    while batch := list(islice(remaining, DOCUMENTS_A_BATCH)):
        documents = [item for item in batch if isinstance(item, Document)]
        summaries = work()(documents) if documents else iter(())
        yield [
            item if isinstance(item, Failure) else Summarized(item.id, item.title, next(summaries))
            for item in batch
        ]


def run_identity(sources: Sequence[Source], model: Path) -> dict[str, object]:
    """What a run's results depend on, besides its options."""
    files = map(Path, (MANIFEST, WEIGHTS, LEXICON, EDITOR))
    return {
        "its inputs": fingerprint(sources),
        "its model": fingerprint([Source(path, model / path) for path in files]),
        "its version of sumtone": f"{version('sumtone')}, batches of {DOCUMENTS_A_BATCH}",
    }
