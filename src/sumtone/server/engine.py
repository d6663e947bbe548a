"""The loaded models, and what the routes ask of them. Every call blocks, so a `Worker` makes it."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from sumtone.models.saved import load_generator
from sumtone.pipeline.register import Dial
from sumtone.pipeline.restyler import Restyler
from sumtone.pipeline.result import Summary
from sumtone.pipeline.summarizer import Order, Summarizer
from sumtone.scorers.formality import Lexicon
from sumtone.scorers.judge import Judge
from sumtone.scorers.support import Checker
from sumtone.store.assets import RESTYLER


@dataclass(frozen=True)
class Scored:
    """A text's formality by the lexicon and by the judge. Higher is more formal."""

    text: str
    lexical: float
    judge: float


@dataclass(frozen=True)
class Engine:
    summarizer: Summarizer
    restyler: Restyler | None
    checker: Checker | None

    @classmethod
    def load(
        cls, model: Path | None, restyler: Path | None, *, check: bool, note: Callable[[str], None]
    ) -> "Engine":
        """Each network is loaded once, and now: loading one later would hold up every request."""
        # The shipped restyler would bring a model of one's own a large base, and other styles.
        restyler = restyler or (None if model else RESTYLER)
        dial = Dial.of(restyler, "restyle") if restyler else None  # Before any long work.
        summarizer = Summarizer.load(model, check=check, progress=note)
        if summarizer._editor:  # It opens on its first use.
            summarizer._editor.edited("We got it.", "formal")
        restyling, checker = None, summarizer._checker
        if restyler and dial:
            restyling = Restyler(load_generator(restyler, note), dial, checker)
        Lexicon.load()
        Judge.load()
        return cls(summarizer, restyling, checker)

    @property
    def summary_styles(self) -> list[str]:
        return self.summarizer._dial.styles

    @property
    def rewrite_styles(self) -> list[str]:
        return self.restyler._dial.styles if self.restyler else []

    def summarize(self, orders: list[Order]) -> list[list[Summary]]:
        summaries = iter(self.summarizer._batch(orders))
        return [list(islice(summaries, len(order.styles))) for order in orders]


def score_formality(texts: list[str]) -> list[Scored]:
    lexicon, judged = Lexicon.load(), Judge.load().score(texts)
    return [
        Scored(text, round(lexicon.score(text), 4), round(judge, 4))
        for text, judge in zip(texts, judged, strict=True)
    ]
