"""A text as the passages that the models read, each with its offsets into the text as it was given."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from sumtone.text.formats.blocks import closed
from sumtone.text.formats.plain import Block, Span, line_spans, plain_blocks
from sumtone.text.formats.verbatim import rewritable
from sumtone.text.passage import Passage
from sumtone.text.sentences import sentence_spans, short_spans
from sumtone.text.threads import messages
from sumtone.text.wraps import compound_words, joinable, label_length

_PLACE = r"(?:[A-Z][\w.'’-]{0,20},? ){0,5}"
_DASH = r"(?:--?|[–—])"
_AGENCY = r"(?:CNN[\w .]{0,20}|Reuters|AP|AFP|UPI|Bloomberg)"
# Any other name needs the dash, and any other place capitals: "General Motors (GM) -- " is no dateline.
_DATELINE = re.compile(
    rf"(?:{_PLACE}(?:\d\d? )?\({_AGENCY}\) {{0,3}}{_DASH}?"
    rf"|(?:[A-Z]{{3,20}},? {_PLACE})?\([A-Z][\w .]{{1,30}}\) {{0,3}}(?:--|[–—]))"
    r" {0,3}+(?=[A-Z\d\"'“‘$])"
)
_DATELINE_BLOCKS = 3  # A headline or an editor's note may come first.
_LINK = re.compile(r"!?\[([^\[\]]*)\]\((?:https?:|mailto:|[#./])[^()\s]*\)")
_BOLD = re.compile(r"(?<![\w*])\*\*(?=[^\s*])|(?<=[^\s*])\*\*(?![\w*])")
_TASKS = {None: "", True: "Done: ", False: "To do: "}
_MAX_LABEL_WORDS = 8


def read_passages(text: str) -> list[Passage]:
    """Sentences, list items, headings and table rows in reading order; those of a thread in time order."""
    compounds = compound_words(text)
    passages: list[Passage] = []
    for turn, message in enumerate(messages(text)):
        blocks = [("", Block("heading", [message.subject]))] if message.subject else []
        blocks += [(message.speaker, each) for each in _undated(text, plain_blocks(text, message.lines))]
        for speaker, block in blocks:
            paragraph = passages[-1].paragraph + 1 if passages else 0
            task = _TASKS[block.done]
            for (start, end), words in _sentences(text, block, compounds):
                if words := closed(_BOLD.sub("", _LINK.sub(r"\1", words))):
                    heading = block.kind == "heading"
                    passages.append(Passage(start, end, task + words, speaker, turn, paragraph, heading))
                    task = ""
    return passages


def prose_passages(text: str) -> list[Passage]:
    """The sentences that a rewrite may replace, in the text's own order, with their inline markup.

    Whatever lies between their spans is to stay: markers, speakers' labels, headings, tables, code, mail
    headers, greetings and signatures. Each list item, and each line that is no hard wrap, is a paragraph.
    """
    compounds = compound_words(text)
    blocks = list(rewritable(text, _undated(text, plain_blocks(text, line_spans(text)))))
    labels = [label_length(text[slice(*block.lines[0])]) for block in blocks]
    labelled = sum(map(bool, labels)) > 1  # One alone may be part of its sentence.
    passages: list[Passage] = []
    for block, label in zip(blocks, labels, strict=True):
        paragraph = passages[-1].paragraph + 1 if passages else 0
        for (start, end), words in _sentences(text, _without(block, label * labelled), compounds):
            if words := closed(words):
                passages.append(Passage(start, end, words, paragraph=paragraph))
    return passages


def _undated(text: str, blocks: list[Block]) -> list[Block]:
    for index, block in enumerate(blocks[:_DATELINE_BLOCKS]):
        if block.kind == "prose" and (dateline := _DATELINE.match(text, *block.lines[0])):
            blocks[index] = _without(block, len(dateline[0]))
    return blocks


def _without(block: Block, opening: int) -> Block:
    (start, end), *rest = block.lines
    return replace(block, lines=[(start + opening, end), *rest])


def _sentences(text: str, block: Block, compounds: set[str]) -> Iterator[tuple[Span, str]]:
    if block.kind == "row":
        yield from ((block.lines[0], part) for part in _row_parts(block.sentence))
        return
    pieces = joinable([text[start:end] for start, end in block.lines], compounds)
    starts = [0, *accumulate(map(len, pieces[:-1]))]
    whole = "".join(pieces)

    def place(offset: int) -> int:
        line = bisect_right(starts, offset) - 1
        return block.lines[line][0] + offset - starts[line]

    for sentence in [(0, len(whole))] if block.kind == "heading" else sentence_spans(whole):
        for start, end in short_spans(whole, *sentence):
            yield (place(start), place(end - 1) + 1), whole[start:end]


def _row_parts(row: str) -> Iterator[str]:
    """A row too long for one passage repeats its first cell, which says what the figures are of."""
    label = row.partition("; ")[0]
    label = f"{label}; " if len(label.split()) <= _MAX_LABEL_WORDS else ""
    for start, end in short_spans(row, 0, len(row)):
        yield (label if start else "") + row[start:end]
