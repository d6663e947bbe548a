"""Each system's summaries of a test set, written as the papers do: by the network alone, and unchecked."""

import json
import random
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from sumtone.errors import SumtoneError
from sumtone.experiments.reproduce.papers import System
from sumtone.models.protocols import Prompt
from sumtone.models.saved import load_generator
from sumtone.pipeline.register import BEAMS, Dial
from sumtone.pipeline.restyler import Restyler
from sumtone.store.atomic import atomic_file
from sumtone.store.manifest import Manifest
from sumtone.text.documents import TEXT_COLUMNS, is_blank
from sumtone.text.sentences import split_sentences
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
    _searched: dict[tuple[object, ...], list[list[str]]] = field(
        default_factory=dict
    )  # Systems share models.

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
        asked = "neutral" if Manifest.read(model).control.placement == "none" else style
        for start in range(0, len(documents), _DOCUMENTS_A_REPORT):
            self.progress(system.name, start, len(documents))
            prompts = [Prompt(each.article, asked) for each in documents[start : start + _DOCUMENTS_A_REPORT]]
            if (key := (model, *prompts)) not in self._searched:
                self._searched[key] = [
                    [each.text for each in row] for row in generator.search(prompts, BEAMS)
                ]
            found = self._searched[key]
            if system.finish == "post-process":
                yield from (
                    dial.reworded(dial.ranked(row, style)[0], style, "", lambda _: []) for row in found
                )
            else:
                best = [row[0] for row in found]
                yield from self._restyled(best, style) if system.finish == "restyle" else best
        self.progress(system.name, len(documents), len(documents))

    def _restyled(self, texts: Sequence[str], style: str) -> list[str]:
        """Sentence by sentence, in one batch. A sentence stays where no rewrite is fit."""
        split = [split_sentences(text) for text in texts]
        prompts = [Prompt(sentence, style) for sentences in split for sentence in sentences]
        rewrites = zip(prompts, self._restyler._rewrites(prompts), strict=True)
        written = {prompt.article: rewrite[0] if rewrite else prompt.article for prompt, rewrite in rewrites}
        return [" ".join(written[sentence] for sentence in sentences) for sentences in split]
