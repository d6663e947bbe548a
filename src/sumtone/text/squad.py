"""Paragraphs and their answer spans, in SQuAD's layout as released and as the hub holds it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sumtone.text.datasets import dataset_rows
from sumtone.text.tables import Row

HUB_NAMES = ("rajpurkar/squad",)


@dataclass
class Paragraph:
    title: str
    text: str
    answers: set[tuple[int, int]] = field(default_factory=set)  # Character offsets.


def read_paragraphs(files: Sequence[Path]) -> tuple[list[Paragraph], int]:
    """The paragraphs in `files` (with none, the hub's), and how many answers were not at their offsets.

    Only a question's first answer is taken, since training files have one and development files several.
    """
    paragraphs: dict[str, Paragraph] = {}
    skipped = 0
    for row in dataset_rows(files, HUB_NAMES):
        try:
            for title, context, answer, start in _answers(row):
                if answer.strip() and start >= 0 and context.startswith(answer, start):
                    paragraph = paragraphs.setdefault(context, Paragraph(title, context))
                    paragraph.answers.add((start, start + len(answer)))
                else:
                    skipped += 1
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
            problem = f"no {error}" if isinstance(error, KeyError) else "a field of the wrong kind"
            raise row.error(
                f"not in SQuAD's layout ({problem}); give its JSON as released, or rows that have a context "
                "and answers with lists of text and answer_start"
            ) from error
    return list(paragraphs.values()), skipped


def _answers(row: Row) -> Iterator[tuple[str, str, str, int]]:
    """Title, context, answer and offset for each question that has an answer."""
    if row.column("data") is None:
        context = row.text("context")
        answers = row.fields[row.column("answers") or "answers"]
        if answers["text"]:
            yield str(row.get("title") or ""), context, answers["text"][0], int(answers["answer_start"][0])
        return
    for article in row.get("data"):
        title = str(article.get("title") or "")
        for paragraph in article["paragraphs"]:
            for question in paragraph["qas"]:
                for answer in question["answers"][:1]:
                    yield title, paragraph["context"], answer["text"], int(answer["answer_start"])
