"""Putting a plain sentence into a register by substitutions from a phrasebook, and by nothing else."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from sumtone.models.editor.phrases import Edit, Phrasebook, applied
from sumtone.pipeline.verbatim import verbatim_spans
from sumtone.scorers.facts import Facts
from sumtone.scorers.formality import Lexicon
from sumtone.scorers.support import THRESHOLD, Checker
from sumtone.text.endings import word_count

CONFIDENCE = 0.75  # That an edit is good. Lower gives more register, and more mistakes.
_MOST_OFFERS = 200  # The network's cost grows with their square.
# The network takes this "so" for a result, and makes it "therefore".
_PURPOSE = re.compile(r"\bso(?= (?:[^\s,]+ ){1,4}(?:can|could) )")
_HISSES = re.compile(r"(?:[sxz]|[cs]h|[csgz]e) $")  # Nobody shortens "which is" or "the price has".


class Scorer(Protocol):
    @property
    def phrasebook(self) -> Phrasebook: ...

    def odds(self, sentence: str, edits: Sequence[Edit]) -> list[float]:
        """Each edit's log-odds of being good."""


class Edited(NamedTuple):
    text: str
    support: float


def chosen(sure: Mapping[Edit, float], strength: Callable[[Edit], tuple[float, ...]]) -> list[Edit]:
    """Of edits that overlap, the strongest. They come in the order of their odds, the surest first."""
    found: list[Edit] = []
    for edit in sorted(sure, key=strength, reverse=True):
        if not any(edit.overlaps(other.start, other.end) for other in found):
            found.append(edit)
    return sorted(found, key=lambda edit: -sure[edit])


class Editor:
    def __init__(self, scorer: Scorer, oracle: Lexicon, checker: Checker | None) -> None:
        self._scorer, self._oracle, self._checker = scorer, oracle, checker

    @classmethod
    def load(
        cls, path: Path, oracle: Lexicon, checker: Checker | None, note: Callable[[str], None]
    ) -> "Editor":
        from sumtone.models.editor.runtime import EditScorer

        return cls(EditScorer.load(path, note), oracle, checker)

    def edited(self, sentence: str, style: str, most_words: int | None = None) -> Edited:
        """If the result fails the check, the least sure edits go."""
        sign = 1 if style == "formal" else -1

        def strength(edit: Edit) -> tuple[float, ...]:
            text = applied(sentence, [edit])
            return sign * self._oracle.score(text), sign * len(text)

        edits: list[Edit] = []
        facts = Facts(sentence)
        for edit in chosen(self._sure(sentence, style), strength):
            text = applied(sentence, [*edits, edit])
            fits = most_words is None or word_count(text) <= most_words
            if fits and not (facts.lacking(text) or Facts(text).lacking(sentence)):
                edits.append(edit)
        while edits:
            text = applied(sentence, edits)
            support = self._checker.equivalence(sentence, text) if self._checker else 1.0
            if support >= THRESHOLD:
                return Edited(text, support)
            edits = edits[: len(edits) // 2]
        return Edited(sentence, 1.0)

    def _sure(self, sentence: str, style: str) -> dict[Edit, float]:
        """The edits that are likely enough to be good, with their odds. Quotations and code get none."""
        kept = [*verbatim_spans(sentence), *(found.span() for found in _PURPOSE.finditer(sentence))]
        offers = [
            edit
            for edit in self._scorer.phrasebook.offers(sentence, [style])
            if not any(edit.overlaps(*span) for span in kept)
            and not (edit.entry.new.startswith("'s") and _HISSES.search(sentence, 0, edit.start))
        ][:_MOST_OFFERS]
        odds = self._scorer.odds(sentence, offers) if offers else []
        least = math.log(CONFIDENCE / (1 - CONFIDENCE))
        return {edit: value for edit, value in zip(offers, odds, strict=True) if value >= least}
