import pytest
import tiny

from sumtone.errors import SumtoneError
from sumtone.training.corpus import Batches, load_corpus, seeded_subset
from sumtone.training.recipe import Data, Style


def corpus_of(tmp_path, rows, **style):
    path = tiny.write_rows(tmp_path / "rows.jsonl", rows)
    return load_corpus(Data(train=path, validation=path), Style(**style), lambda texts: [*map(float, texts)])


def styles(corpus):
    return [[example.prompt.style for example in document] for document in corpus.train]


def test_the_oracle_labels_a_lone_summary_and_columns_label_themselves(tmp_path):
    rows = [{"article": "a", "summary": score} for score in ("-0.3", "-0.2", "0.2", "0.3")]
    rows += [tiny.ROWS[0], {"Article": "a", "Formal": "x", "Informal": ""}]
    found = styles(corpus_of(tmp_path, rows, thresholds=[-0.2, 0.2]))
    assert found == [["informal"], ["neutral"], ["neutral"], ["formal"], tiny.STYLES, ["formal"]]


def test_the_default_quantiles_give_the_papers_shares(tmp_path):
    found = styles(corpus_of(tmp_path, [{"article": "a", "summary": str(n)} for n in range(100)]))
    assert [found.count([style]) for style in tiny.STYLES] == [30, 11, 59]


def test_empty_rows_are_skipped_and_counted(tmp_path):
    rows = [
        {"article": " ", "summary": "1"},
        {"article": "a", "summary": None},
        {"article": "a", "summary": "1"},
    ]
    corpus = corpus_of(tmp_path, rows)
    assert (len(corpus.train), corpus.skipped) == (1, 4)  # The file serves as both splits.


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"article": "a", "tldr": "b"}, "present are 'article', 'tldr'"),
        ({"article": "", "summary": ""}, "no row"),
    ],
)
def test_an_unusable_file_is_refused(tmp_path, row, message):
    with pytest.raises(SumtoneError, match=message):
        corpus_of(tmp_path, [row])


def test_each_epoch_sees_every_document_once_in_a_new_order(tmp_path):
    documents = corpus_of(
        tmp_path, [{"article": "a" * (n % 7 + 1), "summary": str(n)} for n in range(50)]
    ).train
    batches = Batches(documents, 4, (0, 0))
    first, second = ([e.reference for step in range(at, at + 13) for e in batches.at(step)] for at in (0, 13))
    assert sorted(first, key=int) == sorted(second, key=int) == [str(n) for n in range(50)]
    assert first != second
    assert Batches(documents, 4, (0, 0)).at(20) == batches.at(20)


def test_a_subset_depends_only_on_the_seed():
    items = list(range(100))
    assert (
        seeded_subset(items, 9, seed=1) == seeded_subset(items, 9, seed=1) != seeded_subset(items, 9, seed=2)
    )
    assert len(set(seeded_subset(items, 9, seed=1))) == 9
