"""Where a text may end."""

import re

from sumtone.text.sentences import split_sentences

_FINAL = re.compile(r"""[.!?]["'”’)\]]*\s*$""")
_LOOSE_END = ",;:-–— "
_LINKS = frozenset(
    [
        "after",
        "although",
        "and",
        "as",
        "at",
        "because",
        "before",
        "but",
        "by",
        "despite",
        "during",
        "following",
        "for",
        "from",
        "in",
        "including",
        "of",
        "on",
        "or",
        "since",
        "so",
        "that",
        "though",
        "to",
        "until",
        "when",
        "where",
        "which",
        "while",
        "who",
        "with",
        "without",
    ]
)


def word_count(text: str) -> int:
    return len(text.split())


def is_finished(text: str) -> bool:
    return bool(_FINAL.search(text))


def with_full_stop(text: str) -> str:
    return text if is_finished(text) else text.rstrip(_LOOSE_END) + "."


def whole_sentences(text: str, max_words: int | None) -> str:
    """The finished sentences that a text opens with, as many as fit, without any that is said twice."""
    kept: list[str] = []
    for sentence in dict.fromkeys(split_sentences(text)):
        if not is_finished(sentence) or (max_words and word_count(" ".join([*kept, sentence])) > max_words):
            break
        kept.append(sentence)
    return " ".join(kept)


def early_stops(text: str, max_words: int | None, *, anywhere: bool = False) -> list[str]:
    """Ways to end a sentence early, the longest first: at punctuation or before a linking word.

    Failing those, or with `anywhere`, after other words too. Only a language model can say which of the
    results are sentences.
    """
    words = text.split()
    lengths = range(min(len(words), max_words or len(words)), 0, -1)

    def natural(length: int) -> bool:
        opening = " ".join(words[:length])
        closed = opening.count('"') % 2 == 0 and all(
            opening.count(a) == opening.count(b) for a, b in ("()", "“”")
        )
        pause = length == len(words) or opening[-1] in _LOOSE_END or words[length] in _LINKS
        return closed and (pause or anywhere) and words[length - 1].lower() not in _LINKS

    return [with_full_stop(" ".join(words[:length])) for length in [*filter(natural, lengths)] or lengths]


def with_quoted_stops(text: str, source: str) -> str:
    """With the full stop that BART leaves out after a quotation, where it ends a sentence of the source."""

    def mended(found: re.Match[str]) -> str:
        word = re.escape(found[1])
        ends = re.search(rf"""\b{word}(?:\.["”'’]|["”'’] ?\.)""", source)
        goes_on = re.search(rf"""\b{word}["”'’] [A-Z]""", source)
        return f"{found[1]}.{found[2]}" if ends and not goes_on else found[0]

    return re.sub(r"""\b(\w+)(["”'’])(?= [A-Z]|$)""", mended, text)
