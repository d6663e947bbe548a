"""Printing summaries."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict
from pathlib import Path

from sumtone.cli.console import json_line, note, printable, progress_bar
from sumtone.cli.layout import laid_out
from sumtone.errors import SumtoneError
from sumtone.pipeline.batch import Summarized, Tally
from sumtone.pipeline.result import json_fields
from sumtone.store.resumable import resumable_file
from sumtone.text.documents import Failure

Batches = Iterable[list[Summarized | Failure]]


class Printer:
    """`digest` gives even a lone document its heading; `count` is called only to draw a progress bar."""

    def __init__(self, layout: str, count: Callable[[], int], *, digest: bool, evidence: bool) -> None:
        self._layout, self._count, self._digest, self._evidence = layout, count, digest, evidence

    def to_standard_output(self, batches: Batches) -> int:
        """Print each batch as it comes, and return the exit status."""
        return self._print(batches, Tally(), lambda text, tally: print(text, end="", flush=True)).exit_status

    def to_file(self, batches_from: Callable[[Tally], Batches], path: Path, run: Mapping[str, object]) -> int:
        """The same into a file, going on from where the same `run` stopped."""
        with resumable_file(path, run) as file:
            try:
                start = Tally(**file.progress or {})
            except TypeError as error:
                raise SumtoneError(
                    f"the record of {path}'s run is damaged; delete it to start again"
                ) from error
            if start.seen:
                failures = f", of which {start.failed:,} failed" if start.failed else ""
                note(f"continuing {path} after {start.seen:,} documents{failures}")
            tally = self._print(
                batches_from(start), start, lambda text, tally: file.append(text, asdict(tally))
            )
            file.finish(keep=tally.done > 0)
        return tally.exit_status

    def _print(self, batches: Batches, tally: Tally, write: Callable[[str, Tally], None]) -> Tally:
        total = self._count() if sys.stderr.isatty() else 0
        with progress_bar() as report:
            report("Documents", tally.seen, total)
            for batch in batches:
                named = self._digest or tally.seen + len(batch) > 1
                pieces: list[str] = []
                for result in batch:
                    pieces += self._pieces(result, named=named, first=not tally.done)
                    tally = tally.after(result)
                write("".join(pieces), tally)
                for result in batch:
                    _note_problems(result, named=named)
                report("Documents", tally.seen, total)
        return tally

    def _pieces(self, result: Summarized | Failure, *, named: bool, first: bool) -> Iterator[str]:
        if self._layout == "json":
            records = [asdict(result)] if isinstance(result, Failure) else map(json_fields, result.summaries)
            yield from (json_line(record) + "\n" for record in records)
        elif isinstance(result, Summarized):
            for number, summary in enumerate(result.summaries):
                labels = [result.title or str(result.id)] if named else []
                labels += [summary.formality] if len(result.summaries) > 1 else []
                gap = "" if first and not number else "\n"
                block = laid_out(summary, self._layout, ", ".join(labels), evidence=self._evidence)
                yield gap + printable(block) + "\n"


def _note_problems(result: Summarized | Failure, *, named: bool) -> None:
    if isinstance(result, Failure):
        note(f"error: {result.error}")
        return
    warnings = [warning for summary in result.summaries for warning in summary.warnings]
    for sentence in (each for summary in result.summaries for each in summary.sentences or ()):
        if not sentence.supported:
            warnings.append(f'unverified, since {sentence.reason}: "{sentence.text}"')
    for warning in dict.fromkeys(warnings):
        note(f"warning: {result.id}: {warning}" if named else f"warning: {warning}")
