"""Checking summaries that any system wrote."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import filterfalse
from pathlib import Path

from sumtone.errors import SumtoneError
from sumtone.pipeline.result import Sentence, cited
from sumtone.scorers.support import Checker, Grounds
from sumtone.text.documents import TEXT_COLUMNS, Document, Failure, is_blank, row_document, table_rows
from sumtone.text.sentences import split_sentences
from sumtone.text.sources import gathered
from sumtone.text.wraps import unwrap


@dataclass(frozen=True)
class Audited:
    """`support` is the weakest sentence's."""

    id: str | int
    support: float
    supported: bool
    sentences: list[Sentence]


def audit(
    path: Path, text_field: str | None, summary_field: str, load: Callable[[], Checker]
) -> Iterator[Audited | Failure]:
    """Each row's result, in order. A bad row is a `Failure`, and the rest go on."""
    columns = (text_field,) if text_field else TEXT_COLUMNS
    checker, grounds_of = cache(load), lru_cache(maxsize=1)(Grounds)
    if path.is_dir():
        raise SumtoneError(f"{path} is a folder; give a table with article and summary columns")
    with gathered([path], None) as (source,):
        for row in table_rows(source, columns, summary_field):
            if isinstance(row, Failure):
                yield row
                continue
            document = row_document(row, columns)
            if isinstance(document, Failure):
                yield document
                continue
            try:
                summary = row.text(summary_field)
                if is_blank(summary):
                    raise row.error("the summary is empty")
            except SumtoneError as error:
                yield Failure(document.id, str(error))
                continue
            yield audited(document, grounds_of(document.text), summary, checker())


def audited(document: Document, grounds: Grounds, summary: str, checker: Checker) -> Audited:
    sentences = []
    for text in filterfalse(is_blank, split_sentences(unwrap(summary))):
        verdict = checker.verdict(grounds, text)
        sentences.append(cited(text, verdict, grounds.evidence(verdict), document))
    weakest = min(sentence.support for sentence in sentences)
    return Audited(document.id, weakest, all(each.supported for each in sentences), sentences)
