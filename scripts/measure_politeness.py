"""Print the figures in docs/how-to-new-style.md. Run it in examples/politeness, as that page says.

DATA holds politeness/*.csv.gz: the Stanford Politeness Corpus (Danescu-Niculescu-Mizil et al., 2013).
"""

import argparse
import csv
import random
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sumtone.evaluation.bootstrap import Floats, interval, resampled_sums
from sumtone.scorers.formality import Lexicon
from sumtone.scorers.rouge import Rouge
from sumtone.text.ratings import Rated
from sumtone.text.tables import read_rows
from sumtone.training.corpus import examples_of, load_corpus
from sumtone.training.fit_judge import spearman
from sumtone.training.oracle import Oracle, function_oracle, lexicon_oracle
from sumtone.training.recipe_files import load_recipe

RECIPE = "recipe.toml"
CLASSES = ("polite", "plain", "blunt")
RESAMPLES = 500


def halves(data: Path) -> dict[str, list[Rated]]:
    """A fixed random half of the requests, and the rest. Copies of a request stay on one side."""
    rated = [
        Rated(row.text("Request"), float(row.text("Normalized Score")))
        for site in ("stack-exchange", "wikipedia")
        for row in read_rows(data / f"politeness/{site}.csv.gz")
    ]
    generator = random.Random(0)
    texts = sorted(dict.fromkeys(row.text for row in rated), key=lambda _: generator.random())
    tuning = set(texts[: len(texts) // 2])
    return {
        "tuning half": [row for row in rated if row.text in tuning],
        "other half": [row for row in rated if row.text not in tuning],
    }


def correlation(oracle: Oracle, rated: Sequence[Rated]) -> str:
    scores, ratings = np.array(oracle([row.text for row in rated])), np.array([row.rating for row in rated])
    draws = np.random.RandomState(0).randint(len(rated), size=(RESAMPLES, len(rated)))
    low, high = np.percentile([spearman(scores[draw], ratings[draw]) for draw in draws], [2.5, 97.5])
    return f"Spearman {spearman(scores, ratings):.3f} [{low:.3f}, {high:.3f}] on {len(rated):,} requests"


def agreement(oracle: Oracle) -> str:
    """How often the recipe's labels are the tones that the training summaries were written in."""
    recipe = load_recipe(RECIPE)
    examples = examples_of(load_corpus(recipe.data, recipe.style, oracle).train)
    same = [example.prompt.style == example.columns["written_as"] for example in examples]
    return f"{np.mean(same):.1%} of {len(same)} training summaries labelled as written"


def mean(values: Floats, digits: str = "+.2f") -> str:
    """The mean over documents, with its 95% bootstrap interval."""
    bounds = interval(resampled_sums(values[:, None], seed=0)[:, 0] / len(values))
    assert bounds is not None
    return f"{values.mean():{digits}} [{bounds[0]:{digits}}, {bounds[1]:{digits}}]"


def shift(oracle: Oracle, summaries: dict[str, list[str]]) -> str:
    polite, plain, blunt = (np.array(oracle(summaries[name])) for name in CLASSES)
    return (
        f"means {polite.mean():+.2f} / {plain.mean():+.2f} / {blunt.mean():+.2f}; "
        f"polite - plain {mean(polite - plain)}; blunt - plain {mean(blunt - plain)}; "
        f"polite - blunt {mean(polite - blunt)}; polite > blunt in {(polite > blunt).sum()} of {len(polite)}"
    )


def by_class(path: Path) -> dict[str, list[str]]:
    """From `sumtone summarize --style all --json`, or from a table with a column for each class."""
    summaries: dict[str, list[str]] = defaultdict(list)
    for row in read_rows(path):
        if row.get("formality"):
            summaries[row.text("formality")].append(row.text("summary"))
        else:
            for name in CLASSES:
                summaries[name].append(row.text(name))
    return summaries


def overlap(summaries: list[str], references: list[str]) -> str:
    rouge = Rouge("published")
    pairs = zip(summaries, references, strict=True)
    return mean(np.array([100 * rouge.score(*pair).rouge1.f1 for pair in pairs]), ".1f")


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--lexicon", type=Path, default=Path("runs/politeness.safetensors"))
    parser.add_argument("--function", default="rated:politeness")
    commands = parser.add_subparsers(dest="command", required=True)
    ratings = commands.add_parser("ratings", help="write the tuning half as CSV")
    oracles = commands.add_parser("oracles", help="compare both oracles with people's scores")
    for command in (ratings, oracles):
        command.add_argument("data", metavar="DATA", type=Path)
    oracles.add_argument("--tuning-only", action="store_true", help="keep the other half unseen")
    shifts = commands.add_parser("shift", help="score summaries by both oracles")
    shifts.add_argument("summaries", type=Path, nargs="+")
    shifts.add_argument("--references", type=Path, help="add ROUGE-1 against this table's classes")
    return parser.parse_args()


def main() -> None:
    given = arguments()
    if given.command == "ratings":
        csv.writer(sys.stdout).writerows([Rated._fields, *halves(given.data)["tuning half"]])
        return
    oracles = {
        "lexicon": lexicon_oracle(Lexicon.load(given.lexicon)),
        "function": function_oracle(given.function),
    }
    if given.command == "oracles":
        rated = halves(given.data)
        for name, oracle in oracles.items():
            for half in ["tuning half"] if given.tuning_only else rated:
                print(f"{name}, {half}: {correlation(oracle, rated[half])}")
            print(f"{name}: {agreement(oracle)}")
        if not given.tuning_only:
            formality = correlation(lexicon_oracle(Lexicon.load()), rated["other half"])
            print(f"formality lexicon, other half: {formality}")
        return
    for path in given.summaries:
        summaries = by_class(path)
        for name, oracle in oracles.items():
            print(f"{path}, by the {name}: {shift(oracle, summaries)}")
        for name, references in by_class(given.references).items() if given.references else ():
            print(f"{path}, {name}: ROUGE-1 {overlap(summaries[name], references)}")


if __name__ == "__main__":
    main()
