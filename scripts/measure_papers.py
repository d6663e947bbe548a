"""Print the table in docs/model-card.md that sets the default pipeline beside the papers' systems.

REPRODUCTION is the folder that `sumtone reproduce formality` and `multi-reward` wrote. The documents are the
first of their test samples, and each difference is paired by document.
"""

import argparse
from pathlib import Path

import numpy as np
from forms import Item
from measuring import print_row, with_interval
from outputs import completed, sumtone_writer

from sumtone.evaluation.bootstrap import Floats
from sumtone.scorers.judge import Judge
from sumtone.scorers.rouge import Rouge
from sumtone.text.tables import read_rows

# The register asked of sumtone, the corpus, and the folder of that table's systems.
TABLES = [
    ("neutral", "news", "multi-reward/news"),
    ("formal", "mixed", "formality/formal"),
    ("informal", "mixed", "formality/informal"),
]
MEASURES = {"ROUGE-1": ".1f", "ROUGE-2": ".1f", "ROUGE-L": ".1f", "Judge": ".2f", "Words": ".0f"}


def scores(texts: list[str], items: list[Item]) -> Floats:
    """(documents, measures)."""
    rouge = Rouge()
    found = [rouge.score(text, item.references["neutral"]) for text, item in zip(texts, items, strict=True)]
    overlap = 100 * np.array([[each.rouge1.f1, each.rouge2.f1, each.rougeLsum.f1] for each in found])
    return np.column_stack([overlap, Judge.load().score(texts), [len(text.split()) for text in texts]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("reproduction", type=Path)
    parser.add_argument("out", type=Path, help="a folder for sumtone's summaries")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--model", type=Path)
    arguments = parser.parse_args()
    write = sumtone_writer(arguments.model)
    for register, corpus, folder in TABLES:
        systems = {
            path.stem: {row.text("id"): row.text("summary") for row in read_rows(path)}
            for path in sorted((arguments.reproduction / folder).glob("*.jsonl"))
            if path.stem != "results"
        }
        rows = {
            row.text("id"): row for row in read_rows(arguments.reproduction / f"corpora/{corpus}/test.jsonl")
        }
        items = [
            Item(name, corpus, rows[name].text("article"), {"neutral": rows[name].text("summary")})
            for name in list(next(iter(systems.values())))[: arguments.count]
        ]
        outputs = completed(arguments.out / f"{corpus}.jsonl", items, write)
        ours = scores([outputs[item.id][register]["summary"] for item in items], items)
        print_row(f"{folder} ({len(items)})", *MEASURES, header=True)
        print_row(f"sumtone, {register}", *map(format, ours.mean(axis=0), MEASURES.values()))
        for name, written in systems.items():
            lead = ours - scores([written[item.id] for item in items], items)
            cells = zip(lead.T, MEASURES.values(), strict=True)
            print_row(f"less {name}", *(with_interval(column, None, f"+{form}") for column, form in cells))
        print()


if __name__ == "__main__":
    main()
