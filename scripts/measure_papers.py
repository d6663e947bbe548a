"""Print the table in docs/model-card.md that sets the default pipeline beside the papers' systems.

Their figures are those in results/. DATA holds news/ and social/, from which the same test documents are
drawn again; Lead-3's score shows that they are the same. OUT keeps the corpora and sumtone's summaries.
"""

import argparse
import math
from pathlib import Path

from forms import Item
from measuring import print_row
from outputs import Record, completed, sumtone_writer

from sumtone.evaluation.outputs import LEAD, Outputs
from sumtone.evaluation.results import evaluate
from sumtone.experiments.prepare.build import prepare
from sumtone.experiments.prepare.manifest import table_name
from sumtone.experiments.reproduce.decoding import Held, read_test_set
from sumtone.experiments.reproduce.runs import Scale
from sumtone.text.tables import read_rows

RESULTS = Path(__file__).parents[1] / "results"
# Each table's corpus, the register asked of sumtone, and the paper's own system.
TABLES = {
    "multi-reward/news": ("news", "neutral", "ROUGESal+Ent"),
    "formality/formal": ("mixed", "formal", "Full approach"),
    "formality/informal": ("mixed", "informal", "Full approach"),
}
MEASURES = {
    "rouge1": ("ROUGE-1", ".1f"),
    "rouge2": ("ROUGE-2", ".1f"),
    "rougeLsum": ("ROUGE-L", ".1f"),
    "formality_judge": ("Judge", "+.2f"),
    "length": ("Words", ".0f"),
}


def test_sets(data: Path, out: Path) -> dict[str, list[Held]]:
    """As `sumtone reproduce` draws them at its default scale."""
    scale = Scale.named("cpu", "formality")
    news = {"news": [data / f"news/cnn.{split}.jsonl.gz" for split in ("train", "validation", "test")]}
    both = news | {"social": [data / "social"]}
    prepare(both, out / "all")
    prepare(news, out / "news")
    prepare(both, out / "mixed", match_lengths="news", keep=scale.keep)
    seen = {hash(row.text("article")) for row in read_rows(out / "all" / table_name("train"))}
    return {
        name: read_test_set(out / name / table_name("test"), scale.test_documents, seen)
        for name in ("news", "mixed")
    }


def scored(documents: list[Held], texts: list[str]) -> list[Record]:
    """sumtone's figures, and Lead-3's."""
    references, articles = [each.references for each in documents], [each.article for each in documents]
    outputs = Outputs({"sumtone": texts}, references=references, articles=articles).with_lead()
    return evaluate(outputs, ["rouge", "formality", "length"]).records()


def cell(record: Record, field: str) -> str:
    form, (low, high) = MEASURES[field][1], record["intervals"][field]
    return f"{record[field]:{form}} ({low:{form}} to {high:{form}})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    arguments = parser.parse_args()
    sets, write = test_sets(arguments.data, arguments.out), sumtone_writer(None)
    print_row("Table", "System", *(label for label, _ in MEASURES.values()), header=True)
    for table, (corpus, register, own) in TABLES.items():
        items = [Item(each.id, corpus, each.article, {}) for each in sets[corpus]]
        outputs = completed(arguments.out / "sumtone.jsonl", items, write)
        ours, lead = scored(sets[corpus], [outputs[item.id][register]["summary"] for item in items])
        theirs = {row.text("system"): row.fields for row in read_rows(RESULTS / table / "results.jsonl")}
        if not math.isclose(lead["rouge1"], theirs.pop(LEAD)["rouge1"]):
            raise SystemExit(f"these are not the documents of results/{table}; check {arguments.data}")
        best = [max(theirs, key=lambda name: theirs[name]["rouge1"])]
        if register != "neutral":
            sign = 1 if register == "formal" else -1
            best.append(max(theirs, key=lambda name: sign * theirs[name]["formality_judge"]))
        for record in (ours, *(theirs[name] for name in dict.fromkeys([own, *best]))):
            print_row(table, record["system"], *(cell(record, field) for field in MEASURES))


if __name__ == "__main__":
    main()
