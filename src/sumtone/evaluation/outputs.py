"""What is evaluated: systems' summaries, aligned with their references and articles."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from sumtone.errors import SumtoneError
from sumtone.text.files import display_name, read_lines
from sumtone.text.questions import read_answers, story_id
from sumtone.text.sentences import split_sentences
from sumtone.text.tables import Row, is_table, read_rows

LEAD = "lead-3"

_CANDIDATES = ("candidate", "prediction", "hypothesis", "output", "generated", "summary")
_REFERENCES = ("reference", "references", "target", "highlights", "summary")
_ARTICLES = ("article", "text", "content", "document", "body")
_LEAD_WINDOW = 2000


@dataclass(frozen=True)
class Outputs:
    """Every sequence has one item for each document."""

    systems: dict[str, Sequence[str]]
    references: Sequence[Sequence[str]] | None = None
    articles: Sequence[str] | None = None
    answers: Sequence[Sequence[str]] | None = None  # To the document's cloze questions.
    ids: Sequence[str] | None = None

    def __post_init__(self) -> None:
        columns = [*self.systems.values(), self.references, self.articles, self.answers, self.ids]
        counts = {len(column) for column in columns if column is not None}
        if not self.systems or len(counts) != 1 or 0 in counts:
            raise SumtoneError("every system needs one summary for each document, and there must be some")

    def __len__(self) -> int:
        return len(next(iter(self.systems.values())))

    def with_lead(self) -> Self:
        """These systems and, where there are articles, Lead-3."""
        if self.articles is None or LEAD in self.systems:
            return self
        return replace(self, systems={**self.systems, LEAD: [lead(article) for article in self.articles]})


def lead(article: str) -> str:
    """The first three sentences, one a line."""
    # Splitting only the beginning is much quicker, and is enough when sentences are left over.
    sentences = split_sentences(article[:_LEAD_WINDOW])
    return "\n".join((sentences if len(sentences) > 4 else split_sentences(article))[:3])


@dataclass(frozen=True)
class _Source:
    """A table, or a line-aligned file seen as a table of one unnamed column."""

    path: Path
    rows: list[Row]
    is_table: bool

    @classmethod
    def read(cls, path: Path) -> Self:
        table = is_table(path) or str(path) == "-"
        if table:
            rows = list(read_rows(path))
        else:
            rows = [Row(path, number, {"": line}) for number, line in enumerate(read_lines(path), start=1)]
        if not rows:
            raise SumtoneError(f"{display_name(path)} has no rows; give a file with one for each document")
        return cls(path, rows, table)

    def ids(self) -> list[str] | None:
        found = [row.get("id") for row in self.rows]
        return None if any(value in (None, "") for value in found) else [str(value) for value in found]

    def filled(self) -> int:
        """The number of rows before the blank lines at the end."""
        if self.is_table:
            return len(self.rows)
        return next((row.line for row in reversed(self.rows) if row.text("").strip()), 0)

    def has(self, names: Sequence[str]) -> bool:
        return self.rows[0].column(*names) is not None

    def texts(self, column: str) -> list[str]:
        return [row.text(column) for row in self.rows]

    def columns(self, named: Sequence[str], usual: Sequence[str], flag: str) -> list[str]:
        """The columns that the user named, or else the first usual one."""
        if not self.is_table:
            return [""]
        if named:
            return list(dict.fromkeys(named))
        try:
            self.rows[0].texts(*usual)
        except SumtoneError as error:
            raise SumtoneError(f"{error}; name the right one with {flag}") from error
        return [self.rows[0].column(*usual) or ""]

    def aligned_with(self, first: "_Source") -> Self:
        """Rows in the order of `first`: by id where both have ids, and otherwise by position."""
        wanted, own = first.ids(), self.ids()
        if wanted is None or own is None or wanted == own:
            if len(self.rows) != len(first.rows):
                raise SumtoneError(
                    f"{first._size()} but {self._size()}; each needs one for every document, in order"
                )
            return self
        by_id: dict[str, Row] = {}
        for key, row in zip(own, self.rows, strict=True):
            if by_id.setdefault(key, row) is not row:
                raise row.error(f"id {key!r} is also on line {by_id[key].line}; give each row its own id")
        for key, row in zip(wanted, first.rows, strict=True):
            if key not in by_id:
                raise row.error(
                    f"id {key!r} is not in {display_name(self.path)}; add it there, or drop this row"
                )
        return replace(self, rows=[by_id[key] for key in wanted])

    def _size(self) -> str:
        unit = "row" if self.is_table else "line"
        return f"{display_name(self.path)} has {len(self.rows)} {unit}{'s' * (len(self.rows) != 1)}"


def read_outputs(
    files: Sequence[Path],
    *,
    candidate_fields: Sequence[str] = (),
    reference_fields: Sequence[str] = (),
    text_field: str | None = None,
    reference_files: Sequence[Path] = (),
    article_file: Path | None = None,
    questions: Path | None = None,
    needs_references: bool = True,
) -> Outputs:
    """Systems from tables or line-aligned files; references and articles default to the first's columns."""
    loaded = _read_aligned([*files, *reference_files, *filter(None, [article_file])])
    first = loaded[files[0]]
    if (candidate_fields and not any(loaded[path].is_table for path in files)) or (
        (reference_fields or text_field) and not any(source.is_table for source in loaded.values())
    ):
        raise SumtoneError(
            f"{display_name(first.path)} is read as one summary a line, so it has no columns; "
            "if it is a table, end its name in .jsonl, .json, .csv or .tsv"
        )

    # "summary" is the reference beside another candidate column, and otherwise the candidate.
    usual = _without(_CANDIDATES, () if reference_files else reference_fields)
    columns = {path: loaded[path].columns(candidate_fields, usual, "--candidate-field") for path in files}
    systems = _systems([loaded[path] for path in columns], list(columns.values()))

    holders = [loaded[path] for path in reference_files]
    usual = _REFERENCES if holders else _without(_REFERENCES, columns[first.path])
    if not holders and first.is_table and (needs_references or reference_fields or first.has(usual)):
        holders = [first]
    references = _references(holders, reference_fields, usual) if holders else None
    if needs_references and references and [] in references:
        row = holders[0].rows[references.index([])]
        raise row.error("the reference is empty; fill it in, or drop this document")

    named = [text_field] if text_field else []
    usual = _without(_ARTICLES, [*columns[first.path], *reference_fields])
    holder = next((source for source in (first, *holders) if source.has(named or usual)), None)
    if article_file:
        holder = loaded[article_file]
    elif named and not holder:
        holder = next(source for source in loaded.values() if source.is_table)  # To list its columns.
    articles = holder.texts(holder.columns(named, usual, "--text-field")[0]) if holder else None

    answers = _answers(list(loaded.values()), questions) if questions else None
    return Outputs(systems, references, articles, answers, first.ids())


