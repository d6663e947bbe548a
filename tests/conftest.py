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


@pytest.fixture(autouse=True)
def _scratch_cache(request, monkeypatch, tmp_path_factory):
    """Tiny models are converted into a scratch folder; the real one stays in the user's cache."""
    if not request.node.get_closest_marker("real_model"):
        monkeypatch.setenv("SUMTONE_CACHE", str(tmp_path_factory.getbasetemp() / "cache"))


@pytest.fixture(scope="session")
def smoke_model(tmp_path_factory):
    from sumtone.training.recipe_files import load_recipe
    from sumtone.training.trainer import train

    folder = tmp_path_factory.mktemp("smoke")
    train(load_recipe("smoke"), folder, device="cpu")
    return folder
