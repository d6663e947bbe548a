"""A batch in which some documents may be unreadable."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice

from sumtone.pipeline.summarizer import DOCUMENTS_A_BATCH, Summarizer, Summary
from sumtone.text.documents import Document, Failure


def summarize_batch(
    items: Iterable[Document | Failure],
    load: Callable[[], Summarizer],
    formality: str | None,
    max_words: int | None,
) -> Iterator[list[Summary] | Failure]:
    """Each item's summaries or its failure, in order. No model is loaded until a document needs it."""
    summarizer = cache(load)
    remaining = iter(items)
    while batch := list(islice(remaining, DOCUMENTS_A_BATCH)):
        documents = [item for item in batch if isinstance(item, Document)]
        summaries = summarizer()._stream(documents, formality, max_words) if documents else iter(())
        for item in batch:
            yield item if isinstance(item, Failure) else next(summaries)
