"""A system's summaries of a form, kept in a folder so that a stopped run goes on."""

import json
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from forms import Item
from measuring import REGISTERS

from sumtone.pipeline.result import json_fields
from sumtone.pipeline.summarizer import DOCUMENTS_A_BATCH, Summarizer
from sumtone.store.atomic import atomic_file
from sumtone.text.tables import read_rows

Record = dict[str, Any]  # The fields of `sumtone summarize --json`; a peer has only the first three.
Outputs = dict[str, dict[str, Record]]  # By document and register.
Writer = Callable[[list[Item]], list[Record]]


def sumtone_writer(model: Path | None) -> Writer:
    load = cache(lambda: Summarizer.load(model))

    def write(items: list[Item]) -> list[Record]:
        found = load().summarize_many([item.article for item in items], "all")
        return [json_fields(each) | {"id": items[int(each.id)].id} for each in found]

    return write


def peer_writer(name: str) -> Writer:
    from peers import PEERS

    peer, heeds = PEERS[name]

    def write(items: list[Item]) -> list[Record]:
        articles = [item.article for item in items]
        asked = cache(lambda register: peer(articles, register))
        return [
            {"id": item.id, "formality": register, "summary": text}
            for register in REGISTERS
            for item, text in zip(items, asked(register if heeds else "neutral"), strict=True)
        ]

    return write


def read_outputs(path: Path) -> Outputs:
    outputs: Outputs = {}
    for row in read_rows(path):
        outputs.setdefault(row.text("id"), {})[row.text("formality")] = row.fields
    return outputs


def completed(path: Path, items: list[Item], write: Writer) -> Outputs:
    """Write what the file lacks, a batch at a time."""
    outputs = read_outputs(path) if path.exists() else {}
    missing = [item for item in items if item.id not in outputs]
    for start in range(0, len(missing), DOCUMENTS_A_BATCH):
        print(f"{path.stem}: {start} of {len(missing)}", file=sys.stderr, flush=True)
        for record in write(missing[start : start + DOCUMENTS_A_BATCH]):
            outputs.setdefault(record["id"], {})[record["formality"]] = record
        lines = (json.dumps(record) + "\n" for each in outputs.values() for record in each.values())
        with atomic_file(path) as scratch:
            scratch.write_text("".join(lines), encoding="utf-8")
    return outputs
