"""Print the tables of register and content in docs/model-card.md.

DATA holds registers/, workplace/, news/ and social/. A system is `sumtone`, a peer (lead-3, lexrank,
bart-large-cnn, flan-t5-base), or NAME=FOLDER for a model of your own. Its summaries are kept in
OUT/NAME.jsonl, and only those that the file lacks are written.
"""

import argparse
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from forms import DOMAINS, SPLITS, Item, form
from measuring import REGISTERS, print_row, with_interval
from outputs import Writer, completed, peer_writer, sumtone_writer
from peers import PEERS

from sumtone.evaluation.bootstrap import Floats
from sumtone.scorers.facts import mentions
from sumtone.scorers.judge import Judge
from sumtone.scorers.novelty import novel_ngrams
from sumtone.scorers.rouge import Rouge


@dataclass(frozen=True)
class Scores:
    """Each is (documents, registers), and NaN where there is no reference."""

    rouge: Floats
    judge: Floats
    wanted: Floats  # The judge's scores of the references.
    words: Floats
    novel: Floats
    bigrams: Floats
    same_facts: Floats  # (documents,): formal and informal have the same names and numbers.

    @classmethod
    def of(cls, items: list[Item], texts: list[list[str]]) -> "Scores":
        rouge, judge = Rouge(), Judge.load()
        overlap, wanted = np.full((2, len(items), 3), np.nan)
        for at, item in enumerate(items):
            for register, reference in item.references.items():
                column = REGISTERS.index(register)
                overlap[at, column] = 100 * rouge.score(texts[at][column], reference).rouge1.f1
                (wanted[at, column],) = judge.score([reference])
        pairs = zip(items, texts, strict=True)
        counts = np.array(
            [[each[0] for each in novel_ngrams(item.article, row)] for item, row in pairs], float
        )
        return cls(
            overlap,
            np.array([judge.score(row) for row in texts]),
            wanted,
            np.array([[len(text.split()) for text in row] for row in texts], float),
            counts[..., 0],
            counts[..., 1],
            np.array([mentions(formal) == mentions(informal) for formal, _, informal in texts], float),
        )

    def only(self, chosen: Floats) -> "Scores":
        return Scores(*(values[chosen] for values in vars(self).values()))


def mean(values: Floats, form: str) -> str:
    return "" if np.isnan(values).any() else with_interval(values.astype(float), None, form)


def gap(scores: Floats) -> Floats:
    return scores[:, 0] - scores[:, 2]


def content_cells(scores: Scores) -> list[str]:
    return [
        *(mean(column, ".1f") for column in scores.rouge.T),
        " / ".join(f"{words:.0f}" for words in scores.words.mean(axis=0)),
        " / ".join(f"{share:.0%}" for share in scores.novel.sum(axis=0) / scores.bigrams.sum(axis=0)),
    ]


def register_cells(scores: Scores) -> list[str]:
    formal, neutral, informal = scores.judge.T
    return [
        " / ".join(f"{level:+.2f}" for level in scores.judge.mean(axis=0)),
        "" if np.isnan(scores.wanted).any() else with_interval(gap(scores.judge), gap(scores.wanted), ".0%"),
        mean(formal > informal, ".1%"),
        mean((formal > neutral) & (neutral > informal), ".1%"),
        mean(scores.same_facts, ".0%"),
    ]


def print_tables(items: list[Item], systems: dict[str, Scores]) -> None:
    domains = np.array([item.domain for item in items])
    groups = {domain: domains == domain for domain in DOMAINS if domain in domains} | {"all": domains != ""}
    rows = {
        f"{domain} ({chosen.sum()}) | {name}": scores.only(chosen)
        for domain, chosen in groups.items()
        for name, scores in systems.items()
    }
    written = [item for item in items if item.domain == "registers"]
    references = Scores.of(written, [[item.references[name] for name in REGISTERS] for item in written])

    print_row(
        "Documents", "System", "ROUGE-1, formal", "Neutral", "Informal", "Words", "Novel bigrams", header=True
    )
    print_row(f"registers ({len(written)})", "references", "", "", "", *content_cells(references)[3:])
    for label, scores in rows.items():
        print_row(label, *content_cells(scores))
    print()
    print_row(
        "Documents", "System", "Judge", "Gap", "F > I", "F > N > I", "Same names and numbers", header=True
    )
    print_row(f"registers ({len(written)})", "references", *register_cells(references))
    for label, scores in rows.items():
        if gap(scores.judge).any():
            print_row(label, *register_cells(scores))


def print_differences(items: list[Item], systems: dict[str, Scores]) -> None:
    """The first system less each other, paired by document, on the registers set."""
    chosen = np.array([item.domain == "registers" for item in items])
    (first, ours), *others = ((name, scores.only(chosen)) for name, scores in systems.items())
    print()
    print_row(f"{first} less", "ROUGE-1, formal", "Neutral", "Informal", "Gap", header=True)
    for name, theirs in others:
        wider = with_interval(gap(ours.judge) - gap(theirs.judge), gap(ours.wanted), "+.0%")
        print_row(name, *(mean(column, "+.1f") for column in (ours.rouge - theirs.rouge).T), wider)


def writer(system: str) -> tuple[str, Writer]:
    name, _, folder = system.partition("=")
    if name in PEERS:
        return name, peer_writer(name)
    if not folder and name != "sumtone":
        raise SystemExit(f"unknown system {name}; give sumtone, {', '.join(PEERS)} or NAME=FOLDER")
    return name, sumtone_writer(Path(folder) if folder else None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("split", choices=SPLITS)
    parser.add_argument("out", type=Path)
    parser.add_argument("--systems", nargs="+", default=["sumtone", *PEERS])
    parser.add_argument("--count", type=int, help="measure only the form's first documents")
    arguments = parser.parse_args()
    items = form(arguments.data, arguments.split)[: arguments.count]
    systems = {}
    for name, write in [*map(writer, arguments.systems)]:
        outputs = completed(arguments.out / f"{name}.jsonl", items, write)
        texts = [[outputs[item.id][register]["summary"] for register in REGISTERS] for item in items]
        systems[name] = Scores.of(items, texts)
    print_tables(items, systems)
    if len(systems) > 1:
        print_differences(items, systems)


if __name__ == "__main__":
    main()
