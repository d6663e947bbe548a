"""Gathering answers files, and rejecting careless work (Chawla et al., section 7)."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sumtone.errors import SumtoneError
from sumtone.experiments.study.material import Variant
from sumtone.experiments.study.stored import Answers, Key, Page, read_answers

Ratings = dict[tuple[Variant, ...], dict[str, int]]  # One rater's, for each distinct summary of a document.

OUTCOMES = ("accepted", "failed_check", "too_fast", "unanswered")


@dataclass
class Collected:
    key: Key
    min_seconds: int
    ratings: dict[str, list[Ratings]] = field(default_factory=dict)  # The accepted ones, by document.
    raters: dict[int, Counter[str]] = field(default_factory=dict)  # Documents, by outcome.
    errors: list[str] = field(default_factory=list)  # Files whose answers are missing from the results.
    warnings: list[str] = field(default_factory=list)  # Files that add nothing.


def collect(key: Key, paths: Sequence[Path], min_seconds: int | None = None) -> Collected:
    """Work is accepted or rejected for each document, which is one assignment in the paper."""
    collected = Collected(key, key.min_seconds if min_seconds is None else min_seconds)
    saves: dict[str, dict[Path, Answers]] = {digest: {} for digest in key.pages}
    for path in {path.resolve(): path for path in _files(paths)}.values():
        try:
            saved = read_answers(path, key)
        except SumtoneError as error:
            collected.errors.append(str(error))
        else:
            saves[saved.page][path] = saved
    for digest, page in key.pages.items():
        collected.raters[page.rater] = Counter(unanswered=len(page.tasks))
        if latest := _latest(saves[digest], page.rater, collected):
            _screen(latest, page, collected)
    return collected


def _files(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        for file in sorted(path.rglob("*")):
            if file.is_file() and not any(part.startswith(".") for part in file.relative_to(path).parts):
                yield file


def _latest(saves: dict[Path, Answers], rater: int, collected: Collected) -> Answers | None:
    """A rater may save more than once. The last save counts, provided that it only adds to the others."""
    if not saves:
        return None
    latest, *earlier = sorted(
        saves,
        key=lambda path: (
            -len(saves[path].answers),
            -sum(answer.seconds for answer in saves[path].answers),
            len(path.name),  # Of two copies, the one that is not called "... (1)".
        ),
    )
    given = {answer.task: (answer.ratings, set(answer.seen)) for answer in saves[latest].answers}
    for path in earlier:
        if any(given.get(each.task) != (each.ratings, set(each.seen)) for each in saves[path].answers):
            collected.errors.append(
                f"{path} and {latest} answer rater {rater}'s page differently, so neither is counted; "
                "remove one, and give each person a page of their own"
            )
            return None
    collected.warnings += [f"{path} repeats answers in {latest}; they are counted once" for path in earlier]
    return saves[latest]


def _screen(saved: Answers, page: Page, collected: Collected) -> None:
    for answer in saved.answers:
        task = page.tasks[answer.task - 1]
        if set(answer.seen) != set(task.seen):
            outcome = "failed_check"
        elif answer.seconds < collected.min_seconds:
            outcome = "too_fast"
        else:
            outcome = "accepted"
            ratings = dict(zip(map(tuple, task.summaries), answer.ratings, strict=True))
            collected.ratings.setdefault(task.document, []).append(ratings)
        collected.raters[page.rater].update({outcome: 1, "unanswered": -1})
