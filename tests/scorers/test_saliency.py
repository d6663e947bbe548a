import subprocess
import sys

import numpy as np
import pytest

from sumtone.errors import SumtoneError
from sumtone.scorers.lookup import Lookup, folded_tokens
from sumtone.scorers.saliency import FORMAT, SHAPES, SaliencyTagger, features
from sumtone.store.assets import ASSETS
from sumtone.store.formats import Format
from sumtone.store.tensors import write_tensors


@pytest.fixture(scope="module")
def tagger():
    return SaliencyTagger.load()


def weights(tagger, sentence):
    return {sentence[start:end]: weight for start, end, weight in tagger.predict([sentence])[0]}


def test_raw_and_treebank_text_give_the_same_tokens():
    raw = "“It doesn’t matter” (Obama's view)—can't"
    treebank = "`` it does n't matter '' -lrb- obama 's view -RRB- -- ca n't"
    expected = ['"', "it", "does", "n't", "matter", '"', "(", "obama", "'s", "view", ")", "--", "ca", "n't"]
    assert folded_tokens(raw) == folded_tokens(treebank) == expected


def test_a_combining_accent_stays_in_its_word():
    assert folded_tokens("Cafe\u0301s open") == ["cafés", "open"]


@pytest.mark.parametrize(
    ("sentence", "shapes"),
    [
        ("NASA sent Ride in 1983 , B52 7", "upper lower title lower year mark mixed number"),
        ("nasa sent -LRB- 1983", "caseless caseless mark year"),
        ("NASA SENT RIDE", "caseless caseless caseless"),
    ],
)
def test_shapes(sentence, shapes):
    assert [SHAPES[shape] for shape in features(sentence.split(), Lookup([], 1))[:, 2]] == shapes.split()


def test_offsets_count_characters_and_odd_text_is_tagged(tagger):
    tagged = tagger.predict(["", " \n", "😀 Łódź, \ud800x"])
    assert tagged[:2] == [[], []]
    assert [token[:2] for token in tagged[2]] == [(0, 1), (2, 6), (6, 7), (8, 9), (9, 10)]
    assert all(0 < token[2] < 1 for token in tagged[2])
    assert tagger.predict([]) == []


def test_batched_equals_single(tagger):
    long = "The fund lost 3 million dollars in May and " * 34
    sentences = ["Five words are right here", long, "One", "Five words are right here"]
    sentences += [f"Row {number} ends" for number in range(300)]
    batched = tagger.predict(sentences)
    for index in 0, 1, 2, 3, -1:
        np.testing.assert_allclose(batched[index], tagger.predict([sentences[index]])[0], atol=1e-5)


@pytest.mark.parametrize("case", [str, str.lower])
def test_names_and_numbers_outweigh_the_words_between_them(tagger, case):
    found = weights(tagger, case("The company was bought by Angela Merkel for 45 million euros in 1998 ."))
    facts = [found[case(word)] for word in ("Angela", "Merkel", "45", "1998")]
    assert min(facts) > max(found[word] for word in ("was", "bought", "by", "for", "."))


def test_the_shipped_tagger_is_small_and_runs_without_torch():
    assert (ASSETS / "saliency.safetensors").stat().st_size < 8_000_000
    program = (
        "import sys, sumtone.scorers.entailment; from sumtone.scorers.saliency import SaliencyTagger;"
        "SaliencyTagger.load().predict(['Hello there']); sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_bad_file_is_refused_with_the_reason(tmp_path):
    path = tmp_path / "tagger.safetensors"
    with pytest.raises(SumtoneError, match="is not a file"):
        SaliencyTagger.load(path)
    path.write_bytes((ASSETS / "saliency.safetensors").read_bytes()[:-9])
    with pytest.raises(SumtoneError, match="damaged"):
        SaliencyTagger.load(path)
    write_tensors(path, Format(FORMAT.name, FORMAT.version + 1), {})
    with pytest.raises(SumtoneError, match="upgrade sumtone"):
        SaliencyTagger.load(path)
