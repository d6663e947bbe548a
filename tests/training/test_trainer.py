import json
import shutil

import pytest
import tiny
import torch
from filelock import FileLock

from sumtone import Summarizer
from sumtone.errors import SumtoneError
from sumtone.models.protocols import Prompt
from sumtone.models.seq2seq import Seq2Seq
from sumtone.scorers.formality import Lexicon
from sumtone.store.manifest import Manifest
from sumtone.training.checkpoint import Checkpoint, Position
from sumtone.training.objective import Objective
from sumtone.training.recipe import Stage
from sumtone.training.trainer import learning_rate, share_done, train
from sumtone.training.validation import objection

XE = {"steps": 4, "batch_size": 2, "learning_rate": 3e-3, "checkpoint_every": 3}
RL = XE | {"steps": 8, "rewards": ["formality", "rouge1"], "kl": 0.1, "samples": 2, "validate_every": 5}
LEARN = {"steps": 60, "batch_size": 5, "learning_rate": 5e-3, "dropout": False}


def weights_of(folder):
    return torch.cat([weight.flatten() for weight in Seq2Seq.load(folder).weights().values()])


@pytest.mark.parametrize("killed_after", [2, 4, 7, 11])
def test_a_killed_and_resumed_run_equals_an_unbroken_one(tmp_path, monkeypatch, killed_after):
    recipe = tiny.recipe(tmp_path, {"xe": XE, "rl": RL})
    train(recipe, tmp_path / "unbroken")

    real, steps = Objective.loss, iter(range(killed_after))

    def dying(*arguments):
        if next(steps, None) is None:
            raise KeyboardInterrupt
        return real(*arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Objective, "loss", dying)
        train(recipe, tmp_path / "resumed")
    assert len(tiny.read_log(tmp_path / "resumed", "step")) == killed_after
    assert train(recipe, tmp_path / "resumed")

    def history(name):
        steps = [record | {"seconds": 0} for record in tiny.read_log(tmp_path / name, "step")]
        return (
            steps,
            tiny.read_log(tmp_path / name, "validation"),
            (tmp_path / name / "samples.jsonl").read_text(),
        )

    assert history("resumed") == history("unbroken")
    assert torch.equal(weights_of(tmp_path / "resumed"), weights_of(tmp_path / "unbroken"))


@pytest.mark.parametrize("control", ["symmetric", "single", "prefix"])
def test_one_model_learns_to_write_the_register_asked_for(tmp_path, control):
    model = {"base": "tiny-bart", "control": control, "max_summary_tokens": 12}
    row = tiny.ROWS[0] | {"article": "The bridge."}
    train(
        tiny.recipe(tmp_path, {"xe": LEARN | {"steps": 120, "learning_rate": 2e-3}}, rows=[row], model=model),
        tmp_path / "run",
    )
    model = Seq2Seq.load(tmp_path / "run")
    written = model.greedy(model.encode([Prompt(row["article"], style) for style in tiny.STYLES]))
    assert [model.codec.text(target) for target in written] == [row[style] for style in tiny.STYLES]


@pytest.mark.parametrize("family", ["bart", "t5"])
@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_lora_trains_through_both_stages_and_saves_only_the_adapter(tmp_path, family, precision):
    model = {"base": tiny.pretrained(tmp_path / "base", family), "lora_rank": 3, "max_summary_tokens": 8}
    stages = {"xe": XE, "rl": RL | {"steps": 2, "baseline": "greedy"}}
    train(tiny.recipe(tmp_path, stages, model=model, precision=precision), tmp_path / "run")
    first, second, *_ = tiny.read_log(tmp_path / "run", "validation")
    assert second["nll"] < first["nll"]
    assert all("decoder" in name and "lora" in name for name in Seq2Seq.load(tmp_path / "run").weights())
    article = " ".join(row["article"] for row in tiny.ROWS)
    assert Summarizer.load(tmp_path / "run", check=False).summarize(article).formality == "neutral"


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
@pytest.mark.parametrize("family", ["bart", "t5"])
def test_a_cuda_run_pauses_resumes_and_learns_in_bfloat16(tmp_path, family):
    model = {"base": tiny.pretrained(tmp_path / "base", family), "max_summary_tokens": 8}
    recipe = tiny.recipe(tmp_path, {"xe": XE, "rl": RL}, model=model, precision="bfloat16")
    assert not train(recipe, tmp_path / "run", device="cuda", minutes=0)
    assert train(recipe, tmp_path / "run", device="cuda")
    first, second, *_ = tiny.read_log(tmp_path / "run", "validation")
    assert second["nll"] < first["nll"]


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("learned")
    train(tiny.recipe(folder, {"xe": LEARN}), folder / "run")
    return folder / "run"


