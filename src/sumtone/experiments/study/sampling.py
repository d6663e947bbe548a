"""Which documents are rated, and the order in which each rater meets them and their summaries."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from random import Random

from sumtone.errors import SumtoneError
from sumtone.experiments.study.material import Case, Variant
from sumtone.experiments.study.stored import Task

OPTIONS = 4


@dataclass(frozen=True)
class Shown:
    """All that a rater learns of a document. `options` are those of the attention question."""

    article: str
    reference: str
    summaries: list[str]
    options: list[str]


def draw(cases: Sequence[Case], count: int, seed: int) -> list[Case]:
    """As many from each domain as from any other, as far as they have them; the rows' order has no effect."""
    random = Random(seed)
    domains: dict[str, list[Case]] = {}
    for case in random.sample(sorted(cases, key=lambda case: case.id), len(cases)):
        domains.setdefault(case.domain, []).append(case)
    return [case for turn in zip_longest(*domains.values()) for case in turn if case][:count]


def arrange(sample: Sequence[Case], seed: int, rater: int) -> list[tuple[Task, Shown]]:
    """One rater's tasks, which do not depend on how many other raters there are."""
    random = Random(f"{seed}:{rater}")
    order = random.sample(sample, len(sample))
    tasks = []
    for position, case in enumerate(order):
        distinct = _distinct(case)
        shown = random.sample(list(distinct.values()), len(distinct))
        summaries = [case.summaries[variants[0]] for variants in shown]
        seen = random.sample(summaries, random.randint(1, min(OPTIONS - 1, len(summaries))))
        options = seen + _decoys(order, position, OPTIONS - len(seen), random)
        random.shuffle(options)
        task = Task(
            document=case.id,
            summaries=shown,
            seen=[number for number, option in enumerate(options, start=1) if option in seen],
        )
        tasks.append((task, Shown(case.article, case.reference, summaries, options)))
    return tasks


def _plain(text: str) -> str:
    return " ".join(text.split())


def _distinct(case: Case) -> dict[str, list[Variant]]:
    """Equal summaries are shown once, so that they tie and no rater's noise tells them apart."""
    texts: dict[str, list[Variant]] = {}
    for variant, summary in sorted(case.summaries.items()):
        texts.setdefault(_plain(summary), []).append(variant)
    return texts


def _decoys(order: Sequence[Case], position: int, count: int, random: Random) -> list[str]:
    """Summaries of the documents that come next, which the rater is least likely to have met."""
    case = order[position]
    taken = {_plain(case.reference), *_distinct(case)}
    decoys: list[str] = []
    for step in range(1, len(order)):
        other = order[(position + step) % len(order)]
        unused = sorted(text for text in other.summaries.values() if _plain(text) not in taken)
        if unused and other.article != case.article:
            decoys.append(random.choice(unused))
            taken.add(_plain(decoys[-1]))
        if len(decoys) == count:
            break
    if not decoys:
        raise SumtoneError(
            f"the attention question for {case.id!r} needs another document with other summaries; "
            "give at least two that differ"
        )
    return decoys
