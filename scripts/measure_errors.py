"""Print the table of fact errors in docs/model-card.md, from the labels that reading.py collected."""

import argparse
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np
from forms import DOMAINS
from measuring import REGISTERS, print_row, with_interval
from outputs import Record

from sumtone.text.tables import read_rows


def unmarked(label: Record) -> bool:
    return any(error and not marked for error, marked in zip(label["errors"], label["marked"], strict=True))


# What each summary adds above and below the line.
COLUMNS: dict[str, Callable[[Record], tuple[int, int]]] = {
    "A fact error": lambda label: (any(label["errors"]), 1),
    "An unmarked one": lambda label: (unmarked(label), 1),
    "Sentences marked": lambda label: (sum(label["marked"]), len(label["marked"])),
    "Main point missed": lambda label: (label["missed"], 1),
    "Ungrammatical or garbled": lambda label: (label["ungrammatical"] or "garbled" in label["errors"], 1),
}


def share(labels: list[Record], count: Callable[[Record], tuple[int, int]]) -> str:
    """Documents are resampled whole."""
    sums = {label["id"]: np.zeros(2) for label in labels}
    for label in labels:
        sums[label["id"]] += count(label)
    return with_interval(*np.array([*sums.values()]).T, ".0%")


def print_errors(name: str, labels: list[Record]) -> None:
    if labels:
        print_row(f"{name} ({len(labels)})", *(share(labels, count) for count in COLUMNS.values()))


def print_difference(name: str, first: list[Record], second: list[Record]) -> None:
    """Paired, on the documents and registers that both were read on."""
    others = {(label["id"], label["register"]): label for label in second}
    pairs = [(label, others[key]) for label in first if (key := (label["id"], label["register"])) in others]
    cells = []
    for count in COLUMNS.values():
        ours, theirs = np.array([[count(label) for label in pair] for pair in pairs], float).transpose(
            1, 2, 0
        )
        less = ours[0] / ours[1].mean() - theirs[0] / theirs[1].mean()
        cells.append(with_interval(100 * less, None, "+.0f"))
    print_row(f"{name} ({len(pairs)}), in points", *cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    labels = [row.fields for row in read_rows(parser.parse_args().labels)]
    systems = {
        system: [label for label in labels if label["system"] == system]
        for system, _ in Counter(label["system"] for label in labels).most_common()
    }
    print_row("Summaries", *COLUMNS, header=True)
    for system, own in systems.items():
        print_errors(system, own)
        for field, values in (("register", REGISTERS), ("domain", DOMAINS)):
            for value in values:
                print_errors(f"{system}, {value}", [label for label in own if label[field] == value])
    first, *others = systems
    for other in others:
        print_difference(f"{first} less {other}", systems[first], systems[other])
    for system, own in systems.items():
        kinds = Counter(error for label in own for error in label["errors"] if error)
        print(f"\n{system}: " + ", ".join(f"{kind} {count}" for kind, count in kinds.most_common()))


if __name__ == "__main__":
    main()
