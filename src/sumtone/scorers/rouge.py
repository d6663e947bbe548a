"""ROUGE-1, -2, -L and summary-level L (Lin, 2004)."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

from rouge_score_rs import RougeScorer
from rouge_score_rs.tokenizers import DefaultTokenizer, UnicodeTokenizer

from sumtone.errors import SumtoneError
from sumtone.scorers.rouge_tokens import dropped_letter, summary_sentences, tokens

MODES = ("published", "unicode", "rouge-score")


class DroppedLettersWarning(UserWarning):
    """An ASCII-only mode met letters that it cannot see."""


class Score(NamedTuple):
    """Each from 0 to 1."""

    precision: float
    recall: float
    f1: float


class RougeScores(NamedTuple):
    rouge1: Score
    rouge2: Score
    rougeL: Score  # One longest common subsequence of the whole texts.
    rougeLsum: Score  # The union over sentences, which the papers call ROUGE-L.


def as_references(references: str | Sequence[str]) -> Sequence[str]:
    if isinstance(references, str):
        return [references]
    if not references:
        raise SumtoneError("a summary has no reference to be scored against; give it at least one")
    return references


class Rouge:
    """Scores a summary against one reference or several, of which each measure takes its best by F1.

    `published` reproduces the Perl script's figures: ASCII words, WordNet's irregular forms, Porter stems.
    `unicode` keeps every script and does not stem. `rouge-score` equals that package with its stemmer on,
    so only line breaks end its sentences.
    """

    def __init__(self, mode: str = "published") -> None:
        if mode not in MODES:
            raise SumtoneError(f"unknown ROUGE mode {mode!r}; choose from {', '.join(MODES)}")
        self.mode = mode
        tokenizer = UnicodeTokenizer() if mode == "unicode" else DefaultTokenizer(mode == "rouge-score")
        self._scorer = RougeScorer(list(RougeScores._fields), tokenizer=tokenizer)
        self._should_warn = mode != "unicode"

    def score(self, candidate: str, references: str | Sequence[str]) -> RougeScores:
        targets = [self._prepare(reference) for reference in as_references(references)]
        found = self._scorer.score_multi(targets, self._prepare(candidate))
        return RougeScores(*[Score(*found[name]) for name in RougeScores._fields])

    def score_many(
        self, candidates: Sequence[str], references: Sequence[str | Sequence[str]]
    ) -> list[RougeScores]:
        return [self.score(*pair) for pair in zip(candidates, references, strict=True)]

    def _prepare(self, text: str) -> str:
        """The text as the matching engine should see it: one sentence a line and, if published, stemmed."""
        if self._should_warn and (letter := dropped_letter(text)):
            self._should_warn = False
            warnings.warn(
                f"ROUGE's {self.mode} mode drops letters outside a-z, such as {letter!r}; "
                "its unicode mode keeps them",
                DroppedLettersWarning,
                stacklevel=2,
            )
        if self.mode == "rouge-score":
            return text
        sentences = summary_sentences(text)
        if self.mode == "published":
            sentences = [" ".join(tokens(sentence)) for sentence in sentences]
        return "\n".join(sentences)
