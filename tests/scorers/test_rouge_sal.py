import random
import re

import pytest

from sumtone.scorers.rouge import Rouge
from sumtone.scorers.rouge_sal import RougeSal


class RuleTagger:
    """Splits at spaces, unlike ROUGE, and weighs a token by `rule(token, position)`."""

    def __init__(self, rule):
        self.rule = rule
        self.seen = []

    def predict(self, sentences):
        self.seen += sentences
        return [
            [
                (*word.span(), self.rule(word.group(), index))
                for index, word in enumerate(re.finditer(r"\S+", s))
            ]
            for s in sentences
        ]


def score(rule, candidate, references):
    return RougeSal(RuleTagger(rule)).score_many([candidate], [references])[0]


def random_texts(count, seed):
    rng = random.Random(seed)
    words = ["a", "b", "c", "d", "cats", "Cat", "e-f", "end.", "\n"]
    return [" ".join(rng.choices(words, k=rng.randrange(40))) for _ in range(count)]


def test_unit_weights_give_summary_level_rouge_l():
    candidates, references = random_texts(600, 1), random_texts(600, 2)
    found = RougeSal(RuleTagger(lambda *_: 1.0)).score_many(candidates, references)
    for ours, plain in zip(found, Rouge().score_many(candidates, references), strict=True):
        assert ours == pytest.approx(plain.rougeLsum)


def test_precision_uses_the_candidates_weights_and_recall_the_references():
    # By position, the matched "x" and "y" weigh 0.1 + 0.2 of 0.6 here and 0.3 + 0.4 of 1.0 there.
    found = score(lambda _, index: (index + 1) / 10, "x y z", "p q x y")
    assert found == pytest.approx((0.5, 0.7, 2 * 0.5 * 0.7 / 1.2))


def test_repeats_share_their_mean_within_a_sentence_only():
    # The first sentence weighs (0.25, 0.2, 0.3, 0.25), and the second (0.1, 0.2).
    assert score(lambda _, index: (index + 1) / 10, "x", "x p q x\nx r").recall == pytest.approx(0.25 / 1.3)


def test_the_matched_instance_gives_the_weight():
    # "b c" is matched in the first sentence, so "a" is the second sentence's (0.2), not the first's (0.3).
    assert score(lambda _, index: (index + 1) / 10, "b c a\np a", "a b c").precision == pytest.approx(
        0.5 / 0.9
    )


def test_a_salient_word_counts_for_more_and_is_found_by_offset():
    def rule(word, _):
        return 0.9 if word == "Jean-Luc" else 0.1

    assert score(rule, "Jean-Luc", "“ then Jean-Luc left").recall == pytest.approx(1.8 / 2.0)
    assert score(rule, "then left", "“ then Jean-Luc left").recall == pytest.approx(0.2 / 2.0)


def test_scores_stay_within_bounds_and_a_copy_gets_one():
    scorer = RougeSal(RuleTagger(lambda _, index: 1 / (index + 1)))
    texts = [text + " z" for text in random_texts(200, 3)]
    assert all(0 <= value <= 1 for found in scorer.score_many(texts, texts[::-1]) for value in found)
    assert [found.f1 for found in scorer.score_many(texts, texts)] == pytest.approx([1] * 200)


@pytest.mark.parametrize(("candidate", "weight"), [("", 1.0), (".", 1.0), ("a cat", 0.0)])
def test_nothing_to_weigh_scores_zero(candidate, weight):
    assert score(lambda *_: weight, candidate, "a cat") == (0, 0, 0)


def test_the_best_reference_counts():
    assert score(lambda *_: 0.5, "a b", ["x y", "a b c", "a"]) == pytest.approx((1, 2 / 3, 0.8))


def test_3000_words_without_a_full_stop():
    words = [f"w{index}" for index in range(3000)]
    assert score(lambda *_: 1.0, " ".join(words[::2]), " ".join(words))[:2] == (1, 0.5)


def test_a_shared_reference_is_tagged_once():
    tagger = RuleTagger(lambda *_: 1.0)
    RougeSal(tagger).score_many(["a", "b"], ["c", "c"])
    assert sorted(tagger.seen) == ["a", "b", "c"]
