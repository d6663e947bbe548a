import os
import subprocess
import sys

import pytest

from sumtone.errors import SumtoneError
from sumtone.store.atomic import atomic_file
from sumtone.store.cache import cached

BUILDER = """
import sys
from sumtone.store.cache import cached

def build(folder):
    (folder / "half").write_text("")
    print("building", flush=True)
    sys.stdin.readline()
    (folder / "whole").write_text("")

print(*sorted(path.name for path in cached("entry", build, lambda _: print("waiting", flush=True)).iterdir()))
"""


@pytest.fixture
def start(tmp_path):
    started = []

    def start():
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        environment = os.environ | {"SUMTONE_CACHE": str(tmp_path)}
        started.append(subprocess.Popen([sys.executable, "-c", BUILDER], env=environment, **pipes))
        return started[-1], started[-1].stdout.readline()

    yield start
    for process in started:
        process.kill()


def test_of_two_starts_at_once_one_builds_and_both_get_the_whole(start):
    (first, first_said), (second, second_said) = start(), start()
    assert (first_said, second_said) == ("building\n", "waiting\n")
    assert first.communicate("\n")[0] == second.communicate()[0] == "half whole\n"


def test_a_killed_build_is_not_mistaken_for_a_finished_one(start, tmp_path):
    killed, _ = start()
    killed.kill()
    killed.wait()
    assert not (tmp_path / "entry").exists()
    again, said = start()
    assert (said, again.communicate("\n")[0]) == ("building\n", "half whole\n")


def test_an_unwritable_cache_names_the_remedy(tmp_path, monkeypatch):
    (tmp_path / "file").write_text("")
    monkeypatch.setenv("SUMTONE_CACHE", str(tmp_path / "file" / "cache"))
    with pytest.raises(SumtoneError, match="set SUMTONE_CACHE"):
        cached("entry", print, print)


def test_an_interrupted_write_keeps_the_old_file(tmp_path):
    (tmp_path / "file").write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_file(tmp_path / "file") as scratch:
        scratch.write_text("new")
        raise KeyboardInterrupt
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("file", "old")]
