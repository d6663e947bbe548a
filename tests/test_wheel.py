"""What users install: a wheel, built from the source archive as `python -m build` does it."""

import email
import tarfile
import zipfile
from pathlib import Path, PurePosixPath

import pytest
from hatchling import build

ROOT = Path(__file__).parents[1]
KINDS = {".py", ".typed", ".safetensors", ".json", ".jsonl", ".toml", ".txt", ".html", ".css", ".js", ".svg"}
LEFT_BY_TRAINING = {"checkpoint.safetensors", "metrics.jsonl"}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(ROOT)
        name = build.build_sdist(str(folder))
    with tarfile.open(folder / name) as archive:
        archive.extractall(folder, filter="data")
    return folder / name.removesuffix(".tar.gz")


@pytest.fixture(scope="module")
def wheel(source):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(source)
        name = build.build_wheel(str(source.parent))
    assert name == f"{source.name}-py3-none-any.whl"
    with zipfile.ZipFile(source.parent / name) as archive:
        yield archive


@pytest.fixture(scope="module")
def packaged(source, wheel):
    return {name for name in wheel.namelist() if not name.startswith(f"{source.name}.dist-info/")}


def test_the_wheel_has_every_file_of_the_package_and_no_other(packaged):
    files = (
        path.relative_to(ROOT / "src") for path in (ROOT / "src" / "sumtone").rglob("*") if path.is_file()
    )
    assert packaged == {path.as_posix() for path in files if "__pycache__" not in path.parts}


@pytest.mark.parametrize(
    "name",
    [
        "py.typed",
        "assets/example.txt",
        "assets/formality/NOTICE",
        "assets/formality/judge.safetensors",
        "assets/formality/lexicon.safetensors",
        "assets/model/editor.safetensors",
        "assets/model/manifest.json",
        "assets/model/weights.safetensors",
        "assets/restyler/weights.safetensors",
        "assets/support.safetensors",
        "assets/saliency.safetensors",
        "experiments/study/rating_page.js",
        "recipes/smoke.toml",
        "recipes/smoke.train.jsonl",
    ],
)
def test_what_cannot_be_done_without_is_there(wheel, name):
    assert f"sumtone/{name}" in wheel.namelist()


def test_nothing_stray_is_shipped(source, packaged):
    def is_stray(path):
        known = path.suffix in KINDS or path.name == "NOTICE"
        return not known or path.name in LEFT_BY_TRAINING or any(part[0] == "." for part in path.parts)

    assert [name for name in packaged if is_stray(PurePosixPath(name))] == []
    expected = {".gitignore", "LICENSE", "PKG-INFO", "README.md", "docs", "pyproject.toml", "src"}
    assert {path.name for path in source.iterdir()} == expected


def test_the_metadata(source, wheel):
    def read(name):
        return wheel.read(f"{source.name}.dist-info/{name}").decode()

    metadata = email.message_from_string(read("METADATA"))
    assert read("METADATA") == (source / "PKG-INFO").read_text(encoding="utf-8")
    assert (metadata["License-Expression"], metadata["Requires-Python"]) == ("MIT", ">=3.11")
    assert read("licenses/LICENSE") == (ROOT / "LICENSE").read_text(encoding="utf-8")
    assert metadata.get_payload() == (ROOT / "README.md").read_text(encoding="utf-8")
    assert "sumtone = sumtone.cli.app:main" in read("entry_points.txt")
    assert {"documents", "meteor", "serve", "train"} <= set(metadata.get_all("Provides-Extra"))
    # Asked for by name, sumtone would be looked up on an index, where anyone could have put another.
    assert not [need for need in metadata.get_all("Requires-Dist") if need.startswith("sumtone")]
