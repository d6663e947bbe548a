"""The metrics. Each gives counts for every document, from whose sums a score follows, so all resample alike.

A metric imports and loads its scorer only when it runs.
"""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sumtone.errors import SumtoneError
from sumtone.evaluation.bootstrap import Floats
from sumtone.evaluation.outputs import Outputs

Progress = Callable[[str, float, float], None]

_DOCUMENTS_AT_ONCE = 128


def _ratio(sums: Floats) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore"):
        return sums[..., 0] / sums[..., 1]


@dataclass(frozen=True)
class Measure:
    """One column of results."""

    field: str
    label: str
    signature: str
    counts: Floats  # (systems, documents, statistics)
    score: Callable[[Floats], Floats] = _ratio  # From statistics summed over documents.
    ranks: bool = True  # Whether a higher score is a better one.
    formality_range: float | None = None  # For formality, whose histogram runs from minus this to this.


def _mean(field: str, label: str, signature: str, values: Floats, **traits: Any) -> Measure:
    return Measure(field, label, signature, np.stack([values, np.ones_like(values)], axis=-1), **traits)


def _percentage(field: str, label: str, signature: str, counts: Floats, **traits: Any) -> Measure:
    """Pooled over documents. counts: (systems, documents, 2), the part and the whole."""
    return Measure(field, label, signature, counts * [100, 1], **traits)


@dataclass
class Scoring:
    """Runs metrics on one set of outputs."""

    outputs: Outputs
    rouge_mode: str
    entailment_model: str | None
    progress: Progress

    @property
    def references(self) -> Sequence[Sequence[str]]:
        return self.outputs.references or ()

    def rouge(self) -> list[Measure]:
        from sumtone.scorers.rouge import Rouge

        scorer = Rouge(self.rouge_mode)
        f1 = (
            100
            * self._by_batch("ROUGE", lambda texts, rows: scorer.score_many(texts, self.references[rows]))[
                ..., 2
            ]
        )
        signature = f"rouge:{self.rouge_mode}"
        return [
            _mean("rouge1", "ROUGE-1", signature, f1[..., 0]),
            _mean("rouge2", "ROUGE-2", signature, f1[..., 1]),
            _mean("rougeLsum", "ROUGE-Lsum", signature, f1[..., 3]),
            _mean("rougeL", "ROUGE-L (unsplit)", signature, f1[..., 2]),
        ]

    def meteor(self) -> list[Measure]:
        from sumtone.scorers.meteor import Meteor, meteor_score

        systems = self.outputs.systems.values()
        counts = Meteor().statistics(
            [text for texts in systems for text in texts],
            [*self.references] * len(systems),
            lambda done, total: self.progress("METEOR", done, total),
        )
        counts = counts.reshape(len(systems), len(self.outputs), -1)
        return [
            Measure("meteor", "METEOR", "meteor:1.5-en-norm", counts, lambda sums: 100 * meteor_score(sums))
        ]

    @cached_property
    def _salient_matches(self) -> Floats:
        from sumtone.scorers.rouge_sal import RougeSal
        from sumtone.scorers.saliency import SaliencyTagger

        scorer = RougeSal(SaliencyTagger.load())
        return 100 * self._by_batch(
            "ROUGESal", lambda texts, rows: scorer.score_many(texts, self.references[rows])
        )

    def rougesal(self) -> list[Measure]:
        return [_mean("rougesal", "ROUGESal", "saliency:shipped", self._salient_matches[..., 2])]

    def saliency(self) -> list[Measure]:
        return [_mean("saliency", "Saliency", "saliency:shipped", self._salient_matches[..., 1])]

    def cloze(self) -> list[Measure]:
        from sumtone.scorers.cloze import answers_found

        answers = self.outputs.answers or self._entities()
        counts = self._by_batch(
            "Cloze",
            lambda texts, rows: [
                (answers_found(text, wanted), len(wanted))
                for text, wanted in zip(texts, answers[rows], strict=True)
            ],
        )
        if self.outputs.answers:
            return [_percentage("cloze", "Cloze recall", "cloze:questions", counts)]
        return [_percentage("cloze_proxy", "Cloze recall (proxy)", "cloze:reference-entities", counts)]

    def _entities(self) -> list[list[str]]:
        from sumtone.scorers.cloze import entities

        references = ["\n".join(texts) for texts in self.references]
        if all(reference == reference.lower() for reference in references):
            warnings.warn(
                "the references have no capitals, so the cloze proxy finds only numbers", stacklevel=1
            )
        articles = self.outputs.articles or [""] * len(references)
        return [entities(*pair) for pair in zip(references, articles, strict=True)]

    def entailment(self) -> list[Measure]:
        from sumtone.scorers.entailment import DEFAULT_MODEL, Entail, Remembering, load_entailment

        classifier = Remembering(load_entailment(self.entailment_model))  # Systems share many sentences.
        scorer = Entail(classifier, unit="sentence", length_factor="none")

        def best(texts: Sequence[str], rows: slice) -> list[float]:
            groups = self.references[rows]
            summaries = [text for text, group in zip(texts, groups, strict=True) for _ in group]
            scores = iter(scorer.score_many([premise for group in groups for premise in group], summaries))
            return [max(next(scores) for _ in group) for group in groups]

        model = self.entailment_model or DEFAULT_MODEL
        name = Path(model).resolve().name if Path(model).is_dir() else model
        return [
            _mean("entailment", "Entailment", f"entailment:{name}", 100 * self._by_batch("Entailment", best))
        ]

    def novelty(self) -> list[Measure]:
        from sumtone.scorers.novelty import ORDERS, novel_ngrams

        found = []
        for article, *summaries in zip(
            self.outputs.articles or (), *self.outputs.systems.values(), strict=True
        ):
            found.append(novel_ngrams(article, summaries))
            self.progress("Novel n-grams", len(found), len(self.outputs))
        by_order = np.array(found, dtype=np.float64).transpose(2, 1, 0, 3)
        return [
            _percentage(f"novel{order}", f"Novel {order}-grams", "novelty:pooled", counts, ranks=False)
            for order, counts in zip(ORDERS, by_order, strict=True)
        ]

    def formality(self) -> list[Measure]:
        from sumtone.scorers.formality import Lexicon
        from sumtone.scorers.judge import Judge

        lexicon, judge = Lexicon.load(), Judge.load()
        lexical = self._by_batch("Formality oracle", lambda texts, _: [lexicon.score(text) for text in texts])
        judged = self._by_batch("Formality judge", lambda texts, _: judge.score(texts))
        return [
            _mean(field, label, "formality:shipped", values, ranks=False, formality_range=limit)
            for field, label, values, limit in [
                ("formality_lexical", "Formality (oracle)", lexical, 2.0),  # Chawla et al.'s Figure 2.
                ("formality_judge", "Formality (judge)", judged, 3.0),  # The scale that BEAN's raters used.
            ]
        ]

    def length(self) -> list[Measure]:
        from sumtone.text.words import cased_words

        counts = self._by_batch("Length", lambda texts, _: [len(cased_words(text)) for text in texts])
        return [_mean("length", "Words", "length:words", counts, ranks=False)]

    def _by_batch(self, label: str, score: Callable[[Sequence[str], slice], ArrayLike]) -> Floats:
        """(systems, documents, ...), from `score(one system's summaries, their rows)`."""
        batches = []
        for start in range(0, len(self.outputs), _DOCUMENTS_AT_ONCE):
            self.progress(label, start, len(self.outputs))
            rows = slice(start, start + _DOCUMENTS_AT_ONCE)
            scores = [score(texts[rows], rows) for texts in self.outputs.systems.values()]
            batches.append(np.array(scores, dtype=np.float64))
        self.progress(label, len(self.outputs), len(self.outputs))
        return np.concatenate(batches, axis=1)


