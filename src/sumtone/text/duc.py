"""DUC-2002's single-document task: TREC SGML documents, and `perdocs` files of their summaries.

The files are not XML (attributes go unquoted and `&` unescaped), so tags are found by pattern.
"""

import html
import re
from collections.abc import Iterable, Iterator

from sumtone.errors import SumtoneError
from sumtone.text.documents import Failure
from sumtone.text.sources import Source
from sumtone.text.summary_pairs import Pair

_FLAGS = re.IGNORECASE | re.DOTALL
_OPENING = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:DOC|DOCNO|SUM)[\s>]", _FLAGS)
_NUMBER = re.compile(r"<DOCNO>\s*([^<\s]+)", _FLAGS)
_BODY = re.compile(r"<(TEXT|LP|LEADPARA)>(.*?)</\1>", _FLAGS)
# A summary whose end tag is missing stops at the next one, and does not swallow it.
_SUMMARY = re.compile(r"<SUM\s([^>]*)>(.*?)(?=</SUM>|<SUM\s|\Z)", _FLAGS)
_ATTRIBUTE = re.compile(r"""(\w+)\s*=\s*["']?\s*([^\s"']+)""")
_PARAGRAPH_BREAK = re.compile(r"</?P>|\n\s*\n|\n(?= {2,}|\t)", _FLAGS)
_TAG = re.compile(r"</?[a-z][^<>]*>", _FLAGS)
_ENTITY = re.compile(r"&#?\w+;")


def is_duc(head: bytes) -> bool:
    return _OPENING.match(head) is not None


def duc_pairs(sources: Iterable[Source]) -> Iterator[Pair | Failure]:
    """A test pair for each document, with every summary of it, although some are in several topics."""
    articles: dict[str, str] = {}
    summaries: dict[str, list[str]] = {}
    places: dict[str, str] = {}
    for source in sources:
        try:
            text = "".join(source.lines())
        except SumtoneError as error:
            yield Failure(source.path.name, str(error))
            continue
        documents, written = _documents(text), list(_SUMMARY.finditer(text))
        if not documents and not written:
            yield Failure(source.path.name, f"{source.name} has no <DOCNO>; restore it from a copy")
        for number, article in documents:
            if not articles.get(number):
                articles[number], places[number] = article, source.name
        for found in written:
            attributes = {name.upper(): value for name, value in _ATTRIBUTE.findall(found[1])}
            if attributes.get("TYPE", "").upper() == "PERDOC":
                number = attributes.get("DOCREF", source.path.name)
                summaries.setdefault(number, []).append(_plain(found[2]))
                places.setdefault(number, source.name)
    for number, place in sorted(places.items()):
        references = list(dict.fromkeys(summaries.get(number, [])))
        yield Pair(number, place, articles.get(number, ""), references, "test")


def _documents(text: str) -> list[tuple[str, str]]:
    _, *pieces = _NUMBER.split(text)
    return [(number, _article(rest)) for number, rest in zip(pieces[::2], pieces[1::2], strict=True)]


def _article(document: str) -> str:
    paragraphs = (part for _, body in _BODY.findall(document) for part in _PARAGRAPH_BREAK.split(body))
    return "\n".join(filter(None, map(_plain, paragraphs)))


def _plain(marked_up: str) -> str:
    text = _ENTITY.sub(lambda found: html.unescape(found.group()), _TAG.sub(" ", marked_up))
    return " ".join(text.split())
