import numpy as np
import pytest

from sumtone.errors import SumtoneError
from sumtone.scorers.entailment import Entail
from sumtone.scorers.pairs import PairClassifier, length_batches, windows


class Overlap(PairClassifier):
    """Entailment is the share of the hypothesis's words that the premise has."""

    labels = ("other", "entailment")

    def __init__(self, window=100):
        self.window = window
        self.seen = []

    def encode(self, text):
        return tuple(hash(word) for word in text.lower().replace(".", " ").split())

    def classify_ids(self, pairs):
        assert all(len(premise) + len(hypothesis) <= self.window for premise, hypothesis in pairs)
        self.seen += pairs
        shares = np.array([np.isin(hypothesis, premise).mean() for premise, hypothesis in pairs])
        return np.stack([1 - shares, shares], axis=1)


REFERENCE = "Cats sleep. Dogs bark."
SUMMARY = "Cats bark. Dogs fly far away."  # 6 words against 4.


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, (1 + 1 / 4) / 2 * 6 / 4),
        ({"length_factor": "capped"}, (1 + 1 / 4) / 2),
        ({"length_factor": "none"}, (1 + 1 / 4) / 2),
        ({"unit": "summary"}, 3 / 6 * 6 / 4),
        ({"unit": "pairs"}, (1 / 2 + 0 + 1 / 2 + 1 / 4) / 4 * 6 / 4),
    ],
)
def test_equation_3_and_its_other_forms(settings, expected):
    assert Entail(Overlap(), **settings).score_many([REFERENCE], [SUMMARY]) == pytest.approx([expected])


@pytest.mark.parametrize(("factor", "expected"), [("uncapped", 0.25), ("capped", 0.25), ("none", 1)])
def test_a_short_summary_pays_and_dots_add_no_length(factor, expected):
    scores = Entail(Overlap(), length_factor=factor).score_many([REFERENCE] * 2, ["Cats.", "Cats.\n. . . ."])
    assert scores == [expected, expected]


def test_length_is_relative_to_the_reference_when_the_premise_is_the_document():
    document = "Cats sleep all day. Dogs bark all night."
    assert Entail(Overlap()).score_many([document], ["Dogs bark."], references=[REFERENCE]) == [0.5]
    assert Entail(Overlap()).score_many([document], ["Dogs bark."], references=[""]) == [0]


@pytest.mark.parametrize("unit", ["sentence", "summary", "pairs"])
def test_texts_without_words_score_zero_and_keep_their_rows(unit):
    entail = Entail(Overlap(), unit)
    assert entail.score_many(["Cats sleep."] * 3 + [""], ["", "Cats sleep.", ".", "Cats"]) == [0, 1, 0, 0]
    assert entail.score_many([], []) == []


def test_a_sentence_that_samples_share_is_classified_once():
    model = Overlap()
    Entail(model).score_many([REFERENCE] * 2, ["Cats sleep. Dogs fly.", "Cats sleep. Dogs bark."])
    assert len(model.seen) == 3


def test_bad_settings_and_unequal_rows_are_named():
    with pytest.raises(SumtoneError, match="'word'; choose from sentence, summary, pairs"):
        Entail(Overlap(), unit="word")
    with pytest.raises(SumtoneError, match="2 premises, 1 summaries"):
        Entail(Overlap()).score_many(["a", "b"], ["a"])


def test_evidence_is_found_anywhere_in_a_long_premise():
    premise = " ".join(f"w{number}" for number in range(99))
    hypotheses = [f"w{number} w{number + 1} w{number + 2}" for number in range(97)]
    assert Overlap(window=12).probabilities([premise] * 98, [*hypotheses, "w0 w98"]) == [1] * 97 + [0.5]


def test_the_end_of_a_long_hypothesis_counts():
    assert Overlap(window=6).probabilities(["a b"], ["a b a b a b a b a x x x"]) == [0.25]


def test_windows_and_batches():
    assert windows(tuple(range(3)), 4, overlap=1) == [(0, 1, 2)]
    assert windows(tuple(range(8)), 4, overlap=1) == [(0, 1, 2, 3), (2, 3, 4, 5), (4, 5, 6, 7)]
    assert list(length_batches([9, 2, 3, 2, 4], tokens=8)) == [[1, 3], [2, 4], [0]]
