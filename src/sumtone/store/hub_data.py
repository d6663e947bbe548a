"""Data sets on the Hugging Face hub, which keeps each split as Parquet files in the local cache."""

from pathlib import Path

from sumtone.errors import SumtoneError, first_line


def fetch_split(name: str, split: str, configuration: str = "*") -> list[Path]:
    """The files of one split. A data set with several configurations needs one named."""
    from huggingface_hub import snapshot_download

    pattern = f"{configuration}/{split}-*.parquet"
    try:
        folder = snapshot_download(name, repo_type="dataset", allow_patterns=[pattern])
    except Exception as error:  # The hub client passes on its HTTP library's own errors.
        raise SumtoneError(
            f"cannot download {name} ({first_line(error)}); check the network connection, or give its files"
        ) from error
    files = sorted(Path(str(folder)).glob(pattern))
    if not files:
        raise SumtoneError(f"{name} has no Parquet files for its {split} split; give its files instead")
    return files
