"""What the support check is trained on: labelled sentences, correct summaries, and corruptions of them."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from sumtone.errors import SumtoneError
from sumtone.text.sentences import split_sentences
from sumtone.text.tables import Row, read_rows
from sumtone.text.words import words
from sumtone.training.corruptions import corruptions

SUMMARY_COLUMNS = ("formal", "neutral", "informal", "summary")
_TRUTH = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}
_SHORTEST_HALF = 4


@dataclass(frozen=True)
class Claim:
    source: str
    sentence: str
    supported: bool
    kind: str  # A reference's column, a labelled sentence's file, or a corruption's kind.


@dataclass(frozen=True)
class Summarized:
    id: str
    article: str
    references: list[Claim]


Contrast = list[Claim]  # Trained in one batch, so that what its claims share cancels out.


def read_summarized(paths: Sequence[Path]) -> list[Summarized]:
    documents = []
    for row in (row for path in paths for row in read_rows(path)):
        article = row.text("article")
        row.text(*SUMMARY_COLUMNS)  # Lists the columns present if none of these is.
        references = [
            Claim(article, sentence, True, column)
            for column in SUMMARY_COLUMNS
            if row.get(column) is not None
            for sentence in split_sentences(row.text(column))
        ]
        if references and words(article):
            documents.append(Summarized(str(row.get("id")), article, references))
    if not documents:
        raise SumtoneError(f"{paths[0]} has no row with both an article and a summary; check the file")
    return documents


def read_labelled(paths: Sequence[Path], sources: Sequence[Path]) -> list[Claim]:
    """Each row has its own article, or the id of one in `sources`."""
    rows = [row for path in paths for row in read_rows(path)]
    wanted = {str(row.get("id")) for row in rows if row.get("article") is None}
    articles = {
        str(row.get("id")): row.text("article")
        for path in (sources if wanted else ())
        for row in read_rows(path)
        if str(row.get("id")) in wanted
    }

    def claim(row: Row) -> Claim:
        article = articles.get(str(row.get("id"))) if row.get("article") is None else row.text("article")
        if article is None:
            raise row.error(f"no document has the id {row.get('id')}; give its table with --source")
        supported = _TRUTH.get(str(row.get("supported")).strip().lower())
        if supported is None:
            raise row.error("the column supported must be true or false")
        return Claim(article, row.text("sentence"), supported, "labelled")

    return [claim(row) for row in rows]


def labelled_contrasts(claims: Sequence[Claim], documents: Sequence[Summarized]) -> list[Contrast]:
    """Each wrong sentence with the right one that is most like it; the other right ones alone."""
    right: dict[str, list[Claim]] = {each.article: list(each.references) for each in documents}
    for claim in claims:
        if claim.supported:
            right.setdefault(claim.source, []).append(claim)
    contrasts = [_with_nearest(claim, right.get(claim.source, [])) for claim in claims if not claim.supported]
    paired = {claim for contrast in contrasts for claim in contrast}
    return contrasts + [[claim] for claim in claims if claim not in paired]


def _with_nearest(wrong: Claim, right: list[Claim]) -> Contrast:
    own = set(words(wrong.sentence))

    def likeness(claim: Claim) -> float:
        other = set(words(claim.sentence))
        return len(own & other) / max(len(own | other), 1)

    return [wrong, max(right, key=likeness)] if right else [wrong]


def corrupted_contrasts(documents: Sequence[Summarized], generator: random.Random) -> Iterator[Contrast]:
    """For each document, one reference sentence and its corruption of the kind that is rarest so far."""
    counts: Counter[str] = Counter()
    for document in documents:
        options = [
            [Claim(document.article, text, False, kind), reference]
            for reference in generator.sample(document.references, min(3, len(document.references)))
            for kind, text in corruptions(reference.sentence, document.article, generator).items()
        ]
        if options:
            contrast = min(options, key=lambda option: counts[option[0].kind])
            counts[contrast[0].kind] += 1
            yield contrast


def spliced_contrast(article: str, generator: random.Random) -> Contrast:
    """One source sentence running into another at a shared word, as a copying model's do; and the first.

    The first loses its last clause where it has one, so that being a whole sentence is not the clue.
    """
    sentences = [text.split() for text in split_sentences(article) if '"' not in text]
    joints = [
        (first, at, second, second.index(word))
        for first in generator.sample(sentences, min(4, len(sentences)))
        for second in sentences
        for at, word in enumerate(first[:18])
        if second is not first and word.islower() and word in second[-20:-_SHORTEST_HALF]
        if at >= _SHORTEST_HALF and first[at + 1 : at + 2] != second[second.index(word) + 1 :][:1]
    ]
    if not joints:
        return []
    first, at, second, resumed = generator.choice(joints)
    kept, _, dropped = " ".join(first).rpartition(", ")
    whole = kept + "." if len(kept.split()) > 12 and len(dropped.split()) > 2 else " ".join(first)
    return [
        Claim(article, " ".join(first[:at] + second[resumed:]), False, "splice"),
        Claim(article, whole, True, "copy"),
    ]
