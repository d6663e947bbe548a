"""Printing summaries."""

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from sumtone.cli.console import json_line, note, printable
from sumtone.errors import SumtoneError
from sumtone.pipeline.summarizer import Summary
from sumtone.text.documents import Failure
from sumtone.text.sentences import split_sentences

_MARKDOWN = re.compile(r"[\\`*_\[\]<>|~&#$]|^[-+]|(?<=^\d)[.)](?= )")


def print_results(results: Iterable[list[Summary] | Failure], layout: str, output: Path | None) -> int:
    """Print each result as it comes, and return the exit status."""
    done = failed = 0
    with _destination(output) as file:
        remaining = iter(results)
        first = list(islice(remaining, 2))  # One document needs no heading.
        for result in chain(first, remaining):
            if isinstance(result, Failure):
                failed += 1
                note(f"error: {result.error}")
                if layout == "json":
                    print(json_line(asdict(result)), file=file, flush=True)
                continue
            for summary in result:
                if layout == "json":
                    print(json_line(asdict(summary)), file=file, flush=True)
                else:
                    gap = "\n" if done or summary is not result[0] else ""
                    block = _block(summary, layout, named=len(first) > 1, labelled=len(result) > 1)
                    print(gap + printable(block), file=file, flush=True)
            for warning in dict.fromkeys(warning for summary in result for warning in summary.warnings):
                note(f"warning: {result[0].id}: {warning}" if len(first) > 1 else f"warning: {warning}")
            done += 1
            if output and sys.stderr.isatty():
                print(f"{done:,} summarized", end="\r", file=sys.stderr)
    if output and not done:
        output.unlink()
    return 0 if not failed else 1 if done else 2


@contextmanager
def _destination(output: Path | None) -> Iterator[TextIO]:
    """Standard output, or a new file that keeps what was finished if the run is stopped."""
    if output is None:
        yield sys.stdout
        return
    try:
        file = output.open("x", encoding="utf-8")
    except FileExistsError as error:
        raise SumtoneError(f"{output} exists; delete it, or choose another name") from error
    except OSError as error:
        raise SumtoneError(f"cannot write {output} ({error.strerror}); choose another place") from error
    try:
        with file:
            yield file
    except BaseException:
        if not output.stat().st_size:
            output.unlink()
        raise


def _block(summary: Summary, layout: str, *, named: bool, labelled: bool) -> str:
    title = ", ".join([*([str(summary.id)] if named else []), *([summary.formality] if labelled else [])])
    if layout == "markdown":
        heading, body = f"### {_escaped(title)}\n\n", _escaped(summary.summary)
    elif layout == "bullets":
        heading, body = f"[{title}]\n", "\n".join(f"- {each}" for each in split_sentences(summary.summary))
    else:
        heading, body = f"[{title}]\n", summary.summary
    return heading + body if title else body


def _escaped(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", " ".join(text.split()))
