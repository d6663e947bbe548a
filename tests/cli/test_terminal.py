"""The command as a shell meets it, in a process of its own."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest

pty = pytest.importorskip("pty", reason="needs a POSIX terminal")
needs_bash = pytest.mark.skipif(not shutil.which("bash"), reason="needs bash on PATH")

SUMTONE = [sys.executable, "-m", "sumtone"]
COLOUR = re.compile(r"\x1b\[(?:\d+;)*(?:[349]\d|10\d)[;m]")


@pytest.fixture(autouse=True)
def _plain_shell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    for name in ("NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE", "PYTHONUNBUFFERED"):
        monkeypatch.delenv(name, raising=False)


def test_version(cli):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    result = cli("--version")
    assert (result.returncode, result.stdout) == (0, f"sumtone {project['version']}\n")


@needs_bash
def test_tab_completes_commands_options_choices_and_files_in_bash():
    def bash(keys):
        return subprocess.run(
            ["bash", "-i"], input=keys, capture_output=True, text=True, start_new_session=True
        )

    Path("quarterly report.txt").touch()
    bash("sumtone --install-completion\n")
    lines = ["sumtone stu\tcol\t--form\tmark\t", "sumtone summarize --formality inf\tquart\t"]
    # Ctrl-A goes to the start of the line, so that it is printed and not run.
    assert bash("".join(f"{line}\x01echo \n" for line in lines)).stdout.splitlines() == [
        "sumtone study collect --format markdown",
        "sumtone summarize --formality informal quarterly report.txt",
    ]


def on_a_terminal(command):
    screen, terminal = pty.openpty()
    shown = b""
    with subprocess.Popen(
        ["bash", "-c", f"{command}; true"], stdin=terminal, stdout=terminal, stderr=terminal
    ):
        os.close(terminal)
        with suppress(OSError):  # How Linux says that the other end has closed.
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    return shown.decode()


@needs_bash
def test_the_progress_bar_has_colour_unless_no_color_is_set():
    Path("blank.jsonl").write_text('{"text": " "}\n' * 2)  # These fail before any model is loaded.
    coloured = on_a_terminal("sumtone summarize blank.jsonl")
    plain = on_a_terminal("NO_COLOR=1 sumtone summarize blank.jsonl")
    assert "Documents" in coloured and COLOUR.search(coloured)
    assert "Documents" in plain and not COLOUR.search(plain)
    # The cursor is back before the work starts, in case the process is killed.
    assert coloured.rindex("\x1b[?25l") < coloured.index("\x1b[?25h") < coloured.index("error:")


@needs_bash
@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("--help", "Commands:"),
        ("summarize --nonsense", "No such option"),
        ("--install-completion", "completion installed"),
        ("evaluate scored.jsonl", "ROUGE-1"),
    ],
)
def test_no_color_leaves_messages_and_tables_without_colour(arguments, expected):
    Path("scored.jsonl").write_text('{"candidate": "It shut.", "reference": "It closed."}\n')
    shown = on_a_terminal(f"NO_COLOR=1 sumtone {arguments}")
    assert expected in shown and not COLOUR.search(shown)


@pytest.mark.parametrize(
    ("arguments", "closed"),
    [
        (["--version"], "stdout"),  # So little that it fails only when flushed.
        (["score", "formality", "lines.txt"], "stdout"),
        (["score", "formality", "missing.txt"], "stderr"),
    ],
)
def test_a_closed_pipe_ends_quietly_with_141(arguments, closed):
    Path("lines.txt").write_text("We regret the delay.\n" * 2000)
    reader, writer = os.pipe()
    os.close(reader)
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, closed: writer}
    result = subprocess.run([*SUMTONE, *arguments], **streams)
    os.close(writer)
    assert (result.returncode, result.stdout or result.stderr or b"") == (141, b"")


def started(command, interrupt=signal.SIG_DFL):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen(command, **pipes, preexec_fn=lambda: signal.signal(signal.SIGINT, interrupt))


def test_ctrl_c_ends_quietly_by_its_signal_and_leaves_no_copy_of_the_input(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with started([*SUMTONE, "summarize"]) as process:
        process.stdin.write(b"Private. " * 100_000)  # More than a pipe holds, so it is being read.
        process.stdin.flush()
        assert any(tmp_path.glob("*/*"))
        process.send_signal(signal.SIGINT)
        assert (*process.communicate(), process.returncode) == (b"", b"", -signal.SIGINT)
    assert not any(tmp_path.glob("*/*"))


def guarded(*lines):
    opening = "import hashlib, signal\nfrom sumtone.cli.exits import *\nwith quiet_on_interrupt():"
    return [sys.executable, "-c", "\n ".join([opening, *lines])]


@pytest.mark.parametrize(("interrupt", "status"), [(signal.SIG_DFL, -signal.SIGINT), (signal.SIG_IGN, 0)])
def test_ctrl_c_is_not_lost_in_a_librarys_error_nor_forced_on_a_background_job(interrupt, status):
    lines = ["try: signal.raise_signal(signal.SIGINT)", "except KeyboardInterrupt: raise ImportError"]
    with started(guarded(*lines), interrupt) as process:
        assert (*process.communicate(), process.returncode) == (b"", b"", status)


def test_a_second_ctrl_c_does_not_wait_for_native_code():
    endless = "hashlib.pbkdf2_hmac('sha256', b'', b'', 2**31 - 1)"
    with started(guarded("print(flush=True)", endless)) as process:
        process.stdout.readline()
        for _ in range(100):
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.1)
            process.send_signal(signal.SIGINT)
        process.kill()
        assert process.wait() in (130, -signal.SIGINT) and process.stderr.read() == b""
