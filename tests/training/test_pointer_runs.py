import pytest
import tiny
import torch

from sumtone import Summarizer
from sumtone.errors import SumtoneError
from sumtone.models.pointer.model import PointerGenerator
from sumtone.models.protocols import Prompt
from sumtone.store.manifest import Manifest
from sumtone.training.losses import coverage_loss
from sumtone.training.trainer import train

MODEL = {"base": "pointer-generator", "embedding_size": 12, "hidden_size": 16, "max_summary_tokens": 12}
XE = {"steps": 60, "batch_size": 5, "learning_rate": 2e-2}


def test_the_coverage_loss_counts_attention_that_falls_twice():
    attention = torch.tensor([[[0.5, 0.5, 0.0], [0.75, 0.0, 0.25], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]]])
    assert coverage_loss(attention, torch.tensor([[True, True, True, False]])) == (0 + 0.5 + 0.25) / 3


def test_unknown_names_are_copied_in_their_own_case(tmp_path):
    def row(name, place):
        return {"article": f"The mayor {name} was in {place} all day.", "summary": f"{name} visited {place}."}

    rows = [row(f"Name{number}", f"Town{number}") for number in range(40)]
    train(
        tiny.recipe(tmp_path, {"xe": XE}, rows=rows, model=MODEL | {"vocabulary_size": 8}), tmp_path / "run"
    )
    prompt = Prompt(row("McÖrtel", "eSwatini")["article"], "neutral")
    assert (
        PointerGenerator.load(tmp_path / "run").search([prompt], 4)[0][0].text == "McÖrtel visited eSwatini."
    )


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pointer")
    train(tiny.recipe(folder, {"xe": XE}, model=MODEL | {"control": "none"}), folder / "run")
    return folder / "run"


def test_indicators_can_be_added_to_a_trained_model_and_it_summarizes(tmp_path, plain):
    model = {"start": str(plain), "control": "symmetric"}
    train(tiny.recipe(tmp_path, {"xe": XE | {"steps": 150}}, model=model), tmp_path / "run")
    assert Manifest.read(tmp_path / "run").control.placement == "symmetric"
    row = tiny.ROWS[1]
    found = PointerGenerator.load(tmp_path / "run").search(
        [Prompt(row["article"], s) for s in tiny.STYLES], 2
    )
    assert [each[0].text for each in found] == [row[style] for style in tiny.STYLES]
    summarizer = Summarizer.load(tmp_path / "run", check=False)
    assert summarizer.summarize(" ".join(row["article"] for row in tiny.ROWS), "informal").summary.endswith(
        "."
    )


def test_a_coverage_stage_lowers_its_loss_and_is_kept(tmp_path, plain):
    stage = XE | {"steps": 25, "coverage": 5.0}
    train(tiny.recipe(tmp_path, {"coverage": stage}, model={"start": str(plain)}), tmp_path / "run")
    start, end = tiny.read_log(tmp_path / "run", "validation")
    assert end["coverage"] < 0.8 * start["coverage"]
    assert PointerGenerator.load(tmp_path / "run").network.coverage.any()


@pytest.mark.parametrize("keep", ["best", "last"])
def test_a_reward_that_costs_content_is_kept_only_when_asked(tmp_path, plain, keep):
    stage = {"steps": 12, "rewards": ["tiny:silence"], "mix": 1.0, "learning_rate": 5e-2, "keep": keep}
    train(tiny.recipe(tmp_path, {"rl": stage}, model={"start": str(plain)}), tmp_path / "run")
    start, end = tiny.read_log(tmp_path / "run", "validation")
    assert end["reward/tiny:silence"] > start["reward/tiny:silence"]
    before, after = (PointerGenerator.load(folder).network.v for folder in (plain, tmp_path / "run"))
    assert torch.equal(before, after) == (keep == "best")


def test_a_one_word_summary_trains_in_a_batch_of_one(tmp_path):
    stages = {"xe": XE | {"steps": 4}, "rl": {"steps": 1, "rewards": ["rouge1"], "kl": 0.1}}
    rows = [{"article": "Closed.", "summary": "Shut"}]
    train(tiny.recipe(tmp_path, stages, rows=rows, model=MODEL), tmp_path / "run")
    steps = tiny.read_log(tmp_path / "run", "step")
    assert steps[3]["loss"] < steps[0]["loss"]


def test_coverage_is_refused_for_another_model(tmp_path):
    with pytest.raises(SumtoneError, match=r"remove stages\.xe\.coverage"):
        train(tiny.recipe(tmp_path, {"xe": XE | {"coverage": 1.0}}), tmp_path / "run")


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
def test_a_cuda_run_learns_through_every_kind_of_stage(tmp_path):
    stages = {"xe": XE, "coverage": XE | {"coverage": 1.0}, "rl": {"steps": 2, "rewards": ["rouge1"]}}
    train(tiny.recipe(tmp_path, stages, model=MODEL), tmp_path / "run", device="cuda")
    first, second, *_ = tiny.read_log(tmp_path / "run", "validation")
    assert second["nll"] < first["nll"]
