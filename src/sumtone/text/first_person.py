"""Finding "I", "me" and "my" where they mean the writer."""

import re
from typing import NamedTuple

from sumtone.text.verbs import AUXILIARIES, COMMON, is_adverb, is_past

SUBJECTS = frozenset(["i", "i'm", "i've", "i'll", "i'd", "im", "ive"])

_TOKEN = re.compile(r"\w+(?:['’./@&-]\w+)*|[^\w\s]")
_QUOTATION = re.compile(
    r"""["“][^"“”]*(?:["”]|$)|`[^`]*`|(?<!\w)['‘](?:[^'‘’]|(?<=\w)['’](?=\w)){1,300}['’](?!\w)"""
)
_NUMBERED = frozenset(
    """
    act annex appendix article book category chapter class division exhibit grade group level mark part phase
    schedule section series stage table tier title type volume war
    """.split()  # noqa: SIM905
)
_RULERS = frozenset(["emperor", "empress", "king", "pope", "queen", "tsar"])
_BEFORE_MINE = frozenset(
    ["", ",", "and", "are", "as", "but", "is", "like", "not", "of", "than", "was", "were", "with"]
)


class Token(NamedTuple):
    text: str
    word: str  # In lower case, with a plain apostrophe; empty inside a quotation.
    start: int
    end: int


def tokens_of(sentence: str) -> list[Token]:
    masked = _QUOTATION.sub(lambda found: "\0" * len(found.group()), sentence)
    return [
        Token(
            sentence[slice(*found.span())], found.group().lower().replace("’", "'").strip("\0"), *found.span()
        )
        for found in _TOKEN.finditer(masked)
    ]


def word_at(tokens: list[Token], index: int) -> str:
    return tokens[index].word if 0 <= index < len(tokens) else ""


def opens_sentence(tokens: list[Token], index: int) -> bool:
    return index == 0 or tokens[index - 1].text in (".", "!", "?", ":")


def mentions(tokens: list[Token]) -> list[int]:
    """The indexes of the words that stand for the writer."""
    return [index for index in range(len(tokens)) if _is_mention(tokens, index)]


def _is_mention(tokens: list[Token], index: int) -> bool:
    text, word = tokens[index][:2]
    if word == "i":
        return not _is_numeral(tokens, index)
    if word in SUBJECTS:
        return text != "IM"
    if word not in ("me", "my", "myself", "mine"):
        return False
    in_title = not text.islower() and not (opens_sentence(tokens, index) and text.istitle())
    return not in_title and (word != "mine" or word_at(tokens, index - 1) in _BEFORE_MINE)


def _is_numeral(tokens: list[Token], index: int) -> bool:
    before, after = word_at(tokens, index - 1), word_at(tokens, index + 1)
    if not after[:1].isalpha():
        return before not in ("and", "as", "than") and not (after == "," and opens_sentence(tokens, index))
    third_person = re.fullmatch(r"\w*[^su]s", after) and after != "was" and not is_adverb(after)
    if third_person or after == "of" or word_at(tokens, index - 2) in _RULERS:
        return True
    verb_follows = after in AUXILIARIES or after in COMMON or is_past(after) or is_adverb(after)
    return before in _NUMBERED and (tokens[index - 1].text.istitle() or not verb_follows)
