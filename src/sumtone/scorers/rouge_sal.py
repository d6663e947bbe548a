"""ROUGESal: summary-level ROUGE-L in which a token counts for its saliency (Pasunuru & Bansal, Eqs. 7-10)."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Protocol

from sumtone.scorers.rouge import Score, as_references
from sumtone.scorers.rouge_tokens import summary_sentences, token_spans, tokens

TaggedToken = tuple[int, int, float]

_PAIRS_AT_ONCE = 256


class Tagger(Protocol):
    def predict(self, sentences: Sequence[str]) -> list[list[TaggedToken]]:
        """The start offset, end offset and saliency of each token of each sentence."""
        ...


@dataclass(frozen=True)
class _Summary:
    sentences: list[list[str]]
    weights: list[float]  # One for each token, through all the sentences.


class RougeSal:
    """Precision uses the candidate's weights and recall the reference's; with unit weights it is ROUGE-L.

    The recall is also the summary's saliency score: the share of its reference's weight that it recovers.
    """

    def __init__(self, tagger: Tagger) -> None:
        self._tagger = tagger

    def score_many(self, candidates: Sequence[str], references: Sequence[str | Sequence[str]]) -> list[Score]:
        """Each candidate against its reference, or the best by F1 of its several."""
        pairs = [(text, as_references(others)) for text, others in zip(candidates, references, strict=True)]
        scores = []
        for start in range(0, len(pairs), _PAIRS_AT_ONCE):
            batch = pairs[start : start + _PAIRS_AT_ONCE]
            weighed = self._weigh([text for candidate, others in batch for text in (candidate, *others)])
            for candidate, others in batch:
                each = [_match(weighed[candidate], weighed[other]) for other in others]
                scores.append(max(each, key=lambda score: score.f1))
        return scores

    def _weigh(self, texts: list[str]) -> dict[str, _Summary]:
        """Tag each distinct sentence once: in training, a document's samples share their reference."""
        split = {text: summary_sentences(text) for text in dict.fromkeys(texts)}
        distinct = list(dict.fromkeys(chain.from_iterable(split.values())))
        words = {sentence: tokens(sentence) for sentence in distinct}
        weights = {
            sentence: _average_repeats(words[sentence], _align(token_spans(sentence), tagged))
            for sentence, tagged in zip(distinct, self._tagger.predict(distinct), strict=True)
        }
        return {
            text: _Summary([words[s] for s in sentences], [w for s in sentences for w in weights[s]])
            for text, sentences in split.items()
        }


def _align(spans: list[tuple[int, int]], tagged: list[TaggedToken]) -> list[float]:
    """The tagger splits words its own way, so a ROUGE token takes the weight of the first it overlaps."""
    weights = []
    index, count = 0, len(tagged)
    for start, end in spans:
        while index < count and tagged[index][1] <= start:
            index += 1
        weights.append(tagged[index][2] if index < count and tagged[index][0] < end else 0.0)
    return weights


def _average_repeats(words: list[str], weights: list[float]) -> list[float]:
    """Footnote 7: the instances of a token in one sentence share their mean."""
    if len(set(words)) == len(words):
        return weights
    totals, counts = dict.fromkeys(words, 0.0), dict.fromkeys(words, 0)
    for word, weight in zip(words, weights, strict=True):
        totals[word] += weight
        counts[word] += 1
    return [totals[word] / counts[word] for word in words]


def _match(candidate: _Summary, reference: _Summary) -> Score:
    positions: dict[str, list[int]] = {}
    for position, word in enumerate(chain.from_iterable(candidate.sentences)):
        positions.setdefault(word, []).append(position)
    owners = [
        *chain.from_iterable([index] * len(words) for index, words in enumerate(candidate.sentences)),
        -1,
    ]
    credited: set[int] = set()
    candidate_hits = reference_hits = 0.0
    offset = 0
    for sentence in reference.sentences:
        for place, partner in sorted(_union_lcs(sentence, positions, owners).items()):
            # As in ROUGE 1.5.5, a word is credited no more often than the candidate has it. Where its
            # partner has been credited already, another instance stands in, which keeps precision within 1.
            for position in positions[sentence[place]] if partner in credited else (partner,):
                if position not in credited:
                    credited.add(position)
                    candidate_hits += candidate.weights[position]
                    reference_hits += reference.weights[offset + place]
                    break
        offset += len(sentence)
    if not (candidate_hits and reference_hits):
        return Score(0.0, 0.0, 0.0)
    # The two sums run in different orders, so rounding could take their ratio past 1.
    precision = min(candidate_hits / sum(candidate.weights), 1.0)
    recall = min(reference_hits / sum(reference.weights), 1.0)
    return Score(precision, recall, 2 * precision * recall / (precision + recall))


def _union_lcs(reference: list[str], positions: dict[str, list[int]], owners: list[int]) -> dict[int, int]:
    """The reference sentence's places in the union LCS, each with its partner's position in the candidate.

    positions: where the candidate has each word. owners: each position's sentence, then -1.

    A column of the textbook table is one integer, whose bit i is clear where the length grows at reference
    word i. Only a shared word changes the column, so the others are passed over. Ties break as in
    ROUGE 1.5.5, since the choice of subsequence changes the union.
    """
    places: dict[str, int] = {}
    for place, word in enumerate(reference):
        if word in positions:
            places[word] = places.get(word, 0) | 1 << place
    matches_at = {position: matches for word, matches in places.items() for position in positions[word]}
    everything = (1 << len(reference)) - 1
    steps = []
    sentence, column = -1, everything
    for position in sorted(matches_at):
        if owners[position] != sentence:
            sentence, column = owners[position], everything
        grown = column & matches_at[position]
        column = (column + grown) | (column - grown)
        steps.append((position, ~column))

    partners = {}
    sentence, remaining = -1, everything
    for position, growth in reversed(steps):
        if owners[position] != sentence:
            sentence, remaining = owners[position], everything
        # Walking back, each candidate word passes reference words until one matches or the length would
        # shrink. The unshared words that follow this one take their turn first.
        if position + 1 not in matches_at and owners[position + 1] == sentence:
            remaining = (1 << (growth & remaining).bit_length()) - 1
        matches = matches_at[position]
        stop = ((matches | growth) & remaining).bit_length()
        if stop and matches >> (stop - 1) & 1:
            stop -= 1
            partners[stop] = position
        remaining = (1 << stop) - 1
    return partners
