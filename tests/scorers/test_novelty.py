import random

from sumtone.scorers.novelty import ORDERS, novel_ngrams


def test_hand_computed_counts():
    found = novel_ngrams("The cat sat on the mat.", ["the cat sat on a mat.", "at sat", ""])
    assert found == [[(2, 6), (3, 5), (3, 4)], [(1, 1), (0, 0), (0, 0)], [(0, 0)] * 3]


def test_counts_equal_those_from_sets():
    rng = random.Random(0)
    for _ in range(200):
        article, summary = (rng.choices(["a", "ab", "b", "."], k=rng.randrange(size)) for size in (60, 12))
        expected = []
        for order in ORDERS:
            known = {tuple(article[start : start + order]) for start in range(len(article))}
            grams = [tuple(summary[start : start + order]) for start in range(len(summary) - order + 1)]
            expected.append((sum(gram not in known for gram in grams), len(grams)))
        assert novel_ngrams(" ".join(article), [" ".join(summary)]) == [expected]
