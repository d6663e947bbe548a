"""The rows of a public data set: from the user's files, or else from the hub."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from sumtone.errors import require
from sumtone.store.hub_data import fetch_split
from sumtone.text.tables import Row, read_rows


def dataset_rows(
    files: Sequence[Path], hub_names: Sequence[str], read: Callable[[Path], Iterator[Row]] = read_rows
) -> Iterator[Row]:
    """The rows of `files`, which may be Parquet; with no files, those of the hub sets' training splits."""
    if not files:
        require("pyarrow", "train")  # Before the download, not after it.
        files = [file for name in hub_names for file in fetch_split(name, "train")]
    for path in files:
        yield from read_rows(path) if path.suffix.lower() == ".parquet" else read(path)
