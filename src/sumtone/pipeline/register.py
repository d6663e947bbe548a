"""Chawla et al.'s post-processing: re-ranking by the oracle, and word replacement."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from sumtone.errors import SumtoneError
from sumtone.pipeline.reword import reword, reword_blindly
from sumtone.scorers.formality import Lexicon
from sumtone.store.manifest import LEXICON, Manifest, Task, style_signs

BEAMS = 4

Rewording = Literal["fitting", "blind", "none"]


@dataclass(frozen=True)
class Dial:
    styles: list[str]
    lexicon: Lexicon
    rerank: int = BEAMS
    rewording: Rewording = "fitting"

    @classmethod
    def of(cls, folder: Path, task: Task, rerank: int = BEAMS, rewording: Rewording = "fitting") -> "Dial":
        """The dial of a saved model, which must have been trained for `task`."""
        if not 1 <= rerank <= 32:
            raise SumtoneError(f"cannot re-rank {rerank} summaries; choose from 1 to 32")
        if rewording not in get_args(Rewording):
            raise SumtoneError(
                f"unknown way to reword, {rewording!r}; choose {', '.join(get_args(Rewording))}"
            )
        manifest = Manifest.read(folder, task)
        if manifest.own_function:  # With no words, every text scores 0 and candidates keep their order.
            return cls(manifest.styles, Lexicon({}), rerank, rewording)
        lexicon = Lexicon.load(folder / LEXICON if manifest.own_lexicon else None)
        return cls(manifest.styles, lexicon, rerank, rewording)

    @property
    def beams(self) -> int:
        return max(BEAMS, self.rerank)

    def score(self, text: str) -> float:
        return round(self.lexicon.score(text), 4)

    def ranked(self, candidates: Sequence[str], style: str) -> list[str]:
        """The best for the style first. Equals keep their order, so neutral keeps the most probable."""
        sign = style_signs(self.styles)[style]
        return sorted(candidates[: self.rerank], key=lambda text: -sign * self.lexicon.score(text))

    def reworded(
        self, text: str, style: str, source: str, score: Callable[[list[str]], list[list[float]]]
    ) -> str:
        if self.rewording == "none" or (style != "formal" and style != "informal"):
            return text
        direction: Literal["formal", "informal"] = "formal" if style == "formal" else "informal"
        if self.rewording == "blind":
            return reword_blindly(text, direction)
        return reword(text, direction, lambda texts: [*map(sum, score(texts))], source=source)
