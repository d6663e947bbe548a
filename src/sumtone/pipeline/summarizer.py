"""From documents to summaries: search, fit the length, re-rank, reword."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Literal, get_args

from sumtone.errors import SumtoneError
from sumtone.models.protocols import Generator, Hypothesis, Prompt
from sumtone.pipeline.length import fitting, shortened
from sumtone.pipeline.reword import reword, reword_blindly
from sumtone.scorers.formality import Lexicon
from sumtone.store.assets import ASSETS
from sumtone.store.manifest import LEXICON, Manifest, style_signs
from sumtone.text.documents import Document, plain_text
from sumtone.text.endings import word_count
from sumtone.text.language import is_foreign

DEFAULT_MODEL = ASSETS / "model"
BEAMS = 4
DOCUMENTS_A_BATCH = 16
# Given less than a summary's worth of text, the model makes the rest up.
_TOO_SHORT = 40

Rewording = Literal["fitting", "blind", "none"]


@dataclass(frozen=True)
class Summary:
    """One document in one register. The fields are those of `sumtone summarize --json`."""

    id: str | int
    formality: str
    summary: str
    formality_score: float
    warnings: list[str]


def requested_styles(known: Sequence[str], formality: str | None) -> list[str]:
    if formality == "all":
        return list(known)
    if formality is not None and formality not in known:
        raise SumtoneError(f"this model has no register {formality!r}; choose {', '.join(known)} or all")
    return [formality or known[len(known) // 2]]


class Summarizer:
    """A loaded model. Make one with `Summarizer.load`."""

    def __init__(
        self, generator: Generator, styles: list[str], lexicon: Lexicon, rerank: int, reword: Rewording
    ) -> None:
        self._generator, self._lexicon = generator, lexicon
        self._signs = style_signs(styles)
        self._rerank, self._rewording = rerank, reword

    @classmethod
    def load(
        cls,
        model: str | os.PathLike[str] | None = None,
        *,
        rerank: int = BEAMS,
        reword: Rewording = "fitting",
        progress: Callable[[str], None] | None = None,
    ) -> "Summarizer":
        """Load the shipped model, or a folder that `sumtone train` wrote.

        The oracle chooses among the `rerank` most probable summaries. `reword` swaps listed words where
        they fit, blindly as in Chawla et al., or not at all. The first use of a model downloads and
        converts it, and tells `progress`, or else standard error, of each step.
        """
        from sumtone.models.runtime import Runtime

        if not 1 <= rerank <= 32:
            raise SumtoneError(f"cannot re-rank {rerank} summaries; choose from 1 to 32")
        if reword not in get_args(Rewording):
            raise SumtoneError(f"unknown way to reword, {reword!r}; choose {', '.join(get_args(Rewording))}")
        folder = DEFAULT_MODEL if model is None else Path(model)
        manifest = Manifest.read(folder)
        lexicon = Lexicon.load(folder / LEXICON if manifest.own_lexicon else None)
        return cls(
            Runtime(folder, note=progress or _to_standard_error), manifest.styles, lexicon, rerank, reword
        )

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
        if isinstance(texts, str):
            raise SumtoneError("summarize_many takes a list of texts; for one text, call summarize")
        documents = []
        for index, text in enumerate(texts):
            if not isinstance(text, str):
                raise SumtoneError(f"text {index} is {type(text).__name__}; give a str")
            documents.append(Document(index, plain_text(text, f"text {index}")))
        return [summary for group in self._stream(documents, formality, max_words) for summary in group]

    def _stream(
        self, documents: Iterable[Document], formality: str | None, max_words: int | None
    ) -> Iterator[list[Summary]]:
        """Each document's summaries."""
        if max_words is not None and max_words < 1:
            raise SumtoneError(f"a summary cannot have {max_words} words; give a positive max_words")
        styles = requested_styles(list(self._signs), formality)
        remaining = iter(documents)
        while batch := list(islice(remaining, DOCUMENTS_A_BATCH)):
            prompts = [
                Prompt(each.text, style) for each in batch for style in styles if not _is_short(each.text)
            ]
            found = dict(zip(prompts, self._generator.search(prompts, max(BEAMS, self._rerank)), strict=True))
            for document in batch:
                yield [
                    self._finish(document, style, found.get(Prompt(document.text, style)), max_words)
                    for style in styles
                ]

    def _finish(
        self, document: Document, style: str, hypotheses: list[Hypothesis] | None, max_words: int | None
    ) -> Summary:
        score = partial(self._generator.score, Prompt(document.text, style))
        warnings = list(document.warnings)
        if is_foreign(document.text):
            warnings.append("the text does not seem to be English, and the model is for English only")
        if hypotheses is None:
            warnings.append("the text is too short to summarize, so it keeps its own sentences")
            hypotheses = [Hypothesis(" ".join(document.text.split()), ended=True)]
        elif (read := self._generator.words_read(document.text)) is not None:
            warnings.append(
                f"only the first {read:,} of {word_count(document.text):,} words fit the model's window; "
                "summarize the rest separately"
            )

        if candidates := fitting(hypotheses, max_words)[: self._rerank]:
            # Of equals `max` takes the first, so the neutral register keeps the most probable.
            text = max(candidates, key=lambda candidate: self._signs[style] * self._lexicon.score(candidate))
        elif written := [each.text for each in hypotheses if each.text]:
            text = shortened(written[0], max_words, score)
            warnings.append("no whole sentence fit, so one was ended early and may have lost a qualification")
        else:
            text = ""
            warnings.append("the model wrote nothing; it may need more training")

        reworded = self._reword(text, style, document.text, lambda texts: [*map(sum, score(texts))])
        if max_words is None or word_count(reworded) <= max_words:
            text = reworded
        return Summary(document.id, style, text, round(self._lexicon.score(text), 4), warnings)

    def _reword(
        self, text: str, style: str, source: str, likelihood: Callable[[list[str]], list[float]]
    ) -> str:
        if self._rewording == "none" or (style != "formal" and style != "informal"):
            return text
        direction: Literal["formal", "informal"] = "formal" if style == "formal" else "informal"
        if self._rewording == "blind":
            return reword_blindly(text, direction)
        return reword(text, direction, likelihood, source=source)


def _to_standard_error(message: str) -> None:
    print(message, file=sys.stderr)


def _is_short(text: str) -> bool:
    return len(text.split(maxsplit=_TOO_SHORT)) < _TOO_SHORT
