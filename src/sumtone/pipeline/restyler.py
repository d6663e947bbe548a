"""Rewriting a text in a register, sentence by sentence, with every fact kept."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from sumtone.errors import SumtoneError
from sumtone.models.protocols import Generator, Hypothesis, Prompt
from sumtone.models.saved import load_generator
from sumtone.pipeline.inputs import as_documents, opening_warnings, to_standard_error
from sumtone.pipeline.register import Dial
from sumtone.pipeline.result import Summary, cited, requested_styles
from sumtone.pipeline.verbatim import verbatim_spans
from sumtone.scorers.facts import Facts
from sumtone.scorers.formality import Lexicon
from sumtone.scorers.quantities import find_numbers
from sumtone.scorers.support import THRESHOLD, Checker, Verdict
from sumtone.store.assets import RESTYLER
from sumtone.text.documents import Document
from sumtone.text.endings import is_finished, word_count
from sumtone.text.reading import prose_passages
from sumtone.text.words import words

_SENTENCES_A_BATCH = 96
# Addresses, paths, identifiers, links and emphasis.
_LITERAL = re.compile(r"[^\s]{0,200}(?:://|@|\w[_/\\]\w|\]\()[^\s]*(?<![.,;:!?])|\*+|(?<!\w)_+|_+(?!\w)")
_PERIOD = re.compile(r"\b(second|minute|hour|day|week|month|year)s?\b")

Rewrite = tuple[str, float]  # With its support.


class Restyler:
    """A loaded model that rewrites without shortening. Make one with `Restyler.load`."""

    def __init__(self, generator: Generator, dial: Dial, checker: Checker | None) -> None:
        self._generator, self._dial, self._checker = generator, dial, checker

    @classmethod
    def load(
        cls,
        model: str | os.PathLike[str] | None = None,
        *,
        check: bool = True,
        progress: Callable[[str], None] | None = None,
    ) -> "Restyler":
        """Load the shipped restyler, or a folder that `sumtone train restyle` wrote."""
        folder, note = RESTYLER if model is None else Path(model), progress or to_standard_error
        dial = Dial.of(folder, "restyle")
        runtime = load_generator(folder, note)
        return cls(runtime, dial, Checker.load(note=note) if check else None)

    def restyle(self, text: str, formality: str) -> Summary:
        """The text in a register. The result's `summary` is the whole rewritten text."""
        if formality == "all":
            raise SumtoneError('restyle gives one text; for all registers, call restyle_many([text], "all")')
        return self.restyle_many([text], formality)[0]

    def restyle_many(self, texts: Iterable[str], formality: str) -> list[Summary]:
        """Rewrites in the order of `texts`, whose positions are their ids; with "all", one a register."""
        return [each for group in self._stream(as_documents(texts, "restyle"), formality) for each in group]

    def _stream(self, documents: Iterable[Document], formality: str | None) -> Iterator[list[Summary]]:
        styles = requested_styles(self._dial.styles, formality)
        for document in documents:
            written = replace(document, text=document.original) if document.original else document
            yield [self._restyled(written, style) for style in styles]

    def _restyled(self, document: Document, style: str) -> Summary:
        passages = prose_passages(document.text)
        rewrites = self._rewrites([Prompt(passage.text, style) for passage in passages])
        pieces, sentences, position = [], [], 0
        for passage, rewrite in zip(passages, rewrites, strict=True):
            original = document.text[passage.start : passage.end]
            text, support = rewrite or (passage.text, 1.0)
            if text == passage.text:
                text = original
            elif passage.text[-1] != original[-1]:  # A list item that had no full stop gets none.
                text = text.removesuffix(".")
            pieces += [document.text[position : passage.start], text]
            sentences.append(cited(text, Verdict(support, None, None), passage, document))
            position = passage.end
        whole = "".join([*pieces, document.text[position:]]).rstrip()
        warnings = opening_warnings(document)
        if kept := rewrites.count(None):
            warnings.append(
                f"{kept:,} of {len(passages):,} sentences stay as they were in the {style} text, "
                "since no rewrite was sure to keep their meaning"
            )
        if not passages:
            warnings.append("nothing was rewritten: headings, tables and code stay as they are")
        summary = Summary(document.id, style, whole, self._dial.score(whole), warnings)
        return replace(summary, supported=True, sentences=sentences) if self._checker else summary

    def _rewrites(self, prompts: Sequence[Prompt]) -> list[Rewrite | None]:
        """For each sentence, the most fitting rewrite that says the same, if there is one."""
        distinct = list(dict.fromkeys(prompts))
        found: dict[Prompt, Rewrite | None] = {}
        for start in range(0, len(distinct), _SENTENCES_A_BATCH):
            batch = distinct[start : start + _SENTENCES_A_BATCH]
            for prompt, hypotheses in zip(
                batch, self._generator.search(batch, self._dial.beams), strict=True
            ):
                found[prompt] = self._best(prompt, hypotheses)
        return [found[prompt] for prompt in prompts]

    def _best(self, prompt: Prompt, hypotheses: list[Hypothesis]) -> Rewrite | None:
        original = prompt.article
        texts = [each.text for each in hypotheses if each.ended and keeps_form(original, each.text)]
        for text in self._dial.ranked(texts, prompt.style):
            if text == original or not self._checker:
                return text, 1.0
            if (support := self._checker.equivalence(original, text)) >= THRESHOLD:
                return text, support
        return None


def keeps_form(original: str, rewrite: str) -> bool:
    """Whether a rewrite has the same names, figures, literal strings and questions, in real words."""
    before, after = word_count(original), word_count(rewrite)
    verbatim = [original[start:end] for start, end in verbatim_spans(original)]
    return (
        0.55 * before - 1 <= after <= 1.7 * before + 3
        and is_finished(original) == is_finished(rewrite)
        and original.count("?") == rewrite.count("?")
        and sorted(_LITERAL.findall(original)) == sorted(_LITERAL.findall(rewrite))
        and all(rewrite.count(text) == original.count(text) for text in verbatim)
        and _periods(original) <= set(_PERIOD.findall(rewrite.lower()))
        and not _coined(original, rewrite)
        and not Facts(original).lacking(rewrite)
        and not Facts(rewrite).lacking(original)
    )


def _periods(text: str) -> set[str]:
    """The units of time that follow a number."""
    after = (_PERIOD.match(text.lower(), number.end + 1) for number in find_numbers(text))
    return {match[1] for match in after if match}


def _coined(original: str, rewrite: str) -> bool:
    """Whether a rewrite brings a word that is not in the lexicon: the model spells by subwords."""
    old, new = ({word.partition("'")[0] for word in words(text)} for text in (original, rewrite))
    known = Lexicon.load().word_score  # It has "doesn" only as "doesn't".
    return any(word.isalpha() and known(word) is None and known(f"{word}'t") is None for word in new - old)
