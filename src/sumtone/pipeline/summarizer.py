"""From documents to summaries: choose what to read, search, check, mend, and edit."""

import os
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from sumtone.errors import SumtoneError
from sumtone.models.protocols import Generator, Prompt
from sumtone.models.saved import load_generator
from sumtone.pipeline.draft import Draft
from sumtone.pipeline.editing import Editor
from sumtone.pipeline.inputs import as_documents, to_standard_error
from sumtone.pipeline.register import BEAMS, Dial, Rewording
from sumtone.pipeline.result import Summary, requested_styles
from sumtone.pipeline.selection import highlights, plan
from sumtone.scorers.support import Checker, Grounds
from sumtone.store.assets import DEFAULT_MODEL
from sumtone.store.manifest import EDITOR
from sumtone.text.documents import Document
from sumtone.text.endings import word_count
from sumtone.text.passage import joined

DOCUMENTS_A_BATCH = 16
# Given less than a summary's worth of text, any model makes the rest up.
_TOO_SHORT = 40
TOO_SHORT_FOR_SHIPPED = 100  # It was trained on nothing shorter, and there it errs more than a selection.
_EDITED_STYLES = ["formal", "neutral", "informal"]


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
        editor: Editor | None = None,
        too_short: int = _TOO_SHORT,
    ) -> None:
        self._too_short = too_short
        self._generator, self._dial, self._checker, self._editor = generator, dial, checker, editor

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

        With `check`, each sentence is checked against its source. The `rerank` most probable summaries are
        the candidates. `reword` swaps words where they fit, by the model's editor if it has one; blindly,
        as in Chawla et al.; or not at all. The first use of a model downloads and converts it, and tells
        `progress`, or else standard error, of each step.
        """
        folder, note = DEFAULT_MODEL if model is None else Path(model), progress or to_standard_error
        dial = Dial.of(folder, "summarize", rerank, reword)
        edits = (folder / EDITOR).is_file()
        if edits and dial.styles != _EDITED_STYLES:
            raise SumtoneError(f"an editor has no use for the styles {dial.styles}; remove {folder / EDITOR}")
        runtime = load_generator(folder, note)
        checker = Checker.load(note=note) if check else None
        if not edits:
            return cls(runtime, dial, checker)
        editor = Editor.load(folder / EDITOR, dial.lexicon, checker, note) if reword == "fitting" else None
        return cls(runtime, dial, checker, editor, TOO_SHORT_FOR_SHIPPED)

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
        if self._editor is None:
            drafted = zip(
                self._drafts(orders), (style for each in orders for style in each.styles), strict=True
            )
            return [draft.finish().summary(style, self._dial) for draft, style in drafted]

        # The registers share one plain summary, so they differ in wording alone.
        drafts = self._drafts([order._replace(styles=["neutral"]) for order in orders])
        return [
            (plain if style == "neutral" else plain.edited(style, self._editor)).summary(style, self._dial)
            for order, plain in zip(orders, map(Draft.finish, drafts), strict=True)
            for style in order.styles
        ]

    def _drafts(self, orders: list[Order]) -> list[Draft]:
        """One for each order and style."""
        drafts: list[Draft] = []
        sections: list[tuple[Draft, Prompt]] = []
        for document, styles, max_words in orders:
            grounds = Grounds(document.text)
            current = {at: each for at, each in enumerate(grounds.passages) if at not in grounds.stale}
            overruling = {grounds.passages[at] for at in grounds.stale.values()}
            sources = [joined(section) for section in plan([*current.values()], max_words, overruling)]
            length = sum(map(word_count, sources))
            short = length < self._too_short
            quoted = set(highlights([*current.values()], max_words, overruling) if short else ())
            for style in styles:
                drafts.append(draft := Draft(document, grounds, style, max_words, self._dial, self._checker))
                if short:
                    draft.quote([at for at, passage in current.items() if passage in quoted], length)
                else:
                    sections += [(draft, Prompt(source, style)) for source in sources]

        found = self._generator.search([prompt for _, prompt in sections], self._dial.beams)
        for (draft, prompt), hypotheses in zip(sections, found, strict=True):
            draft.add(prompt.article, hypotheses, self._generator)
        return drafts
