import math
from statistics import fmean

import numpy as np
import pytest

from sumtone.errors import SumtoneError
from sumtone.text.vectors import WordVectors
from sumtone.training.fit_lexicon import Axis, fit_lexicon, read_axis

# The seeds mirror each other, so a word's score is its unit vector's first component.
TABLE = {"hot": [2, 0], "cold": [-5, 0], "warm": [3, 4], "cool": [-4, 3], "table": [0, 1]}
AXIS = Axis(["hot"], ["cold"])


def source(table=TABLE, /, **ranks):
    vectors = {word: np.array(vector, dtype=np.float32) for word, vector in table.items()}
    return WordVectors({word: at for at, word in enumerate(table)} | ranks, vectors)


def scores(lexicon, words):
    return [lexicon.word_score(word) for word in words.split()]


def test_scores_are_signed_distances():
    lexicon = fit_lexicon(source(), AXIS)
    assert scores(lexicon, "hot warm table cool cold") == pytest.approx([1, 0.6, 0, -0.8, -1], abs=1e-6)


def test_zero_lies_between_two_short_lists_of_any_lengths():
    hot, cold = (
        {f"{end}{'x' * n}": [sign, n / 50] for n in range(12)} for end, sign in [("h", 1), ("c", -1)]
    )
    for count in range(1, 13):
        lexicon = fit_lexicon(source(TABLE | hot | cold), Axis([*hot][:count], [*cold][:11]))
        assert lexicon.word_score("cold") < 0 < lexicon.word_score("hot")


def test_a_seed_without_a_vector_takes_its_label():
    assert fit_lexicon(source(), Axis(["hot"], ["cold", "isn't"])).word_score("isn't") == -1


def test_gain_stretches_only_the_positive_side():
    lexicon = fit_lexicon(source(), Axis(["hot"], ["cold"], gain=2))
    assert scores(lexicon, "warm cool") == pytest.approx([1.2, -0.8])


def test_rarity_lifts_dictionary_words_and_fades_towards_the_negative_end():
    rare = source(hot=49_999, warm=49_999, cool=49_999, table=49_999)
    lexicon = fit_lexicon(rare, Axis(["hot"], ["cold"], rarity=0.5), dictionary={"hot", "warm", "cool"})
    bonus = 0.5 * math.log(10)
    expected = [1, 0.6 + bonus, -0.8 + 0.2 * bonus, 0]
    assert scores(lexicon, "hot warm cool table") == pytest.approx(expected, abs=1e-6)


def test_neutral_texts_average_zero():
    texts = ["warm table", "hot warm cool", "warm"]
    lexicon = fit_lexicon(source(), AXIS, neutral=[*texts, "unknown"])
    assert fmean(map(lexicon.score, texts)) == pytest.approx(0, abs=1e-6)
    assert lexicon.word_score("hot") - lexicon.word_score("cold") == pytest.approx(2)


def test_size_keeps_the_seeds_and_prefers_dictionary_words():
    lexicon = fit_lexicon(source(), AXIS, size=1, dictionary={"table"})
    assert [word for word in TABLE if lexicon.word_score(word) is not None] == ["hot", "cold", "table"]


@pytest.mark.parametrize("dictionary", [(), {"Paris", "warm", "table", "Table"}])
def test_names_and_numbers_are_left_out(dictionary):
    table = {"Paris": [1, 1], **TABLE, "paris": [1, 1], "Table": [0, 1], "b52": [1, 0]}
    lexicon = fit_lexicon(source(table), AXIS, dictionary=dictionary)
    assert scores(lexicon, "paris b52 table") == [None, None, pytest.approx(0, abs=1e-6)]


@pytest.mark.parametrize(
    ("fit", "cause"),
    [
        (lambda: Axis(["hot", "cool"], ["cool"]), "both seed lists hold cool"),
        (lambda: Axis(["hot"], ["cold"], gain=0), "gain must be above 0"),
        (lambda: fit_lexicon(source(), Axis(["hot"], ["kalt"])), "none of the negative seeds"),
        (lambda: fit_lexicon(source({"hot": [1, 0], "cold": [1, 0]}), AXIS), "do not tell"),
        (lambda: fit_lexicon(source(), AXIS, neutral=["?"]), "no known word"),
    ],
)
def test_refusals(fit, cause):
    with pytest.raises(SumtoneError, match=cause):
        fit()


def test_own_seeds_drop_the_adjustments_made_for_formality(tmp_path):
    for word in ("hot", "cold"):
        (tmp_path / word).write_text(word)
    assert read_axis(tmp_path / "hot", tmp_path / "cold") == AXIS
    with pytest.raises(SumtoneError, match="both ends"):
        read_axis(tmp_path / "hot")


def test_no_seed_is_a_ctrw_word(shared):
    ctrw = (shared / "data/formality/CTRWpairsfull.txt").read_text().lower().replace("/", " ").split()
    axis = read_axis()
    assert min(len(axis.positive), len(axis.negative)) > 300
    assert {*axis.positive, *axis.negative}.isdisjoint(ctrw)
