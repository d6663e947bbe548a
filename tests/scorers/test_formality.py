import subprocess
import sys
from statistics import fmean

import pytest

from sumtone.errors import SumtoneError
from sumtone.scorers import judge
from sumtone.scorers.formality import Lexicon
from sumtone.text.ratings import read_ratings
from sumtone.text.tables import read_rows
from sumtone.training.fit_judge import spearman

SMALL = Lexicon({"hence": 2.0, "don't": -1.0, "the": 0.0, "café": 0.5})


@pytest.mark.parametrize(
    ("text", "distinct", "expected"),
    [
        ("Hence, don’t.", False, (4 - 1) / 3),
        ("hence hence hence do n't", False, (12 - 1) / 7),
        ("hence Hence HENCE don't", True, (4 - 1) / 3),
        ("hence the unknown 42", False, 2),
        ("the", False, 0),
        ("unknown", False, 0),
        ("", True, 0),
    ],
)
def test_equation_6(text, distinct, expected):
    assert SMALL.score(text, distinct=distinct) == pytest.approx(expected)


def test_word_scores_survive_saving(tmp_path):
    SMALL.save(tmp_path / "lexicon")
    loaded = Lexicon.load(tmp_path / "lexicon")
    asked = ["Hence", "don’t", "the", "café", "other", "hence the", ""]
    assert [loaded.word_score(word) for word in asked] == [2, -1, 0, 0.5, None, None, None]


def test_other_and_damaged_files_are_refused(tmp_path):
    with pytest.raises(SumtoneError, match="not a sumtone-lexicon file"):
        Lexicon.load(judge.SHIPPED)
    path = tmp_path / "lexicon"
    SMALL.save(path)
    path.write_bytes(path.read_bytes()[:-3])
    with pytest.raises(SumtoneError, match="damaged"):
        Lexicon.load(path)


def test_shipped_lexicon_scores_contractions_but_not_names_or_numbers():
    lexicon = Lexicon.load()
    assert len(lexicon) > 95_000
    assert max(lexicon.word_score(word) for word in ("don't", "it's", "they're", "gonna")) < -1
    assert min(lexicon.word_score(word) for word in ("approximately", "however", "heretofore")) > 0.5
    assert lexicon.score("Obama, Smith, London, Microsoft, Monday 12 2010") == 0


def test_scoring_needs_no_heavy_library():
    program = (
        "import sys; from sumtone.scorers import formality, judge; import sumtone.pipeline.reword;"
        "formality.Lexicon.load(); judge.Judge.load().score(['Hello.']);"
        "print(*{'torch', 'sklearn', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == ""


def test_shipped_lexicon_reaches_the_papers_figures(shared):
    lexicon = Lexicon.load()
    pairs = (shared / "data/formality/CTRWpairsfull.txt").read_text().split()
    scored = [[lexicon.word_score(word) for word in pair.split("/")] for pair in pairs]
    right = [pair[0] < pair[1] for pair in scored if None not in pair]
    assert len(right) / len(pairs) >= 0.95
    assert fmean(right) >= 0.844
    texts, ratings = zip(*read_ratings(shared / "data/formality/bean"), strict=True)
    assert spearman([lexicon.score(text) for text in texts], ratings) >= 0.662


def test_shipped_lexicon_orders_the_registers_around_zero(shared):
    rows = read_rows(shared / "data/registers/validation.jsonl")
    scores = [
        [Lexicon.load().score(row.text(name)) for name in ("formal", "neutral", "informal")] for row in rows
    ]
    assert fmean(formal > neutral > informal for formal, neutral, informal in scores) > 0.95
    assert abs(fmean(neutral for _, neutral, _ in scores)) < 0.1
