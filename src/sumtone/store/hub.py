"""Pretrained models: from a folder, the local cache, or the Hugging Face hub, in that order."""

from collections.abc import Sequence
from pathlib import Path

from sumtone.errors import SumtoneError, first_line

# No pickled weights: loading a model never runs code from it.
MODEL_FILES = ("*.json", "*.txt", "*.model", "*.safetensors")


def fetch(name: str, revision: str | None = None, files: Sequence[str] = MODEL_FILES) -> Path:
    """The folder that holds a model. A hub model's folder is named after its commit."""
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import snapshot_download

    def snapshot(offline: bool) -> Path:
        found = snapshot_download(
            name, revision=revision, allow_patterns=list(files), local_files_only=offline
        )
        return Path(str(found))

    try:
        return snapshot(offline=True)
    except (OSError, ValueError):
        pass  # Not cached, or cached in part.
    try:
        return snapshot(offline=False)
    except Exception as error:  # The hub client passes on its HTTP library's own errors.
        raise SumtoneError(
            f"cannot download {name} ({first_line(error)}); check the name and the network connection, "
            "which is needed only once"
        ) from error
