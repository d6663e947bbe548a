"""Summaries in the register you ask for."""

from functools import cache
from typing import TYPE_CHECKING, Any

from sumtone.errors import SumtoneError

if TYPE_CHECKING:
    from sumtone.pipeline.summarizer import Summarizer, Summary

__all__ = ["Summarizer", "Summary", "SumtoneError", "summarize"]


def summarize(text: str, formality: str = "neutral", *, max_words: int | None = None) -> "Summary":
    """Summarize with the shipped model, which stays loaded for the next call."""
    return _shipped().summarize(text, formality, max_words=max_words)


@cache
def _shipped() -> "Summarizer":
    from sumtone.pipeline.summarizer import Summarizer

    return Summarizer.load()


def __getattr__(name: str) -> Any:
    """Import the pipeline on first use, since every command passes through this module."""
    if name in ("Summarizer", "Summary"):
        from sumtone.pipeline import summarizer

        return getattr(summarizer, name)
    raise AttributeError(f"module 'sumtone' has no attribute {name!r}")
