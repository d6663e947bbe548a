"""Whether a summary follows from its reference or its source."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Literal, Protocol, get_args

from sumtone.errors import SumtoneError
from sumtone.scorers.pairs import PairClassifier
from sumtone.text.sentences import split_sentences
from sumtone.text.words import words

DEFAULT_MODEL = "cross-encoder/nli-deberta-v3-xsmall"
DEFAULT_REVISION = "a150876415327c80daeff35ca6f68f5ed8cf5c24"
DECOMPOSABLE_FILE = "decomposable.safetensors"

Unit = Literal["sentence", "summary", "pairs"]
LengthFactor = Literal["uncapped", "capped", "none"]


class EntailmentModel(Protocol):
    def probabilities(self, premises: Sequence[str], hypotheses: Sequence[str]) -> list[float]:
        """For each pair, the probability that the premise entails the hypothesis."""


class Remembering:
    """A model that classifies each pair once."""

    def __init__(self, model: EntailmentModel) -> None:
        self._model = model
        self._known: dict[tuple[str, str], float] = {}

    def probabilities(self, premises: Sequence[str], hypotheses: Sequence[str]) -> list[float]:
        pairs = list(zip(premises, hypotheses, strict=True))
        new = [pair for pair in dict.fromkeys(pairs) if pair not in self._known]
        found = self._model.probabilities([pair[0] for pair in new], [pair[1] for pair in new])
        self._known.update(zip(new, found, strict=True))
        return [self._known[pair] for pair in pairs]


def load_entailment(name_or_folder: str | None = None) -> PairClassifier:
    """The classifier in a folder that `sumtone fit entailment` wrote, or else a Hugging Face NLI model."""
    name = name_or_folder or DEFAULT_MODEL
    if (Path(name) / DECOMPOSABLE_FILE).is_file():
        from sumtone.scorers.decomposable import DecomposableClassifier

        return DecomposableClassifier.load(Path(name) / DECOMPOSABLE_FILE)
    from sumtone.scorers.nli import PretrainedClassifier

    return PretrainedClassifier.load(name, DEFAULT_REVISION if name == DEFAULT_MODEL else None)


def _word_count(text: str) -> int:
    """Punctuation is left out, or a policy could raise its length factor with a row of dots."""
    return len(words(text))


def _sentences(text: str) -> list[str]:
    return [sentence for sentence in split_sentences(text) if _word_count(sentence)]


@dataclass(frozen=True)
class Entail:
    """Mean entailment probability, times summary length over reference length (Pasunuru & Bansal, Eq. 3).

    `unit` says what is averaged: the whole premise against each "sentence" of the summary (the paper's
    choice), against the whole "summary", or all "pairs" of their sentences (footnote 2). `length_factor` is
    "uncapped" (the paper's reward), "capped" at 1, or "none" (the paper's analysis, footnote 6).
    """

    model: EntailmentModel
    unit: Unit = "sentence"
    length_factor: LengthFactor = "uncapped"

    def __post_init__(self) -> None:
        for name, choices in ("unit", get_args(Unit)), ("length_factor", get_args(LengthFactor)):
            if (value := getattr(self, name)) not in choices:
                raise SumtoneError(f"Entail has no {name} {value!r}; choose from {', '.join(choices)}")

    def score_many(
        self, premises: Sequence[str], summaries: Sequence[str], *, references: Sequence[str] | None = None
    ) -> list[float]:
        """One score a summary; 0 where a text has no words. Give `references` when premises are documents."""
        references = premises if references is None else references
        if not len(premises) == len(summaries) == len(references):
            raise SumtoneError(
                f"Entail got {len(premises)} premises, {len(summaries)} summaries and {len(references)} "
                "references; give one of each for every row"
            )
        rows = [self._pairs(premise, summary) for premise, summary in zip(premises, summaries, strict=True)]
        pairs = [pair for row in rows for pair in row]
        model = Remembering(self.model)  # Samples of one document share many sentences.
        found = model.probabilities([pair[0] for pair in pairs], [pair[1] for pair in pairs])
        probability = dict(zip(pairs, found, strict=True))
        return [
            fmean(probability[pair] for pair in row) * self._factor(summary, reference) if row else 0.0
            for row, summary, reference in zip(rows, summaries, references, strict=True)
        ]

    def _pairs(self, premise: str, summary: str) -> list[tuple[str, str]]:
        if not (_word_count(premise) and _word_count(summary)):
            return []
        premises = _sentences(premise) if self.unit == "pairs" else [premise]
        hypotheses = [summary] if self.unit == "summary" else _sentences(summary)
        return [(part, hypothesis) for part in premises for hypothesis in hypotheses]

    def _factor(self, summary: str, reference: str) -> float:
        if self.length_factor == "none":
            return 1.0
        expected = _word_count(reference)
        ratio = _word_count(summary) / expected if expected else 0.0
        return min(ratio, 1.0) if self.length_factor == "capped" else ratio
