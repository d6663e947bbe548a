"""Word replacement (Chawla et al., section 4): blind as in the paper, or only where a swap fits."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from sumtone.pipeline.replacements import Direction, Replacement, replacements
from sumtone.pipeline.verbatim import verbatim_spans
from sumtone.text.sentences import sentence_spans
from sumtone.text.words import words

MARGIN = 3.0  # The most log-probability, in nats, that one swap may cost.
MOST_SWAPS = 16

# Whatever is joined without a space is one token, so no replacement matches inside "mother-in-law",
# "kids'", "info@example.org", "info()" or a URL.
_PIECE = r"""[^\s,;:!?.()"“”—]+"""
_TOKEN = re.compile(rf"{_PIECE}(?:[.,:?(]{_PIECE})*(?:\(\))?|\S")
_PRONOUN_I = re.compile(r"I(?:['’][a-z]+)?")


@dataclass(frozen=True)
class Swap:
    start: int
    end: int
    new: str


@dataclass(frozen=True)
class _Sentence:
    tokens: list[re.Match[str]]
    keys: list[str]  # The tokens as the list spells them.


def reword(
    text: str,
    direction: Direction,
    likelihood: Callable[[list[str]], list[float]],
    *,
    source: str = "",
    margin: float = MARGIN,
) -> str:
    """Make the swaps that fit their context and cost less than `margin` each.

    `likelihood` gives each text's total log-probability; it is called once, or never if no swap fits.
    `source` is the summarized document, whose names and quotations are also left alone.
    """
    swaps = fitting_swaps(text, direction, source)[:MOST_SWAPS]
    if not swaps:
        return text
    original, *swapped = likelihood([text, *(_apply(text, [swap]) for swap in swaps)])
    return _apply(
        text, [swap for swap, score in zip(swaps, swapped, strict=True) if original - score < margin]
    )


def reword_blindly(text: str, direction: Direction) -> str:
    """The paper's form: replace every listed word, wherever it stands."""
    swaps: list[Swap] = []
    for sentence in _sentences(text):
        for start, stop, replacement in _matches(sentence, direction):
            _add(swaps, _swap(text, sentence.tokens[start:stop], replacement.new))
    return _apply(text, swaps)


def fitting_swaps(text: str, direction: Direction, source: str = "") -> list[Swap]:
    """The swaps that the list allows here, in order and without overlaps."""
    verbatim = verbatim_spans(text)
    names = _names(source) | _names(text)
    quoted = " | ".join(_phrase(source[start:end]) for start, end in verbatim_spans(source))
    swaps: list[Swap] = []
    for sentence in _sentences(text):
        if "?" in sentence.keys:  # The contexts assume a statement's word order.
            continue
        for start, stop, replacement in _matches(sentence, direction):
            if not any(context.fits(sentence.keys, start, stop) for context in replacement.contexts):
                continue
            swap = _swap(text, sentence.tokens[start:stop], replacement.new)
            with_neighbours = _phrase(" ".join(sentence.keys[max(start - 2, 0) : stop + 2]))
            if not (
                any(swap.start < end and begin < swap.end for begin, end in verbatim)
                or with_neighbours in quoted
                or _holds_name(sentence, start, stop, names)
                or _repeats(sentence, replacement)
            ):
                _add(swaps, _with_article(text, sentence, start, swap))
    return swaps


def _sentences(text: str) -> Iterator[_Sentence]:
    for start, end in sentence_spans(text):
        tokens = list(_TOKEN.finditer(text, start, end))
        yield _Sentence(tokens, [token.group().lower().replace("’", "'") for token in tokens])


def _matches(sentence: _Sentence, direction: Direction) -> Iterator[tuple[int, int, Replacement]]:
    table = replacements(direction)
    for start, key in enumerate(sentence.keys):
        for replacement in table.get(key, ()):
            stop = start + len(replacement.old)
            if tuple(sentence.keys[start:stop]) == replacement.old:
                yield start, stop, replacement


def _phrase(text: str) -> str:
    return f" {' '.join(words(text))} "


def _names(text: str) -> set[str]:
    """The words that are capitalised straight after another word, so not for starting a sentence."""
    return set(re.findall(r"(?<=[^\W\d_] )[A-Z][a-z]+", text))


def _holds_name(sentence: _Sentence, start: int, stop: int, names: set[str]) -> bool:
    """Whether any capital here has a reason other than the sentence's start or the pronoun I."""
    for at in range(start, stop):
        token = sentence.tokens[at].group()
        if token == token.lower() or _PRONOUN_I.fullmatch(token):
            continue
        if at > 0 or token != token.capitalize() or token in names:
            return True
    return False


def _repeats(sentence: _Sentence, replacement: Replacement) -> bool:
    """Whether the sentence has the new words already, perhaps to contrast them with the old."""
    contraction = "'" in replacement.new + "".join(replacement.old)
    new = _phrase(replacement.new)
    shortens = new in _phrase(" ".join(replacement.old))
    return not contraction and not shortens and new in _phrase(" ".join(sentence.keys))


def _swap(text: str, old: Sequence[re.Match[str]], new: str) -> Swap:
    first = old[0].group()
    if first[0].isupper():
        new = new[0].upper() + new[1:]
    if "’" in text and "'" not in text:
        new = new.replace("'", "’")
    return Swap(old[0].start(), old[-1].end(), new)


def _with_article(text: str, sentence: _Sentence, start: int, swap: Swap) -> Swap:
    """The swap, widened to correct an "a" or "an" before it. Every listed noun begins as it sounds."""
    if not start or sentence.keys[start - 1] not in ("a", "an"):
        return swap
    article = sentence.tokens[start - 1]
    if article.group() == "A" and start > 1:  # As in "Plan A".
        return swap
    wanted = article.group()[0] + ("n" if swap.new[0] in "aeiou" else "")
    return Swap(article.start(), swap.end, wanted + text[article.end() : swap.start] + swap.new)


def _add(swaps: list[Swap], swap: Swap) -> None:
    if not swaps or swaps[-1].end <= swap.start:
        swaps.append(swap)


def _apply(text: str, swaps: Sequence[Swap]) -> str:
    for swap in reversed(swaps):
        text = text[: swap.start] + swap.new + text[swap.end :]
    return text
