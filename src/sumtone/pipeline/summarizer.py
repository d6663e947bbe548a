"""From documents to summaries: choose what to read, search, check, and mend."""

import os
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from sumtone.errors import SumtoneError
from sumtone.models.protocols import Generator, Prompt
from sumtone.models.saved import load_generator
from sumtone.pipeline.draft import Draft
from sumtone.pipeline.inputs import as_documents, to_standard_error
from sumtone.pipeline.register import BEAMS, Dial, Rewording
from sumtone.pipeline.restyler import Restyler, Rewrite
from sumtone.pipeline.result import Summary, requested_styles
from sumtone.pipeline.selection import highlights, plan
from sumtone.scorers.support import Checker, Grounds
from sumtone.store.assets import DEFAULT_MODEL, RESTYLER
from sumtone.text.documents import Document
from sumtone.text.endings import word_count
from sumtone.text.passage import joined

DOCUMENTS_A_BATCH = 16
# Given less than a summary's worth of text, any model makes the rest up.
_TOO_SHORT = 40
TOO_SHORT_FOR_SHIPPED = 100  # It was trained on nothing shorter, and there it errs more than a selection.


class Order(NamedTuple):
    """A document, and the summaries wanted of it. Those in one batch may differ."""

    document: Document
    styles: list[str]
    max_words: int | None


class Summarizer:
    """A loaded model. Make one with `Summarizer.load`."""

    def __init__(
        self,
        generator: Generator,
        dial: Dial,
        checker: Checker | None = None,
        restyler: Restyler | None = None,
        too_short: int = _TOO_SHORT,
    ) -> None:
        self._too_short = too_short
        self._generator, self._dial, self._checker, self._restyler = generator, dial, checker, restyler

    @classmethod
    def load(
        cls,
        model: str | os.PathLike[str] | None = None,
        *,
        check: bool = True,
        rerank: int = BEAMS,
        reword: Rewording = "fitting",
        progress: Callable[[str], None] | None = None,
    ) -> "Summarizer":
        """Load the shipped model, or a folder that `sumtone train` wrote.

        With `check`, each sentence is checked against its source. The oracle chooses among the `rerank`
        most probable summaries. `reword` swaps listed words where they fit, blindly as in Chawla et al.,
        or not at all. The first use of a model downloads and converts it, and tells `progress`, or else
        standard error, of each step.
        """
        from sumtone.models.runtime import converted

        folder, note = DEFAULT_MODEL if model is None else Path(model), progress or to_standard_error
        dial = Dial.of(folder, "summarize", rerank, reword)
        runtime = load_generator(folder, note)
        checker = Checker.load(note=note) if check else None
        if model is not None:  # The shipped restyler would bring its own large base, and its own styles.
            return cls(runtime, dial, checker)
        converted(RESTYLER, note=note)  # Now, so that no later document needs torch.
        restyler = Restyler(lambda: load_generator(RESTYLER, note), dial, checker)
        return cls(runtime, dial, checker, restyler, TOO_SHORT_FOR_SHIPPED)

    def summarize(self, text: str, formality: str | None = None, *, max_words: int | None = None) -> Summary:
        """One summary, in the neutral register unless another is named."""
        if formality == "all":
            raise SumtoneError(
                'summarize gives one summary; for all registers, call summarize_many([text], "all")'
            )
        return self.summarize_many([text], formality, max_words=max_words)[0]

    def summarize_many(
        self, texts: Iterable[str], formality: str | None = None, *, max_words: int | None = None
    ) -> list[Summary]:
        """Summaries in the order of `texts`, whose positions are their ids; with "all", one a register."""
        documents = as_documents(texts, "summarize")
        return [summary for group in self._stream(documents, formality, max_words) for summary in group]

    def _stream(
        self, documents: Iterable[Document], formality: str | None, max_words: int | None
    ) -> Iterator[list[Summary]]:
        """Each document's summaries."""
        if max_words is not None and max_words < 1:
            raise SumtoneError(f"a summary cannot have {max_words} words; give a positive max_words")
        styles = requested_styles(self._dial.styles, formality)
        remaining = iter(documents)
        while batch := list(islice(remaining, DOCUMENTS_A_BATCH)):
            summaries = self._batch([Order(document, styles, max_words) for document in batch])
            yield from (summaries[at : at + len(styles)] for at in range(0, len(summaries), len(styles)))

    def _batch(self, orders: list[Order]) -> list[Summary]:
        drafts: list[Draft] = []
        sections: list[tuple[Draft, Prompt]] = []
        for document, styles, max_words in orders:
            grounds = Grounds(document.text)
            current = {at: each for at, each in enumerate(grounds.passages) if at not in grounds.stale}
            overruling = {grounds.passages[at] for at in grounds.stale.values()}
            sources = [joined(section) for section in plan([*current.values()], max_words, overruling)]
            short = sum(map(word_count, sources)) < self._too_short
            quoted = set(highlights([*current.values()], max_words, overruling) if short else ())
            for style in styles:
                drafts.append(draft := Draft(document, grounds, style, max_words, self._dial, self._checker))
                if short:
                    draft.quote([at for at, passage in current.items() if passage in quoted])
                else:
                    sections += [(draft, Prompt(source, style)) for source in sources]

        found = self._generator.search([prompt for _, prompt in sections], self._dial.beams)
        for (draft, prompt), hypotheses in zip(sections, found, strict=True):
            draft.add(prompt.article, hypotheses, self._generator)
        # A text that is too short to summarize may not grow.
        restyled = {
            quoted: self._restyled([draft for draft in drafts if draft.quoted == quoted], longer=not quoted)
            for quoted in (False, True)
        }
        return [draft.finish(restyled[draft.quoted]) for draft in drafts]

    def _restyled(self, drafts: list[Draft], *, longer: bool) -> dict[Prompt, Rewrite | None]:
        if self._restyler is None:
            return {}
        excerpts = [prompt for draft in drafts for prompt in draft.excerpts]
        return dict(zip(excerpts, self._restyler._rewrites(excerpts, longer=longer), strict=True))
