import itertools
import json
import random
from collections import Counter

import numpy as np
import pytest
import torch
from torch import nn

from sumtone.errors import SumtoneError
from sumtone.scorers.decomposable import DecomposableAttention, pad
from sumtone.scorers.entailment import load_entailment
from sumtone.scorers.lookup import Lookup
from sumtone.scorers.saliency import SaliencyTagger, features
from sumtone.text.squad import Paragraph
from sumtone.training import fitting
from sumtone.training.embedding import WordEmbedding, build_embedding
from sumtone.training.fit_saliency import TaggerNetwork, marked_sentences
from sumtone.training.fitting import Schedule, Watcher, fit, hold_out

ANIMALS = ["cat", "dog", "owl", "fox", "hen", "ant", "bee", "cow"]


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def test_answers_mark_the_tokens_they_touch_in_the_sentences_that_hold_them():
    paragraph = Paragraph(
        "", "Ada was born in 1815. Rain fell. She wrote notes.", {(13, 20), (18, 20), (43, 47)}
    )
    first, second = marked_sentences([paragraph])
    assert (first.answers, first.salient) == ([range(3, 5), range(4, 5)], [False] * 3 + [True, True, False])
    assert (second.tokens, second.answers) == (["She", "wrote", "notes", "."], [range(2, 3)])


def test_the_numpy_tagger_equals_the_torch_network(tmp_path):
    torch.manual_seed(0)
    words = ["the", "cat", "sat", "."]
    network = TaggerNetwork(WordEmbedding(5, 3, learned=2, fixed=torch.randn(5, 11)), hidden_size=7).eval()
    sentences = ["The cat sat", "Zed sat on the cat in 1999 .", "cat"]
    exported = network.export(words)
    exported.save(tmp_path / "tagger")
    for tagger, tolerance in (exported, 1e-6), (SaliencyTagger.load(tmp_path / "tagger"), 1e-3):
        for sentence, tagged in zip(sentences, tagger.predict(sentences), strict=True):
            expected = network(torch.from_numpy(features(sentence.split(), Lookup(words, 1)))[None]).sigmoid()
            assert [token[2] for token in tagged] == pytest.approx(expected[0].tolist(), abs=tolerance)


def test_decomposable_attention_ignores_padding_and_word_order():
    torch.manual_seed(0)
    network = DecomposableAttention(nn.Embedding(7, 5), 5)
    premises, hypotheses = [(1, 2), (3, 4, 5, 6, 0, 1), ()], [(2, 0, 6), (4,), (1, 1)]
    batched = network(pad(premises), pad(hypotheses))
    singles = [
        network(pad([first[::-1]]), pad([second])) for first, second in zip(premises, hypotheses, strict=True)
    ]
    torch.testing.assert_close(batched, torch.cat(singles))
    assert not torch.allclose(batched, network(pad(hypotheses), pad(premises)))


def test_fit_saliency_learns_what_answers_questions_and_repeats_with_its_seed(cli, tmp_path):
    generator = random.Random(0)
    rows = []
    for _ in range(150):
        words = generator.choices(ANIMALS, k=generator.randint(2, 9))
        before = " ".join(words[:1] + words[3:])
        answer = {"text": [words[1]], "answer_start": [len(f"{before} saw ")]}
        rows.append({"context": f"{before} saw {words[1]} {words[0]}", "answers": answer})
    data = write_rows(tmp_path / "squad.jsonl", rows)
    for name in "ab":
        assert cli("fit", "saliency", data, "--out", tmp_path / name, "--epochs", 10).returncode == 0
    first, second = (
        SaliencyTagger.load(tmp_path / name).predict(["owl hen saw owl fox"])[0] for name in "ab"
    )
    assert [weight > 0.5 for *_, weight in first] == [False, False, False, True, False]
    assert first == second


