"""Choosing a summary by support first, and mending the sentences that still fail."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sumtone.scorers.evidence import leans_back
from sumtone.scorers.support import Grounds, Verdict
from sumtone.text.endings import is_finished, word_count
from sumtone.text.passage import Passage
from sumtone.text.sentences import split_sentences

# Many failing sentences are right. Above this, one keeps its wording and gets a mark.
_WORTH_KEEPING = 0.2
_FEWEST_WORDS, _MOST_WORDS = 6, 50
_ADDRESSES_SOMEONE = re.compile(r"\byou(?:rs?)?\b", re.IGNORECASE)

Judge = Callable[[str], Verdict]


@dataclass(frozen=True)
class Excerpt:
    """Passages of the source that stand in a summary."""

    passages: tuple[int, ...]


Line = str | Excerpt


def best_supported(candidates: Sequence[str], judge: Judge) -> list[str]:
    """The sentences of the first candidate that is wholly supported, or else of the least doubtful."""
    split = [split_sentences(candidate) for candidate in candidates]

    def doubt(sentences: list[str]) -> float:
        return sum(1 - verdict.support for verdict in map(judge, sentences) if not verdict.supported)

    whole = (sentences for sentences in split if all(judge(each).supported for each in sentences))
    return next(whole, None) or min(split, key=doubt)


def repaired(
    sentences: Sequence[str], others: Sequence[str], judge: Judge, grounds: Grounds, max_words: int | None
) -> list[Line]:
    """Replace each failing sentence by one of `others` about the same passage, or by that passage itself.

    Failing that it is dropped, unless the summary's opening or its next sentence depends on it.
    """
    lines: list[Line] = []
    told = {verdict.evidence for verdict in map(judge, sentences) if verdict.supported}
    for index, sentence in enumerate(sentences):
        verdict = judge(sentence)
        place = verdict.evidence
        if verdict.supported or place is None:
            lines.append(sentence)
            continue
        replacement: Line | None = None
        if place not in told:
            alike = (
                other
                for other in others
                if grounds.premise(other)[0] == place and (index or not leans_back(other))
            )
            replacement = next((other for other in alike if judge(other).supported), None)
            if verdict.support < _WORTH_KEEPING:
                replacement = replacement or excerpt(grounds, place, told, max_words)
        following = sentences[index + 1 : index + 2]
        needed = any(map(leans_back, following)) or not (lines or following)
        if replacement:
            lines.append(replacement)
            told.update(replacement.passages if isinstance(replacement, Excerpt) else [place])
        elif needed or verdict.support >= _WORTH_KEEPING or not (lines or place in told):
            lines.append(sentence)
    return lines


def excerpt(grounds: Grounds, place: int, told: set[int | None], max_words: int | None) -> Excerpt | None:
    """A passage that can stand in a summary, with the one before it if it opens with a pronoun."""
    places = (place - 1, place) if leans_back(grounds.passages[place].text) else (place,)
    if places[0] < 0 or any(at in told or at in grounds.stale for at in places):
        return None
    passages = [grounds.passages[at] for at in places]
    length = sum(word_count(f"{passage.speaker} {passage.text}") for passage in passages)
    fits = _FEWEST_WORDS <= length <= min(_MOST_WORDS, max_words or _MOST_WORDS)
    alone = not leans_back(passages[0].text) and all(_stands_alone(each, grounds) for each in passages)
    return Excerpt(places) if fits and alone else None


def _stands_alone(passage: Passage, grounds: Grounds) -> bool:
    """Out of its place, a question, part of a quotation, or one speaker's "you" would mislead."""
    text = passage.text
    return (
        is_finished(text)
        and not (passage.heading or text[0].islower() or "?" in text)
        and not any(mark in text[:1] + text[-2:] for mark in '"“”')
        and not (grounds.passages[-1].turn > 1 and _ADDRESSES_SOMEONE.search(text))
    )