@dataclass(frozen=True)
class Metric:
    run: Callable[[Scoring], list[Measure]]
    needs: str | None = None  # The part of `Outputs` that it compares summaries with.
    fields: tuple[str, ...] = ()  # Its results, where they can also be asked for one by one.


METRICS = {
    "rouge": Metric(Scoring.rouge, "references", ("rouge1", "rouge2", "rougeLsum", "rougeL")),
    "meteor": Metric(Scoring.meteor, "references"),
    "rougesal": Metric(Scoring.rougesal, "references"),
    "saliency": Metric(Scoring.saliency, "references"),
    "cloze": Metric(Scoring.cloze, "references"),
    "entailment": Metric(Scoring.entailment, "references"),
    "novelty": Metric(Scoring.novelty, "articles", ("novel2", "novel3", "novel4")),
    "formality": Metric(Scoring.formality, None, ("formality_lexical", "formality_judge")),
    "length": Metric(Scoring.length),
}


def _select(names: Sequence[str]) -> dict[str, Metric]:
    """The metrics that these names ask for, each with only the fields wanted. A name may be a field's."""
    wanted = {name.strip().casefold() for name in names} - {""}
    known = {name.casefold() for key, metric in METRICS.items() for name in (key, *metric.fields)}
    if not wanted or wanted - known:
        problem = f"unknown metric {min(wanted - known)!r}" if wanted else "no metric is named"
        raise SumtoneError(f"{problem}; choose from {', '.join(METRICS)}")
    chosen = {}
    for key, metric in METRICS.items():
        fields = tuple(field for field in metric.fields if wanted & {key, field.casefold()})
        if key in wanted or fields:
            chosen[key] = replace(metric, fields=fields)
    return chosen


def default_metrics(outputs: Outputs, *, formality: bool = False) -> list[str]:
    """The quick metrics that these outputs allow."""
    optional = {"novelty": outputs.articles, "cloze": outputs.answers, "formality": formality}
    return ["rouge", "length", *(name for name, possible in optional.items() if possible)]


def _needs(names: Sequence[str], has_questions: bool) -> dict[str, str]:
    """What each metric compares summaries with. Questions take the references' place in cloze recall."""
    return {
        name: metric.needs
        for name, metric in _select(names).items()
        if metric.needs and not (name == "cloze" and has_questions)
    }


def needs_references(names: Sequence[str] | None, *, has_questions: bool) -> bool:
    """Whether these metrics (None for the default ones) do."""
    return names is None or "references" in _needs(names, has_questions).values()


def measure(scoring: Scoring, names: Sequence[str]) -> list[Measure]:
    for name, part in _needs(names, scoring.outputs.answers is not None).items():
        if getattr(scoring.outputs, part) is None:
            raise SumtoneError(f"{name} needs {part}; give them in a column, or with --{part} FILE")
    return [
        found
        for metric in _select(names).values()
        for found in metric.run(scoring)
        if not metric.fields or found.field in metric.fields
    ]
