"""Whether a source holds a sentence's quotations."""

import re

from sumtone.scorers.mention import Mention
from sumtone.text.words import words

_QUOTATION = re.compile(
    r"""(?<![^\s(\[:,—–-])(?:
        (?:"(?=\S)|``)(?P<straight>(?:(?!'')[^"”]){1,2000}+)(?:["”]|''|\Z)
      | [“«„](?P<curly>[^“”«»"]{1,2000}+)(?:[”»“"]|\Z)
      | (?:`|['‘](?=[^\W\d_])(?!(?:s|m|d|n|re|ve|ll|em|til|till|cause)\b))
        (?P<single>(?:[^'’`‘]|['’](?=\w)){1,2000}+)['’]
    )""",
    re.VERBOSE,
)
_OMISSION = re.compile(r"\. ?\. ?\.|…|\[[^\]\[]*\]")
# "We will win," she said, "and soon."
_ATTRIBUTION = re.compile(r"""[,.!?] ?["”'’]{1,2} [^"“”`‘\n]{1,120}?[,.:]\s["“`‘']""")


class Quotations:
    """A source's words in order, without case or punctuation."""

    def __init__(self, source: str) -> None:
        forms = {source, _ATTRIBUTION.sub(" ", source)}
        self._texts = [_spaced(text) for text in forms | {form.replace("-", "") for form in forms}]

    def holds(self, quotation: Mention) -> bool:
        return any(_in_order(quotation.keys, text) for text in self._texts)


def find_quotations(sentence: str) -> list[Mention]:
    """Each one's keys are its stretches between ellipses and bracketed insertions."""
    quotations = []
    for found in _QUOTATION.finditer(sentence):
        start, end = found.span(found.lastgroup or 0)
        inner = sentence[start:end]
        stretches = tuple(spaced for piece in _OMISSION.split(inner) if (spaced := _spaced(piece)).strip())
        if stretches:
            start, end = end - len(inner.lstrip()), start + len(inner.rstrip(" ,."))
            quotations.append(Mention("quotation", start, end, stretches))
    return quotations


def _spaced(text: str) -> str:
    return f" {' '.join(words(text))} ".replace("'", " ")


def _in_order(stretches: tuple[str, ...], text: str) -> bool:
    place = 0
    for stretch in stretches:
        place = text.find(stretch, place)
        if place < 0:
            return False
        place += len(stretch) - 1
    return True
