import math

import numpy as np
import pytest

from sumtone.scorers.judge import GramTable, Judge
from sumtone.scorers.judge_features import measures, tokens
from sumtone.text.ratings import read_ratings
from sumtone.training.fit_judge import fifths, spearman


def test_score_by_hand():
    table = GramTable({"whi": 0, "wthere": 1}, np.array([3, 4], dtype=np.float16))
    length_only = np.zeros(len(measures(["a"])))
    length_only[0] = 1
    judge = Judge(table, np.array([1, -2], dtype=np.float16), length_only, {"hi": 1, "there": 2}, 0.25)
    # The n-grams' unit vector is (0.6, 0.8).
    assert judge.score(["Hi there"]) == pytest.approx([(0.6 - 1.6) + math.log(3) + 1.5 + 0.25])


def test_a_text_scores_the_mean_of_its_sentences():
    judge = Judge.load()
    formal, informal = "The committee subsequently approved the proposal.", "Yeah, that's pretty cool stuff!"
    high, low, both = judge.score([formal, informal, f"{formal} {informal}"])
    assert high > 0.5 > -1 > low
    assert both == pytest.approx((high + low) / 2)


def test_odd_texts_score_within_reason():
    empty, marks, *others = Judge.load().score(["", "?!", "Привет \ud800 мир", "word " * 3000, "42"])
    assert empty == marks == 0
    assert all(abs(score) < 4 for score in others)


@pytest.mark.parametrize(
    ("plain", "tokenised"),
    [
        ("I’m sure it's fine, but don't!!", "I ' m sure it 's fine , but do n't ! !"),
        (
            "“We cannot pay $4.50 (part-time)”—she said…",
            "`` We can not pay $ 4.50 ( part - time ) '' -- she said ...",
        ),
        ("It's 'unique', gonna sell", "It 's ` unique ' , gon na sell"),
    ],
)
def test_tokenisation_is_invisible(plain, tokenised):
    assert tokens(plain) == tokens(tokenised)


def test_shipped_judge_on_its_held_out_fifth(shared):
    texts, ratings = zip(*fifths(read_ratings(shared / "data/formality/bean"))[0], strict=True)
    assert spearman(Judge.load().score(texts), ratings) >= 0.77
