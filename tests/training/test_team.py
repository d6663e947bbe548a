"""Two processes under torchrun, on loopback."""

import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import tiny
import torch

from sumtone.models.pointer.model import PointerGenerator
from sumtone.training.recipe_files import load_recipe
from sumtone.training.trainer import train

# The rows have three summaries each, so a batch of 1 or 3 is shared unevenly.
RECIPE = """
model = { base = "pointer-generator", embedding_size = 6, hidden_size = 7, max_summary_tokens = 9 }
data = { train = "rows.jsonl", validation = "rows.jsonl" }
stages.xe = { steps = 3, batch_size = 3, learning_rate = 1e-2 }

[stages.rl]
steps = 6
batch_size = 1
learning_rate = 1e-2
rewards = ["rouge1", "test_team:fatal_when_told"]
samples = 2
keep = "last"
checkpoint_every = 2
"""
calls = 0


def fatal_when_told(prompts, completions, **columns):
    """A reward. Under FATAL, the second process dies in the stage's fourth step."""
    global calls
    calls += 1
    if os.environ.get("FATAL") and os.environ["RANK"] == "1" and calls == 2:
        os.kill(os.getpid(), signal.SIGKILL)
    return tiny.brevity(prompts, completions)


def torchrun(folder, **environment):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    here = Path(__file__).parent
    paths = [here, here.parent, *filter(None, [os.environ.get("PYTHONPATH")])]
    environment |= {"PYTHONPATH": os.pathsep.join(map(str, paths)), "OMP_NUM_THREADS": "1"}
    launch = f"-m torch.distributed.run --nproc-per-node 2 --master-addr 127.0.0.1 --master-port {port}"
    command = [sys.executable, *f"{launch} -m sumtone train recipe.toml --out two --device cpu".split()]
    return subprocess.run(command, cwd=folder, env=os.environ | environment, capture_output=True, text=True)


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_two_processes_equal_one_though_a_rank_was_killed(tmp_path, monkeypatch):
    rows = [*tiny.ROWS[:4], {"article": "The gate was shut.", "summary": "Shut."}]  # Leaves a process idle.
    tiny.write_rows(tmp_path / "rows.jsonl", rows)
    (tmp_path / "recipe.toml").write_text(RECIPE)
    monkeypatch.syspath_prepend(Path(__file__).parent)
    train(load_recipe(str(tmp_path / "recipe.toml")), tmp_path / "one", device="cpu")

    killed = torchrun(tmp_path, FATAL="1")
    assert killed.returncode
    assert len(tiny.read_log(tmp_path / "two", "step")) == 3 + 3, killed.stderr
    resumed = torchrun(tmp_path)
    assert resumed.returncode == 0, resumed.stderr
    assert resumed.stderr.count("resuming after step 5") == resumed.stderr.count("finished") == 1

    one, two = (PointerGenerator.load(tmp_path / name).weights() for name in ("one", "two"))
    torch.testing.assert_close(two, one, atol=2e-4, rtol=0)
    for alone, together in zip(
        *(tiny.read_log(tmp_path / name, "step") for name in ("one", "two")), strict=True
    ):
        assert alone.keys() == together.keys()
        for key in (key for key in alone if key.startswith(("loss", "reward/", "grad_norm"))):
            assert together[key] == pytest.approx(alone[key], abs=1e-4)