@pytest.mark.parametrize("rate", [0.5, 1e30])
def test_the_best_checkpoint_survives_a_learning_rate_far_too_high(tmp_path, learned, rate):
    stage = XE | {"learning_rate": rate, "checkpoint_every": 1}
    recipe = tiny.recipe(tmp_path, {"xe": stage}, model={"start": str(learned)})
    if rate < 1:
        train(recipe, tmp_path / "run")
    else:
        with pytest.raises(SumtoneError, match="stage xe diverged"):
            train(recipe, tmp_path / "run")
    assert torch.equal(weights_of(tmp_path / "run"), weights_of(learned))


def test_a_checkpoint_that_wins_reward_by_losing_content_is_refused(tmp_path, learned):
    stage = {"steps": 15, "rewards": ["tiny:silence"], "mix": 1.0, "learning_rate": 3e-3}
    train(tiny.recipe(tmp_path, {"rl": stage}, model={"start": str(learned)}), tmp_path / "run")
    start, end = tiny.read_log(tmp_path / "run", "validation")
    assert end["reward/tiny:silence"] > start["reward/tiny:silence"]
    assert end["refused"].startswith("rouge1/")
    assert torch.equal(weights_of(tmp_path / "run"), weights_of(learned))


def test_objections_apply_to_each_register_within_the_stages_tolerance():
    stage = Stage.model_validate({"steps": 1, "rewards": ["formality"]})
    start = {"rouge1/formal": 50.0, "rouge1/informal": 45.0, "repetition/formal": 0.0}
    assert objection(start | {"rouge1/formal": 49.0, "repetition/formal": 0.01}, start, stage) is None
    assert "45.0 to 43.9" in objection(start | {"rouge1/formal": 60.0, "rouge1/informal": 43.9}, start, stage)
    assert "repetition/formal rose" in objection(start | {"repetition/formal": 0.02}, start, stage)


def test_a_faulty_reward_stops_the_run_by_name_and_leaves_a_finite_checkpoint(tmp_path):
    stages = {"xe": XE, "rl": {"steps": 2, "rewards": ["tiny:broken_after_validation"]}}
    with pytest.raises(SumtoneError, match="reward tiny:broken_after_validation returned nan"):
        train(tiny.recipe(tmp_path, stages), tmp_path / "run")
    assert all(
        weight.isfinite().all() for weight in Checkpoint.read(tmp_path / "run").groups["current"].values()
    )
    assert torch.equal(weights_of(tmp_path / "run"), weights_of(tmp_path / "run/stages/xe"))


def test_a_batch_of_one_with_a_one_word_summary_trains(tmp_path):
    stages = {"xe": XE | {"batch_size": 1}, "rl": RL | {"steps": 2, "batch_size": 1}}
    train(tiny.recipe(tmp_path, stages, rows=[{"article": "Closed.", "summary": "Shut"}]), tmp_path / "run")
    steps = tiny.read_log(tmp_path / "run", "step")
    assert len(steps) == 6
    assert steps[3]["loss"] < steps[0]["loss"]


def test_the_first_budget_to_run_out_ends_a_stage():
    stage = Stage(steps=100, epochs=2.0, minutes=1.0, learning_rate=1.0, warmup_steps=3)
    assert share_done(stage, Position(step=10, seconds=6), steps_an_epoch=500) == 0.1
    assert share_done(stage, Position(step=10, seconds=30), steps_an_epoch=500) == 0.5
    assert share_done(stage, Position(step=10, seconds=6), steps_an_epoch=5) == 1
    assert [learning_rate(stage, step, done) for step, done in [(0, 0), (1, 0), (9, 0.75)]] == [
        0.25,
        0.5,
        0.25,
    ]


