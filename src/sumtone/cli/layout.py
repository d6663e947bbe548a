"""A summary as text, bullets or Markdown, with its doubtful sentences marked."""

import re

from sumtone.pipeline.result import Sentence, Summary
from sumtone.text.sentences import split_sentences

MARK = "[unverified]"
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|~&#$]|^[-+]")
_NUMBERED = re.compile(r"^\d+(?=[.)](?: |$))")


def laid_out(summary: Summary, layout: str, title: str, *, evidence: bool) -> str:
    """The layout "whole" is for a restyled text, which has its own."""
    markdown = layout == "markdown"
    plain = _escaped if markdown else _one_line
    if layout == "whole":
        body = summary.summary.replace("\r\n", "\n")
    elif summary.sentences is None:
        lines = split_sentences(summary.summary) if layout == "bullets" else [summary.summary]
        body = _joined([plain(line) for line in lines], layout)
    else:
        mark = " *(unverified)*" if markdown else f" {MARK}"
        lines, quotes = [], []
        for number, sentence in enumerate(summary.sentences, start=1):
            cite = f" ({number})" if evidence else ""
            lines.append(plain(sentence.text) + ("" if sentence.supported else mark) + cite)
            quotes.append(f"{number}. {'> ' if markdown else ''}{plain(cited_passage(sentence))}")
        body = _joined(lines, layout) + ("\n\n" + "\n".join(quotes) if evidence and quotes else "")
    if not title:
        return body
    return f"### {plain(title)}\n\n{body}" if markdown else f"[{plain(title)}]\n{body}"


def cited_passage(sentence: Sentence) -> str:
    return _one_line(sentence.quote) + (f" (page {sentence.page})" if sentence.page else "")


def _joined(lines: list[str], layout: str) -> str:
    return "\n".join(f"- {line}" for line in lines) if layout == "bullets" else " ".join(lines)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _escaped(text: str) -> str:
    return _NUMBERED.sub(r"\g<0>\\", _MARKDOWN.sub(r"\\\g<0>", _one_line(text)))
