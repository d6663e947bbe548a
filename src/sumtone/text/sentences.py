"""Sentence boundaries."""

import re
from collections.abc import Iterator
from itertools import pairwise

import sentencex

_LINE = re.compile(r"[^\n\r]+")
# Corpora such as CNN/Daily Mail come tokenised, with quotation marks that sentencex cannot pair up.
_TOKENISED_STOP = re.compile(r"(?<=[^.\s]) \.(?: (?:''|\)|-rrb-))*(?= [^.])")
_LIST_MARKER = re.compile(r"\s*\d{1,2}\.\s*")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Each sentence's character offsets, without surrounding space. A line break always ends one."""
    spans = []
    for line in _LINE.finditer(text):
        start = line.start()
        for piece in _pieces(line.group()):
            end = start + len(piece)
            if piece.strip():
                spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
            start = end
    return spans


def split_sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def _pieces(line: str) -> Iterator[str]:
    """The line cut into sentences. Stray punctuation joins the one before, a list's number the one after."""
    # A lone surrogate cannot cross into Rust; its stand-in keeps the offsets.
    encodable = line.encode("utf-8", "replace").decode()
    cuts = {found["end_index"] for found in sentencex.get_sentence_boundaries("en", encodable)}
    cuts.update(stop.end() for stop in _TOKENISED_STOP.finditer(line))
    ends = sorted(cuts | {len(line)})
    start = 0
    for end, following in pairwise(ends):
        if _LETTER_OR_DIGIT.search(line, end, following) and not _LIST_MARKER.fullmatch(line, start, end):
            yield line[start:end]
            start = end
    yield line[start:]
