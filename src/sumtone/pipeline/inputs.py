"""What summarizing and restyling do alike with what they are given."""

import sys
from collections.abc import Iterable

from sumtone.errors import SumtoneError
from sumtone.text.documents import Document, plain_text
from sumtone.text.language import is_foreign


def as_documents(texts: Iterable[str], verb: str) -> list[Document]:
    if isinstance(texts, str):
        raise SumtoneError(f"{verb}_many takes a list of texts; for one text, call {verb}")
    documents = []
    for index, text in enumerate(texts):
        if not isinstance(text, str):
            raise SumtoneError(f"text {index} is {type(text).__name__}; give a str")
        documents.append(Document(index, plain_text(text, f"text {index}")))
    return documents


def opening_warnings(document: Document) -> list[str]:
    foreign = "the text does not seem to be English, and the model is for English only"
    return [*document.warnings, *([foreign] if is_foreign(document.text) else [])]


def to_standard_error(message: str) -> None:
    print(message, file=sys.stderr)