@pytest.mark.parametrize("with_vectors", [False, True])
def test_fit_entailment_writes_a_folder_that_load_entailment_reads(cli, tmp_path, with_vectors):
    templates = ["a {} runs", "a {} wins", "no {} runs"]
    rows = [
        {
            "premise": f"the {animal} runs by the {other}",
            "hypothesis": template.format(animal),
            "label": label,
        }
        for animal, other in itertools.product(ANIMALS, repeat=2)
        for label, template in enumerate(templates)
    ]
    options = ["--out", tmp_path / "model", "--epochs", 12]
    if with_vectors:
        words = [*ANIMALS, "a", "no", "runs", "wins"]
        table = [" ".join([word, *map(str, row)]) for word, row in zip(words, np.eye(12), strict=True)]
        (tmp_path / "glove.txt").write_text("\n".join(table))
        options += ["--vectors", tmp_path / "glove.txt"]
    result = cli(
        "fit", "entailment", write_rows(tmp_path / "nli.jsonl", [*rows, rows[0] | {"label": -1}]), *options
    )
    assert "skipped 1 rows" in result.stderr
    assert "180 pairs to train on, 12 held out" in result.stderr
    seed = torch.get_rng_state()
    model = load_entailment(str(tmp_path / "model"))
    found = model.classify(
        ["The owl runs by the cat"] * 3, [template.format("owl") for template in templates]
    )
    assert [model.labels[best] for best in found.argmax(axis=1)] == ["entailment", "neutral", "contradiction"]
    assert torch.equal(seed, torch.get_rng_state())


def test_vectors_add_unseen_words_in_their_commonest_spelling(tmp_path):
    (tmp_path / "glove.txt").write_text("Paris 1 0\nparis 0 1\ne.g. 1 1\nrome -1 0\noslo 5 5\n")
    settings = {"most_words": 3, "size": 4, "unknown_rows": 1, "tuned": 2}
    lookup, embedding = build_embedding(Counter(zed=9, rome=1), tmp_path / "glove.txt", **settings)
    assert lookup.words == ["zed", "paris", "rome"]
    assert embedding.fixed[2:].tolist() == [[1, 0], [-1, 0]]
    with pytest.raises(SumtoneError, match="none of the training words"):
        build_embedding(Counter(zed=9), tmp_path / "glove.txt", **settings)


def test_held_out_items_share_no_group_with_the_rest():
    training, held = hold_out(range(200), lambda number: number % 40, "groups")
    assert (len(training), len(held)) == (190, 10)
    assert {number % 40 for number in training}.isdisjoint(number % 40 for number in held)


def run_loop(schedule, validate, loss=torch.sum):
    network = nn.Linear(1, 1, bias=False)
    return network, fit(
        network,
        lambda generator: [None] * 4,
        lambda batch: loss(network.weight),
        lambda: validate(network.weight.item()),
        metric="score",
        learning_rate=0.1,
        schedule=schedule,
        watcher=Watcher(),
    )


def test_the_best_epoch_is_kept():
    seen = []
    network, score = run_loop(
        Schedule(3), lambda weight: seen.append(weight) or [0.2, 0.9, 0.4][len(seen) - 1]
    )
    assert (score, network.weight.item()) == (0.9, seen[1])
    assert seen[0] > seen[1] > seen[2]


def test_the_time_limit_ends_training_within_an_epoch(monkeypatch):
    steps = []
    monkeypatch.setattr(fitting.time, "monotonic", lambda: 10.0 * len(steps))
    run_loop(Schedule(1000, minutes=1), float, lambda weight: steps.append(1) or weight.sum())
    assert len(steps) == 6


def test_divergence_stops_training():
    with pytest.raises(SumtoneError, match="diverged"):
        run_loop(Schedule(1), float, lambda weight: weight.sum() * torch.nan)


@pytest.mark.parametrize("scorer", ["saliency", "entailment"])
def test_too_little_data_or_no_place_to_write(cli, tmp_path, scorer):
    empty = write_rows(tmp_path / "empty.jsonl", [])
    for out, message in (tmp_path / "out", "at least two"), (empty / "in" / "out", "not a writable folder"):
        result = cli("fit", scorer, empty, "--out", out)
        assert result.returncode == 2
        assert message in result.stderr
