"""A study's results, as the records that `--json` prints."""

from collections import Counter
from dataclasses import asdict
from itertools import product
from typing import Any

from sumtone.errors import SumtoneError
from sumtone.experiments.study.agreement import agreement
from sumtone.experiments.study.collect import OUTCOMES, Collected, Ratings
from sumtone.experiments.study.majorities import compare
from sumtone.experiments.study.questions import QUESTIONS, REGISTERS

Record = dict[str, Any]


def findings(collected: Collected, system: str | None = None) -> list[Record]:
    """`system`, by default the first, is compared with each of the others."""
    systems = collected.key.systems
    system = systems[0] if system is None else system
    if system not in systems:
        raise SumtoneError(f"the study has no system {system!r}; choose {' or '.join(map(repr, systems))}")
    scopes = _scopes(collected)
    documents = scopes[None]
    records: list[Record] = [
        {
            "table": "study",
            "system": system,
            "sampled": len(collected.key.domains),
            "documents": len(documents),
            "fewest_raters": min(map(len, documents)),
            "most_raters": max(map(len, documents)),
            "min_seconds": collected.min_seconds,
            "unusable_files": len(collected.errors),
        }
    ]
    baselines = [other for other in systems if other != system]
    for register, domain, baseline, question in product(REGISTERS, scopes, baselines, QUESTIONS):
        lower = (register, question) == ("informal", "formality")
        found = compare(scopes[domain], (system, register), (baseline, register), question, lower=lower)
        subject = {"system": system, "baseline": baseline, "register": register, "question": question}
        records.append({"table": "between", "domain": domain, **subject, **asdict(found)})
    for domain, each in product(scopes, systems):
        found = compare(scopes[domain], (each, "formal"), (each, "informal"), "formality", lower=False)
        records.append({"table": "within", "domain": domain, "system": each, **asdict(found)})
    for question in QUESTIONS:
        records.append({"table": "agreement", "question": question, **asdict(agreement(documents, question))})
    for rater, counts in collected.raters.items():
        records.append({"table": "raters", "rater": rater, **{name: counts[name] for name in OUTCOMES}})
    return records


def _scopes(collected: Collected) -> dict[str | None, list[list[Ratings]]]:
    """The rated documents: all of them under None and, if the study has several domains, each one's."""
    if not collected.ratings:
        counts = sum(collected.raters.values(), Counter[str]())
        if not counts["failed_check"] and not counts["too_fast"]:
            usual = "put the raters' files in the answers folder"
            remedy = "see the errors above" if collected.errors else usual
            raise SumtoneError(f"there are no answers to count; {remedy}")
        raise SumtoneError(
            f"every answer was rejected: {counts['failed_check']} for the attention question, and "
            f"{counts['too_fast']} for taking under {collected.min_seconds} s; "
            "collect more, or set --min-seconds"
        )
    domains = collected.key.domains
    rated = sorted(collected.ratings, key=lambda document: (domains[document], document))
    scopes: dict[str | None, list[list[Ratings]]] = {None: [collected.ratings[name] for name in rated]}
    if len(set(domains.values())) > 1:
        for document in rated:
            scopes.setdefault(domains[document], []).append(collected.ratings[document])
    return scopes
