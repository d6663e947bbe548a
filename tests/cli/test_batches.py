"""Batches, digests and `-o`, with a generator whose output shows which batch it was in."""

import io
import json
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from filelock import FileLock
from samples import mbox, message
from scripted import LEXICON, STYLES

from sumtone import Summarizer, SumtoneError
from sumtone.models.protocols import Hypothesis
from sumtone.pipeline.register import Dial
from sumtone.store.manifest import Manifest
from sumtone.text import limits

OUT, STATE = Path("out"), Path(".out.resume")


class Killed(Exception):
    pass


class Batched:
    def __init__(self):
        self.searches, self.dies_at = 0, None

    def words_read(self, article):
        return None

    def search(self, prompts, beams):
        self.searches += 1
        if self.searches == self.dies_at:
            raise Killed
        firsts = [prompt.article.split()[0] for prompt in prompts]
        return [[Hypothesis(f"Café {first} was with {firsts[0]}.", True)] for first in firsts]

    def score(self, prompt, summaries):
        return [[0.0] for _ in summaries]


@pytest.fixture(autouse=True)
def generator(tmp_path, monkeypatch):
    generator = Batched()
    summarizer = Summarizer(generator, Dial(STYLES, LEXICON, rewording="none"))
    monkeypatch.setattr(Summarizer, "load", lambda *arguments, **options: summarizer)
    monkeypatch.setattr(Manifest, "read", lambda folder, task: SimpleNamespace(styles=STYLES))
    monkeypatch.chdir(tmp_path)
    rows = [{"id": n, "text": "" if n == 3 else f"D{n} " + "the words go on " * 12} for n in range(40)]
    Path("rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return generator


@pytest.fixture
def killed(cli, generator):
    """Run until the search of the given batch."""

    def run(*arguments, at=3):
        generator.searches, generator.dies_at = 0, at
        with pytest.raises(Killed):
            cli("summarize", *arguments, "-o", OUT)
        generator.searches, generator.dies_at = 0, None

    return run


@pytest.mark.parametrize("options", [["--json"], ["--format", "markdown", "--formality", "all"]])
@pytest.mark.parametrize("at", [2, 3])
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data,
        lambda data: data[:-9],
        lambda data: data[: data.rindex("é".encode()) + 1],
        lambda data: data + b'{"id',
    ],
)
def test_a_resumed_run_equals_an_unbroken_one(cli, killed, generator, options, at, damage):
    unbroken = cli("summarize", "rows.jsonl", *options)
    killed("rows.jsonl", *options, at=at)
    OUT.write_bytes(damage(OUT.read_bytes()))
    resumed = cli("summarize", "rows.jsonl", *options, "-o", OUT)
    assert (resumed.returncode, resumed.stdout, unbroken.returncode) == (1, "", 1)
    assert OUT.read_text("utf-8") == unbroken.stdout
    assert "Café D39 was with D32." in unbroken.stdout
    assert generator.searches == 4 - at
    assert resumed.stderr == f"continuing out after {16 * (at - 1)} documents, of which 1 failed\n"
    assert sorted(map(str, Path().iterdir())) == ["out", "rows.jsonl"]


@pytest.mark.parametrize(
    ("change", "options", "reason"),
    [
        (None, ["--max-words", 20], "differs in --max-words;"),
        (None, ["--json", "--style", "formal"], "differs in --formality, --format or --json;"),
        (None, ["--rerank", 1, "--reword", "none"], "differs in --rerank, --reword;"),
        (None, ["--no-check"], "differs in --no-check;"),
        (None, ["--evidence"], "differs in --evidence;"),
        (("rows.jsonl", "D39", "E39"), [], "differs in its inputs;"),
        (("model/weights.safetensors", "1", "2"), [], "differs in its model;"),
        (("out", "D1 ", "E1 "), [], "has changed since"),
        (("out", "D31 was with D16.\n", "D31 was with D16.\nMy notes\n"), [], "has changed since"),
        ((STATE, '"size"', '"x"'), [], "is damaged"),
        ((STATE, '"done"', '"x"'), [], "is damaged"),
        ((STATE, '"last": 31', '"last": 30'), [], "no longer give the same documents"),
        ((STATE, '_version": "1"', '_version": "2"'), [], "upgrade sumtone"),
    ],
)
def test_only_the_same_run_is_continued(cli, killed, change, options, reason):
    Path("model").mkdir()
    Path("model/weights.safetensors").write_text("1")
    killed("rows.jsonl", "--model", "model")
    if change:
        file = Path(change[0])
        file.write_text(file.read_text("utf-8").replace(*change[1:]), "utf-8")
    before = OUT.read_bytes()
    result = cli("summarize", "rows.jsonl", "--model", "model", *options, "-o", OUT)
    assert (result.returncode, OUT.read_bytes()) == (2, before)
    assert reason in result.stderr


