"""The unit in which a document is selected, summarized and cited."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby


@dataclass(frozen=True)
class Passage:
    """A sentence, list item, heading or table row. `start` and `end` are offsets into the document's text."""

    start: int
    end: int
    text: str  # As the models read it: on one line, closed by punctuation, a table's cells with their names.
    speaker: str = ""  # Who wrote or said it, where that is known.
    turn: int = 0  # Its message's or turn's place in time.
    paragraph: int = 0
    heading: bool = False  # A title, subject line or section heading.


def joined(passages: Sequence[Passage]) -> str:
    """Passages as a model's input, with each turn after its speaker's name."""
    return " ".join(
        (f"{speaker}: " if speaker else "") + " ".join(passage.text for passage in turn)
        for (speaker, _), turn in groupby(passages, key=lambda passage: (passage.speaker, passage.turn))
    )
