import pytest
import tiny
import torch
from torch import nn

from sumtone.errors import SumtoneError
from sumtone.models import int8
from sumtone.models.protocols import Prompt
from sumtone.models.seq2seq import Seq2Seq
from sumtone.training.losses import nll_loss
from sumtone.training.setup import choose_dtype
from sumtone.training.trainer import train

pytestmark = pytest.mark.skipif(not int8.available(), reason="needs an x86 processor")


def frozen(weight, bias=None):
    layer = nn.Linear(weight.shape[1], weight.shape[0], bias=bias is not None).requires_grad_(False)
    layer.weight.copy_(weight)
    if bias is not None:
        layer.bias.copy_(bias)
    return layer


def test_numbers_that_int8_holds_multiply_exactly_whatever_their_rows_scale():
    layer = int8.Int8Linear(frozen(torch.tensor([[63.0, -2.0], [0.0, 0.0], [31.5, 0.5]]), torch.ones(3)))
    found = layer(torch.tensor([[127.0, 3.0], [-254.0, 10.0], [0.0, 0.0]]))
    assert found.tolist() == [[7996.0, 1.0, 4003.0], [-16021.0, 1.0, -7995.0], [1.0, 1.0, 1.0]]


def test_the_largest_values_do_not_overflow():
    found = int8.Int8Linear(frozen(torch.ones(32, 256)))(torch.ones(2, 5, 256))
    torch.testing.assert_close(found, torch.full((2, 5, 32), 256.0))


@pytest.mark.parametrize(("exact", "expected"), [(True, 0.0), (False, 1.0)])
def test_only_an_exact_backward_pass_keeps_many_small_gradients(exact, expected):
    x = torch.ones(1, 1, requires_grad=True)
    layer = int8.Int8Linear(frozen(torch.ones(1001, 1)), exact_backward=exact)
    layer(x).backward(torch.tensor([[1.0] + [-0.001] * 1000]))
    assert x.grad.item() == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("family", ["bart", "t5"])
@pytest.mark.parametrize("encoder", [False, True])
def test_loss_and_gradient_are_close_to_float32s(tmp_path, family, encoder):
    model = tiny.adapted(tiny.pretrained(tmp_path, family), encoder=encoder)
    prompts = [Prompt(row["article"], "formal") for row in tiny.ROWS]
    targets = [model.target(prompt, row["formal"]) for prompt, row in zip(prompts, tiny.ROWS, strict=True)]

    def step():
        loss = nll_loss(*model.log_probs(model.encode(prompts), targets))
        return loss.item(), torch.cat(
            [*map(torch.flatten, torch.autograd.grad(loss, model.weights().values()))]
        )

    loss, gradient = step()
    model.to(torch.device("cpu"), torch.int8)
    rounded_loss, rounded = step()
    assert loss != rounded_loss == pytest.approx(loss, rel=0.01)
    assert torch.cosine_similarity(gradient, rounded, dim=0) > 0.9


def test_a_run_learns_and_its_model_opens_in_float32(tmp_path):
    model = {"base": tiny.pretrained(tmp_path / "base", "bart"), "max_summary_tokens": 8}
    stages = {"xe": {"steps": 8, "learning_rate": 5e-3}, "rl": {"steps": 2, "rewards": ["rouge1"], "kl": 0.1}}
    assert train(tiny.recipe(tmp_path, stages, model=model, precision="int8"), tmp_path / "run", device="cpu")
    first, second, *_ = tiny.read_log(tmp_path / "run", "validation")
    assert second["nll"] < first["nll"]
    assert any(
        weight.any() for name, weight in Seq2Seq.load(tmp_path / "run").weights().items() if "_B" in name
    )


def test_a_gpu_is_refused():
    with pytest.raises(SumtoneError, match="precision=auto"):
        choose_dtype("int8", torch.device("cuda"))
