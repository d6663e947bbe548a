import itertools

import numpy as np
import pytest
import textbook
import tiny
import torch

from sumtone.errors import SumtoneError
from sumtone.models.pointer import attention, decoding, kernels, output
from sumtone.models.pointer.model import PointerGenerator
from sumtone.models.pointer.vocabulary import END, UNKNOWN, Extended, Vocabulary
from sumtone.models.protocols import Prompt
from sumtone.training import losses

PROMPTS = [
    Prompt("The bridge at Kraków was closed on Monday, said Zoë Quill of Kraków.", "formal"),
    Prompt("The park.", "informal"),
    Prompt("People were told to stay away from Oxbow school all day.", "neutral"),
]
SUMMARIES = ["Zoë Quill closed the bridge at Kraków.", "Shut", "The xylophone was closed, Oxbow said."]


def scores(model, prompts=PROMPTS, summaries=SUMMARIES):
    targets = [model.target(*pair) for pair in zip(prompts, summaries, strict=True)]
    return model.log_probs(model.encode(prompts), targets)


def fast_loss(model, weight):
    targets = [model.target(*pair) for pair in zip(PROMPTS, SUMMARIES, strict=True)]
    log_probs, mask, attended = model.covered(model.encode(PROMPTS), targets)
    return losses.nll_loss(log_probs, mask) + weight * losses.coverage_loss(attended, mask)


@pytest.mark.parametrize("cells", [1, 400, 10**6])  # A word at a time, in blocks, and all at once.
@pytest.mark.parametrize("weight", [0.0, 0.7])
@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])  # By the kernels, and as on a GPU.
def test_the_fused_loss_and_gradients_equal_the_textbook_form(monkeypatch, cells, weight, dtype):
    monkeypatch.setattr(output, "_CELLS_A_BLOCK", cells)
    model = tiny.pointer()
    model.network.to(dtype)
    weights = list(model.weights().values())
    fast, plain = fast_loss(model, weight), textbook.loss(model, PROMPTS, SUMMARIES, weight)
    torch.testing.assert_close(fast, plain)
    torch.testing.assert_close(torch.autograd.grad(fast, weights), torch.autograd.grad(plain, weights))


def test_the_kernels_tanh_is_right_to_float32_at_any_size():
    points = np.concatenate([np.linspace(-12, 12, 4801), [1e-20, 1e30, -np.inf]]).astype(np.float32)
    assert [*map(kernels.tanh, points)] == pytest.approx(np.tanh(points.astype(float)), rel=4e-7)
    assert np.isnan(kernels.tanh(np.float32("nan")))  # Divergence must not be hidden.


@pytest.mark.parametrize("width", [5, 64, 77])  # Below, at and past a multiple of the vector length.
def test_attention_is_the_same_without_numba(monkeypatch, width):
    torch.manual_seed(width)
    inputs = [
        torch.randn(shape, requires_grad=True) for shape in ((3, 9, width), (3, 6, width), width, width)
    ]
    keys, queries, v, weight = inputs
    padding, steps = torch.arange(9) >= torch.tensor([[9], [1], [4]]), [2, 6, 5]
    wanted = torch.randn(3, 6, 9) * (torch.arange(6) < torch.tensor(steps)[:, None])[..., None]

    def results():
        total = (attention.attend(keys, padding, queries, steps, v / 8, weight) * wanted).sum()
        coverage = wanted.abs()
        once = attention.attend_once(keys, padding, queries, coverage, v / 8, weight)
        return total, torch.autograd.grad(total, inputs), once, coverage

    compiled = results()
    monkeypatch.setattr(attention, "_kernels", lambda: None)
    torch.testing.assert_close(compiled, results())