def _read_aligned(paths: list[Path]) -> dict[Path, _Source]:
    """Each file once, in the first one's order. Blank last lines count only where another file has text."""
    sources = [_Source.read(path) for path in dict.fromkeys(paths)]
    count = max(source.filled() for source in sources) or None
    first, *others = (replace(source, rows=source.rows[:count]) for source in sources)
    return {first.path: first, **{source.path: source.aligned_with(first) for source in others}}


def _without(names: Sequence[str], taken: Sequence[str]) -> Sequence[str]:
    return [name for name in names if name not in {other.strip().casefold() for other in taken}]


def _systems(sources: list[_Source], columns: list[list[str]]) -> dict[str, Sequence[str]]:
    """One table's systems are named after their columns, and several files' after the files."""
    stems = [Path(source.path.name.removesuffix(".gz")).stem for source in sources]
    labels = stems if len(set(stems)) == len(stems) else [str(source.path) for source in sources]
    systems: dict[str, Sequence[str]] = {}
    for source, label, names in zip(sources, labels, columns, strict=True):
        for column in names:
            if len(sources) == 1:
                systems[column or label] = source.texts(column)
            else:
                systems[f"{label}:{column}" if len(names) > 1 else label] = source.texts(column)
    return systems


def _references(sources: list[_Source], named: Sequence[str], usual: Sequence[str]) -> list[list[str]]:
    """Blank references are dropped, so that documents may have different numbers of them."""
    references: list[list[str]] = [[] for _ in sources[0].rows]
    for source in sources:
        for column in source.columns(named, usual, "--reference-field, or give --references FILE"):
            for found, row in zip(references, source.rows, strict=True):
                found += filter(str.strip, row.texts(column))
    return references


def _answers(sources: list[_Source], folder: Path) -> list[list[str]]:
    known = read_answers(folder)
    answers = []
    for rows in zip(*(source.rows for source in sources), strict=True):
        keys = [str(row.get(name)) for row in rows for name in ("id", "story_id", "url")]
        answers.append(next((known[key] for key in (*keys, *map(story_id, keys)) if key in known), []))
    if not any(answers):
        raise SumtoneError(
            f"no question under {folder} is about these documents; "
            "rows need the story's address or its SHA-1 in a column named id, story_id or url"
        )
    return answers
