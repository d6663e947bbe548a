"""Pairs a second for sumtone's ROUGE and ROUGESal, beside rouge-score and rouge-score-rs, on one thread.

    python benchmarks/rouge.py ../shared/data/published/see2017_outputs.test.jsonl.gz

Every ROUGE row computes ROUGE-1, -2, -L and -Lsum with stemming, one call a pair, as a training loop does.
Each scorer sees each pair once, after a warm-up on other pairs. Scorers take turns on short stretches, so a
change in the machine's load falls on all of them.
"""

import argparse
import time
import warnings
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

import rouge_score.rouge_scorer
import rouge_score_rs
from threadpoolctl import threadpool_limits

from sumtone.scorers.rouge import MODES, DroppedLettersWarning, Rouge, RougeScores
from sumtone.scorers.rouge_sal import RougeSal, TaggedToken
from sumtone.scorers.rouge_tokens import summary_sentences
from sumtone.scorers.saliency import SaliencyTagger
from sumtone.text.tables import read_rows

STRETCH = 250
Scorer = Callable[[Sequence[str], Sequence[str]], object]


class RecordedTagger:
    """The real tagger's answers, worked out beforehand, so that ROUGESal's matching is timed alone."""

    def __init__(self, tagger: SaliencyTagger, texts: Sequence[str]) -> None:
        sentences = [sentence for text in texts for sentence in summary_sentences(text)]
        self._answers = dict(zip(sentences, tagger.predict(sentences), strict=True))

    def predict(self, sentences: Sequence[str]) -> list[list[TaggedToken]]:
        return [self._answers[sentence] for sentence in sentences]


def pair_by_pair(score: Callable[[str, str], object]) -> Scorer:
    return lambda candidates, references: list(map(score, references, candidates))


def scorers(texts: Sequence[str]) -> dict[str, Scorer]:
    kinds, tagger = list(RougeScores._fields), SaliencyTagger.load()
    return {
        "rouge-score": pair_by_pair(rouge_score.rouge_scorer.RougeScorer(kinds, use_stemmer=True).score),
        "rouge-score-rs": pair_by_pair(rouge_score_rs.RougeScorer(kinds, use_stemmer=True).score),
        **{f"sumtone, {mode} mode": Rouge(mode).score_many for mode in MODES},
        "ROUGESal, matching alone": RougeSal(RecordedTagger(tagger, texts)).score_many,
        "ROUGESal, with its tagger": RougeSal(tagger).score_many,
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("table", type=Path)
    parser.add_argument("--candidate-field", default="pointer_gen_cov")
    parser.add_argument("--pairs", type=int, default=5000)
    options = parser.parse_args()
    rows = list(islice(read_rows(options.table), STRETCH + options.pairs))
    if len(rows) <= STRETCH:
        parser.error(f"the table needs more than the {STRETCH} rows that the warm-up takes")
    candidates = [row.text(options.candidate_field) for row in rows]
    references = [row.text("reference") for row in rows]

    warnings.simplefilter("ignore", DroppedLettersWarning)
    with threadpool_limits(1):
        contenders = scorers(candidates + references)
        seconds = dict.fromkeys(contenders, 0.0)
        for start in range(0, len(rows), STRETCH):
            for name, score in contenders.items():
                began = time.process_time()
                score(candidates[start : start + STRETCH], references[start : start + STRETCH])
                seconds[name] += time.process_time() - began if start else 0.0

    print("| Scorer | Pairs a second | Times `rouge-score` |\n|---|--:|--:|")
    for name, spent in seconds.items():
        print(f"| {name} | {(len(rows) - STRETCH) / spent:,.0f} | {seconds['rouge-score'] / spent:.1f} |")


if __name__ == "__main__":
    main()
