import json
import shutil
from xml.etree import ElementTree

import pytest
import scripted
import tiny

from sumtone import Restyler
from sumtone.evaluation.outputs import Outputs
from sumtone.evaluation.results import evaluate
from sumtone.experiments.reproduce import papers
from sumtone.experiments.reproduce.claims import claims_table
from sumtone.experiments.reproduce.decoding import read_test_set
from sumtone.experiments.reproduce.published import beside_published
from sumtone.experiments.reproduce.runs import Runs, Scale
from sumtone.store.manifest import Manifest

pytestmark = pytest.mark.filterwarnings("ignore:with only", "ignore:.*summaries are empty")


def steps_to(manifest):
    recipe, steps = manifest.recipe, 0
    while recipe:
        steps += sum(stage["steps"] for stage in recipe["stages"].values())
        recipe = recipe.get("started_from")
    return steps


def systems_in(folder):
    return [json.loads(line)["system"] for line in (folder / "results.jsonl").read_text().splitlines()]


def test_the_formality_tables_pause_resume_and_share_their_training(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(Restyler, "load", lambda **_: scripted.restyler({}))
    command = ["reproduce", "formality", "--scale", "smoke", "--out", tmp_path]
    assert "paused" in cli(*command, "--minutes", 0).stderr
    result = cli(*command)
    assert result.returncode == 0, result.stderr
    names = [system.name for system in papers.formality("informal").systems]
    assert systems_in(tmp_path / "formality/informal") == [*names, "lead-3"]
    assert result.stdout.count("| Full approach above PGen | Formality (oracle) |") == 1
    assert result.stdout.count("| Full approach below PGen | Formality (oracle) |") == 1
    assert [result.stdout.count(f"is toward {side}.") for side in ("formal", "informal")] == [1, 1]
    figure = ElementTree.parse(tmp_path / "formality/formal/figure-2.svg")
    assert {*names} < {each.text for each in figure.iterfind(".//{*}text")}

    runs = tmp_path / "runs/formality"
    assert sorted(path.name for path in runs.glob("*.xe")) == ["pgen.xe", "symvoto.xe", "voto.xe"]
    tuned = {path.stem: Manifest.read(path) for path in runs.glob("*.tune")}
    assert len(tuned) == 8
    assert {steps_to(manifest) for manifest in tuned.values()} == {24}
    assert [tuned[name].control.placement for name in ("zerorl-formal", "voto", "a-plus-b")] == [
        "none",
        "single",
        "symmetric",
    ]
    again = cli(*command)
    assert (again.stdout, "Training" in again.stderr, "Summarizing" in again.stderr) == (
        result.stdout,
        False,
        False,
    )
    assert (
        "begun with --scale smoke"
        in cli("reproduce", "multi-reward", "--news", "x", "--out", tmp_path).stderr
    )


@pytest.mark.real_model
def test_the_multi_reward_tables_have_every_row_and_a_transfer_set(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name: None)  # Java takes long to start.
    rows = [{"article": row["article"], "references": [row["formal"], row["neutral"]]} for row in tiny.ROWS]
    transfer = f"other={tiny.write_rows(tmp_path / 'other.jsonl', rows)}"
    result = cli(
        "reproduce", "multi-reward", "--scale", "smoke", "--transfer", transfer, "--out", tmp_path / "out"
    )
    assert result.returncode == 0, result.stderr
    assert "will lack METEOR" in result.stderr
    assert len(systems_in(tmp_path / "out/multi-reward/news")) == 7
    assert systems_in(tmp_path / "out/multi-reward/other") == ["Baseline", "ROUGE", "ROUGESal+Ent", "lead-3"]
    assert "refs:2" in result.stdout
    steps = tiny.read_log(tmp_path / "out/runs/multi-reward/rougesal-ent.tune", "step")
    assert ["reward/rougesal" in steps[0], "reward/entail" in steps[1], "coverage" in steps[1]] == [True] * 3


@pytest.mark.parametrize("scale", ["cpu", "paper"])
def test_the_larger_scales_give_valid_recipes(tmp_path, monkeypatch, scale):
    from sumtone.experiments.reproduce import runs as module

    seen = {}
    monkeypatch.setattr(module, "train", lambda recipe, folder, **_: seen.setdefault(folder.name, recipe))
    data = {"train": "a", "validation": "b"}
    for paper, comparison in {
        "formality": papers.formality("formal"),
        "multi-reward": papers.multi_reward([])[0],
    }.items():
        runs = Runs(
            tmp_path, Scale.named(scale, paper), tmp_path / "mine", "cpu", float("inf"), module.Reporter()
        )
        start = runs.pretrained(data)
        for system in comparison.systems:
            runs.trained(system.recipe, data, start)
    assert seen["rouge-ent.tune"].stages["tune"].rewards[1].model == str(tmp_path / "mine")
    first = next(iter(seen.values()))
    assert first.model.hidden_size == {"cpu": 128, "paper": 256}[scale]
    assert (seen["symvoto.xe"].model.start is None) == (scale == "paper")


def test_a_claim_holds_fails_or_is_within_noise():
    texts = {"long": ["a b c"] * 40, "short": ["a"] * 40, "mixed": ["a", "a b c d e"] * 20}
    results = evaluate(Outputs(texts), ["length"])
    claims = [
        papers.Claim("length", "long", "short"),
        papers.Claim("length", "long", "short", -1),
        papers.Claim("length", "long", "mixed"),
        papers.Claim("meteor", "long", "short"),
    ]
    assert claims_table(claims, results).splitlines()[2:] == [
        "| long above short | Words | +2.00 | < 0.001 | held |",
        "| long below short | Words | +2.00 | < 0.001 | failed |",
        "| long above mixed | Words | +0.00 | 1.000 | within noise |",
    ]


def test_published_figures_stand_beside_ours_with_shifts_in_pgens_deviations():
    texts = {"PGen": ["Hey, cool stuff.", "The committee."], "Full approach": ["The committee."] * 2}
    results = evaluate(Outputs(texts, references=[["The committee."]] * 2), ["rouge1", "formality"])
    *_, header, _, first, second = beside_published("formal", results).splitlines()
    assert header == "| System | ROUGE-1 | Formality shift, s.d. |"
    assert first == "| PGen | 50.00 (26.96) |  |"
    assert second == "| Full approach | 100.00 (24.80) | +1.00 (+0.54) |"  # (-0.052 + 0.525) / 0.875


def test_a_test_set_leaves_out_what_was_trained_on(tmp_path):
    tiny.write_rows(tmp_path / "t.jsonl", [{"article": text, "summary": "s"} for text in "abc"])
    assert [each.article for each in read_test_set(tmp_path / "t.jsonl", None, {hash("b")})] == ["a", "c"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--news", "a"], "give --news and --social"),
        (["--scale", "smoke", "--transfer", "a.jsonl"], "like xsum=FILE"),
        (["--scale", "smoke", "--transfer", "../x=a.jsonl"], "cannot name a transfer set"),
        (["--scale", "smoke"], "not a reproduction's folder"),
    ],
)
def test_bad_usage_is_refused_before_any_work(cli, tmp_path, options, message):
    (tmp_path / "mine.txt").write_text("keep")
    result = cli("reproduce", "formality", "--out", tmp_path, *options)
    assert (result.returncode, message in result.stderr) == (2, True), result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["mine.txt"]
