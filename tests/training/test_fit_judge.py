import numpy as np
import pytest

from sumtone.errors import SumtoneError
from sumtone.scorers.judge import Judge
from sumtone.text.ratings import Rated
from sumtone.training.fit_judge import fifths, fit_judge, spearman

NOUNS = "plan house report dog train garden letter song meal film book game shop road boat".split()  # noqa: SIM905
RATED = [
    Rated(f"The {noun} was {word}.", rating)
    for noun in NOUNS
    for word, rating in (("splendid", 2.0), ("fine", 0.0), ("meh", -2.0))
]
VECTORS = {
    word: np.array(vector, dtype=np.float32)
    for word, vector in {"splendid": [1, 0], "xxxx": [1, 0], "meh": [-1, 0], "zzzz": [-1, 0]}.items()
}


def test_fifths_keep_copies_together_and_depend_on_the_seed():
    rated = RATED + [Rated(row.text.upper().replace(".", " ."), row.rating) for row in RATED]
    parts = fifths(rated)
    assert sorted(row for part in parts for row in part) == sorted(rated)
    assert [len({row.text.lower().strip(" .") for row in part}) for part in parts] == [9] * 5
    assert parts == fifths(rated) != fifths(rated, seed=1)


def test_the_saved_judge_is_the_one_that_was_tested(tmp_path):
    fitted = fit_judge(RATED, VECTORS)
    fitted.judge.save(tmp_path / "judge")
    texts, ratings = zip(*fifths(RATED)[0], strict=True)
    scores = Judge.load(tmp_path / "judge").score(texts)
    assert scores == fitted.judge.score(texts)
    assert spearman(scores, ratings) == fitted.held_out > 0.9


def test_held_out_ratings_do_not_reach_the_judge():
    held_out = set(fifths(RATED)[0])
    flipped = [row._replace(rating=-row.rating) if row in held_out else row for row in RATED]
    honest, other = fit_judge(RATED, {}), fit_judge(flipped, {})
    assert other.judge.score(["The cat was meh."]) == honest.judge.score(["The cat was meh."])
    assert other.held_out == pytest.approx(-honest.held_out)


def test_vectors_extend_the_judge_to_unrated_words():
    texts = ["The plan was xxxx.", "The plan was zzzz."]
    assert np.ptp(fit_judge(RATED, {}).judge.score(texts)) == 0
    like_splendid, like_meh = fit_judge(RATED, VECTORS).judge.score(texts)
    assert like_splendid > like_meh + 1


@pytest.mark.parametrize(
    ("rated", "cause"),
    [(RATED[:10] * 5, "10 different"), ([row._replace(rating=1.0) for row in RATED], "same rating")],
)
def test_refusals(rated, cause):
    with pytest.raises(SumtoneError, match=cause):
        fit_judge(rated, {})
