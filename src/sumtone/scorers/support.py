"""Whether each sentence of a summary is supported by its source, and by which passage."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from sumtone.scorers.cells import Cells
from sumtone.scorers.entailment import EntailmentModel
from sumtone.scorers.evidence import EvidenceIndex
from sumtone.scorers.facts import Facts
from sumtone.text.overruling import overruled
from sumtone.text.passage import Passage, joined
from sumtone.text.reading import read_passages
from sumtone.text.words import telling_tokens

THRESHOLD = 0.5


@dataclass(frozen=True)
class Verdict:
    support: float
    evidence: int | None  # A passage's index; None if the source has no passage.
    reason: str | None  # Why it is not supported.

    @property
    def supported(self) -> bool:
        return self.reason is None


class Grounds:
    """A source, prepared once for all the sentences that are checked against it."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.passages = read_passages(text)
        self.stale = overruled(self.passages)
        for index, later in sorted(self.stale.items(), reverse=True):  # A successor may be stale in turn.
            self.stale[index] = self.stale.get(later, later)
        self.speakers = list(dict.fromkeys(passage.speaker for passage in self.passages if passage.speaker))

    @cached_property
    def facts(self) -> Facts:
        # Only the text has the headers and signatures; only the passages have hyphenated words whole.
        return Facts(f"{self._text}\n{joined(self.passages)}")

    @cached_property
    def cells(self) -> Cells:
        return Cells(self.passages)

    @cached_property
    def _index(self) -> EvidenceIndex:
        return EvidenceIndex(self.passages)

    def premise(self, sentence: str) -> tuple[int, str]:
        """The best passage, and the text to judge by, in which a stale passage gives way to its successor."""
        found = self._index.find(sentence)
        current = sorted({self.stale.get(index, index) for index in found.premise})
        return found.best, joined([self.passages[index] for index in current])

    def evidence(self, verdict: Verdict) -> Passage | None:
        return None if verdict.evidence is None else self.passages[verdict.evidence]


class Checker:
    def __init__(self, model: EntailmentModel) -> None:
        self._model = model

    @classmethod
    def load(
        cls, adapter: Path | None = None, note: Callable[[str], None] = lambda message: None
    ) -> "Checker":
        from sumtone.scorers.support_network import SupportNetwork

        return cls(SupportNetwork.load(adapter, note))

    def equivalence(self, first: str, second: str) -> float:
        """The lower of each text's support for the other: a rewrite may neither add nor lose."""
        return min(self._model.probabilities([first, second], [second, first]))

    def verdict(self, grounds: Grounds, sentence: str) -> Verdict:
        if not grounds.passages:
            return Verdict(0.0, None, "the source has no text")
        best, premise = grounds.premise(sentence)
        stale = best in grounds.stale
        if not stale and telling_tokens(sentence) == telling_tokens(grounds.passages[best].text):
            return Verdict(1.0, best, None)
        if lacking := grounds.facts.lacking(sentence):
            return Verdict(0.0, best, f"the source lacks the {lacking[0].kind} {lacking[0].text}")
        if figure := grounds.cells.misplaced(sentence):
            return Verdict(0.0, best, f"the table has {figure} in another row or column")
        (support,) = self._model.probabilities([premise], [sentence])
        if support >= THRESHOLD:
            return Verdict(support, grounds.stale.get(best, best), None)
        if stale:
            return Verdict(support, grounds.stale[best], "a later message overrules it")
        return Verdict(support, best, "it does not clearly follow from the source")
