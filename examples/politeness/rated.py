"""A scoring function for politeness: ridge regression on people's ratings of requests."""

import csv
from functools import cache
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.pipeline import Pipeline, make_pipeline

RATINGS = Path("runs/ratings.csv")


@cache
def _fitted() -> Pipeline:
    with RATINGS.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    grams = TfidfVectorizer(token_pattern=r"[\w']+|[?!]", ngram_range=(1, 2), min_df=2, sublinear_tf=True)
    model = make_pipeline(grams, Ridge(alpha=3.0))
    return model.fit([row["text"] for row in rows], [float(row["rating"]) for row in rows])


def politeness(texts: list[str]) -> list[float]:
    return [float(score) for score in _fitted().predict(texts)]
