"""What summarizing and restyling return."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from sumtone.errors import SumtoneError
from sumtone.scorers.support import Verdict
from sumtone.text.documents import Document
from sumtone.text.passage import Passage


@dataclass(frozen=True)
class Sentence:
    """A checked sentence. `evidence` is the start and end of its passage in the document's text."""

    text: str
    support: float
    supported: bool
    evidence: list[int]
    quote: str
    page: int | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Summary:
    """One document in one register. The fields are those of `--json`; the last two are None if unchecked."""

    id: str | int
    formality: str
    summary: str
    formality_score: float
    warnings: list[str]
    supported: bool | None = None
    sentences: list[Sentence] | None = None


def json_fields(summary: Summary) -> dict[str, Any]:
    return {name: value for name, value in asdict(summary).items() if value is not None}


def cited(text: str, verdict: Verdict, passage: Passage | None, document: Document) -> Sentence:
    start, end = (passage.start, passage.end) if passage else (0, 0)
    return Sentence(
        text,
        int(verdict.support * 10_000) / 10_000,  # Rounding up could cross the threshold.
        verdict.supported,
        [start, end],
        document.text[start:end],
        document.page_at(start),
        verdict.reason,
    )


def requested_styles(known: Sequence[str], formality: str | None) -> list[str]:
    if formality == "all":
        return list(known)
    if formality is not None and formality not in known:
        raise SumtoneError(f"this model has no register {formality!r}; choose {', '.join(known)} or all")
    return [formality or known[len(known) // 2]]
