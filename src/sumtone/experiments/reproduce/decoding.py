"""Each system's summaries of a test set, written as the papers do: by the network alone, and unchecked."""

import json
import random
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from sumtone.errors import SumtoneError
from sumtone.experiments.reproduce.papers import System
from sumtone.models.protocols import Prompt
from sumtone.models.saved import load_generator
from sumtone.pipeline.register import BEAMS, Dial
from sumtone.pipeline.restyler import Restyler
from sumtone.store.atomic import atomic_file
from sumtone.text.documents import TEXT_COLUMNS, is_blank
from sumtone.text.summary_pairs import SUMMARY_COLUMNS
from sumtone.text.tables import read_rows

_DOCUMENTS_A_REPORT = 64


@dataclass(frozen=True)
class Held:
    """A test document."""

    id: str
    article: str
    references: list[str]


def read_test_set(path: Path, count: int | None, trained_on: Container[int]) -> list[Held]:
    """A seeded sample of a table, less the articles whose `hash` is in `trained_on`."""
    documents = []
    for row in read_rows(path):
        article, references = row.text(*TEXT_COLUMNS), row.texts(*SUMMARY_COLUMNS)
        if not is_blank(article) and hash(article) not in trained_on:
            documents.append(Held(str(row.get("id") or row.line), article, references))
    if not documents:
        raise SumtoneError(f"{path} has no article that was not trained on; give a test set")
    return random.Random(0).sample(documents, count) if count and count < len(documents) else documents


@dataclass
class Decoder:
    note: Callable[[str], None]
    progress: Callable[[str, float, float], None]

    def summaries(
        self, system: System, model: Path, style: str, documents: Sequence[Held], kept: Path
    ) -> list[str]:
        """What `kept` holds, which is written first if it does not hold these documents."""
        ids = [document.id for document in documents]
        if not kept.exists() or [row.text("id") for row in read_rows(kept)] != ids:
            self.note(f"Summarizing with {system.name}")
            rows = zip(ids, self._written(system, model, style, documents), strict=True)
            lines = [json.dumps({"id": name, "summary": text}) + "\n" for name, text in rows]
            with atomic_file(kept) as scratch:
                scratch.write_text("".join(lines), encoding="utf-8")
        return [row.text("summary") for row in read_rows(kept)]

    @cached_property
    def _restyler(self) -> Restyler:
        return Restyler.load(check=False, progress=self.note)

    def _written(self, system: System, model: Path, style: str, documents: Sequence[Held]) -> Iterator[str]:
        generator, dial = load_generator(model), Dial.of(model, "summarize", rewording="blind")
        for start in range(0, len(documents), _DOCUMENTS_A_REPORT):
            self.progress(system.name, start, len(documents))
            prompts = [Prompt(each.article, style) for each in documents[start : start + _DOCUMENTS_A_REPORT]]
            for prompt, hypotheses in zip(prompts, generator.search(prompts, BEAMS), strict=True):
                texts = [each.text for each in hypotheses]
                if system.finish == "post-process":
                    yield dial.reworded(dial.ranked(texts, style)[0], style, prompt.article, lambda _: [])
                elif system.finish == "restyle" and not is_blank(texts[0]):
                    yield self._restyler.restyle(texts[0], style).summary
                else:
                    yield texts[0]
        self.progress(system.name, len(documents), len(documents))
