"""Pretrained models: from a folder, the local cache, or the Hugging Face hub, in that order."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from sumtone.errors import SumtoneError, first_line

# No pickled weights: loading a model never runs code from it.
_MODEL_FILES = ("*.json", "*.txt", "*.model", "*.safetensors")
_NEEDED = (("config.json",), ("*.safetensors",), ("tokenizer.json", "vocab.*", "*.model"))


def fetch(name: str, revision: str | None = None, note: Callable[[str], None] = lambda message: None) -> Path:
    """The folder that holds a model. A hub model's folder is named after its commit."""
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import model_info, snapshot_download

    def snapshot(offline: bool) -> Path:
        found = snapshot_download(
            name, revision=revision, allow_patterns=list(_MODEL_FILES), local_files_only=offline
        )
        return Path(str(found))

    with suppress(OSError, ValueError):  # Not cached, or a download was interrupted.
        if _is_whole(folder := snapshot(offline=True)):
            return folder
    try:
        # Without a network this fails at once, where a download would retry aloud for half a minute.
        model_info(name, revision=revision, timeout=20)
        note(f"Downloading {name} from the Hugging Face hub; this happens once")
        return snapshot(offline=False)
    except Exception as error:  # The hub client passes on its HTTP library's own errors.
        raise SumtoneError(
            f"cannot download {name} ({first_line(error)}); check the name and the network connection, "
            "which is needed only once"
        ) from error


def _is_whole(folder: Path) -> bool:
    """Another program may have cached only the tokenizer, say, and the hub client cannot tell."""
    return all(any(any(folder.glob(pattern)) for pattern in patterns) for patterns in _NEEDED)
