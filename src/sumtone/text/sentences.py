"""Sentence boundaries."""

import re

import sentencex

_LINE = re.compile(r"[^\n\r]+")


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Each sentence's character offsets, without surrounding space. A line break always ends one."""
    spans = []
    for line in _LINE.finditer(text):
        # A lone surrogate cannot cross into Rust; its stand-in keeps the offsets.
        encodable = line.group().encode("utf-8", "replace").decode()
        for found in sentencex.get_sentence_boundaries("en", encodable):
            start, end = line.start() + found["start_index"], line.start() + found["end_index"]
            piece = text[start:end]
            if piece.strip():
                spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
    return spans


def split_sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]
