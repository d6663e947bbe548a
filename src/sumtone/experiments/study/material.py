"""What is to be rated: documents, each with every system's formal and informal summary."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sumtone.errors import SumtoneError
from sumtone.experiments.study.questions import REGISTERS
from sumtone.text.files import display_name
from sumtone.text.tables import Row, read_rows

Variant = tuple[str, str]  # A system and a register.

_ARTICLES = ("article", "text", "content", "document", "body")
_REFERENCES = ("reference", "references", "target", "highlights")
_SUMMARIES = ("summary", "candidate", "prediction", "hypothesis", "output", "generated")
_REGISTER_COLUMN = re.compile(r"(?:(.+)[ _:./-])?((?:in)?formal)", re.IGNORECASE)


@dataclass
class Case:
    id: str
    article: str = ""
    reference: str = ""
    domain: str = ""
    summaries: dict[Variant, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Material:
    systems: list[str]
    cases: list[Case]


def read_material(
    files: Sequence[Path],
    *,
    documents: Path | None = None,
    text_field: str | None = None,
    reference_field: str | None = None,
    domain_field: str | None = None,
    warn: Callable[[str], None],
) -> Material:
    """Rows are joined on `id`. A document that lacks any part is left out, with a warning."""
    columns = (
        [text_field] if text_field else _ARTICLES,
        [reference_field] if reference_field else _REFERENCES,
        [domain_field or "domain"],
    )
    cases: dict[str, Case] = {}
    systems: dict[str, None] = {}
    for path, label in _labels(files).items():
        found = False
        for row in read_rows(path):
            case = cases.setdefault(_id(row), Case(_id(row)))
            _describe(case, row, *columns)
            for (system, register), summary in _summaries(row, label):
                if (system, register) in case.summaries:
                    raise row.error(
                        f"{case.id!r} already has {system!r}'s {register} summary; remove one, "
                        "or tell systems apart in a column named system"
                    )
                case.summaries[system, register] = summary.strip()
                systems[system], found = None, True
        if not found:
            raise SumtoneError(
                f"{display_name(path)} has no formal or informal summary; "
                "write both with `sumtone summarize --formality all --json`"
            )
    if documents:
        references = [reference_field] if reference_field else [*_REFERENCES, "summary"]
        for row in read_rows(documents):
            if _id(row) in cases:
                _describe(cases[_id(row)], row, columns[0], references, columns[2])
    if domain_field and not any(case.domain for case in cases.values()):
        raise SumtoneError(f"no document has a {domain_field!r}; check --domain-field")
    _merge_spellings(list(cases.values()))
    return Material(list(systems), _complete(list(cases.values()), list(systems), warn))


def _labels(files: Sequence[Path]) -> dict[Path, str]:
    """The system that each file stands for, unless its rows or columns name their own."""
    stems = {path: Path(path.name.removesuffix(".gz")).stem for path in files}
    return stems if len(set(stems.values())) == len(stems) else {path: str(path) for path in files}


def _name(value: object) -> str:
    name = "" if value is None else str(value).strip()
    return re.sub(r"^(\d+)\.0$", r"\1", name)  # As pandas writes a column of integers that has gaps.


def _merge_spellings(cases: list[Case]) -> None:
    """Left apart, "News" and "news" would each get a whole domain's share of the sample."""

    def folded(domain: str) -> str:
        return unicodedata.normalize("NFKC", domain).casefold()

    counts = Counter(case.domain for case in cases)
    usual = {folded(domain): domain for domain in sorted(counts, key=lambda name: (counts[name], name))}
    for case in cases:
        case.domain = usual[folded(case.domain)]


def _id(row: Row) -> str:
    return _name(row.get("id")) or f"{row.path}:{row.line}"  # As `sumtone summarize` names a row.


def _describe(
    case: Case, row: Row, articles: Sequence[str], references: Sequence[str], domains: Sequence[str]
) -> None:
    article = row.text(*articles).strip() if row.column(*articles) else ""
    if article and case.article and article != case.article and article.split() != case.article.split():
        raise row.error(f"id {case.id!r} already has another document; give each document its own id")
    case.article = case.article or article
    if not case.reference and row.column(*references):
        case.reference = next(filter(None, map(str.strip, row.texts(*references))), "")
    case.domain = case.domain or _name(row.get(domains[0]))


def _summaries(row: Row, label: str) -> Iterator[tuple[Variant, str]]:
    """A row holds one summary and its register, or has a column for each register."""
    system = _name(row.get("system")) or label
    if row.column("formality", "register"):
        register = row.text("formality", "register").strip().casefold()
        if register in REGISTERS:
            yield (system, register), row.text(*_SUMMARIES)
        return
    matches = [found for name in row.fields if (found := _REGISTER_COLUMN.fullmatch(name.strip()))]
    if not matches and not row.get("error"):
        present = ", ".join(repr(name[:40]) for name in row.fields) or "none"
        raise row.error(
            "no summary here; give the columns 'formality' and 'summary', or 'formal' and 'informal' "
            f"(those present are {present})"
        )
    for found in matches:
        yield ((found[1] or "").strip(" _:./-") or system, found[2].lower()), row.text(found[0])


def _complete(cases: list[Case], systems: list[str], warn: Callable[[str], None]) -> list[Case]:
    lacking: dict[str, list[str]] = {}
    complete = []
    for case in cases:
        if lack := _lack(case, systems):
            lacking.setdefault(lack, []).append(case.id)
        else:
            complete.append(case)
    problems = [
        f"{ids[0]!r} {f'and {len(ids) - 1:,} more have' if ids[1:] else 'has'} {lack}"
        for lack, ids in sorted(lacking.items(), key=lambda item: -len(item[1]))
    ]
    if not complete:
        raise SumtoneError(f"no document can be rated: {problems[0]}")
    for problem in problems:
        warn(f"left out: {problem}")
    return complete


def _lack(case: Case, systems: list[str]) -> str | None:
    for system in systems:
        for register in REGISTERS:
            if not case.summaries.get((system, register)):
                return f"no {register} summary from {system!r}; add it under the same id"
    if not case.article:
        return "no text; give --documents FILE with the same ids, or name the column with --text-field"
    if not case.reference:
        return "no reference summary; name its column with --reference-field"
    return None