def test_a_stage_ends_on_time_and_an_epoch_of_a_subset_is_short(tmp_path):
    stages = {"timed": {"minutes": 1e-9}, "part": {"epochs": 2.0, "subset": 2, "batch_size": 1}}
    train(tiny.recipe(tmp_path, stages), tmp_path / "run")
    assert [record["stage"] for record in tiny.read_log(tmp_path / "run", "step")] == ["timed"] + ["part"] * 4


def test_a_paused_run_takes_new_budgets_and_stages_but_no_other_change(tmp_path):
    run = tmp_path / "run"
    assert not train(tiny.recipe(tmp_path, {"xe": XE}), run, minutes=0)
    with pytest.raises(SumtoneError, match=r"differs in stages\.xe\.batch_size"):
        train(tiny.recipe(tmp_path, {"xe": XE | {"batch_size": 3}}), run)
    with pytest.raises(SumtoneError, match="differs in the data"):
        train(tiny.recipe(tmp_path, {"xe": XE}, rows=tiny.ROWS[::-1]), run)
    assert train(tiny.recipe(tmp_path, {"xe": XE | {"steps": 2}}), run)
    assert train(tiny.recipe(tmp_path, {"xe": XE | {"steps": 2}, "more": XE}), run)
    assert len(tiny.read_log(run, "step")) == 6
    assert list(Manifest.read(run).recipe["stages"]) == ["xe", "more"]
    assert str(tmp_path) not in (run / "manifest.json").read_text()


def test_a_folder_that_is_not_ours_or_is_in_use_is_left_alone(tmp_path):
    recipe = tiny.recipe(tmp_path, {"xe": XE})
    with pytest.raises(SumtoneError, match="has files but no checkpoint"):
        train(recipe, tmp_path)
    with FileLock(tmp_path / "run/.lock"), pytest.raises(SumtoneError, match="another run is training"):
        train(recipe, tmp_path / "run")


def test_a_model_carries_its_own_styles_and_lexicon(tmp_path):
    Lexicon({"please": 2.0, "now": -1.0}).save(tmp_path / "politeness")
    rows = [{"article": "Go.", "summary": text} for text in ("Please go.", "Go.", "Go now.")]
    style = {"classes": ["polite", "plain", "blunt"], "lexicon": str(tmp_path / "politeness")}
    train(tiny.recipe(tmp_path, {"xe": XE}, rows=rows, style=style), tmp_path / "run")
    (tmp_path / "politeness").unlink()
    moved = shutil.move(tmp_path / "run", tmp_path / "moved")
    summary = Summarizer.load(moved, check=False).summarize("Please sit.", "polite")
    assert (summary.formality, summary.formality_score) == ("polite", 2.0)


def test_the_smoke_run_logs_both_stages_and_resumes_as_finished(smoke_model, cli):
    before = (smoke_model / "metrics.jsonl").read_text()
    result = cli("train", "smoke", "--out", smoke_model)
    assert (result.returncode, (smoke_model / "metrics.jsonl").read_text()) == (0, before)
    steps = tiny.read_log(smoke_model, "step")
    assert {"reward/rougeL", "baseline/rougeL", "kl", "length", "entropy", "distinct"} <= set(steps[-1])
    assert "reward/formality" in steps[-2]
    assert "<svg" in (smoke_model / "curves.html").read_text()
    assert json.loads((smoke_model / "samples.jsonl").read_text().splitlines()[-1])["stage"] == "rl"


@pytest.mark.parametrize(("control", "kept"), [({}, True), ({"control": "prefix"}, False)])
def test_a_run_keeps_its_starts_editor_unless_it_learns_the_registers_itself(tmp_path, control, kept):
    stages = {"xe": {"steps": 1}}
    plain = {"base": "tiny-bart", "max_summary_tokens": 4, "control": "none"}
    train(tiny.recipe(tmp_path, stages, model=plain), tmp_path / "first")
    (tmp_path / "first/editor.safetensors").write_text("an editor")
    train(
        tiny.recipe(tmp_path, stages, model={"start": str(tmp_path / "first")} | control), tmp_path / "second"
    )
    assert [path.read_text() for path in (tmp_path / "second").glob("editor.*")] == ["an editor"] * kept
