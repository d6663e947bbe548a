"""From the spooled rows and their fates to the corpus's tables."""

import json
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from sumtone.experiments.prepare.ledger import Fate, Ledger
from sumtone.experiments.prepare.manifest import DROPPED, table_name
from sumtone.experiments.prepare.selection import LABELS, classes, repeated_ids


def write_tables(folder: Path, spool: Iterable[str], ledger: Ledger, thresholds: tuple[float, float]) -> None:
    """A table for each split that has pairs, and one of all that was dropped."""
    labels, repeated = classes(ledger.score, thresholds), repeated_ids(ledger)
    splits = [fate for fate in Fate if fate <= Fate.TRAIN and (ledger.fate == fate).any()]
    # `evaluate` takes its columns from the first row, so a table has references in every row or in none.
    with_references = {fate for fate in splits if ledger.several_summaries[ledger.fate == fate].any()}
    with ExitStack() as stack:
        # For a damaged row's stray surrogate, Python's escape is also JSON's.
        dropped, *opened = (
            stack.enter_context((folder / name).open("w", -1, "utf-8", "backslashreplace", "\n"))
            for name in (DROPPED, *(table_name(fate.key) for fate in splits))
        )
        tables = dict(zip(splits, opened, strict=True))
        for index, line in enumerate(spool):
            name, domain, place, article, summaries, detail = json.loads(line)
            fate = Fate(int(ledger.fate[index]))
            row = {"id": f"{name}#{index + 1}" if repeated[index] else name, "domain": domain}
            if fate in tables:
                row |= {"article": article, "summary": summaries[0]}
                row |= {"score": float(ledger.score[index]), "label": LABELS[labels[index]]}
                row |= {"references": summaries} if fate in with_references else {}
            else:
                detail = ": ".join(filter(None, [place, detail or _measures(ledger, index, fate)]))
                row |= {"reason": fate.key, "detail": detail, "summary": next(iter(summaries), "")}
            tables.get(fate, dropped).write(json.dumps(row, ensure_ascii=False) + "\n")


def _measures(ledger: Ledger, index: int, fate: Fate) -> str:
    if fate == Fate.LENGTH:
        return f"{ledger.article_words[index]} words, summarized in {ledger.summary_words[index]}"
    return f"score {ledger.score[index]:.3f}" if fate == Fate.NOT_SELECTED else ""
