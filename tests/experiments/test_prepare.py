"""`sumtone prepare`, with an oracle under which a summary that has the word `sN` scores N."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import huggingface_hub
import pyarrow
import pyarrow.parquet
import pytest
from filelock import FileLock

from sumtone.experiments.prepare.inputs import by_domain
from sumtone.experiments.prepare.quality import fault
from sumtone.scorers.formality import Lexicon
from sumtone.training.corpus import examples_of, load_corpus
from sumtone.training.oracle import lexicon_oracle
from sumtone.training.recipe import Data, Style

ORACLE = Lexicon({f"s{n}": float(n) for n in range(101)})
TEN_WORDS = "a summary of ten words is not repeated by chance"


@pytest.fixture
def prepare(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ORACLE.save(Path("oracle"))
    return lambda *arguments, out="out": cli("prepare", *arguments, "--lexicon", "oracle", "--out", out)


def write(name, *rows):
    """Each row is an id, an article and a summary."""
    Path(name).parent.mkdir(exist_ok=True)
    records = (dict(zip(("id", "article", "summary"), row, strict=True)) for row in rows)
    Path(name).write_text("".join(json.dumps(record) + "\n" for record in records))


def scored(prefix, scores):
    return [(f"{prefix}{n}", f"Article {prefix} {n}.", f"It is s{n}.") for n in scores]


def read(name, out="out"):
    return [json.loads(line) for line in Path(out, f"{name}.jsonl").read_bytes().splitlines()]


def ids(name, out="out"):
    return [row["id"] for row in read(name, out)]


def reasons():
    return {row["id"]: row["reason"] for row in read("dropped")}


def manifest():
    return json.loads(Path("out/manifest.json").read_text())


def test_each_class_keeps_its_clearest_pairs_and_the_trainer_agrees_on_the_labels(prepare):
    write("news.train.jsonl", *scored("n", range(101)))
    write("news.validation.jsonl", *scored("v", [58, 59, 70, 71]))
    write("news.test.jsonl", *scored("t", [50]))
    assert prepare(*sorted(Path().glob("news.*")), "--keep", 1 / 3).returncode == 0
    assert manifest()["thresholds"] == pytest.approx([59, 70])
    # A third of 59 informal, 12 neutral and 30 formal.
    assert [row["score"] for row in read("train")] == [*range(20), *range(63, 67), *range(91, 101)]
    assert manifest()["labels"]["train"] == {"formal": 10, "neutral": 4, "informal": 20}
    assert [row["label"] for row in read("validation")] == ["informal", "neutral", "neutral", "formal"]
    texts = {"article": "Article t 50.", "summary": "It is s50."}
    assert read("test") == [{"id": "t50", "domain": "news", **texts, "score": 50, "label": "informal"}]
    data = Data(train="out/train.jsonl", validation="out/validation.jsonl")
    corpus = load_corpus(data, Style(thresholds=manifest()["thresholds"]), lexicon_oracle(ORACLE))
    assert [example.prompt.style for example in examples_of(corpus.train + corpus.validation)] == [
        row["label"] for row in read("train") + read("validation")
    ]


def test_lengths_are_matched_in_the_other_domains_training_pairs_only(prepare):
    def sized(name, article, summary):
        return name, f"{name} " * article, f"{name} " * summary

    write("news.jsonl", sized("na", 2, 1), sized("nb", 38, 7))  # Means of 20 and 4 words.
    inside = sized("low", 10, 2), sized("high", 40, 8)
    write("social.jsonl", *inside, sized("a", 9, 4), sized("b", 41, 4), sized("c", 20, 1), sized("d", 20, 9))
    write("social.test.jsonl", sized("t", 1, 1))
    prepare("news.jsonl", "social.jsonl", "social.test.jsonl", "--match-lengths", "news")
    assert manifest()["lengths"] == {"article": [10, 40], "summary": [2, 8]}
    assert (ids("train"), ids("test")) == (["na", "nb", "low", "high"], ["t"])
    assert reasons() == dict.fromkeys("abcd", "length")
    assert read("dropped")[0]["detail"] == "social.jsonl, line 3: 9 words, summarized in 4"


def test_duplicates_give_way_to_test_then_validation_across_domains(prepare):
    write(
        "a/train.jsonl",
        ("in test", "THE  café’s   shut", "x"),
        ("in validation", "Second.", "x"),
        ("poor", "Third.", "x Edit: y"),
        ("first", "Third.", "x"),
        ("again", "Third!", "y"),
        ("same summary", "Fourth.", TEN_WORDS.upper()),
        ("short summary", "Fifth.", "x"),
    )
    write("a/val.jsonl", ("v1", "The café's shut.", "x"), ("v2", "Second.", "x"))
    write("b/test.jsonl", ("t1", "The café's shut.", TEN_WORDS), ("t2", "The café's shut.", "x Edit: y"))
    prepare("a", "b", "--held-out", 0)
    assert (ids("train"), ids("validation"), ids("test")) == (
        ["first", "short summary"],
        ["v2"],
        ["t1", "t2"],
    )
    duplicates = "in test", "in validation", "again", "same summary", "v1"
    assert reasons() == {"poor": "poor_summary", **dict.fromkeys(duplicates, "duplicate")}


def test_held_out_pairs_come_from_both_domains_by_the_seed_and_not_the_order(prepare):
    write("a.jsonl", *scored("a", range(50)))
    write("b.jsonl", *scored("b", range(20)))
    prepare("a.jsonl", "b.jsonl")
    prepare("a.jsonl", "b.jsonl", out="same")
    prepare("a.jsonl", "b.jsonl", "--seed", 1, out="other")
    write("a.jsonl", *scored("a", reversed(range(50))))
    prepare("a.jsonl", "b.jsonl", out="reversed")
    assert [[row["domain"] for row in read(split)] for split in ("validation", "test")] == [[*"aaaaabb"]] * 2
    assert len({*ids("train"), *ids("validation"), *ids("test")}) == 70 == len(ids("train")) + 14
    assert all(file.read_bytes() == Path("same", file.name).read_bytes() for file in Path("out").iterdir())
    assert set(ids("test", "reversed")) == set(ids("test")) != set(ids("test", "other"))


def test_bad_rows_are_counted_and_listed(prepare):
    write("a.jsonl", ("ok", "A.", "s"), ("x", " ", "s"), ("y", "B.", "..."), ("z", "C.", "s \ud83d"))
    with Path("a.jsonl").open("ab") as file:
        file.write(b'{"id": "cut\n{"id": "ok", "article": "D.", "summary": "s"}\n')
    result = prepare("a.jsonl")
    assert (result.returncode, ids("train")) == (0, ["ok", "ok#6"])
    assert reasons() == {"x": "no_article", "y": "no_summary", "z": "unreadable", "a.jsonl:5": "unreadable"}
    assert "a.jsonl, line 5: not valid JSON" in read("dropped")[-1]["detail"]
    assert [line.split() for line in result.stdout.splitlines()[1:6]] == [
        ["read", "6"],
        ["dropped:", "unreadable", "2"],
        ["dropped:", "no_article", "1"],
        ["dropped:", "no_summary", "1"],
        ["train", "2"],
    ]
    assert "warning: a: 2 of its rows could not be read" in result.stderr


@pytest.mark.parametrize(
    ("summary", "poor"),
    [
        ("I quit. Edit: spelling", True),
        ("I quit **edit 2**: thanks", True),
        ("I quit [edit] thanks", True),
        ("I quit EDIT thanks for the gold", True),
        ("I quit. Update: they rehired me", True),
        ("I quit. P.S. sorry", True),
        ("Just read the damn thing.", True),
        ("See title", True),
        ("Title says it all", True),
        ("Credit: the bank said no", False),
        ("How do I edit a video?", False),
        ("Obama grants 52 pardons\nP.S. Ruckman: that is few", False),
        ("Update: the bridge is open", False),
        ("Djokovic wins the title", False),
        ("Read it in one night and then wrote to its author, who answered the next day", False),
    ],
)
def test_poor_summaries(summary, poor):
    assert bool(fault(summary)) == poor


def test_the_hubs_copy_keeps_its_splits(prepare, monkeypatch):
    for version in "1.0.0", "3.0.0":
        Path("hub", version).mkdir(parents=True)
        for split in "train", "validation", "test":
            row = {
                "id": split,
                "article": f"{split} {version}",
                "highlights": "One .\nTwo in the U.S.\nThree .",
            }
            table = pyarrow.Table.from_pylist([row])
            pyarrow.parquet.write_table(table, f"hub/{version}/{split}-00000-of-00001.parquet")
    folders = {("abisee/cnn_dailymail", "dataset"): "hub"}
    monkeypatch.setattr(
        huggingface_hub, "snapshot_download", lambda name, repo_type, **_: folders[name, repo_type]
    )
    prepare("hub:cnn_dailymail")
    for split in "train", "validation", "test":
        assert [(row["domain"], row["article"], row["summary"]) for row in read(split)] == [
            ("news", f"{split} 3.0.0", "One\nTwo in the U.S.\nThree")
        ]


def test_duc_is_test_only_and_evaluate_reads_every_reference(prepare, cli):
    Path("duc").mkdir()
    for name in "A1", "B2":
        Path("duc", name).write_text(f"<DOC><DOCNO>{name}</DOCNO><TEXT>About {name}.</TEXT></DOC>")
    summary = '<SUM TYPE="PERDOC" DOCREF="{}">{}</SUM>'.format
    Path("duc/perdocs").write_text(summary("A1", "red") + summary("B2", "green") + summary("B2", "blue"))
    Path("duc/README").write_text("Notes.")
    assert "not tables, stories or DUC files: duc/README" in prepare("duc").stderr
    assert [row["references"] for row in read("test")] == [["red"], ["green", "blue"]]
    assert not Path("out/train.jsonl").exists()
    write("mine.jsonl", ("B2", "", "blue"), ("A1", "", "red"))
    result = cli("evaluate", "mine.jsonl", "--references", "out/test.jsonl", "--metrics", "rouge1", "--json")
    assert json.loads(result.stdout.splitlines()[0])["rouge1"] == 100  # The first references alone give 50.


def test_the_released_stories(prepare, shared):
    prepare(shared / "data/news/stories")
    assert (len(ids("train")), list(reasons().values())) == (17, ["no_article"])


def test_the_figure_has_each_domain_as_text(prepare):
    write("a.jsonl", *scored("a", [1, 2]))
    write("b.jsonl", *scored("b", [6]))
    result = prepare("<b>\x1b[2J=a.jsonl", "b.jsonl")
    figure = Path("out/formality.html").read_text("utf-8")
    assert "<th>&lt;b&gt;\ufffd[2J</th><td>2</td><td>1.500</td>" in figure
    assert "<th>all domains</th><td>3</td><td>3.000</td><td>1.000</td><td>6.000</td>" in figure
    assert "\x1b" not in result.stdout + result.stderr


def test_domains_by_name():
    parts = ["x/cnn.train.jsonl.gz", "x/cnn.test.jsonl.gz", "y/train-00000-of-00002.parquet", "n=a=b.csv"]
    assert by_domain(parts) == {"cnn": parts[:2], "y": parts[2:3], "n": ["a=b.csv"]}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.jsonl", "--keep", 0], "--keep takes a share"),
        (["a.jsonl", "--keep", 50], "--keep takes a share"),
        (["a.jsonl", "--keep", "nan"], "--keep takes a share"),
        (["a.jsonl", "--held-out", -1], "--held-out takes"),
        (["a.jsonl", "--held-out", 2], "holding out 4 would leave none"),
        (["a.jsonl", "--match-lengths", "news"], "takes one of a;"),
        (["a.jsonl", "blank.jsonl", "--match-lengths", "blank"], "no usable pair to take lengths from"),
        (["blank.jsonl"], "no row is usable (no_article: 1)"),
        (["a.jsonl", "missing.jsonl"], "missing.jsonl does not exist"),
        (["news="], "is not DOMAIN=SOURCE"),
        (["hub:xsum"], "give its files"),
    ],
)
def test_a_refused_run_leaves_nothing(prepare, arguments, message):
    write("a.jsonl", *scored("a", range(4)))
    write("blank.jsonl", ("x", "", "s"))
    result = prepare(*arguments)
    assert result.returncode == 2 and message in result.stderr
    assert sorted(map(str, Path().iterdir())) == ["a.jsonl", "blank.jsonl", "oracle"]


@pytest.mark.parametrize("name", ["notes.txt", "train.jsonl", "manifest.json"])
def test_an_unrelated_folder_is_kept(prepare, name):
    write("a.jsonl", *scored("a", range(4)))
    write(f"out/{name}", ("my", "own", "row"))
    before = Path("out", name).read_text()
    assert prepare("a.jsonl").returncode == 2
    assert [file.read_text() for file in Path("out").iterdir()] == [before]


def test_a_finished_corpus_is_reused_only_for_the_same_run(prepare):
    write("in/a.jsonl", *scored("a", range(4)))
    Path("in/out").mkdir()
    first, again = (prepare("in", "--json", out="in/out") for _ in range(2))
    assert first.stdout == again.stdout and "already holds this corpus" in again.stderr
    assert "differs in --keep, --seed;" in prepare("in", "--keep", 0.5, "--seed", 1, out="in/out").stderr
    Path("in/out/test.jsonl").unlink()
    assert "has lost its test.jsonl" in prepare("in", out="in/out").stderr
    write("in/a.jsonl", *scored("a", range(5)))
    assert "differs in its inputs;" in prepare("in", out="in/out").stderr
    Path("in/out/manifest.json").write_text(json.dumps(json.loads(first.stdout) | {"format_version": "2"}))
    assert "upgrade sumtone" in prepare("in", out="in/out").stderr


def test_two_runs_cannot_share_a_folder(prepare):
    write("a.jsonl", *scored("a", range(4)))
    with FileLock(".out.lock"):
        assert "another run is writing" in prepare("a.jsonl").stderr


def test_a_kill_leaves_no_corpus_and_the_next_run_clears_up(prepare):
    write("a.jsonl", *scored("a", range(4)))
    script = (
        "import pathlib, signal; from sumtone.experiments.prepare import build;"
        "build.figure_page = lambda *_: signal.raise_signal(signal.SIGKILL);"
        "build.prepare({'a': ['a.jsonl']}, pathlib.Path('out'))"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGKILL
    assert Path(".out.partial/train.jsonl").exists() and not Path("out").exists()
    assert prepare("a.jsonl").returncode == 0
    assert sorted(map(str, Path().iterdir())) == ["a.jsonl", "oracle", "out"]
