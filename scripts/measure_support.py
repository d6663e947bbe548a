"""Print the tables in docs/checking.md.

Usage: python scripts/measure_support.py DATA [--adapter FILE | --untuned] [--tuning] [--only PART]...

DATA is the folder that holds registers/ and faithfulness/. --tuning measures what may be tuned on: the
validation set and the even-numbered QAGS articles. --untuned measures the NLI model as it comes, behind
the same evidence search and rules.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from statistics import fmean

import numpy as np
from scipy import stats
from sklearn.metrics import roc_auc_score

from sumtone.evaluation.bootstrap import interval
from sumtone.scorers.entailment import load_entailment
from sumtone.scorers.support import THRESHOLD, Checker, Grounds
from sumtone.text.sentences import split_sentences
from sumtone.text.tables import read_rows
from sumtone.training.corruptions import KINDS, corruptions
from sumtone.training.support_examples import read_labelled, read_summarized

LABELS = Path(__file__).parents[1] / "data/support"
CORRUPTIONS_A_KIND = 40

Support = Callable[[str, str], float]  # Of a source, for a sentence.
Rows = Iterator[tuple[str, str]]


def flagged(scores: Sequence[float]) -> str:
    count = sum(score < THRESHOLD for score in scores)
    low, high = stats.binomtest(count, len(scores)).proportion_ci(method="wilson")
    return f"{count / len(scores):.1%} of {len(scores)} ({low:.0%} to {high:.0%})"


def auc(labels: Sequence[bool], scores: Sequence[float]) -> str:
    truth, found = np.array(labels), np.array(scores)
    draws = np.random.default_rng(0).integers(len(truth), size=(1000, len(truth)))
    low, high = interval(np.array([roc_auc_score(truth[draw], found[draw]) for draw in draws])) or (0, 1)
    return f"{roc_auc_score(truth, found):.3f} ({low:.2f} to {high:.2f})"


def references(data: Path, split: str, support: Support) -> Rows:
    scores = defaultdict(list)
    for document in read_summarized([data / f"registers/{split}.jsonl"]):
        for claim in document.references:
            scores[claim.kind].append(support(claim.source, claim.sentence))
    yield from ((f"False alarms, {kind} references", flagged(each)) for kind, each in scores.items())


def errors(data: Path, split: str, support: Support) -> Rows:
    claims = read_labelled([LABELS / f"{split}.jsonl"], [data / f"registers/{split}.jsonl"])
    scored = [(claim.supported, support(claim.source, claim.sentence)) for claim in claims]
    yield "The model's wrong sentences, caught", flagged([score for right, score in scored if not right])
    yield "The model's right sentences, flagged", flagged([score for right, score in scored if right])
    yield "The model's sentences, AUC", auc(*zip(*scored, strict=True))


def corrupted(data: Path, split: str, support: Support) -> Rows:
    generator, made = random.Random(0), defaultdict(list)
    for document in read_summarized([data / f"registers/{split}.jsonl"]):
        for claim in document.references:
            for kind, text in corruptions(claim.sentence, claim.source, generator).items():
                made[kind].append((claim.source, text))
    for kind in filter(made.get, KINDS):
        sample = generator.sample(made[kind], min(CORRUPTIONS_A_KIND, len(made[kind])))
        yield f"Corruptions caught: {kind}", flagged([support(*pair) for pair in sample])


def qags(data: Path, split: str, support: Support) -> Rows:
    rows = list(read_rows(data / "faithfulness/qags_cnndm.jsonl.gz"))[split == "test" :: 2]
    pairs = [(row.text("article"), each) for row in rows for each in row.get("sentences")]
    scores = [support(article, each["sentence"]) for article, each in pairs]
    yield "QAGS, AUC", auc([each["yes"] >= 2 for _, each in pairs], scores)


def summeval(data: Path, split: str, support: Support) -> Rows:
    rows = read_rows(data / "faithfulness/summeval.jsonl.gz")
    pairs = [(row.text("src"), each) for row in rows for each in row.get("sys_summs").values()]
    scores = [fmean(support(src, text) for text in split_sentences(each["sys_summ"])) for src, each in pairs]
    ratings = [each["scores"]["consistency"] for _, each in pairs]
    spearman, pearson = stats.spearmanr(scores, ratings).statistic, stats.pearsonr(scores, ratings).statistic
    yield "SummEval consistency, Spearman / Pearson", f"{spearman:.2f} / {pearson:.2f}"


def rank19(data: Path, split: str, support: Support) -> Rows:
    def margin(source: str, summaries: dict[str, dict[str, str]]) -> float:
        right, wrong = (support(source, summaries[name]["sys_summ"]) for name in ("correct", "incorrect"))
        return right - wrong

    rows = read_rows(data / "faithfulness/rank19.jsonl.gz")
    yield "Rank19 accuracy", f"{fmean(margin(row.text('src'), row.get('sys_summs')) > 0 for row in rows):.1%}"


def main() -> None:
    parts = {part.__name__: part for part in (qags, errors, references, corrupted, rank19, summeval)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--adapter", type=Path)
    parser.add_argument("--untuned", action="store_true")
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--only", action="append", choices=parts)
    arguments = parser.parse_args()
    checker = Checker(load_entailment()) if arguments.untuned else Checker.load(arguments.adapter)
    grounds = lru_cache(maxsize=256)(Grounds)

    @cache
    def support(source: str, sentence: str) -> float:
        return checker.verdict(grounds(source), sentence).support

    for name in arguments.only or parts:
        for label, figure in parts[name](
            arguments.data, "validation" if arguments.tuning else "test", support
        ):
            print(f"| {label} | {figure} |", flush=True)


if __name__ == "__main__":
    main()