@pytest.mark.parametrize("at", [1, 2, 3])
@pytest.mark.parametrize("content", ["My notes", "My notes\n"])
def test_an_unrelated_file_in_the_outputs_place_is_kept(cli, killed, at, content):
    killed("rows.jsonl", at=at)
    OUT.write_text(content)
    assert (cli("summarize", "rows.jsonl", "-o", OUT).returncode, OUT.read_text()) == (2, content)


def test_deleting_the_output_starts_again(cli, killed):
    killed("rows.jsonl")
    OUT.unlink()
    cli("summarize", "rows.jsonl", "--json", "-o", OUT)
    assert [json.loads(line)["id"] for line in OUT.read_bytes().splitlines()] == list(range(40))


def test_piped_input_can_be_continued(cli, killed, monkeypatch):
    def pipe():
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(Path("rows.jsonl").read_bytes())))

    pipe()
    killed("--json")
    pipe()
    assert "after 32 documents" in cli("summarize", "--json", "-o", OUT).stderr
    assert len(OUT.read_bytes().splitlines()) == 40


def test_an_output_inside_the_input_folder_is_not_an_input(cli, killed):
    killed(".", "--json")
    assert cli("summarize", ".", "--json", "-o", OUT).returncode == 1
    assert len(OUT.read_bytes().splitlines()) == 40


def test_two_runs_cannot_share_an_output(cli):
    with FileLock(".out.lock"):
        assert "another run is writing out" in cli("summarize", "rows.jsonl", "-o", OUT).stderr
    assert not OUT.exists()


def test_a_run_in_which_everything_failed_leaves_no_file(cli):
    result = cli("summarize", "rows.jsonl", "--text-field", "story", "--json", "-o", OUT)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert [*map(str, Path().iterdir())] == ["rows.jsonl"]


def test_a_digest_names_files_and_messages(cli):
    Path("in").mkdir()
    Path("in/a.txt").write_text("Lunch moved.")
    assert cli("summarize", "in").stdout == "[in/a.txt]\nLunch moved.\n"
    mail = message("It moved.", "*Audit*")
    mail.add_attachment("Items.", filename="agenda.txt")
    Path("in/b.mbox").write_bytes(mbox(mail))
    result = cli("summarize", "in", "--format", "markdown")
    assert result.stdout.splitlines()[::4] == ["### in/a.txt", "### Mei Tanaka: \\*Audit\\*"]
    assert "warning: in/b.mbox:1: attachments were not read: agenda.txt\n" in result.stderr


def test_a_terminal_gets_a_progress_bar(cli, monkeypatch):
    assert "Documents" not in cli("summarize", "rows.jsonl").stderr
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setenv("TERM", "xterm")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", terminal)
        cli("summarize", "rows.jsonl", "-o", OUT)
    assert "Documents" in terminal.getvalue()


def test_python_callers_get_the_language_warning_the_unwrapping_and_the_limit(monkeypatch):
    summarize = Summarizer.load().summarize
    german = "Der Stadtrat hat am Montag beschlossen, die alte Brücke zu sanieren. " * 5
    assert (
        "the text does not seem to be English, and the model is for English only"
        in summarize(german).warnings
    )
    assert summarize("Bottled water will be avail-\nable.").summary == "Bottled water will be available."
    monkeypatch.setattr(limits, "MAX_WORDS", 20)
    with pytest.raises(SumtoneError, match="text 0 is past the limit of 20 words"):
        summarize(german)
