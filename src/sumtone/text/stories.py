"""CNN/Daily Mail (Hermann et al., 2015): `.story` files, the lists that split them, and the hub's copy."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from sumtone.errors import SumtoneError, require
from sumtone.store.hub_data import fetch_split
from sumtone.text.documents import Failure
from sumtone.text.questions import story_id
from sumtone.text.sources import Source
from sumtone.text.splits import SPLITS, Split
from sumtone.text.summary_pairs import Pair

HUB_NAME, _HUB_CONFIGURATION = "abisee/cnn_dailymail", "3.0.0"


def hub_files() -> list[Path]:
    """Parquet files, each named after its split."""
    require("pyarrow", "train")  # Before the download, not after it.
    return [file for split in SPLITS for file in fetch_split(HUB_NAME, split, _HUB_CONFIGURATION)]


def is_address_list(head: bytes) -> bool:
    return head.lstrip(b"\xef\xbb\xbf \r\n").startswith((b"http://", b"https://"))


def story_pairs(
    stories: Iterable[tuple[Source, Split | None]], address_lists: Iterable[tuple[Source, Split | None]]
) -> Iterator[Pair | Failure]:
    """A story takes the split of the list that has its address, or else the one that it comes with."""
    listed = {story_id(line.strip()): split for source, split in address_lists for line in source.lines()}
    for source, split in stories:
        name = Path(source.path.name.removesuffix(".gz")).stem
        try:
            article, highlights = _parts(source.lines())
        except SumtoneError as error:
            yield Failure(name, str(error))
        else:
            yield Pair(name, source.name, article, [highlights], listed.get(name) or split)


def _parts(lines: Iterable[str]) -> tuple[str, str]:
    """The article, a paragraph a line, and the highlights, one a line."""
    blocks: list[list[str]] = [[]]
    for line in filter(None, map(str.strip, lines)):
        if line == "@highlight":
            blocks.append([])
        else:
            blocks[-1].append(line)
    return "\n".join(blocks[0]), "\n".join(" ".join(block) for block in blocks[1:] if block)
