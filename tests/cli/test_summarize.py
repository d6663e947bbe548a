import io
import json
import os
import shutil
import socket
import subprocess
import sys

import pytest
import tiny

from sumtone.store.assets import ASSETS

EXAMPLE = ASSETS / "example.txt"


@pytest.fixture
def summarize(cli, smoke_model):
    return lambda *arguments: cli("summarize", *arguments, "--model", smoke_model, "--no-check")


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def one_line_error(result):
    assert (result.returncode, result.stdout, result.stderr.count("error: ")) == (2, "", 1)
    assert "Traceback" not in result.stderr
    return result.stderr.splitlines()[-1]


def test_a_trained_folder_gives_the_same_json_every_time(summarize):
    first, second = (summarize(EXAMPLE, "--style", "all", "--json", "--max-words", 30) for _ in range(2))
    assert (first.returncode, first.stdout) == (0, second.stdout)
    assert [record["formality"] for record in records(first)] == tiny.STYLES
    for record in records(first):
        assert list(record) == ["id", "formality", "summary", "formality_score", "warnings"]
        assert 0 < len(record["summary"].split()) <= 30


@pytest.mark.parametrize(
    ("piped", "expected"),
    [
        ("Lunch moved to noon.\r\n", [("-", "Lunch moved to noon.")]),
        ('{"id": 7, "Body": "One."}\n\n{"text": "Two."}\n', [(7, "One."), ("-:3", "Two.")]),
        ("{name} is a placeholder.", [("-", "{name} is a placeholder.")]),
    ],
)
def test_standard_input_is_text_or_json_lines(summarize, monkeypatch, piped, expected):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped.encode())))
    assert [(record["id"], record["summary"]) for record in records(summarize("--json"))] == expected


def test_bad_rows_get_error_lines_in_place_and_the_rest_go_on(summarize, tmp_path):
    lines = [
        '{"id": "a", "note": "One."}',
        '{"id": "b", "note": " "}',
        "{broken",
        '{"id": "d"}',
        '{"note": "Five."}',
    ]
    (tmp_path / "rows.jsonl").write_text("\n".join(lines))
    result = summarize(tmp_path / "rows.jsonl", "--text-field", "note", "--json")
    found = records(result)
    assert result.returncode == 1
    assert [record.get("summary") for record in found] == ["One.", None, None, None, "Five."]
    assert [list(record) for record in found[1:4]] == [["id", "error"]] * 3
    assert all(f"line {line}" in found[line - 1]["error"] for line in (2, 3, 4))


def test_a_folder_is_read_in_order_and_users_text_stays_text(summarize, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    (tmp_path / "in/b.txt").write_text("Use <b>*this*</b> [red]now\x1b[2J. Thanks.")
    (tmp_path / "in/a.txt").write_text("Café closed.", encoding="utf-16")
    (tmp_path / "in/.hidden").write_bytes(b"\0")
    opening = "[in/a.txt]\n{0}Café closed.\n\n[in/b.txt]\n{0}Use <b>*this*</b> [red]now\\x1b[2J."
    assert summarize("in").stdout == opening.format("") + " Thanks.\n"
    assert summarize("in", "--format", "bullets").stdout == opening.format("- ") + "\n- Thanks.\n"
    assert (
        "### in/b.txt\n\nUse \\<b\\>\\*this\\*\\</b\\> \\[red\\]"
        in summarize("in", "--format", "markdown").stdout
    )


def test_output_goes_to_a_new_file_and_never_over_an_old_one(summarize, tmp_path):
    source, out = tmp_path / "note.txt", tmp_path / "out.txt"
    source.write_text("Lunch moved.")
    assert summarize(tmp_path / "missing.txt", "-o", out).returncode == 2
    assert summarize(source, "-o", out).stdout == ""
    assert "exists" in one_line_error(summarize(EXAMPLE, "-o", out))
    assert out.read_text() == "Lunch moved.\n"


def test_text_past_the_window_is_not_cut_silently(summarize):
    assert "warning: only the first" in summarize(EXAMPLE).stderr


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("missing.txt", None, "does not exist"),
        ("empty.txt", b" \n", "is empty"),
        ("empty.jsonl", b"", "has no rows"),
        ("picture.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "is not text"),
        (
            "rows.csv",
            b"id,story\n1,Hello.\n",
            "present are 'id', 'story'; name the text column with --text-field",
        ),
    ],
)
def test_bad_input_is_one_line_and_loads_no_model(summarize, tmp_path, monkeypatch, name, content, message):
    monkeypatch.setenv("SUMTONE_CACHE", str(tmp_path / "cache"))
    if content is not None:
        (tmp_path / name).write_bytes(content)
    assert message in one_line_error(summarize(tmp_path / name))
    assert not (tmp_path / "cache").exists()


