"""The manual's examples, on scripted networks. The how-to pages have tests of their own."""

import csv
import re
import shlex
import sys
import tomllib
from pathlib import Path

import pytest
import samples
import scripted
import tiny
import typer.main

import sumtone
from sumtone.cli.app import app
from sumtone.models import runtime
from sumtone.pipeline.editing import Editor
from sumtone.scorers import entailment
from sumtone.scorers.support import Checker
from sumtone.store.assets import DEFAULT_MODEL
from sumtone.training.recipe_files import checked_recipe, merged, recipe_tables

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "data/README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def blocks(*languages):
    pages = (page for page in PAGES if not page.name.startswith("how-to"))
    return [
        code for page in pages for kind, code in FENCE.findall(page.read_text("utf-8")) if kind in languages
    ]


COMMANDS = [
    shlex.split(found, comments=True)
    for code in blocks("sh", "console")
    for found in re.findall(r"^(?:\$ )?sumtone (.*)", code.replace("\\\n", " "), re.MULTILINE)
]


def needs_only_the_samples(words):
    made_elsewhere = any(re.match(r"runs/|duc/|\$|support\.|--shard", word) for word in words)
    slow = any("meteor" in word for word in words)
    return words[0] in ("summarize", "restyle", "score", "evaluate") and not (
        made_elsewhere or slow or "mine.jsonl" in words
    )


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """A folder with the files that the examples name."""
    writer, rewriter = scripted.Scripted([scripted.CLOSED]), scripted.swapping({"can't": "cannot"})
    monkeypatch.setattr(
        runtime, "Runtime", lambda folder, note: writer if folder == DEFAULT_MODEL else rewriter
    )
    monkeypatch.setattr(runtime, "converted", lambda folder, note: folder)
    monkeypatch.setattr(Checker, "load", lambda adapter=None, note=None: scripted.checker())
    monkeypatch.setattr(
        Editor, "load", lambda path, oracle, check, note: scripted.editor({"shut": "closed"}, check)
    )
    monkeypatch.setattr(entailment, "load_entailment", scripted.Literal)
    monkeypatch.chdir(tmp_path)
    Path("inbox").mkdir()
    for name in ("report", "draft", "texts", "old", "new", "gold", "source", "inbox/first"):
        Path(f"{name}.txt").write_text(scripted.ARTICLE)
    Path("report.pdf").write_bytes(
        samples.pdf(samples.drawn(*((72, 700 - 14 * n, t) for n, t in enumerate(scripted.PASSAGES))))
    )
    row = dict.fromkeys(["summary", "candidate", "reference", "old", "new"], scripted.CLOSED)
    row["article"] = scripted.ARTICLE
    for name in ("articles", "outputs"):
        tiny.write_rows(Path(f"{name}.jsonl"), [row])
    for name in ("summaries", "outputs"):
        with Path(f"{name}.csv").open("w", newline="") as file:
            csv.writer(file).writerows([row, row.values()])
    yield
    sumtone._shipped.cache_clear()


@pytest.mark.parametrize("words", COMMANDS, ids=" ".join)
def test_a_command_has_only_known_options(words):
    command = typer.main.get_command(app)
    while words and words[0] in getattr(command, "commands", ()):
        command, words = command.commands[words[0]], words[1:]
    assert not hasattr(command, "commands") or words[0].startswith("--")
    known = {name for parameter in command.params for name in parameter.opts}
    assert {word for word in words if re.match("--?[a-z]", word)} <= known


@pytest.mark.parametrize("words", [*filter(needs_only_the_samples, COMMANDS)], ids=" ".join)
def test_an_everyday_command_runs(desk, cli, monkeypatch, words):
    with Path("report.txt").open() as piped:
        monkeypatch.setattr(sys, "stdin", piped)
        result = cli(*words[: words.index("<") if "<" in words else None])
    assert result.returncode == 0, result.stderr
    assert result.stdout or Path(words[words.index("-o") + 1]).stat().st_size


@pytest.mark.parametrize("code", blocks("python"), ids=lambda code: code.splitlines()[-1][:50])
def test_a_python_example_runs(desk, code):
    exec(code, dict.fromkeys(["documents", "references", "summaries"], (scripted.CLOSED,)))


@pytest.mark.parametrize("code", blocks("toml"), ids=lambda code: code.splitlines()[0])
def test_a_recipe_example_is_valid(code):
    tables = tomllib.loads(code)
    assert checked_recipe(tables if "model" in tables else merged(recipe_tables("smoke"), tables), "example")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(
        r"\]\((?!http)([^)#]*)#?([^)]*)\)", FENCE.sub("", page.read_text("utf-8"))
    ):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings], path


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\]\(docs/([\w-]+\.md)", (ROOT / "README.md").read_text("utf-8")))
    assert listed == {page.name for page in (ROOT / "docs").glob("*.md")}
