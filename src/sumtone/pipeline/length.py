"""Hypotheses to candidates that end on a whole sentence and fit the word limit."""

import math
from collections.abc import Callable, Sequence

from sumtone.models.protocols import Hypothesis
from sumtone.text.endings import early_stops, whole_sentences, with_full_stop, word_count
from sumtone.text.sentences import split_sentences
from sumtone.text.verbs import has_verb

_STOPS_TRIED = 6
_LIKELY_STOP = math.log(0.02)
_VERBLESS = math.log(0.001)  # Models expect a stop after any figure, as in "According to Pew, 80%."


def fitting(hypotheses: Sequence[Hypothesis], max_words: int | None) -> list[str]:
    """What fits of each hypothesis, in order. One whose first sentence does not fit gives nothing."""
    texts = (with_full_stop(each.text) if each.ended else each.text for each in hypotheses if each.text)
    return list(dict.fromkeys(filter(None, (whole_sentences(text, max_words) for text in texts))))


def shortened(text: str, max_words: int | None, score: Callable[[list[str]], list[list[float]]]) -> str:
    """A text's first sentence, ended at the last place within the limit where the model expects a stop."""
    sentence = split_sentences(text)[0]
    stops = early_stops(sentence, max_words)[:_STOPS_TRIED]
    if not any(map(has_verb, stops)):
        stops += early_stops(sentence, max_words, anywhere=True)[:_STOPS_TRIED]
    chances = [
        log_probs[-2] + (0 if has_verb(stop) else _VERBLESS)  # The full stop comes before the end token.
        for stop, log_probs in zip(stops, score(stops), strict=True)
    ]
    likely = (stop for stop, chance in zip(stops, chances, strict=True) if chance >= _LIKELY_STOP)
    return next(likely, stops[chances.index(max(chances))])


def trimmed(sections: Sequence[Sequence[str]], max_words: int | None) -> list[str]:
    """The sections' sentences, less the last of whichever section has most, until the limit is met.

    The very first sentence always stays.
    """
    kept = [list(section) for section in sections if section]
    while max_words and sum(map(len, kept)) > 1:
        if sum(word_count(sentence) for section in kept for sentence in section) <= max_words:
            break
        max(reversed(kept), key=len).pop()
    return [sentence for section in kept for sentence in section]
