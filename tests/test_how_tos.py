"""The how-to pages' commands, run as written, except on a tiny network and made-up vectors and ratings."""

import csv
import gzip
import json
import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import tiny

from sumtone.scorers.formality import Lexicon
from sumtone.text.wordlists import read_word_list

ROOT = Path(__file__).parents[1]
PAGES = {"politeness": "how-to-new-style.md", "own-reward": "how-to-own-reward.md"}
CLASSES = ["polite", "plain", "blunt"]
TINY = [
    "model.base=tiny-bart",
    "model.max_summary_tokens=8",
    *(f"stages.{stage}.{key}" for stage in ("xe", "rl") for key in ("steps=2", "validation_documents=6")),
]


def blocks(example, language):
    page = (ROOT / "docs" / PAGES[example]).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.DOTALL | re.MULTILINE)


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.fixture
def follow(cli, capsys, monkeypatch, tmp_path):
    """Run a page's commands in a copy of its example; returns what each printed."""
    monkeypatch.setattr("sys.path", list(sys.path))
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples", ignore=shutil.ignore_patterns("runs"))
    shutil.copytree(ROOT / "scripts", "scripts")

    def run(program, *arguments):
        match program:
            case "cd":
                monkeypatch.chdir(*arguments)
            case "mkdir":
                Path(arguments[-1]).mkdir()
            case "python":
                monkeypatch.setattr("sys.argv", list(arguments))
                runpy.run_path(arguments[0], run_name="__main__")
            case "sumtone":
                overrides = [f"--set={key}" for key in TINY] if arguments[0] == "train" else []
                result = cli(*arguments, *overrides)
                assert result.returncode == 0, result.stderr
                return result.stdout
            case _:
                pytest.fail(f"the page runs {program}, which this test does not know")
        return capsys.readouterr().out

    def follow(example, **placeholders):
        printed = {}
        for line in "".join(blocks(example, "sh")).replace("\\\n", "").splitlines():
            command, _, target = line.partition(" > ")
            for name, path in placeholders.items():
                command = re.sub(rf"\b{name}\b", shlex.quote(str(path)), command)
            printed[line] = run(*shlex.split(command, comments=True))
            if target:
                Path(target).write_text(printed[line], encoding="utf-8", newline="")
        return printed

    yield follow
    for module in ("rated", "my_rewards"):
        sys.modules.pop(module, None)


def output_of(printed, words):
    return next(text for command, text in printed.items() if words in command)


def made_up_vectors(path):
    random = np.random.default_rng(0)
    lines = ["the 0 1 0\n"]
    for name, side in (("polite", 1), ("blunt", -1)):
        for word in read_word_list(ROOT / f"examples/politeness/{name}.txt"):
            lines.append(f"{word} {side} {random.normal():.2f} {random.normal():.2f}\n")
    path.write_text("".join(lines))
    return path


def made_up_data(folder):
    """Files laid out like the real ones, from the example's own messages."""
    rows = json_lines((ROOT / "examples/politeness/test.jsonl").read_text(encoding="utf-8"))
    (folder / "politeness").mkdir(parents=True)
    for site, part in (("wikipedia", rows[::2]), ("stack-exchange", rows[1::2])):
        with gzip.open(folder / f"politeness/{site}.csv.gz", "wt", newline="") as file:
            rated = [(row[name], 1 - at) for row in part for at, name in enumerate(CLASSES)]
            csv.writer(file).writerows([("Request", "Normalized Score"), *rated])
    (folder / "workplace").mkdir()
    tiny.write_rows(folder / "workplace/test.jsonl", rows[:2])
    return folder


def test_the_new_style_page(follow, tmp_path):
    printed = follow(
        "politeness", VECTORS=made_up_vectors(tmp_path / "vectors.txt"), DATA=made_up_data(tmp_path / "data")
    )
    polite, plain, blunt = (
        float(line.split()[0]) for line in output_of(printed, "score formality").splitlines()[1:]
    )
    assert polite > plain > blunt
    correlations = re.findall(
        r"^(?:lexicon|function), other half: Spearman (\S+)", output_of(printed, "oracles"), re.M
    )
    assert len(correlations) == 2
    assert all(float(rho) > 0.5 for rho in correlations)

    lexicon = Lexicon.load(Path("runs/politeness.safetensors"))
    for name, score in (("by-lexicon", lexicon.score), ("by-function", lambda _: 0)):
        summaries = json_lines(Path(f"runs/{name}.jsonl").read_text(encoding="utf-8"))
        assert [each["formality"] for each in summaries] == CLASSES * 40
        for each in summaries:
            assert each["formality_score"] == pytest.approx(score(each["summary"]), abs=1e-4)
        assert "reward/style" in tiny.read_log(Path(f"runs/{name}"), "step")[2]
    assert re.search(r"test.jsonl, by the lexicon: .* polite - blunt \+", output_of(printed, "shift"))
    assert "ROUGE-1" in output_of(printed, "sumtone evaluate")


def test_the_own_reward_page(follow):
    printed = follow("own-reward")
    last_step = tiny.read_log(Path("runs/notes"), "step")[-1]
    assert {"reward/my_rewards:names_the_order", "reward/rougeL"} <= set(last_step)
    labels = {each["style"] for each in json_lines(Path("runs/notes/samples.jsonl").read_text())}
    assert labels == {"neutral"}
    assert output_of(printed, "sumtone summarize").count("\n") >= 12
    reward = sys.modules["my_rewards"].names_the_order
    assert reward(["Order 12.", "Order 21.", "12, 12.", "Late."], ["12", "12", "12", ""]) == [1, 0, 0, None]


@pytest.mark.parametrize("example", PAGES)
def test_the_code_on_a_page_is_in_its_example(example):
    folder = ROOT / "examples" / example
    for language, pattern in (("python", "*.py"), ("toml", "*.toml")):
        source = "".join(path.read_text(encoding="utf-8") for path in folder.glob(pattern))
        assert blocks(example, language)
        for block in blocks(example, language):
            assert block in source