def flip_a_bit(data):
    return data[:-99] + bytes([data[-99] ^ 1]) + data[-98:]


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("manifest.json", None, "has no manifest.json"),
        ("manifest.json", lambda data: data[:50], "manifest.json is damaged"),
        ("manifest.json", lambda data: b"[]", "is not a sumtone-model file"),
        ("manifest.json", lambda data: data.replace(b'"control"', b'"x"'), "control: Field required"),
        ("manifest.json", lambda data: data.replace(b'_version": "1"', b'_version": "9"'), "upgrade sumtone"),
        ("weights.safetensors", None, "weights.safetensors is damaged"),
        ("weights.safetensors", lambda data: data[:-99], "weights.safetensors is damaged"),
        ("weights.safetensors", flip_a_bit, "checksum"),
        ("tokenizer.json", None, "tokenizer.json"),
        ("config.json", lambda data: data.replace(b": 96", b": 48"), "do not fit"),
    ],
)
def test_a_damaged_model_is_one_line(cli, smoke_model, tmp_path, monkeypatch, name, damage, message):
    monkeypatch.setenv("SUMTONE_CACHE", str(tmp_path / "cache"))
    file = shutil.copytree(smoke_model / "stages/rl", tmp_path / "model") / name
    file.write_bytes(damage(file.read_bytes())) if damage else file.unlink()
    assert message in one_line_error(cli("summarize", EXAMPLE, "--model", tmp_path / "model", "--no-check"))


def test_a_damaged_conversion_says_what_to_delete(summarize, tmp_path, monkeypatch):
    monkeypatch.setenv("SUMTONE_CACHE", str(tmp_path))
    summarize(EXAMPLE)
    (converted,) = tmp_path.glob("model-*")
    (converted / "network/model.bin").write_bytes(b"")
    assert f"delete {converted}" in one_line_error(summarize(EXAMPLE))


def test_no_network_on_first_use_is_one_line(tmp_path):
    with socket.socket() as closed:  # Bound and not listening: it refuses every connection.
        closed.bind(("127.0.0.1", 0))
        environment = {key: value for key, value in os.environ.items() if not key.startswith("HF_")} | {
            "HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}",
            "HF_HOME": str(tmp_path / "hub"),
            "SUMTONE_CACHE": str(tmp_path / "cache"),
        }
        command = [sys.executable, "-m", "sumtone", "summarize", EXAMPLE]
        result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert "cannot download facebook/bart-large-cnn" in one_line_error(result)
    assert "network connection" in result.stderr
    assert result.stderr.count("\n") == 1


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], ["numpy", "pydantic", "torch"]),
        (["summarize", str(EXAMPLE), "--no-check"], ["torch", "transformers"]),
    ],
)
def test_heavy_libraries_are_not_imported_where_they_are_not_needed(
    summarize, smoke_model, arguments, unwanted
):
    summarize(EXAMPLE)  # Converts.
    command = [sys.executable, "-X", "importtime", "-m", "sumtone", *arguments]
    result = subprocess.run(
        [*command, "--model", smoke_model] if arguments[1:] else command, capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert result.returncode == 0
    assert "typer" in imported
    assert not imported & set(unwanted)
