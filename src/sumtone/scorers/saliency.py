"""How likely each token is to answer a question about its sentence."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from sumtone.scorers.lookup import Lookup, bucket, fold, token_spans
from sumtone.scorers.weights import Floats, load_weights, save_weights
from sumtone.store.assets import ASSETS
from sumtone.store.formats import Format

FORMAT = Format("sumtone-saliency", 1)
UNKNOWN_ROWS = 1
SUFFIXES = 2048
SHAPES = ("mark", "year", "number", "mixed", "caseless", "lower", "upper", "title")
_TABLES = ("word", "suffix", "shape")
_BATCH_SENTENCES = 256


def _shape(token: str, folded: str, cased: bool) -> str:
    if folded.isdigit():
        return "year" if len(folded) == 4 and folded[0] in "12" else "number"
    if not folded[0].isalnum():
        return "mark"
    if not folded.isalpha() and any(map(str.isdigit, folded)):
        return "mixed"
    if not cased:
        return "caseless"
    if not token[0].isupper():
        return "lower"
    return "upper" if len(token) > 1 and token.isupper() else "title"


def features(tokens: Sequence[str], lookup: Lookup) -> NDArray[np.int64]:
    """(tokens, 3): the word, suffix and shape ids of one sentence.

    In a sentence all in one case, a small letter says nothing about a word, so it has a shape of its own.
    """
    folded = [fold(token) for token in tokens]
    words = "".join(token for token in tokens if token[0].isalpha())
    cased = not (words.islower() or words.isupper())
    suffixes = [bucket(word[-3:], SUFFIXES) for word in folded]
    shapes = [SHAPES.index(_shape(token, word, cased)) for token, word in zip(tokens, folded, strict=True)]
    return np.array([lookup.ids(folded), suffixes, shapes], dtype=np.int64).T


def _sigmoid(values: Floats) -> Floats:
    squashed: Floats = np.tanh(0.5 * values)  # Unlike exp, tanh cannot overflow.
    return 0.5 * squashed + 0.5


class SaliencyTagger:
    """A bidirectional LSTM that classes each token as salient or not (Pasunuru & Bansal, section 4).

    It runs in numpy. `weights` holds the embedding tables `word`, `suffix` and `shape`; for the two
    directions, `input` (2, features, 4 hidden), `recurrent` (2, hidden, 4 hidden) and `bias` (2, 4 hidden),
    with gates in torch's order; and `output` (2, hidden) and `output_bias` (1,).
    """

    def __init__(self, words: Sequence[str], weights: Mapping[str, Floats]) -> None:
        self._lookup = Lookup(words, UNKNOWN_ROWS)
        self._weights = weights

    @classmethod
    def load(cls, path: Path | None = None) -> Self:
        """The tagger that `sumtone fit saliency` wrote to `path`, or the one that ships."""
        return cls(*load_weights(path or ASSETS / "saliency.safetensors", FORMAT))

    def save(self, path: Path) -> None:
        save_weights(path, FORMAT, self._lookup.words, self._weights)

    def predict(self, sentences: Sequence[str]) -> list[list[tuple[int, int, float]]]:
        """For each sentence, each token's start offset, end offset and probability of being salient."""
        spans = {sentence: token_spans(sentence) for sentence in sentences}
        longest_first = sorted((text for text in spans if spans[text]), key=lambda text: -len(spans[text]))
        tagged: dict[str, list[tuple[int, int, float]]] = {}
        for first in range(0, len(longest_first), _BATCH_SENTENCES):
            batch = longest_first[first : first + _BATCH_SENTENCES]
            encoded = [
                features([text[start:end] for start, end in spans[text]], self._lookup) for text in batch
            ]
            probabilities = iter(self._probabilities(encoded).tolist())
            for text in batch:
                tagged[text] = [(start, end, next(probabilities)) for start, end in spans[text]]
        return [list(tagged.get(sentence, ())) for sentence in sentences]

    def _probabilities(self, sentences: Sequence[NDArray[np.int64]]) -> Floats:
        """(all tokens,), for sentences given longest first: those still running are then a prefix."""
        weights = self._weights
        ids = np.concatenate(sentences)
        embedded = np.hstack([weights[name][ids[:, column]] for column, name in enumerate(_TABLES)])
        lengths = np.array([len(sentence) for sentence in sentences])
        ends = lengths.cumsum()
        hidden = cell = np.zeros((2, len(sentences), weights["output"].shape[1]), dtype=np.float32)
        logits = np.repeat(weights["output_bias"], len(ids))
        for step in range(lengths[0]):
            running = int((lengths > step).sum())
            forward, backward = (ends - lengths)[:running] + step, ends[:running] - 1 - step
            gates = embedded[np.stack([forward, backward])] @ weights["input"] + weights["bias"][:, None]
            gates += hidden[:, :running] @ weights["recurrent"]
            write, keep, candidate, read = np.split(gates, 4, axis=2)
            cell = _sigmoid(keep) * cell[:, :running] + _sigmoid(write) * np.tanh(candidate)
            hidden = _sigmoid(read) * np.tanh(cell)
            logits[forward] += hidden[0] @ weights["output"][0]
            logits[backward] += hidden[1] @ weights["output"][1]
        return _sigmoid(logits)
