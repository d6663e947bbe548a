import huggingface_hub
import pytest

from sumtone.store.hub import fetch

FILES = ("config.json", "model.safetensors", "tokenizer.json")


@pytest.mark.parametrize("missing", [*FILES, None])
def test_a_model_is_downloaded_only_if_the_cache_lacks_a_part(tmp_path, monkeypatch, missing):
    def snapshot_download(name, *, local_files_only, **options):
        for file in set(FILES) - {missing if local_files_only else None}:
            (tmp_path / file).touch()
        return str(tmp_path)

    monkeypatch.setattr(huggingface_hub, "snapshot_download", snapshot_download)
    monkeypatch.setattr(huggingface_hub, "model_info", lambda name, **options: None)
    notes = []
    folder = fetch("someone/model", note=notes.append)
    assert {file.name for file in folder.iterdir()} == set(FILES)
    assert len(notes) == (missing is not None)
