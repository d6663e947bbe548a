"""Measure a tagger on SQuAD, beside a capitals-and-digits rule. See docs/saliency-and-entailment.md."""

import argparse
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score

from sumtone.scorers.saliency import SaliencyTagger
from sumtone.text.squad import read_paragraphs
from sumtone.training.fit_saliency import MarkedSentence, marked_sentences


def rule(tokens: Sequence[str]) -> list[float]:
    """1 for a token with a digit, or with a capital anywhere but at the start of the sentence."""
    return [
        float(any(map(str.isdigit, token)) or (position > 0 and token[0].isupper()))
        for position, token in enumerate(tokens)
    ]


def table_row(name: str, sentences: Sequence[MarkedSentence], weights: Sequence[Sequence[float]]) -> str:
    labels, scores = np.concatenate([sentence.salient for sentence in sentences]), np.concatenate(weights)
    spans = [
        all(row[position] > 0.5 for position in answer)
        for sentence, row in zip(sentences, weights, strict=True)
        for answer in sentence.answers
    ]
    marked = scores > 0.5
    figures = (
        average_precision_score(labels, scores),
        np.mean(spans),
        marked[labels].mean(),
        labels[marked].mean(),
    )
    return f"| {name} | " + " | ".join(f"{100 * figure:.1f}%" for figure in figures) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("squad", type=Path)
    parser.add_argument("--tagger", type=Path, help="default: the one that ships")
    arguments = parser.parse_args()
    tagger = SaliencyTagger.load(arguments.tagger)
    sentences = marked_sentences(read_paragraphs([arguments.squad])[0])
    labels = np.concatenate([sentence.salient for sentence in sentences])
    print(f"{len(sentences):,} sentences, {len(labels):,} tokens, {labels.mean():.1%} of them in an answer")
    print("| | Average precision | Span accuracy | Token recall | Token precision |\n|---|---|---|---|---|")
    seconds = 0.0
    for name, texts in [
        ("as written", [sentence.text for sentence in sentences]),
        ("lower-cased and tokenised", [" ".join(sentence.tokens).lower() for sentence in sentences]),
    ]:
        started = time.process_time()
        tagged = tagger.predict(texts)
        seconds += time.process_time() - started
        print(table_row(f"Tagger, {name}", sentences, [[weight for *_, weight in row] for row in tagged]))
    print(table_row("Capitals and digits", sentences, [rule(sentence.tokens) for sentence in sentences]))
    print(f"{2 * len(sentences) / seconds:,.0f} sentences a CPU-second")


if __name__ == "__main__":
    main()
