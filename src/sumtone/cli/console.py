"""Results to standard output; progress and warnings to standard error."""

import json
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Users' text with the characters that a terminal would act on spelled out."""
    return _CONTROLS.sub(lambda found: found.group().encode("unicode_escape").decode(), text)


def json_line(fields: Any) -> str:
    return _CONTROLS.sub(lambda found: f"\\u{ord(found.group()):04x}", json.dumps(fields, ensure_ascii=False))


def note(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float, float], None]]:
    """Yield `report(label, done, total)`, which draws a bar with the time left, on a terminal only."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True, soft_wrap=True)
    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        console=console,
        disable=not console.is_terminal,
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        speed_estimate_period=600,
    ) as bar:
        console.show_cursor()  # Rich hides it, and a killed process could not bring it back.
        tasks: dict[str, progress.TaskID] = {}

        def report(label: str, done: float, total: float) -> None:
            if label not in tasks:
                tasks[label] = bar.add_task(label, total=total, completed=int(done))
            bar.update(tasks[label], completed=done, total=total, visible=done < total)

        yield report
