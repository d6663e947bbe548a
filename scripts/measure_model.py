"""Print the register table in docs/model-card.md.

DOCUMENTS has article, formal, neutral and informal columns. --before is the model before RL: the folder
stages/xe of the run that made --model (by default the shipped model).
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from measuring import (
    REGISTERS,
    Remembering,
    keep,
    parser_for,
    print_row,
    sampled,
    shipped_summarizer,
    with_interval,
)

from sumtone.evaluation.bootstrap import Floats
from sumtone.pipeline.register import Dial
from sumtone.pipeline.result import json_fields
from sumtone.pipeline.summarizer import Summarizer
from sumtone.scorers.judge import Judge
from sumtone.scorers.novelty import novel_ngrams
from sumtone.scorers.rouge import Rouge
from sumtone.store.assets import DEFAULT_MODEL

Texts = list[list[str]]  # (documents, registers)


def systems(before: Path | None, model: Path) -> Iterator[tuple[str, Summarizer]]:
    dial = Dial.of(model, "summarize")
    plain = replace(dial, rerank=1, rewording="none")
    if before:
        yield "Before RL", Summarizer(Remembering(before), plain)
    runtime = Remembering(model)
    yield "After RL", Summarizer(runtime, plain)
    yield "After post-processing", Summarizer(runtime, dial)
    yield "Checked (the default)", shipped_summarizer(runtime)


def judged(texts: Texts) -> Floats:
    return np.reshape(Judge.load().score([text for row in texts for text in row]), (-1, 3))


def rouge1(texts: Texts, references: Texts) -> Floats:
    rouge = Rouge()
    return np.array(
        [
            [100 * rouge.score(*pair).rouge1.f1 for pair in zip(row, wanted, strict=True)]
            for row, wanted in zip(texts, references, strict=True)
        ]
    )


def three(values: Floats, form: str) -> str:
    return " / ".join(format(mean, form) for mean in values.mean(axis=0))


def cells(texts: Texts, articles: list[str], references: Texts) -> list[str]:
    scores, wanted = judged(texts), judged(references)
    formal, neutral, informal = scores.T
    novel = np.array(
        [[orders[0] for orders in novel_ngrams(*pair)] for pair in zip(articles, texts, strict=True)]
    )
    return [
        "" if texts is references else three(rouge1(texts, references), ".1f"),
        three(scores, "+.2f"),
        with_interval(formal - informal, wanted[:, 0] - wanted[:, 2], ".0%"),
        f"{np.mean(formal > informal):.1%}",
        f"{np.mean((formal > neutral) & (neutral > informal)):.1%}",
        f"{np.mean([len(text.split()) for row in texts for text in row]):.0f}",
        f"{novel[..., 0].sum() / novel[..., 1].sum():.0%}",
    ]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--before", type=Path)
    parser.add_argument("--model", type=Path, default=DEFAULT_MODEL)
    arguments = parser.parse_args()
    rows = sampled(arguments.documents, arguments.count)
    articles = [row.text("article") for row in rows]
    references = [[row.text(register) for register in REGISTERS] for row in rows]

    print_row("", "ROUGE-1", "Judge", "Gap", "F > I", "F > N > I", "Words", "Novel bigrams", header=True)
    written: dict[str, Texts] = {}
    records = []
    for name, summarizer in systems(arguments.before, arguments.model):
        found = summarizer.summarize_many(articles, "all")
        written[name] = [[each.summary for each in found[at : at + 3]] for at in range(0, len(found), 3)]
        print_row(name, *cells(written[name], articles, references))
        records += [
            json_fields(each) | {"id": rows[int(each.id)].get("id"), "system": name} for each in found
        ]
        keep(arguments.outputs, records)
    print_row("References", *cells(references, articles, references))
    if arguments.before:
        change = rouge1(written["After RL"], references) - rouge1(written["Before RL"], references)
        for register, column in zip(REGISTERS, change.T, strict=True):
            print(f"RL's change in ROUGE-1, {register}: {with_interval(column, None, '+.1f')}")


if __name__ == "__main__":
    main()
