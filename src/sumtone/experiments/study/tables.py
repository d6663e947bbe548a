"""A study's results as tables: Table 5 of Chawla et al., and what is needed to judge it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from sumtone.evaluation.bootstrap import RESAMPLES
from sumtone.experiments.study.collect import OUTCOMES
from sumtone.experiments.study.findings import Record
from sumtone.experiments.study.questions import QUESTIONS, REGISTERS

_COUNTS = ["Win-tie-loss", "With ties", "Without ties", "p"]


@dataclass(frozen=True)
class Table:
    """The first `labels` columns hold names, and the rest numbers."""

    title: str
    header: list[str]
    rows: list[list[str]]
    labels: int
    notes: Sequence[str] = ()


def tables(records: Sequence[Record]) -> list[Table]:
    def of(table: str) -> list[Record]:
        return [record for record in records if record["table"] == table]

    (study,), between = of("study"), of("between")
    found = [
        *(_table_5(study["system"], register, between) for register in REGISTERS),
        _detail(between),
        _within(of("within")),
        _agreement(of("agreement")),
        _raters(study, of("raters")),
    ]
    return [table for table in found if table.rows]


def _domain(record: Record) -> str:
    name = "All" if record["domain"] is None else record["domain"] or "No domain"
    return f"{name} ({record['wins'] + record['ties'] + record['losses']})"


def _number(value: float | None, places: int, ends: Sequence[float] | None = None) -> str:
    spread = f" [{ends[0]:z.{places}f}, {ends[1]:z.{places}f}]" if ends else ""
    return "n/a" if value is None else f"{value:z.{places}f}{spread}"


def _counts(record: Record) -> list[str]:
    return [
        f"{record['wins']}-{record['ties']}-{record['losses']}",
        *(_number(record[name], 1, ends) for name, ends in record["intervals"].items()),
        "<0.001" if record["p_value"] < 0.001 else f"{record['p_value']:.3f}",
    ]


def _table_5(system: str, register: str, between: Sequence[Record]) -> Table:
    rows = []
    own = (record for record in between if record["register"] == register)
    for _, group in groupby(own, key=lambda record: (record["domain"], record["baseline"])):
        cells = list(group)
        shares = (f"{cell['with_ties']:.1f} / {cell['without_ties']:5.1f}" for cell in cells)
        rows.append([_domain(cells[0]), cells[0]["baseline"], *shares])
    return Table(
        f"{register.capitalize()} summaries: {system} against each baseline, % with ties / without",
        ["Documents", "Baseline", *(question.label for question in QUESTIONS.values())],
        rows,
        labels=2,
        notes=[f"On formality, the {'lower' if register == 'informal' else 'higher'} rating wins."],
    )


def _detail(between: Sequence[Record]) -> Table:
    return Table(
        "The same over all documents, in detail",
        ["Register", "Baseline", "Question", *_COUNTS],
        [
            [record["register"], record["baseline"], QUESTIONS[record["question"]].label, *_counts(record)]
            for record in between
            if record["domain"] is None
        ],
        labels=3,
    )


def _within(within: Sequence[Record]) -> Table:
    return Table(
        "Within each system: % whose formal summary is rated more formal than the informal one",
        ["Documents", "System", *_COUNTS],
        [[_domain(record), record["system"], *_counts(record)] for record in within],
        labels=2,
        notes=[
            "A document is won or lost when more than half of its raters say so, and is otherwise a tie.",
            "With ties is the share won or tied; without ties, the share won.",
            "Brackets hold 95% Wilson intervals; p is from a two-sided sign test.",
        ],
    )


def _agreement(agreement: Sequence[Record]) -> Table:
    return Table(
        "Rater agreement",
        ["Question", "Krippendorff's alpha", "Equal, %", "Within 1, %"],
        [
            [
                QUESTIONS[record["question"]].label,
                _number(record["alpha"], 2, record["interval"]),
                _number(record["exact"], 1),
                _number(record["within_one"], 1),
            ]
            for record in agreement
        ],
        labels=1,
        notes=[
            "Alpha is ordinal: 1 is full agreement, and 0 is chance.",
            f"Brackets hold 95% intervals from {RESAMPLES:,} bootstrap resamples of the documents.",
        ],
    )


def _raters(study: Record, raters: Sequence[Record]) -> Table:
    span = " to ".join(map(str, sorted({study["fewest_raters"], study["most_raters"]})))
    notes = [f"Counted: {study['documents']} of {study['sampled']} documents. Raters for each: {span}."]
    if study["unusable_files"]:
        notes.append("Some answers files could not be used, so these results may be incomplete.")
    return Table(
        "Documents for each rater",
        ["Rater", "Accepted", "Failed the check", f"Under {study['min_seconds']} s", "Unanswered"],
        [[str(record[name]) for name in ("rater", *OUTCOMES)] for record in raters],
        labels=1,
        notes=notes,
    )
