"""Putting a plain sentence into a register by substitutions from a phrasebook, and by nothing else."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from sumtone.models.editor.phrases import Edit, Phrasebook, applied
from sumtone.pipeline.verbatim import verbatim_spans
from sumtone.scorers.facts import Facts
from sumtone.scorers.support import THRESHOLD, Checker
from sumtone.text.endings import word_count

CONFIDENCE = 0.9  # That an edit is good. Lower gives more register, and more mistakes.
_MOST_OFFERS = 200  # The network's cost grows with their square.


class Scorer(Protocol):
    phrasebook: Phrasebook

    def odds(self, sentence: str, edits: Sequence[Edit]) -> list[float]:
        """Each edit's log-odds of being good."""


class Edited(NamedTuple):
    text: str
    support: float


def chosen(offers: Sequence[Edit], odds: Sequence[float], confidence: float) -> list[Edit]:
    """The edits that are sure enough, the surest first. Of two that overlap, the longer phrase wins."""
    least = math.log(confidence / (1 - confidence))
    sure = {edit: value for edit, value in zip(offers, odds, strict=True) if value >= least}
    found: list[Edit] = []
    for edit in sorted(sure, key=lambda edit: (edit.start - edit.end, -sure[edit])):
        if not any(edit.overlaps(other.start, other.end) for other in found):
            found.append(edit)
    return sorted(found, key=lambda edit: -sure[edit])


class Editor:
    def __init__(self, scorer: Scorer, checker: Checker | None, confidence: float = CONFIDENCE) -> None:
        self._scorer, self._checker, self._confidence = scorer, checker, confidence

    @classmethod
    def load(cls, path: Path, checker: Checker | None, note: Callable[[str], None]) -> "Editor":
        from sumtone.models.editor.runtime import EditScorer

        return cls(EditScorer.load(path, note), checker)

    def edited(self, sentence: str, style: str, most_words: int | None = None) -> Edited:
        """Quotations and code stay as they are. If the result fails the check, the least sure edits go."""
        verbatim = verbatim_spans(sentence)
        offers = [
            edit
            for edit in self._scorer.phrasebook.offers(sentence, [style])
            if not any(edit.overlaps(*span) for span in verbatim)
        ][:_MOST_OFFERS]
        edits: list[Edit] = []
        facts = Facts(sentence)
        for edit in chosen(offers, self._scorer.odds(sentence, offers), self._confidence) if offers else ():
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
