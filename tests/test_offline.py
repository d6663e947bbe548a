"""The way to prepare a machine without a network that docs/install.md gives."""

import shutil

import tiny

from sumtone.store.assets import ASSETS


def test_a_copy_of_the_cache_is_enough_without_the_base_model(cli, tmp_path, monkeypatch):
    (tmp_path / "model").mkdir()
    tiny.adapted(tiny.pretrained(tmp_path / "base", "bart")).save(tmp_path / "model")

    def summarize(model, cache):
        monkeypatch.setenv("SUMTONE_CACHE", str(tmp_path / cache))
        return cli("summarize", ASSETS / "example.txt", "--model", tmp_path / model, "--no-check", "--json")

    connected = summarize("model", "cache")
    assert connected.returncode == 0 and "This happens once" in connected.stderr
    shutil.rmtree(tmp_path / "base")
    for name in ("model", "cache"):
        (tmp_path / name).rename(tmp_path / f"moved-{name}")
    offline = summarize("moved-model", "moved-cache")
    assert (offline.returncode, offline.stdout) == (0, connected.stdout)
