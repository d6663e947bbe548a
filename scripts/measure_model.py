"""Print the tables in docs/model-card.md.

Usage: python scripts/measure_model.py DOCUMENTS [--before DIR] [--model DIR] [--outputs FILE]

DOCUMENTS has article, formal, neutral and informal columns. --before is the model before RL: the folder
stages/xe of the run that made --model (by default the shipped model). --outputs keeps every summary.
"""

import argparse
import json
import warnings
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from sumtone.evaluation.bootstrap import Floats, interval, resampled_sums
from sumtone.models.protocols import Hypothesis, Prompt
from sumtone.models.runtime import Runtime
from sumtone.pipeline.summarizer import BEAMS, DEFAULT_MODEL, Summarizer
from sumtone.scorers.formality import Lexicon
from sumtone.scorers.judge import Judge
from sumtone.scorers.novelty import novel_ngrams
from sumtone.scorers.rouge import DroppedLettersWarning, Rouge
from sumtone.text.tables import read_rows

REGISTERS = ["formal", "neutral", "informal"]
Texts = list[list[str]]  # (documents, registers)


class Remembering(Runtime):
    """Searches once for the rows with and without post-processing."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._search = cache(super().search)

    def search(self, prompts: Sequence[Prompt], beams: int) -> list[list[Hypothesis]]:
        return self._search(tuple(prompts), beams)


def systems(articles: list[str], before: Path | None, model: Path) -> Iterator[tuple[str, Texts]]:
    def written(runtime: Runtime, *, finish: bool) -> Texts:
        summarizer = Summarizer(
            runtime, REGISTERS, Lexicon.load(), *((BEAMS, "fitting") if finish else (1, "none"))
        )
        found = [summary.summary for summary in summarizer.summarize_many(articles, "all")]
        return [found[start : start + 3] for start in range(0, len(found), 3)]

    if before:
        yield "Before RL", written(Runtime(before), finish=False)
    runtime = Remembering(model)
    yield "After RL", written(runtime, finish=False)
    yield "After post-processing", written(runtime, finish=True)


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


def with_interval(top: Floats, bottom: Floats, form: str) -> str:
    sums = resampled_sums(np.stack([top, bottom], axis=1), seed=0)
    low, high = interval(sums[:, 0] / sums[:, 1]) or (np.nan, np.nan)
    return f"{top.sum() / bottom.sum():{form}} ({low:{form}} to {high:{form}})"


def table_row(name: str, texts: Texts, articles: list[str], references: Texts) -> str:
    scores, wanted = judged(texts), judged(references)
    formal, neutral, informal = scores.T
    novel = np.array(
        [[orders[0] for orders in novel_ngrams(*pair)] for pair in zip(articles, texts, strict=True)]
    )
    cells = [
        name,
        "" if texts is references else three(rouge1(texts, references), ".1f"),
        three(scores, "+.2f"),
        with_interval(formal - informal, wanted[:, 0] - wanted[:, 2], ".0%"),
        f"{np.mean(formal > informal):.1%}",
        f"{np.mean((formal > neutral) & (neutral > informal)):.1%}",
        f"{np.mean([len(text.split()) for row in texts for text in row]):.0f}",
        f"{novel[..., 0].sum() / novel[..., 1].sum():.0%}",
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("documents", type=Path)
    parser.add_argument("--before", type=Path)
    parser.add_argument("--model", type=Path, default=DEFAULT_MODEL)
    parser.add_argument("--outputs", type=Path)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", DroppedLettersWarning)
    rows = list(read_rows(arguments.documents))
    articles = [row.text("article") for row in rows]
    references = [[row.text(register) for register in REGISTERS] for row in rows]

    print("| | ROUGE-1 | Judge | Gap | F > I | F > N > I | Words | Novel bigrams |\n" + "|---" * 8 + "|")
    outputs = {}
    for name, texts in systems(articles, arguments.before, arguments.model):
        outputs[name] = texts
        print(table_row(name, texts, articles, references), flush=True)
        if arguments.outputs:
            arguments.outputs.write_text(json.dumps(outputs, indent=1), encoding="utf-8")
    print(table_row("References", references, articles, references))
    if arguments.before:
        change = rouge1(outputs["After RL"], references) - rouge1(outputs["Before RL"], references)
        for register, column in zip(REGISTERS, change.T, strict=True):
            print(
                f"RL's change in ROUGE-1, {register}: {with_interval(column, np.ones_like(column), '+.1f')}"
            )


if __name__ == "__main__":
    main()
