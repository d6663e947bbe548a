"""What the user points at: each source's domain, and the reader for each of its files."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import Literal, NamedTuple

from sumtone.errors import SumtoneError
from sumtone.text.documents import Failure
from sumtone.text.duc import duc_pairs, is_duc
from sumtone.text.sources import Source, gathered
from sumtone.text.splits import Split, name_words, split_called, split_of
from sumtone.text.stories import hub_files, is_address_list, story_pairs
from sumtone.text.summary_pairs import Pair, table_pairs
from sumtone.text.tables import is_table

HUB = "hub:cnn_dailymail"

Kind = Literal["table", "story", "addresses", "duc"]


class File(NamedTuple):
    source: Source
    kind: Kind
    split: Split | None


def by_domain(arguments: Iterable[str]) -> dict[str, list[str]]:
    """Group `[DOMAIN=]SOURCE` arguments."""
    domains = defaultdict(list)
    for argument in arguments:
        name, sign, source = argument.partition("=")
        if not sign or os.path.lexists(argument) or os.sep in name:
            name, source = _usual_domain(argument), argument
        if not name.strip() or not source:
            raise SumtoneError(f"{argument!r} is not DOMAIN=SOURCE; write it like news=cnn.jsonl")
        domains[name].append(os.path.expanduser(source))  # noqa: PTH111 (Path's raises for an unknown user.)
    return dict(domains)


def _usual_domain(source: str) -> str:
    """The name without its split and numbers, so that the parts of one corpus come together."""
    if source in (HUB, "-"):
        return "news" if source == HUB else "input"
    path = Path(os.path.abspath(source))  # noqa: PTH100 (`resolve` would take a link's target for its name.)
    stem = Path(path.name.removesuffix(".gz")).stem
    words = [word for word in name_words(stem) if not split_called(word) and word != "of"]
    return "-".join(words) or path.parent.name or "input"


def find_files(
    sources: Sequence[str | Path], out: Path, stack: ExitStack, warn: Callable[[str], None]
) -> list[File]:
    """A domain's files, which can be read while `stack` is open."""
    files = []
    for root in (path for source in sources for path in _paths(str(source))):
        found = stack.enter_context(gathered([root]))
        inside = root.absolute() if str(root) == "-" else root.resolve()
        own = root / out.relative_to(inside) if inside in out.parents else None
        kinds = [(each, _kind(each, root)) for each in found if not (own and own in each.path.parents)]
        known = [File(each, kind, split_of(each.path, root)) for each, kind in kinds if kind]
        if not known:
            raise SumtoneError(f"{root} has no tables, .story files or DUC files; check the path")
        if unread := [each.name for each, kind in kinds if not kind]:
            more = f" and {len(unread) - 3:,} more" if unread[3:] else ""
            warn(f"not read, since they are not tables, stories or DUC files: {', '.join(unread[:3])}{more}")
        files += known
    return files


def _paths(source: str) -> list[Path]:
    if source.startswith("hub:") and source != HUB and not os.path.lexists(source):
        raise SumtoneError(f"the only corpus read from the hub is {HUB}; for {source}, give its files")
    return hub_files() if source == HUB else [Path(source)]


def _kind(source: Source, root: Path) -> Kind | None:
    if source.suffix == ".story":
        return "story"
    if is_table(source.path):
        return "table"
    try:
        head = source.head()
    except OSError as error:
        raise SumtoneError(f"cannot read {source.name} ({error.strerror}); check its permissions") from error
    if is_duc(head):
        return "duc"
    if is_address_list(head):
        return "addresses"
    return "table" if source.path == root else None  # A file that was named is tried, whatever its suffix.


def read_domain(
    files: Sequence[File], text_field: str | None, summary_field: str | None
) -> Iterator[Pair | Failure]:
    """Every table's columns are checked at the call, so that a wrong one fails before any long reading."""

    def of_kind(kind: Kind) -> list[tuple[Source, Split | None]]:
        return [(file.source, file.split) for file in files if file.kind == kind]

    return chain(
        *(table_pairs(source, split, text_field, summary_field) for source, split in of_kind("table")),
        story_pairs(of_kind("story"), of_kind("addresses")),
        duc_pairs(source for source, _ in of_kind("duc")),
    )
