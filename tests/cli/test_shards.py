"""`--shard`, with a model whose output names the first document of its batch."""

import json
import sys
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest
from scripted import LEXICON, STYLES

from sumtone import Summarizer
from sumtone.cli import results
from sumtone.models.protocols import Hypothesis
from sumtone.pipeline.register import Dial
from sumtone.pipeline.restyler import Restyler
from sumtone.store.manifest import Manifest


class Killed(Exception):
    pass


class Batched:
    fatal = None

    def words_read(self, article):
        return None

    def search(self, prompts, beams):
        firsts = [prompt.article.split()[0] for prompt in prompts]
        if self.fatal in firsts:
            raise Killed
        return [[Hypothesis(f"Here {first} was with {firsts[0]}.", True)] for first in firsts]

    def score(self, prompt, summaries):
        return [[0.0] for _ in summaries]


def write_rows(count, blank=3):
    rows = [{"id": n, "text": "" if n == blank else f"D{n} " + "the words go on " * 12} for n in range(count)]
    Path("rows.jsonl").write_text("\n".join(map(json.dumps, rows)))


def ids(text):
    return [json.loads(line)["id"] for line in text.splitlines()]


@pytest.fixture(autouse=True)
def generator(tmp_path, monkeypatch):
    generator = Batched()
    summarizer = Summarizer(generator, Dial(STYLES, LEXICON, rewording="none"))
    rewriter = SimpleNamespace(_stream=lambda texts, formality: summarizer._stream(texts, formality, None))
    monkeypatch.setattr(Summarizer, "load", lambda *arguments, **options: summarizer)
    monkeypatch.setattr(Restyler, "load", lambda *arguments, **options: rewriter)
    monkeypatch.setattr(Manifest, "read", lambda folder, task: SimpleNamespace(styles=STYLES))
    monkeypatch.chdir(tmp_path)
    write_rows(40)
    return generator


@pytest.mark.parametrize("command", ["summarize", "restyle"])
def test_shards_together_give_one_runs_rows_from_the_same_batches(cli, command):
    arguments = command, "rows.jsonl", "--style", "formal", "--json"
    first, second = (cli(*arguments, "--shard", part) for part in ("1/2", "2/2"))
    assert (ids(first.stdout), first.returncode) == ([*range(16), *range(32, 40)], 1)
    assert (ids(second.stdout), second.returncode) == ([*range(16, 32)], 0)
    assert "D39 was with D32." in first.stdout
    assert sorted((first.stdout + second.stdout).splitlines()) == sorted(cli(*arguments).stdout.splitlines())


def test_a_shard_is_continued_only_as_the_same_shard(cli, generator):
    arguments = "summarize", "rows.jsonl", "--json", "-o", "out"
    generator.fatal = "D32"
    with pytest.raises(Killed):
        cli(*arguments, "--shard", "1/2")
    generator.fatal = "D0"  # The first batch must not be done again.
    for other in (["--shard", "2/2"], ["--shard", "1/3"], []):
        assert "differs in --shard;" in cli(*arguments, *other).stderr
    assert "continuing out after 16 documents" in cli(*arguments, "--shard", "1/2").stderr
    assert ids(Path("out").read_text()) == [*range(16), *range(32, 40)]


def test_a_shard_without_a_summary_still_leaves_its_file(cli):
    write_rows(17, blank=16)
    for number, status, expected in [(2, 2, [16]), (3, 0, [])]:
        result = cli("summarize", "rows.jsonl", "--json", "--shard", f"{number}/3", "-o", f"out{number}")
        assert (result.returncode, ids(Path(f"out{number}").read_text())) == (status, expected)


def test_a_shards_lone_document_keeps_its_heading(cli):
    write_rows(17)
    assert cli("summarize", "rows.jsonl", "--shard", "2/2").stdout == "[16]\nHere D16 was with D16.\n"


def test_the_progress_bar_counts_the_shards_documents(cli, monkeypatch):
    reports = []
    monkeypatch.setattr(
        results, "progress_bar", lambda: nullcontext(lambda _, *counts: reports.append(counts))
    )
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    cli("summarize", "rows.jsonl", "--shard", "1/2")
    assert reports == [(0, 24), (16, 24), (24, 24)]


@pytest.mark.parametrize("part", ["0/4", "5/4", "1/0", "2", "/4", "-1/4", "1/2/3", "1.5/4", ""])
def test_bad_shards_are_refused(cli, part):
    result = cli("summarize", "rows.jsonl", f"--shard={part}")
    assert (result.returncode, result.stdout) == (2, "")
    assert f"I from 1 to N, such as 1/4; it was given {part!r}" in result.stderr


def test_a_shard_may_not_write_where_the_others_read(cli):
    assert "other shards would read it" in cli("summarize", ".", "--shard", "1/2", "-o", "out").stderr
    assert not Path("out").exists()
