import random
import warnings

import numpy as np
import pytest
from rouge_score.rouge_scorer import RougeScorer

from sumtone.errors import SumtoneError
from sumtone.scorers.rouge import MODES, DroppedLettersWarning, Rouge, RougeScores
from sumtone.text.tables import read_rows


@pytest.mark.parametrize("mode", MODES)
def test_hand_computed_scores(mode):
    scores = Rouge(mode).score("The cat sat, the cat!", "the cat on a mat sat")
    assert scores.rouge1 == pytest.approx((3 / 5, 3 / 6, 6 / 11))
    assert scores.rouge2 == pytest.approx((1 / 4, 1 / 5, 2 / 9))
    assert scores.rougeL == scores.rougeLsum == pytest.approx((3 / 5, 3 / 6, 6 / 11))


def test_union_lcs_of_lins_example():
    scores = Rouge().score("w1 w2 w6 w7 w8\nw1 w3 w8 w9 w5", "w1 w2 w3 w4 w5")
    assert scores.rougeLsum[:2] == pytest.approx((4 / 10, 4 / 5))


@pytest.mark.parametrize("mode", ["published", "unicode"])
@pytest.mark.parametrize("ending", ["", "\n"])
def test_sentences_are_found_without_newlines(mode, ending):
    scores = Rouge(mode).score("Cats sleep. Dogs bark." + ending, "Dogs bark. Cats sleep.")
    assert (scores.rougeLsum.f1, scores.rougeL.f1) == (1, 0.5)


@pytest.mark.parametrize(
    ("candidate", "reference", "f1"),
    [("running", "runs", 1), ("mice", "mice", 1), ("children", "child", 1), ("was", "be", 0)],
)
def test_words_longer_than_three_letters_are_reduced(candidate, reference, f1):
    assert Rouge().score(candidate, reference).rouge1.f1 == f1


def test_each_measure_takes_its_best_reference():
    scores = Rouge().score("a b c", ["c b a", "a b x y"])
    assert (scores.rouge1.f1, scores.rouge2.f1) == pytest.approx((1, 2 / 5))


def test_unicode_mode_keeps_every_letter():
    rouge = Rouge("unicode")
    assert rouge.score("Привет мир", "привет мир").rouge2.f1 == 1
    assert rouge.score("café", "caf").rouge1.f1 == 0
    assert rouge.score("café", "cafe\u0301").rouge1.f1 == 1


@pytest.mark.parametrize("mode", ["published", "rouge-score"])
@pytest.mark.parametrize("text", ["Привет мир", "café", "cafe\u0301"])
def test_ascii_modes_warn_once_when_they_drop_letters(mode, text):
    rouge = Rouge(mode)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        rouge.score("“£5” – fine", "caf")
        assert not caught
        rouge.score_many([text, text], ["caf", "caf"])
    assert [warning.category for warning in caught] == [DroppedLettersWarning]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("empty", ["", ".", "\n \n", "\ud83d"])
def test_a_text_without_words_scores_zero(mode, empty):
    assert not np.any(Rouge(mode).score_many([empty, "A cat.", empty], ["A cat.", empty, empty]))


def test_3000_words_without_a_full_stop():
    words = [f"w{index}" for index in range(3000)]
    assert Rouge().score(" ".join(words[::2]), " ".join(words)).rougeLsum[:2] == (1, 0.5)


def test_rouge_score_mode_equals_that_package():
    rng = random.Random(0)
    words = [
        "dying",
        "dies",
        "skies",
        "Running",
        "runs.",
        "children",
        "child",
        "a",
        "B.",
        "3.5",
        "it's",
        "\n",
    ]
    theirs, ours = RougeScorer(RougeScores._fields, use_stemmer=True), Rouge("rouge-score")
    for _ in range(100):
        candidate, *references = (" ".join(rng.choices(words, k=15)) for _ in range(3))
        assert ours.score(candidate, references)._asdict() == theirs.score_multi(references, candidate)


def test_bad_arguments_are_named():
    with pytest.raises(SumtoneError, match="choose from published"):
        Rouge("perl")
    with pytest.raises(SumtoneError, match="no reference"):
        Rouge().score("a", [])


@pytest.mark.filterwarnings("ignore::sumtone.scorers.rouge.DroppedLettersWarning")
def test_the_default_gives_see_et_als_nine_figures(shared):
    published = {
        "baseline": [31.33, 11.81, 28.83],
        "pointer_gen": [36.44, 15.66, 33.42],
        "pointer_gen_cov": [39.53, 17.28, 36.38],
    }
    rows = list(read_rows(shared / "data/published/see2017_outputs.test.jsonl.gz"))
    for system, figures in published.items():
        scores = Rouge().score_many(
            [row.text(system) for row in rows], [row.text("reference") for row in rows]
        )
        means = np.mean([[s.rouge1.f1, s.rouge2.f1, s.rougeLsum.f1] for s in scores], axis=0)
        assert 100 * means == pytest.approx(figures, abs=0.02)
