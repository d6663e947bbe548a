"""Print the table of fact errors in docs/model-card.md, from the labels in data/support/."""

from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
from measuring import REGISTERS, print_row, with_interval

from sumtone.text.tables import Row, read_rows

LABELS = Path(__file__).parents[1] / "data/support"
DOMAINS = {"news": "news", "wiki": "Wikipedia", "social": "Reddit", "work": "workplace"}  # By id.


def is_wrong(sentence: Row) -> bool:
    return not sentence.get("supported")


def is_marked(sentence: Row) -> bool:
    return bool(sentence.get("marked"))


def share(groups: list[list[Row]], test: Callable[[Row], bool]) -> str:
    """Of groups, those in which some sentence passes the test. Documents are resampled whole."""
    hits: Counter[str] = Counter()
    totals = Counter(group[0].text("id") for group in groups)
    hits.update(group[0].text("id") for group in groups if any(map(test, group)))
    top, bottom = (np.array([counts[name] for name in totals], dtype=float) for counts in (hits, totals))
    return with_interval(top, bottom, ".0%")


def print_errors(name: str, rows: list[Row]) -> None:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row.text("id"), row.text("register")].append(row)
    sentences, summaries = [[row] for row in rows], [*grouped.values()]
    print_row(
        name,
        share(sentences, is_wrong),
        share(summaries, is_wrong),
        share(summaries, lambda row: is_wrong(row) and not is_marked(row)),
        f"{np.mean([*map(is_marked, rows)]):.0%}",
    )


def main() -> None:
    columns = "Sentences wrong", "Summaries with an error", "With an unmarked one", "Sentences marked"
    print_row("", *columns, header=True)
    print_errors("After RL", list(read_rows(LABELS / "test.jsonl")))
    rows = list(read_rows(LABELS / "test-checked.jsonl"))
    print_errors("Checked (the default)", rows)
    for register in REGISTERS:
        print_errors(f"Checked, {register}", [row for row in rows if row.text("register") == register])
    for prefix, domain in DOMAINS.items():
        print_errors(f"Checked, {domain}", [row for row in rows if row.text("id").startswith(prefix)])
    kinds = Counter(row.text("kind") for row in rows if is_wrong(row))
    print(", ".join(f"{kind} {count / kinds.total():.0%}" for kind, count in kinds.most_common()))


if __name__ == "__main__":
    main()