def test_coverage_at_zero_is_no_coverage_and_is_not_trained_until_its_loss_is():
    model = tiny.pointer(coverage=False)
    others = [weight for name, weight in model.weights().items() if name != "coverage"]
    without, with_it = losses.nll_loss(*scores(model)), fast_loss(model, 0)
    torch.testing.assert_close(
        torch.autograd.grad(without, others, retain_graph=True),
        torch.autograd.grad(with_it, others, retain_graph=True),
    )
    without.backward()
    assert model.network.coverage.grad is None
    with_it.backward()
    assert model.network.coverage.grad.any()


@pytest.mark.parametrize("placement", ["symmetric", "single", "prefix", "none"])
def test_a_batch_equals_its_prompts_alone_and_the_style_matters(placement):
    model = tiny.pointer(placement)
    prompts = [
        *PROMPTS,
        Prompt("The road was closed. " * 75, "formal"),
        Prompt(PROMPTS[0].article, "informal"),
    ]
    summaries = [*SUMMARIES, "The road.", SUMMARIES[0]]
    together = scores(model, prompts, summaries)[0].sum(dim=1)
    alone = [
        scores(model, [prompt], [text])[0].sum() for prompt, text in zip(prompts, summaries, strict=True)
    ]
    torch.testing.assert_close(together, torch.stack(alone))
    assert bool((together[0] - together[-1]).abs() > 1e-4) == (placement != "none")
    assert model.search(prompts, 3) == [model.search([prompt], 3)[0] for prompt in prompts]


