"""Sentence boundaries."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

import sentencex

MAX_WORDS = 80

_MIN_WORDS = 10
_WORD = re.compile(r"\S{1,30}")  # So that text without spaces is cut too.
_CONJUNCTIONS = frozenset(
    "also although and because but however or so then though unless whereas which while".split()  # noqa: SIM905
)
_LEADING = _CONJUNCTIONS | frozenset(
    "a an at by for from if in no not of on that the to with".split()  # noqa: SIM905
)
_LINE = re.compile(r"[^\n\r]+")
# Corpora such as CNN/Daily Mail come tokenised, with quotation marks that sentencex cannot pair up.
_TOKENISED_STOP = re.compile(r"(?<=[^.\s]) \.(?: (?:''|\)|-rrb-))*(?= [^.])")
_OPENING_QUOTE = re.compile(r' "\w')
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
    # In a quotation that is never closed, sentencex gives the next opening mark to the sentence before.
    cuts = {cut - 1 if _OPENING_QUOTE.match(line, max(cut - 2, 0)) else cut for cut in cuts}
    cuts.update(stop.end() for stop in _TOKENISED_STOP.finditer(line))
    ends = sorted(cuts | {len(line)})
    start = 0
    for end, following in pairwise(ends):
        if _LETTER_OR_DIGIT.search(line, end, following) and not _LIST_MARKER.fullmatch(line, start, end):
            yield line[start:end]
            start = end
    yield line[start:]


def short_spans(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A sentence's span, cut at its best pauses into parts of at most `MAX_WORDS` words."""
    found = _WORD.finditer(text, start, end)
    words = list(islice(found, MAX_WORDS + _MIN_WORDS))
    while len(words) > MAX_WORDS:
        cuts = range(_MIN_WORDS, len(words) - _MIN_WORDS + 1)
        _, _, cut = max((_pause(words[n - 1], words[n]), -abs(n - MAX_WORDS // 2), n) for n in cuts)
        yield words[0].start(), words[cut - 1].end()
        words = [*words[cut:], *islice(found, cut)]
    if words:
        yield words[0].start(), words[-1].end()


def _pause(before: re.Match[str], after: re.Match[str]) -> int:
    """How good a place to cut there is between two words."""
    if before.end() == after.start():
        return -2
    word = before[0].rstrip("\"'”’)]")
    linked = after[0].lower() in _CONJUNCTIONS
    if word.endswith((".", "!", "?")) and not after[0][0].islower() and (len(word) > 4 or word.islower()):
        return 6  # Sentences inside a quotation are found as one. "Mr." and "U.S." end none.
    if word.endswith(";"):
        return 5
    if word.endswith((":", "—", "–", "--", "…")):
        return 4
    if word.lower() in _LEADING:
        return -1
    return 2 * word.endswith(",") + linked
