"""Text to the network's lower-case tokens, and those back to cased and spaced text."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise

_TOKEN = re.compile(
    r"""(?:[^\W\d_]\.){2,}
    | (?:mrs?|ms|dr|prof|st|jr|sr|sen|rep|gov|gen|lt|col|sgt|vs)\.
    | \d+(?:[.,:/]\d+)+
    | [^\W_]+(?:'(?!s\b)[^\W_]+)*
    | 's\b | -{2,} | \.{3} | \S""",
    re.IGNORECASE | re.VERBOSE,
)
_SURROGATE = re.compile("[\ud800-\udfff]")
_STOPS = frozenset(".!?")
_HUGS_BACK = frozenset([*".,;:!?%)]}”-/'", "'s", "..."])
_HUGS_ON = frozenset("([{“$£€#@-/")
# A word that opens many sentences is capitalised more often than not, yet is no name.
_ORDINARY_WORD_SHARE = 0.15


def _plain(text: str) -> str:
    return _SURROGATE.sub("\ufffd", unicodedata.normalize("NFC", text).replace("’", "'"))


def tokens(text: str) -> list[str]:
    """Words, numbers and marks, as written."""
    return _TOKEN.findall(_plain(text))


def token_matches(text: str) -> Iterator[re.Match[str]]:
    return _TOKEN.finditer(_plain(text))


def usual_forms(counts: Counter[str]) -> list[str]:
    """How each word is written inside a sentence, the commonest word first."""
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    for form, count in counts.items():
        forms[form.lower()][form] = count

    def usual(word: str) -> str:
        ordinary = forms[word][word] >= _ORDINARY_WORD_SHARE * forms[word].total()
        return word if ordinary else forms[word].most_common(1)[0][0]

    return [usual(word) for word in sorted(forms, key=lambda word: (-forms[word].total(), word))]


class Speller:
    """Writes tokens as one document does. `known` gives the vocabulary's form of a word, if it has one."""

    def __init__(self, source: Sequence[re.Match[str]], known: Callable[[str], str | None]) -> None:
        self._known = known
        self._anywhere = {each[0].lower(): each[0] for each in reversed(source)}
        self._after: dict[tuple[str, str], str] = {}
        self._joined: dict[tuple[str, str], bool] = {}
        inside: Counter[str] = Counter()
        openings = [*_openings(each[0] for each in source)]
        for (before, token), opens in zip(pairwise(source), openings[1:], strict=True):
            pair = before[0].lower(), token[0].lower()
            self._joined.setdefault(pair, before.end() == token.start())
            if not opens and "\n" not in token.string[before.end() : token.start()]:
                self._after.setdefault(pair, token[0])
                inside[token[0]] += 1
        self._inside = {form.lower(): form for form in usual_forms(inside)}

    def text(self, words: Sequence[str]) -> str:
        pieces, quoting, before = [], False, ""
        for word, opens in zip(words, _openings(words), strict=True):
            form = self._after.get((before, word)) or self._inside.get(word) or self._known(word)
            form = form or self._anywhere[word]
            hugging = word in _HUGS_BACK or before in _HUGS_ON
            if '"' in (before, word):
                joined = quoting or hugging
            else:
                joined = self._joined.get((before, word), hugging)
            capital = opens and form.islower() and not (joined and before in _STOPS)
            pieces += ["" if joined else " ", form.capitalize() if capital else form]
            quoting, before = quoting ^ (word == '"'), word
        return "".join(pieces).strip()


def _openings(words: Iterable[str]) -> Iterator[bool]:
    """For each token, whether no word stands before it in its sentence."""
    opens = True
    for word in words:
        yield opens
        opens = word in _STOPS or (opens and not word[0].isalnum())
