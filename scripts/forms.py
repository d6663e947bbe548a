"""The 500 documents that the default pipeline is measured on, in a validation form and a test form."""

import random
from dataclasses import dataclass
from pathlib import Path

from measuring import REGISTERS

from sumtone.text.tables import Row, read_rows
from sumtone.text.words import words

SIZE = 500
SPLITS = ("validation", "test")
DOMAINS = ("registers", "CNN", "Reddit", "mail", "dialogue")
WORKPLACE = ("mail", "dialogue")
_OPENING_WORDS = 25


@dataclass(frozen=True)
class Item:
    id: str
    domain: str
    article: str
    references: dict[str, str]  # By register. A person's summary stands as the neutral one; mail has none.


def _item(row: Row, domain: str) -> Item:
    columns = {name: name for name in REGISTERS} if domain == "registers" else {"neutral": "summary"}
    references = {name: row.text(column) for name, column in columns.items() if row.get(column)}
    return Item(row.text("id"), domain, row.text("article"), references)


def _opening(article: str) -> tuple[str, ...]:
    """The registers set cuts some articles short, so documents are told apart by how they begin."""
    return tuple(words(article[:1000])[:_OPENING_WORDS])


def form(data: Path, split: str) -> list[Item]:
    """In a seeded order, so that any first part is a fair sample. No document is in the other form."""
    tables = [*data.glob("registers/*.jsonl"), *data.glob("workplace/*.jsonl")]
    taken = {_opening(row.text("article")) for path in tables for row in read_rows(path)}
    forms = {}
    for name in SPLITS:
        items = [_item(row, "registers") for row in read_rows(data / f"registers/{name}.jsonl")]
        items += [_item(row, row.text("domain")) for row in read_rows(data / f"workplace/{name}.jsonl")]
        each = (SIZE - len(items)) // 2
        for domain, table in (("CNN", "news/cnn"), ("Reddit", "social/tldr")):
            rows = {
                _opening(row.text("article")): row for row in read_rows(data / f"{table}.{name}.jsonl.gz")
            }
            chosen = random.Random(0).sample([opening for opening in rows if opening not in taken], each)
            taken.update(chosen)
            items += [_item(rows[opening], domain) for opening in chosen]
        random.Random(0).shuffle(items)
        forms[name] = items
    return forms[split]
