"""`sumtone serve` under load on loopback, beside the batch command.

    python benchmarks/serve.py ../shared/data/registers/train.jsonl

Every request has a different document: the opening sentences of one from the table, 105 to 125 words. That
is just over the length below which the model is skipped, so the server's own costs weigh
most. The batch command gets the first of the same documents, and is timed from the end of its first batch,
which leaves its start-up out. An answer counts as mixed up unless all its evidence is quoted from its own
document at the offsets it gives. The exit status is 1 if a target is missed.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from sumtone.pipeline.summarizer import DOCUMENTS_A_BATCH
from sumtone.text.reading import read_passages
from sumtone.text.tables import read_rows

SUMTONE = [sys.executable, "-m", "sumtone"]
WORDS = range(105, 126)
LEAST_RATIO, MOST_HEALTH_SECONDS, MOST_GROWTH = 0.8, 0.1, 0.05

Result = dict[str, Any]


class Probe(NamedTuple):
    seconds: float
    memory: int


def openings(table: Path, count: int) -> list[str]:
    found = set()
    for row in read_rows(table):
        sentences = (passage.text for passage in read_passages(row.text("article")))
        starts = accumulate(sentences, lambda text, sentence: f"{text} {sentence}")
        found.add(next((text for text in starts if len(text.split()) in WORDS), ""))
        if len(found - {""}) == count:
            return random.Random(0).sample(sorted(found - {""}), count)
    sys.exit(f"{table} has fewer than {count} documents with a fitting opening")


def batch_rate(texts: list[str], options: list[str]) -> float:
    command = [*SUMTONE, "summarize", "-", "--json", *options]
    rows = "".join(json.dumps({"text": text}) + "\n" for text in texts)
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        process.stdin.write(rows.encode())
        process.stdin.close()
        times = [time.perf_counter() for _ in process.stdout]
    if process.returncode or len(times) != len(texts):
        sys.exit("the batch command failed")
    return (len(times) - DOCUMENTS_A_BATCH) / (times[-1] - times[DOCUMENTS_A_BATCH - 1])


@contextmanager
def serving(options: list[str]) -> Iterator[tuple[str, psutil.Process]]:
    command, keyless = [*SUMTONE, "serve", "--port", "0", *options], os.environ | {"SUMTONE_API_KEY": ""}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=keyless) as process:
        assert process.stderr
        try:
            while not (line := process.stderr.readline()).startswith("Serving on "):
                print(line or sys.exit("the server did not start"), end="", file=sys.stderr)
            threading.Thread(target=sys.stderr.writelines, args=[process.stderr], daemon=True).start()
            yield line.strip().rpartition("/")[2], psutil.Process(process.pid)
        finally:
            process.terminate()
            process.wait()


def summary(address: str, text: str) -> Result | None:
    try:
        with closing(HTTPConnection(address)) as connection:
            body = json.dumps({"text": text})
            connection.request("POST", "/v1/summarize", body, {"Content-Type": "application/json"})
            response = connection.getresponse()
            return json.load(response)["results"][0] if response.status == 200 else None
    except (OSError, HTTPException):
        return None


def probe(address: str, server: psutil.Process) -> Probe:
    began = time.perf_counter()
    with closing(HTTPConnection(address)) as connection:
        connection.request("GET", "/healthz")
        if json.load(connection.getresponse()) != {"status": "ok"}:
            sys.exit("/healthz failed")
    return Probe(time.perf_counter() - began, server.memory_info().rss)


def load(
    texts: list[str], clients: int, options: list[str]
) -> tuple[list[Result | None], float, list[Probe]]:
    """The answers, the seconds that they took, and the probes made meanwhile."""
    with serving(options) as (address, server), ThreadPoolExecutor(clients) as pool:
        began, probes = time.perf_counter(), []
        answers = [pool.submit(summary, address, text) for text in texts]
        while not all(answer.done() for answer in reversed(answers)):
            probes.append(probe(address, server))
            time.sleep(0.05)
        return [answer.result() for answer in answers], time.perf_counter() - began, probes


def is_own(result: Result, text: str) -> bool:
    sentences = result["sentences"]
    return bool(sentences) and all(
        each["quote"] and text[slice(*each["evidence"])] == each["quote"] for each in sentences
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("documents", type=Path, help="a table with an article column")
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--requests", type=int, default=300)
    parser.add_argument("--batch-documents", type=int, default=7 * DOCUMENTS_A_BATCH)
    parser.add_argument("--model")
    parser.add_argument("--no-check", action="store_true", help="no evidence, so mix-ups cannot be seen")
    arguments = parser.parse_args()
    if min(arguments.requests, arguments.batch_documents) <= DOCUMENTS_A_BATCH:
        parser.error(f"give more than {DOCUMENTS_A_BATCH} requests and batch documents")
    options = ["--model", arguments.model] if arguments.model else []
    options += ["--no-check"] if arguments.no_check else []

    texts = openings(arguments.documents, arguments.requests)
    batch = batch_rate(texts[: arguments.batch_documents], options)
    answers, seconds, probes = load(texts, arguments.clients, options)
    answered = [(answer, text) for answer, text in zip(answers, texts, strict=True) if answer]
    lost, rate = len(texts) - len(answered), len(answered) / seconds
    mixed = 0 if arguments.no_check else sum(not is_own(*pair) for pair in answered)
    waits = [each.seconds for each in probes]
    fifths = (probes[at * len(probes) // 5 : (at + 1) * len(probes) // 5 + 1] for at in range(5))
    peaks = [max(each.memory for each in fifth) for fifth in fifths]
    growth = peaks[-1] / peaks[1] - 1  # The first fifth is the allocators' warming up.

    words = statistics.fmean(len(text.split()) for text in texts)
    print(
        f"{arguments.clients} clients, {len(texts)} requests of {words:.0f} words, {os.cpu_count()} cores\n"
    )
    rows = [
        ("Lost", str(lost), "0", not lost),
        ("Mixed up", "not checked" if arguments.no_check else str(mixed), "0", not mixed),
        (
            "Documents a second: server / batch command",
            f"{rate:.2f} / {batch:.2f} = {rate / batch:.0%}",
            f"at least {LEAST_RATIO:.0%}",
            rate / batch >= LEAST_RATIO,
        ),
        (
            f"`/healthz`, {len(waits):,} calls: median, worst",
            f"{statistics.median(waits) * 1e3:.0f} ms, {max(waits) * 1e3:.0f} ms",
            f"under {MOST_HEALTH_SECONDS * 1e3:.0f} ms",
            max(waits) < MOST_HEALTH_SECONDS,
        ),
        (
            "Peak memory in each fifth of the run",
            ", ".join(f"{peak / 1e6:.0f}" for peak in peaks) + " MB",
            f"last within {MOST_GROWTH:.0%} of second",
            growth <= MOST_GROWTH,
        ),
    ]
    print("| | Measured | Target |\n|---|---|---|")
    for name, measured, target, met in rows:
        print(f"| {name} | {measured} | {target}{'' if met else ' (missed)'} |")
    sys.exit(not all(met for *_, met in rows))


if __name__ == "__main__":
    main()
