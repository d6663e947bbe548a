import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared():
    """The folder of data that may not be committed."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the data in ../shared")
    return folder


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run `sumtone ARGS` in this process; returns its `returncode`, `stdout` and `stderr`."""
    from sumtone.cli.app import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["sumtone", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main()
        return subprocess.CompletedProcess(arguments, stop.value.code or 0, *capsys.readouterr())

    return run
