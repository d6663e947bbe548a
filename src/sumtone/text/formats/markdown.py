"""Markdown: CommonMark with tables and strikethrough."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore

from sumtone.text.formats.html import html_text
from sumtone.text.wraps import unwrap

_FRONT_MATTER = re.compile(r"\A---\n[\w-]+:.*?\n(?:---|\.\.\.)\n", re.DOTALL)
_TASK = re.compile(r"(?m)^( *[-*+] )\[([ xX])\] ")


def markdown_text(text: str, name: str) -> str:
    text = re.sub(r"\r\n?", "\n", text)
    text = _TASK.sub(lambda task: task[1] + ("To do: " if task[2] == " " else "Done: "), text)
    # People write one point a line without marking a list, so the breaks that are not wraps are kept.
    parser = MarkdownIt("commonmark", {"breaks": True, "maxNesting": 100}).enable(["table", "strikethrough"])
    parser.core.ruler.before("inline", "unwrap", _unwrap_paragraphs)
    return html_text(parser.render(_FRONT_MATTER.sub("", text).replace("\0", "")), name)


def _unwrap_paragraphs(state: StateCore) -> None:
    for token in state.tokens:
        if token.type == "inline":
            token.content = unwrap(token.content)
