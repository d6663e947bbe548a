"""Have summaries read against their sources, blind to the system, by the rules in data/reading/RULES.md.

`sheets` draws the sample from the files that measure_model.py kept, and writes FOLDER/sheet-N.txt for the
readers and FOLDER/key.jsonl, which they must not see. Each reader answers in FOLDER/answers-N.jsonl.
`collect` joins the answers to the key. Its labels hold no text, since some sources may not be passed on.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

from forms import SPLITS, WORKPLACE, Item, form
from measuring import REGISTERS, keep
from outputs import Record, read_outputs

from sumtone.text.sentences import split_sentences
from sumtone.text.tables import read_rows

KINDS = ("role", "fusion", "negation", "hedge", "cause", "stale", "invented", "garbled")


def drawn(items: list[Item]) -> Iterator[tuple[Item, str]]:
    """Documents in the form's order, every third one mail or dialogue, and each with a register in turn."""
    workplace = [item for item in items if item.domain in WORKPLACE]
    others = [item for item in items if item.domain not in WORKPLACE]
    for turn, three in enumerate(zip(workplace, others[::2], others[1::2], strict=False)):
        yield from ((item, REGISTERS[(turn + at) % 3]) for at, item in enumerate(three))


def entry(item: Item, system: str, record: Record) -> Record:
    checked = record.get("sentences")
    texts = [each["text"] for each in checked] if checked else split_sentences(record["summary"])
    marked = [not each["supported"] for each in checked] if checked else [False] * len(texts)
    about = {"id": item.id, "domain": item.domain, "system": system, "register": record["formality"]}
    return about | {"texts": texts, "marked": marked}


def write_sheets(arguments: argparse.Namespace) -> None:
    items = form(arguments.data, arguments.split)
    entries: dict[str, list[Record]] = {}
    for system, _, count in (each.partition(":") for each in arguments.systems):
        outputs = read_outputs(arguments.outputs / f"{system}.jsonl")
        sample = list(drawn([item for item in items if item.id in outputs]))[: int(count)]
        if len(sample) < int(count):
            raise SystemExit(f"{system} has summaries for a sample of only {len(sample)}; measure more first")
        for item, register in sample:
            registers = REGISTERS if arguments.all_registers else [register]
            entries.setdefault(item.id, []).extend(
                entry(item, system, outputs[item.id][each]) for each in registers
            )

    generator, articles = random.Random(0), {item.id: item.article for item in items}
    sheets: list[list[str]] = [[] for _ in range(arguments.readers)]
    key = []
    for number, name in enumerate(generator.sample(list(entries), len(entries))):
        lines = sheets[number % len(sheets)]
        lines += [f"===== SOURCE {number}", articles[name], ""]
        for letter, each in zip(
            "abcdefghijkl", generator.sample(entries[name], len(entries[name])), strict=False
        ):
            key.append({"key": f"{number}{letter}"} | each)
            lines += [
                f"--- SUMMARY {number}{letter}",
                *(f"{at}. {text}" for at, text in enumerate(each["texts"], 1)),
                "",
            ]
    arguments.folder.mkdir(parents=True)
    keep(arguments.folder / "key.jsonl", key)
    for number, lines in enumerate(sheets, 1):
        (arguments.folder / f"sheet-{number}.txt").write_text("\n".join(lines), encoding="utf-8")


def label(entry: Record, answer: Record | None) -> Record:
    if answer is None:
        raise SystemExit(f"summary {entry['key']} has no answer")
    errors = answer.get("errors")
    if not (
        isinstance(errors, list)
        and len(errors) == len(entry["texts"])
        and all(error in (None, *KINDS) for error in errors)
        and all(isinstance(answer.get(name), bool) for name in ("missed", "ungrammatical"))
    ):
        raise SystemExit(
            f"the answer for {entry['key']} does not fit its {len(entry['texts'])} sentences or the rules"
        )
    kept = {name: entry[name] for name in ("id", "domain", "system", "register", "marked")}
    return kept | {name: answer[name] for name in ("errors", "missed", "ungrammatical")}


def collect(arguments: argparse.Namespace) -> None:
    answers = {
        row.text("key"): row.fields
        for path in arguments.folder.glob("answers-*.jsonl")
        for row in read_rows(path)
    }
    key = read_rows(arguments.folder / "key.jsonl")
    keep(arguments.labels, [label(row.fields, answers.get(row.text("key"))) for row in key])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    sheets = commands.add_parser("sheets")
    sheets.add_argument("data", type=Path)
    sheets.add_argument("split", choices=SPLITS)
    sheets.add_argument("outputs", type=Path)
    sheets.add_argument("folder", type=Path)
    sheets.add_argument(
        "--systems", nargs="+", default=["sumtone:300", "bart-large-cnn:100"], metavar="NAME:DOCUMENTS"
    )
    sheets.add_argument("--all-registers", action="store_true", help="in place of one a document")
    sheets.add_argument("--readers", type=int, default=6)
    sheets.set_defaults(run=write_sheets)
    joining = commands.add_parser("collect")
    joining.add_argument("folder", type=Path)
    joining.add_argument("labels", type=Path)
    joining.set_defaults(run=collect)
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
