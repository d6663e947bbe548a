"""Cloze-answer recall: how many of an article's answers a summary names (Pasunuru & Bansal, section 7)."""

import re
from collections.abc import Sequence

from sumtone.text.sentences import split_sentences

_WORD = re.compile(r"[^\W_]+")
_TOKEN = re.compile(r"\d+(?:[.,:]\d+)+|[^\W_]+|[^\s-]")
_OPENERS = frozenset({"a", "after", "an", "and", "as", "at", "but", "for", "in", "on", "the", "when"})


def _searchable(text: str) -> str:
    return f" {' '.join(_WORD.findall(text.casefold()))} "


def answers_found(summary: str, answers: Sequence[str]) -> int:
    """How many of the answers appear in the summary as whole words, whatever their case and punctuation."""
    text = _searchable(summary)
    return sum(not wanted.isspace() and wanted in text for wanted in map(_searchable, answers))


def entities(reference: str, article: str = "") -> list[str]:
    """A stand-in for cloze answers: the reference's distinct numbers and runs of capitalised words.

    A sentence's first word counts if it is an acronym, starts a longer name, or has its capital in the
    middle of a sentence of the reference or the article.
    """
    sentences = [_TOKEN.findall(sentence) for sentence in split_sentences(reference)]
    found: list[str] = []
    for tokens in sentences:
        run: list[str] = []
        for index, token in enumerate([*tokens, "."]):
            opens = not any(earlier[0].isalnum() for earlier in tokens[:index])
            if token[0].isupper() and token != "I":
                following = "".join(tokens[index + 1 : index + 2])
                if not opens or _opens_a_name(token, following, f"{reference}\n{article}"):
                    run.append(token)
                continue
            if len("".join(run)) > 1:
                found.append(" ".join(run))
            run = []
            if token[0].isdigit():
                found.append(token)
    return list(dict.fromkeys(found))


def _opens_a_name(word: str, following: str, context: str) -> bool:
    if word.lower() in _OPENERS:
        return False
    if word.isupper() or (following[:1].isupper() and following != "I"):
        return True
    return re.search(rf"[\w,] {word}\b", context) is not None
