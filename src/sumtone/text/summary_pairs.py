"""Articles with their summaries, from any table. Webis-TLDR-17 and the hub's CNN/Daily Mail are tables."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from sumtone.errors import SumtoneError
from sumtone.text.documents import TEXT_COLUMNS, Failure
from sumtone.text.lenient import LenientSource
from sumtone.text.sources import Source
from sumtone.text.splits import Split, split_called
from sumtone.text.tables import Row, read_rows

SUMMARY_COLUMNS = ("references", "summary", "highlights", "reference", "target", "abstract", "tldr")
_SAMPLE_ROWS = 200
_ADDED_STOP = re.compile(r" \.$", re.MULTILINE)


@dataclass(frozen=True)
class Pair:
    """The article may be empty, and there may be no summary. `place` is for finding it in the input."""

    id: str
    place: str
    article: str
    summaries: list[str]
    split: Split | None = None


def table_pairs(
    table: Source, split: Split | None, text_field: str | None = None, summary_field: str | None = None
) -> Iterator[Pair | Failure]:
    """The columns are checked at the call, and the rows are read as they are asked for.

    They are chosen once for the table: a Webis-TLDR-17 row that lacks `content` must not fall back on
    `body`, which has the summary in it.
    """
    source = LenientSource(table.path, table.file)
    sample = list(islice(read_rows(source, on_error=lambda line, error: None), _SAMPLE_ROWS))
    if not sample:
        next(read_rows(source), None)  # Raises for the first malformed row, if that is why.
        raise SumtoneError(f"{source.name} has no rows; give a table with articles and summaries in it")
    article = _column(sample, [text_field] if text_field else TEXT_COLUMNS, "--text-field")
    summary = _column(sample, [summary_field] if summary_field else SUMMARY_COLUMNS, "--summary-field")
    return _pairs(source, split, article, summary)


def _column(sample: list[Row], names: Sequence[str], flag: str) -> str:
    for name in names:
        if any(row.column(name) for row in sample):
            return name
    present = ", ".join(repr(name[:40]) for name in sample[0].fields) or "none"
    raise sample[0].error(
        f"no column {' or '.join(map(repr, names))}; the columns present are {present}; name one with {flag}"
    )


def _pairs(source: Source, split: Split | None, article: str, summary: str) -> Iterator[Pair | Failure]:
    malformed: list[Failure] = []
    for row in read_rows(
        source, on_error=lambda line, error: malformed.append(Failure(_line_id(source, line), str(error)))
    ):
        yield from malformed
        malformed.clear()
        given = row.get("id")
        name = _line_id(source, row.line) if given in (None, "") else str(given).strip()
        try:
            text = row.text(article) if row.column(article) else ""
            summaries = row.texts(summary) if row.column(summary) else []
        except SumtoneError as error:
            yield Failure(name, str(error))
            continue
        if summary == "highlights":  # The hub's copy ends a highlight with " .", which no story has.
            summaries = [_ADDED_STOP.sub("", each) for each in summaries]
        place = f"{source.name}, line {row.line}"
        yield Pair(name, place, text, summaries, split_called(str(row.get("split"))) or split)
    yield from malformed


def _line_id(source: Source, line: int) -> str:
    return f"{source.path.name}:{line}"
