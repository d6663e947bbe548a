import json
import sys

import pytest
import tiny

from sumtone.errors import SumtoneError
from sumtone.pipeline.register import Dial
from sumtone.scorers.formality import Lexicon
from sumtone.training.oracle import function_oracle
from sumtone.training.recipe_files import load_recipe
from sumtone.training.trainer import train

CLASSES = ["long", "medium", "short"]
ROWS = [{"article": "Go.", "summary": text} for text in ("Go.", "Go now.", "Go there now.")]
MODULE = """
calls = []
not_a_function = 3

def length(texts):
    calls.append(len(texts))
    return [len(text) for text in texts]

def too_few(texts):
    return texts[1:]

def undefined(texts):
    return [float("nan")] * len(texts)

def raising(texts):
    return 1 / 0
"""


@pytest.fixture(autouse=True)
def _users_module(tmp_path, monkeypatch):
    (tmp_path / "axis.py").write_text(MODULE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", list(sys.path))
    yield
    sys.modules.pop("axis", None)


def trained(folder, *, model=None, **style):
    stages = {"rl": {"steps": 1, "rewards": ["style"], "samples": 2}}
    style = {"classes": CLASSES, "thresholds": [5.0, 9.0], **style}
    train(tiny.recipe(folder.parent, stages, rows=ROWS, model=model, style=style), folder)
    return folder


def test_a_function_labels_lone_summaries_and_is_the_style_reward(tmp_path):
    run = trained(tmp_path / "run", function="axis:length")
    samples = [json.loads(line) for line in (run / "samples.jsonl").read_text().splitlines()[:3]]
    assert {each["style"]: each["reference"] for each in samples} == {
        "short": "Go.",
        "medium": "Go now.",
        "long": "Go there now.",
    }
    length = {each["style"]: len(each["summary"]) for each in samples}
    start = tiny.read_log(run, "validation")[0]
    assert [start[f"oracle/{name}"] for name in CLASSES] == [length[name] for name in CLASSES]
    assert start["reward/style"] == pytest.approx((length["long"] - length["short"]) / 3)


def test_a_saved_model_never_imports_its_function(tmp_path, cli):
    run = trained(tmp_path / "run", function="axis:length")
    del sys.modules["axis"]
    (tmp_path / "note.txt").write_text("The committee subsequently approved the proposal.")
    result = cli("summarize", "note.txt", "--model", run, "--style", "all", "--no-check", "--json")
    found = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(each["formality"], each["formality_score"]) for each in found] == [(name, 0) for name in CLASSES]
    candidates = ["It was done.", "It was subsequently approved.", "Yeah, cool stuff."]
    assert [Dial.of(run, "summarize").ranked(candidates, name) for name in CLASSES] == [candidates] * 3
    with pytest.raises(SumtoneError, match=r"trained with a scoring function.*set style\.function"):
        trained(tmp_path / "more", model={"start": str(run)})
    assert "axis" not in sys.modules


def test_a_run_from_another_model_may_change_its_kind_of_oracle(tmp_path):
    Lexicon({"go": 2.0}).save(tmp_path / "words")
    first = trained(tmp_path / "a", lexicon="words")
    second = trained(tmp_path / "b", model={"start": str(first)}, function="axis:length")
    third = trained(tmp_path / "c", model={"start": str(second)}, lexicon="words")
    assert [Dial.of(run, "summarize").score("Go.") for run in (first, second, third)] == [2, 0, 2]


def test_many_texts_are_scored_in_bounded_batches_and_in_order():
    assert function_oracle("axis:length")(["x" * size for size in range(600)]) == list(range(600))
    assert sys.modules["axis"].calls == [256, 256, 88]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("axis:missing", "cannot import style.function axis:missing"),
        ("axis:not_a_function", "is not a function; name one that takes a list of texts"),
        ("axis:too_few", "axis:too_few returned 1 values for 2 texts"),
        ("axis:undefined", "axis:undefined returned nan for '1'"),
        ("axis:raising", "axis:raising failed with ZeroDivisionError"),
    ],
)
def test_a_faulty_function_is_named(name, message):
    with pytest.raises(SumtoneError, match=message):
        function_oracle(name)(["1", "2"])


def test_a_recipe_has_one_oracle():
    with pytest.raises(SumtoneError, match="style: an axis has one oracle"):
        load_recipe("smoke", ["style.function=axis:length", "style.lexicon=words"])
