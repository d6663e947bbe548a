import shutil
import sys

import numpy as np
import pytest

from sumtone.errors import SumtoneError
from sumtone.scorers.meteor import Meteor, meteor_score

needs_java = pytest.mark.skipif(shutil.which("java") is None, reason="needs Java")


@needs_java
def test_scores_equal_those_that_the_program_prints():
    pytest.importorskip("pycocoevalcap.meteor")
    candidates = ["The cats sat\non a mat.", "same words here", "", "he purchased an automobile ||| x"]
    references = [["A cat was sitting on the mat."], ["same", "same words here"], ["x"], ["he bought a car"]]
    statistics = Meteor().statistics(candidates, references)
    # From `java -jar meteor-1.5.jar candidates references -l en -norm`.
    assert meteor_score(statistics) == pytest.approx([0.37777627916214623, 1, 0, 0.3227197116603987])
    assert meteor_score(statistics.sum(axis=0)) == pytest.approx(0.37885381448583805)


def test_hand_computed_score():
    # Two content words of the candidate's two and the reference's four match exactly, in one chunk.
    statistics = np.array([2, 4, 0, 0, 2, 2, *[0] * 14, 1, 2, 2], dtype=float)
    assert meteor_score(statistics) == pytest.approx(0.5 / (0.85 + 0.15 * 0.5) * (1 - 0.6 * 0.5**0.2))


def test_missing_java_is_named(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(SumtoneError, match="install a Java runtime"):
        Meteor()


@needs_java
def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pycocoevalcap.meteor", None)
    with pytest.raises(SumtoneError, match=r"\[meteor\]"):
        Meteor()


@needs_java
def test_a_failure_of_java_is_reported(monkeypatch):
    pytest.importorskip("pycocoevalcap.meteor")
    monkeypatch.setenv("_JAVA_OPTIONS", "-Xmx1k")
    with pytest.raises(SumtoneError, match=r"stopped after 0 of 1 pairs \(.*heap"):
        Meteor().statistics(["a"], [["a"]])
