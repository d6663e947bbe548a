"""Write the shipped summarizer's training tables, from the registers set and this project's data/ folder."""

import argparse
import random
from pathlib import Path
from typing import Any

from measuring import keep

from sumtone.scorers.facts import Facts
from sumtone.scorers.support import Grounds
from sumtone.text.passage import joined
from sumtone.text.tables import read_rows

DATA = Path(__file__).parents[1] / "data"
# How many documents of each kind the summarizer is given first. The base model knows news already.
FIRST = {"news": 300, "wiki": 150, "social": 500}

Fields = dict[str, Any]


def as_read(article: str, summary: str) -> str:
    """The document as the pipeline will give it to the model, unless that lacks a name or figure it needs."""
    grounds = Grounds(article)
    text = joined([each for at, each in enumerate(grounds.passages) if at not in grounds.stale])
    return text if set(Facts(text).lacking(summary)) <= set(Facts(article).lacking(summary)) else article


def divided(rows: list[Fields]) -> tuple[list[Fields], list[Fields]]:
    """A seeded choice of `FIRST`, with all the workplace texts; and the rest."""
    later = set()
    for kind, count in FIRST.items():
        ids = [row["id"] for row in rows if row["id"].startswith(kind)]
        later.update(random.Random(0).sample(ids, len(ids) - count))
    return [row for row in rows if row["id"] not in later], [row for row in rows if row["id"] in later]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("registers", type=Path, help="the folder with train.jsonl and validation.jsonl")
    parser.add_argument("out", type=Path)
    arguments = parser.parse_args()
    articles = {row.text("id"): row.text("article") for row in read_rows(arguments.registers / "train.jsonl")}
    anchored = [
        row.fields | {"article": articles[row.text("id")]}
        for row in read_rows(DATA / "registers/anchored.jsonl.gz")
    ]
    fiction = [row.fields for path in sorted(DATA.glob("registers/*.jsonl")) for row in read_rows(path)]
    validation = [row.fields for row in read_rows(arguments.registers / "validation.jsonl")]

    arguments.out.mkdir(parents=True, exist_ok=True)
    first, later = divided(anchored + fiction)
    for split, rows in (("train", first), ("later", later), ("validation", validation)):
        plain = [
            {"id": row["id"], "article": as_read(row["article"], row["neutral"]), "neutral": row["neutral"]}
            for row in rows
        ]
        keep(arguments.out / f"{split}.jsonl", plain)


if __name__ == "__main__":
    main()