@pytest.mark.parametrize("placement", ["symmetric", "single"])
def test_the_style_reaches_words_where_the_encoder_has_forgotten_it(placement):
    model = tiny.pointer(placement)
    prompts = [Prompt("The road was closed. " * 15, style) for style in ("formal", "informal")]

    def shift():
        """Of the middle word's state, which the decoder reads at any step."""
        formal, informal = model.encode(prompts).states
        return (formal - informal)[len(formal) // 2].abs().max()

    assert shift() > 1e-2
    with torch.no_grad():
        model.network.cue.zero_()
    assert shift() < 1e-3


def test_a_beam_of_one_is_greedy():
    model = tiny.pointer()
    greedy = model.greedy(model.encode(PROMPTS))
    assert [found[0].text for found in model.search(PROMPTS, 1)] == [*map(model.text, PROMPTS, greedy)]


@pytest.mark.parametrize("block", [1, 2, 7])
def test_the_search_does_not_depend_on_the_size_of_its_blocks(monkeypatch, block):
    model = tiny.pointer()
    expected = model.search(PROMPTS, 3)
    monkeypatch.setattr(decoding, "_BLOCK", block)
    assert model.search(PROMPTS, 3) == expected


def all_outputs(model, prompt):
    """Every output of at most two tokens, with its log-probability."""
    ids = sorted({*range(model.network.words), *model._extended(prompt.article).source})
    outputs = [[END], *map(list, itertools.product(ids[1:], ids))]
    totals = model.log_probs(model.encode([prompt]), outputs)[0].sum(dim=1).detach()
    return outputs, totals


def test_samples_follow_the_probabilities_that_are_scored():
    model, prompt = tiny.pointer(words=2, steps=2), Prompt("The Oxbow the.", "formal")
    outputs, totals = all_outputs(model, prompt)
    assert totals.exp().sum().item() == pytest.approx(1)
    samples = model.sample(model.encode([prompt]), 4000, [0])
    shares = [samples.count(each) / len(samples) for each in outputs]
    assert shares == pytest.approx(totals.exp().tolist(), abs=0.025)


def test_a_prompts_samples_depend_on_its_seed_and_not_on_its_batch():
    model = tiny.pointer()
    together = model.sample(model.encode(PROMPTS), 2, [5, 6, 7])
    assert together[4:] == model.sample(model.encode(PROMPTS[2:]), 2, [7])
    assert together[4:] != model.sample(model.encode(PROMPTS[2:]), 2, [8])


def test_a_wide_beam_finds_the_best_ended_output():
    model, prompt = tiny.pointer(words=2, steps=2), Prompt("The Oxbow the.", "formal")
    ended = [
        (total / len(ids), ids)
        for ids, total in zip(*all_outputs(model, prompt), strict=True)
        if ids[-1] == END
    ]
    best_first = [model.text(prompt, ids) for _, ids in sorted(ended, reverse=True)]
    assert [each.text for each in model.search([prompt], 20)[0] if each.ended] == best_first


def test_the_search_does_not_end_before_the_least_length():
    model = tiny.pointer(fewest=3)
    with torch.no_grad():
        model.network.output.bias[END] = model.network.gate.bias[0] = 30
    (best, *_) = model.search(PROMPTS[1:2], 2)[0]
    assert best.ended
    assert len(model.target(PROMPTS[1], best.text)) == 4


def test_a_saturated_gate_leaves_loss_and_gradients_finite():
    model = tiny.pointer()
    with torch.no_grad():
        model.network.gate.bias.fill_(500)
    loss = fast_loss(model, 1)
    loss.backward()
    assert loss.isfinite()
    assert all(weight.grad.isfinite().all() for weight in model.weights().values())
    assert model.network.gate.bias.grad > 0  # The names can only be copied, so the gate is pulled back.


def test_padding_gets_no_attention_however_high_its_score():
    keys = torch.tensor([[[0.0], [0.0], [9.0]], [[0.0], [0.0], [0.0]]], requires_grad=True)
    padding = torch.tensor([[False, False, True], [False, False, False]])
    found = attention.attend(keys, padding, torch.zeros(2, 1, 1), [1, 1], torch.tensor([1e30]), None)
    assert found[0, 0].tolist() == [0.5, 0.5, 0]
    found[0, 0, 0].backward()
    assert keys.grad.isfinite().all()
    assert keys.grad[0, 2] == 0


def test_a_word_outside_the_vocabulary_and_the_source_is_not_trained_on():
    model = tiny.pointer()
    assert model.target(PROMPTS[2], SUMMARIES[2])[1] == UNKNOWN
    assert scores(model)[1][2, :3].tolist() == [True, False, True]
    assert model.score(PROMPTS[2], SUMMARIES[2:])[0][1] < -99


def test_a_saved_model_scores_the_same_and_damage_is_named(tmp_path):
    model = tiny.pointer()
    model.save(tmp_path)
    assert torch.equal(scores(PointerGenerator.load(tmp_path))[0], scores(model)[0])
    for text, cause in (('["a"]', "do not fit"), ("[1]", "not a list of words"), ("[", "vocabulary.json")):
        (tmp_path / "vocabulary.json").write_text(text)
        with pytest.raises(SumtoneError, match=cause):
            PointerGenerator.load(tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        "Łukasz Wójcik's iPhone cost $1,200.50 (about 12%) in São Paulo.",
        'Dr. Li said: "We don\'t know." The U.S. team left at 3:30 p.m. on Monday -- a well-known trick.',
        "May may leave in May. It's C++ or R&D, she wrote to li@example.org.",
    ],
)
def test_a_copied_text_comes_back_as_it_was_written(text):
    extended = Extended(Vocabulary.of(["the The may it"], 20), text, 400)
    assert extended.text(extended.target(text)) == text


def test_new_sentences_are_cased_and_spaced():
    vocabulary = Vocabulary.of(['However, London\'s police - "said" (it). However, it is, however, $5.'], 20)
    extended = Extended(vocabulary, "Police met NASA's chief\nIt is 40 miles", 400)
    target = extended.target('it is , however , " london \'s " ( $ 40 )\nnasa - police said')
    assert extended.text(target) == 'It is, however, "London\'s" ($40). NASA-police said.'


def test_the_window_is_reported_in_words():
    vocabulary = Vocabulary([])
    assert Extended(vocabulary, "One, two, three, four.", 4).words_read == 2
    assert Extended(vocabulary, "One, two.", 4).words_read is None
