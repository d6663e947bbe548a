"""Summaries in the register you ask for, checked against their source."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from sumtone.errors import SumtoneError

if TYPE_CHECKING:
    from sumtone.pipeline.restyler import Restyler
    from sumtone.pipeline.result import Sentence, Summary
    from sumtone.pipeline.summarizer import Summarizer

__all__ = ["Restyler", "Sentence", "Summarizer", "Summary", "SumtoneError", "restyle", "summarize"]

_HOMES = {"Restyler": "restyler", "Sentence": "result", "Summarizer": "summarizer", "Summary": "result"}


def summarize(text: str, formality: str = "neutral", *, max_words: int | None = None) -> "Summary":
    """Summarize with the shipped model, which stays loaded for the next call."""
    summarizer: Summarizer = _shipped("Summarizer")
    return summarizer.summarize(text, formality, max_words=max_words)


def restyle(text: str, formality: str) -> "Summary":
    """Rewrite without shortening, with the shipped restyler, which stays loaded for the next call."""
    restyler: Restyler = _shipped("Restyler")
    return restyler.restyle(text, formality)


@cache
def _shipped(name: str) -> Any:
    return __getattr__(name).load()


def __getattr__(name: str) -> Any:
    """Import the pipeline on first use, since every command passes through this module."""
    if name in _HOMES:
        return getattr(import_module(f"sumtone.pipeline.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'sumtone' has no attribute {name!r}")
