import json
import subprocess
import sys
from pathlib import Path

import pytest

TABLE = """article,reference,candidate,other
A cat sat. It slept. It woke. It left.,A cat sat.,A cat ran.,A cat sat.
Dogs bark. Cats sleep.,Dogs bark. Cats sleep.,Cats sleep. Dogs bark.,.
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("t.csv").write_text(TABLE)
    Path("two.txt").write_text("a\nb\n")
    Path("three.txt").write_text("a\nb\nc\n")
    Path("broken.jsonl").write_text('{"candidate": "a", "reference": "a"}\n{"candidate": \n')


def scored(cli, *arguments):
    run = cli("evaluate", *arguments, "--json")
    assert run.returncode == 0, run.stderr
    return {record["system"]: record for record in map(json.loads, run.stdout.splitlines())}


def test_several_systems_and_lead_3(cli):
    found = scored(
        cli, "t.csv", "--candidate-field", "candidate", "--candidate-field", "other", "--baseline", "lead-3"
    )
    assert {system: record["rougeLsum"] for system, record in found.items()} == pytest.approx(
        {"candidate": (200 / 3 + 100) / 2, "other": 50, "lead-3": (60 + 100) / 2}
    )
    assert list(found["other"]) == [
        *("system", "count", "signature", "rouge1", "rouge2", "rougeLsum", "rougeL"),
        *("novel2", "novel3", "novel4", "length", "intervals", "baseline", "p_values"),
    ]
    assert (found["other"]["count"], found["other"]["baseline"], found["lead-3"]["novel2"]) == (
        2,
        "lead-3",
        0,
    )


def test_the_same_file_gives_the_same_intervals(cli):
    Path("many.txt").write_text("".join("word " * (index * index % 101) + "x\n" for index in range(57)))
    first, again, reseeded = (
        scored(cli, "many.txt", "--metrics", "length", *seed)["many"] for seed in ([], [], ["--seed", 1])
    )
    assert first == again
    assert first["intervals"] != reseeded["intervals"] and first["signature"] != reseeded["signature"]


def test_dropped_letters_are_warned_of_and_unicode_mode_keeps_them(cli):
    Path("ru.txt").write_text("Привет мир\n", encoding="utf-8")
    arguments = ("ru.txt", "--references", "ru.txt")
    assert "--rouge-mode unicode" in cli("evaluate", *arguments).stderr
    found = scored(cli, *arguments, "--rouge-mode", "unicode")["ru"]
    assert found["rouge1"] == 100 and "rouge:unicode" in found["signature"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("two.txt --references three.txt", "two.txt has 2 lines but three.txt has 3 lines"),
        ("t.csv --candidate-field mine", "no column 'mine'; the columns present are 'article', 'reference'"),
        ("t.csv --text-field story", "no column 'story'"),
        ("broken.jsonl", "broken.jsonl, line 2: not valid JSON"),
        ("gone.jsonl", "gone.jsonl does not exist"),
        ("two.txt", "rouge needs references; give them in a column, or with --references FILE"),
        ("two.txt --metrics novelty", "novelty needs articles"),
        ("two.txt --candidate-field a", "read as one summary a line"),
        ("t.csv --metrics rouge,bleu", "unknown metric 'bleu'; choose from rouge, meteor"),
        ("t.csv --baseline pgen", "no system 'pgen'; choose from 'candidate', 'lead-3'"),
    ],
)
def test_bad_input_is_one_line_and_exit_2(cli, arguments, message):
    run = cli("evaluate", *arguments.split())
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (2, "", 1)
    assert message in run.stderr


@pytest.mark.parametrize("table_format", ["text", "markdown", "latex"])
def test_a_name_cannot_act_on_the_terminal(cli, table_format):
    name = "\x1b[2Jred"
    Path("t.jsonl").write_text(json.dumps({name: "", "reference": "a"}))
    run = cli("evaluate", "t.jsonl", "--candidate-field", name, "--format", table_format)
    assert "2Jred" in run.stdout and "1 of 1 summaries are empty" in run.stderr
    assert "\x1b" not in run.stdout + run.stderr


def test_the_default_metrics_and_the_report_do_not_import_torch():
    program = (
        "import sys; from sumtone.cli.app import app;"
        "app(['evaluate', 't.csv', '--report', 'out/report.html'], standalone_mode=False);"
        "sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True, capture_output=True)
    assert "<h2>Formality</h2>" in Path("out/report.html").read_text(encoding="utf-8")
