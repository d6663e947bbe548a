"""Abstractiveness: the n-grams of a summary that its article does not have (See et al., 2017)."""

import re
from collections.abc import Sequence

ORDERS = (2, 3, 4)

# Punctuation is a token, as in the tokenised corpora behind published figures, whose clitics stay whole.
_TOKEN = re.compile(r"\w+(?:[^\w\s]\w+)*|(?<!\S)'(?:s|m|d|re|ve|ll)\b|``|''|--|\.\.\.|\S")


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.lower().replace("’", "'"))


def novel_ngrams(article: str, summaries: Sequence[str]) -> list[list[tuple[int, int]]]:
    """For each summary of one article and each of `ORDERS`: its novel n-grams and all its n-grams."""
    source = f" {' '.join(_tokens(article))} "
    return [_count(_tokens(summary), source) for summary in summaries]


def _count(tokens: list[str], source: str) -> list[tuple[int, int]]:
    # Searching the text costs less than making sets of an article's n-grams. The beginning of a copied
    # n-gram is copied too, so the search goes from the longest down and stops at the first that it finds.
    novel = dict.fromkeys(ORDERS, 0)
    for start in range(len(tokens)):
        for order in reversed(ORDERS):
            if start + order <= len(tokens):
                if f" {' '.join(tokens[start : start + order])} " in source:
                    break
                novel[order] += 1
    return [(novel[order], max(len(tokens) - order + 1, 0)) for order in ORDERS]
