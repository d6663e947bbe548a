import io
import json
import sys

import pytest

from sumtone.scorers.formality import Lexicon
from sumtone.scorers.judge import Judge

LINES = ["The committee subsequently approved the proposal.", "", "Yeah, that's pretty cool stuff!"]


def test_json_has_one_object_for_each_line(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("\r\n".join(LINES).encode())))
    result = cli("score", "formality", "-", "--json")
    assert [json.loads(line) for line in result.stdout.splitlines()] == [
        {"text": text, "lexical": round(Lexicon.load().score(text), 4), "judge": round(judged, 4)}
        for text, judged in zip(LINES, Judge.load().score(LINES), strict=True)
    ]


def test_a_lexicon_for_another_axis(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "vectors": "hot 2 0\ncold -5 0\nwarm 3 4\n",
        "up": "hot",
        "down": "cold",
        "texts": "Warm \x1b[2J",
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    fitted = cli("fit", "lexicon", "vectors", "--positive", "up", "--negative", "down", "--out", "heat")
    assert fitted.stdout == "wrote heat: 3 words; 2 of 2 seeds have vectors\n"
    header, row = cli("score", "formality", "texts", "--lexicon", "heat").stdout.splitlines()
    assert header.split() == ["lexical", "judge", "text"]
    assert row.startswith("  +0.60") and row.endswith("Warm \\x1b[2J")


def test_a_judge_from_a_table(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [
        f"{word} {'ab' * count},{rating}" for count in range(15) for word, rating in (("dear", 9), ("yo", 1))
    ]
    (tmp_path / "rated.csv").write_text("\n".join(["text,rating", *rows]))
    (tmp_path / "texts").write_text("dear abab\nyo abab\n")
    assert "on 6 held-out sentences" in cli("fit", "judge", "rated.csv", "--out", "mine").stdout
    scored = cli("score", "formality", "texts", "--judge", "mine", "--json").stdout.splitlines()
    high, low = (json.loads(line)["judge"] for line in scored)
    assert high > 5 > low


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("score formality blank", "blank is empty"),
        ("score formality absent", "absent does not exist"),
        ("score formality prose --lexicon prose", "prose"),
        ("score formality prose --judge absent", "absent"),
        ("fit lexicon prose --out new", "cannot read word vectors"),
        ("fit judge blank --out new", "no rated sentences"),
    ],
)
def test_bad_input_gives_one_line(cli, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "blank").write_text("\n \n")
    (tmp_path / "prose").write_text("Just some prose.\n")
    result = cli(*arguments.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.startswith("error: ") and result.stderr.count("\n") == 1
    assert cause in result.stderr
    assert not (tmp_path / "new").exists()
