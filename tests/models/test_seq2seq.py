import json

import pytest
import tiny
import torch
import transformers

from sumtone.errors import SumtoneError
from sumtone.models.backbone import Backbone
from sumtone.models.draws import draw
from sumtone.models.protocols import Prompt
from sumtone.models.runtime import Runtime
from sumtone.models.seq2seq import Seq2Seq

PROMPTS = [Prompt(row["article"], style) for row in (tiny.ROWS[0], tiny.ROWS[4]) for style in tiny.STYLES]
SUMMARIES = [row[style] for row in (tiny.ROWS[0], tiny.ROWS[4]) for style in tiny.STYLES]


@pytest.fixture(scope="module", params=["bart", "t5"])
def base(request, tmp_path_factory):
    return tiny.pretrained(tmp_path_factory.mktemp("base"), request.param)


def score(model, prompts=PROMPTS, summaries=SUMMARIES):
    with torch.no_grad():
        log_probs, mask = model.log_probs(model.encode(prompts), [*map(model.target, prompts, summaries)])
    return [row[real] for row, real in zip(log_probs, mask, strict=True)]


@pytest.mark.parametrize("encoder", [False, True])
@pytest.mark.parametrize("placement", ["prefix", "symmetric", "none"])
@pytest.mark.parametrize("count", [6, 4])  # With four prompts, the documents have unequal shares.
def test_batched_shared_attention_equals_stock_transformers_one_at_a_time(base, placement, encoder, count):
    model = tiny.adapted(base, placement, encoder=encoder)
    ours = score(model, PROMPTS[:count], SUMMARIES[:count])
    stock = transformers.AutoModelForSeq2SeqLM.from_pretrained(base, attn_implementation="eager")
    stock.load_state_dict(model.merged().state_dict())
    for prompt, summary, found in zip(PROMPTS, SUMMARIES, ours, strict=False):
        start, target = model.codec.decoder_start(prompt.style), model.target(prompt, summary)
        logits = stock(
            torch.tensor([model.codec.source(prompt)]), decoder_input_ids=torch.tensor([start + target[:-1]])
        ).logits[0, len(start) - 1 :]
        torch.testing.assert_close(
            found, logits.log_softmax(-1)[range(len(target)), target], atol=1e-4, rtol=0
        )


def test_the_sampler_sees_the_probabilities_that_the_scorer_gives(base):
    model = tiny.adapted(base)
    seen = []

    def watched(logits):
        tokens = draw(logits.softmax(-1), torch.rand(len(logits)))
        seen.append(logits.log_softmax(-1)[range(len(tokens)), tokens])
        return tokens

    encoded = model.encode(PROMPTS)
    log_probs, mask = model.log_probs(encoded, model._roll_out(encoded, 2, watched))
    torch.testing.assert_close(log_probs[mask], torch.stack(seen, dim=1)[mask], atol=1e-4, rtol=0)


def test_draws_follow_the_whole_distribution():
    chances = torch.tensor([0.0, 0.5, 0.0, 0.375, 0.125, 0.0])
    assert draw(chances.expand(8, -1), torch.arange(8) / 8).bincount().tolist() == [0, 4, 0, 3, 1]


def test_dropout_is_on_only_when_asked_for(base):
    model = tiny.adapted(base)
    encoded, targets = model.encode(PROMPTS), [*map(model.target, PROMPTS, SUMMARIES)]
    before, noisy, after = (model.log_probs(encoded, targets, dropout=on)[0] for on in (False, True, False))
    assert torch.equal(before, after)
    assert not torch.equal(before, noisy)


def test_a_huge_state_on_padding_gets_no_weight(base):
    model = tiny.adapted(base)
    encoded, targets = model.encode(PROMPTS), [*map(model.target, PROMPTS, SUMMARIES)]
    before, _ = model.log_probs(encoded, targets)
    padding = encoded.mask[:, 0, 0] < 0
    assert padding.any()
    encoded.states[padding] = 1e6 * torch.randn(96)
    torch.testing.assert_close(model.log_probs(encoded, targets)[0], before)


def test_bfloat16_is_close_to_float32_and_trains_float32_weights(base):
    exact = torch.cat(score(tiny.adapted(base)))
    model = tiny.adapted(base).to(torch.device("cpu"), torch.bfloat16)
    assert 0 < (torch.cat(score(model)) - exact).abs().mean() < 0.15
    model.log_probs(model.encode(PROMPTS), [*map(model.target, PROMPTS, SUMMARIES)])[0].sum().backward()
    assert all(w.grad.dtype == torch.float32 and w.grad.isfinite().all() for w in model.weights().values())


def test_a_saved_model_scores_as_before(base, tmp_path):
    model = tiny.adapted(base)
    model.save(tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["manifest.json", "weights.safetensors"]
    assert torch.equal(torch.cat(score(Seq2Seq.load(tmp_path))), torch.cat(score(model)))


@pytest.mark.parametrize("placement", ["prefix", "symmetric"])
def test_the_float32_conversion_equals_the_original(base, placement, tmp_path):
    model = tiny.adapted(base, placement)
    model.save(tmp_path)
    runtime = Runtime(tmp_path, "float32")
    greedy = [*map(model.text, PROMPTS, model.greedy(model.encode(PROMPTS)))]
    assert len(set(greedy)) > 1
    assert [found[0].text for found in runtime.search(PROMPTS, beams=1)] == greedy
    (converted,) = runtime.score(PROMPTS[0], ["The park"])
    assert converted == pytest.approx(score(model, PROMPTS[:1], ["The park"])[0].tolist(), abs=2e-3)


def test_a_short_text_gives_the_same_alone_and_batched_with_a_long_one(base, tmp_path):
    model = tiny.adapted(base)
    model.save(tmp_path)
    runtime = Runtime(tmp_path, "float32")
    short, long = Prompt("The park was closed today", "formal"), Prompt("people stay away " * 100, "informal")
    assert runtime.search([long, short], beams=3)[1] == runtime.search([short], beams=3)[0]
    assert model.greedy(model.encode([long, short]))[1] == model.greedy(model.encode([short]))[0]


def test_a_tokenizer_saved_with_left_padding_and_truncation_changes_nothing(tmp_path):
    plain = tiny.adapted(tiny.pretrained(tmp_path / "plain", "bart"))
    left = tiny.adapted(tiny.pretrained(tmp_path / "left", "bart", padding_side="left"))
    assert json.loads((tmp_path / "left/tokenizer.json").read_text())["padding"]["direction"] == "Left"
    assert torch.equal(torch.cat(score(left)), torch.cat(score(plain)))


def test_pickled_weights_are_refused(tmp_path):
    tiny.pretrained(tmp_path, "bart")
    torch.save(Backbone.pretrained(str(tmp_path), None).network.state_dict(), tmp_path / "pytorch_model.bin")
    (tmp_path / "model.safetensors").unlink()
    with pytest.raises(SumtoneError, match="safetensors weights"):
        Backbone.pretrained(str(tmp_path), None)


def test_other_architectures_are_refused(tmp_path):
    transformers.GPT2Config().save_pretrained(tmp_path)
    with pytest.raises(SumtoneError, match="gpt2 model; give a BART or T5"):
        Backbone.pretrained(str(tmp_path), None)
