"""The oracle of a recipe's style axis: a lexicon, or a scoring function of the user's."""

import math
from collections.abc import Sequence
from typing import Protocol

from sumtone.errors import SumtoneError, first_line
from sumtone.scorers.formality import Lexicon
from sumtone.training.user_code import import_function

_TEXTS_A_CALL = 256  # A neural scorer may put all that it is given in one batch.


class Oracle(Protocol):
    def __call__(self, texts: Sequence[str], *, distinct: bool = False) -> list[float]:
        """A score for each text. With `distinct`, an oracle that scores words counts each once."""


def lexicon_oracle(lexicon: Lexicon) -> Oracle:
    def oracle(texts: Sequence[str], *, distinct: bool = False) -> list[float]:
        return [lexicon.score(text, distinct=distinct) for text in texts]

    return oracle


def function_oracle(name: str) -> Oracle:
    """Import `module:function`, which takes a list of texts and gives a number for each."""
    function = import_function(name, "style.function", "a list of texts")

    def fault(what: str) -> SumtoneError:
        return SumtoneError(f"style.function {name} {what}; fix it, and run the same command to resume")

    def checked(texts: Sequence[str]) -> list[float]:
        try:
            scores = [float(score) for score in function(list(texts))]
        except Exception as error:  # The user's code may raise anything.
            raise fault(f"failed with {type(error).__name__}: {first_line(error)}") from error
        if len(scores) != len(texts):
            raise fault(f"returned {len(scores)} values for {len(texts)} texts")
        for text, score in zip(texts, scores, strict=True):
            if not math.isfinite(score):
                raise fault(f"returned {score} for {text[:40]!r}")
        return scores

    def oracle(texts: Sequence[str], *, distinct: bool = False) -> list[float]:
        starts = range(0, len(texts), _TEXTS_A_CALL)
        return [score for start in starts for score in checked(texts[start : start + _TEXTS_A_CALL])]

    return oracle
