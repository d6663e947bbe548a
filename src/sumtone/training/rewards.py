"""Rewards. Ours and the user's are alike: functions in trl's convention."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from sumtone.errors import SumtoneError, first_line
from sumtone.scorers.repetition import repetition
from sumtone.scorers.rouge import Rouge
from sumtone.store.manifest import style_signs
from sumtone.text.endings import is_finished
from sumtone.training import recipe
from sumtone.training.corpus import Example
from sumtone.training.oracle import Oracle
from sumtone.training.user_code import import_function

RewardFunction = Callable[..., Iterable[float | None]]

# In the lexicon's units, where references of opposite registers are about 1 apart.
_REPETITION_COST = 4.0
_UNFINISHED_COST = 1.0


@dataclass(frozen=True)
class Reward:
    name: str
    weight: float
    function: RewardFunction

    def __call__(self, examples: Sequence[Example], completions: Sequence[str]) -> list[float]:
        """One checked value for each completion; NaN where the function skipped it."""
        names = dict.fromkeys(name for example in examples for name in example.columns)
        arguments = {name: [example.columns.get(name) for example in examples] for name in names} | {
            "prompts": [example.prompt.article for example in examples],
            "completions": list(completions),
            "reference": [example.reference for example in examples],
            "style": [example.prompt.style for example in examples],
        }
        try:
            values = [None if value is None else float(value) for value in self.function(**arguments)]
        except Exception as error:  # The user's code may raise anything.
            raise self._fault(f"failed with {type(error).__name__}: {first_line(error)}") from error
        if len(values) != len(completions):
            raise self._fault(f"returned {len(values)} values for {len(completions)} completions")
        for value in values:
            if value is not None and not math.isfinite(value):
                raise self._fault(f"returned {value} (None skips a row)")
        return [math.nan if value is None else value for value in values]

    def _fault(self, what: str) -> SumtoneError:
        return SumtoneError(f"reward {self.name} {what}; fix it, and run the same command to resume")


def build_reward(settings: recipe.RewardSettings, oracle: Oracle, styles: list[str]) -> Reward:
    match settings:
        case recipe.FormalityReward():
            function = _formality(settings, oracle, style_signs(styles))
        case recipe.OverlapReward():
            function = _overlap(settings)
        case recipe.SaliencyReward():
            function = _rouge_sal(settings)
        case recipe.EntailReward():
            function = _entail(settings)
        case recipe.SupportReward():
            function = _support()
        case recipe.OwnReward():
            function = import_function(settings.name, "reward", "prompts and completions")
    return Reward(settings.name, settings.weight, function)


def _formality(settings: recipe.FormalityReward, oracle: Oracle, signs: dict[str, int]) -> RewardFunction:
    def cost(text: str, reference: str) -> float:
        unfinished = is_finished(reference) and not is_finished(text)
        return _REPETITION_COST * repetition(text) + _UNFINISHED_COST * unfinished

    def reward(completions: list[str], reference: list[str], style: list[str], **_: Any) -> list[float]:
        def signed(texts: list[str]) -> list[float]:
            scores = zip(style, oracle(texts, distinct=settings.guarded), strict=True)
            return [signs[settings.direction or name] * score for name, score in scores]

        if not settings.guarded:
            return signed(completions)  # Chawla et al., Eq. 7.
        # Nothing is won past the reference's own level, by saying a word twice, or by stopping short.
        rows = zip(signed(completions), signed(reference), completions, reference, strict=True)
        return [min(level, ceiling) - cost(text, target) for level, ceiling, text, target in rows]

    return reward


def _overlap(settings: recipe.OverlapReward) -> RewardFunction:
    rouge = Rouge("unicode")
    measure = "rougeLsum" if settings.name == "rougeL" else settings.name

    def reward(completions: list[str], reference: list[str], **_: Any) -> list[float]:
        return [getattr(rouge.score(*pair), measure).f1 for pair in zip(completions, reference, strict=True)]

    return reward


def _rouge_sal(settings: recipe.SaliencyReward) -> RewardFunction:
    from sumtone.scorers.rouge_sal import RougeSal
    from sumtone.scorers.saliency import SaliencyTagger

    scorer = RougeSal(SaliencyTagger.load(Path(settings.model) if settings.model else None))

    def reward(completions: list[str], reference: list[str], **_: Any) -> list[float]:
        return [score.f1 for score in scorer.score_many(completions, reference)]

    return reward


def _entail(settings: recipe.EntailReward) -> RewardFunction:
    from sumtone.scorers.entailment import Entail, load_entailment

    scorer = Entail(load_entailment(settings.model), settings.unit, settings.length_factor)

    def reward(prompts: list[str], completions: list[str], reference: list[str], **_: Any) -> list[float]:
        premises = prompts if settings.premise == "document" else reference
        return scorer.score_many(premises, completions, references=reference)

    return reward


def _support() -> RewardFunction:
    from sumtone.scorers.entailment import Entail
    from sumtone.scorers.support import Checker, Grounds

    checker, grounds = Checker.load(), lru_cache(maxsize=64)(Grounds)

    class Checked:
        def probabilities(self, premises: Sequence[str], hypotheses: Sequence[str]) -> list[float]:
            pairs = zip(premises, hypotheses, strict=True)
            return [checker.verdict(grounds(source), sentence).support for source, sentence in pairs]

    scorer = Entail(Checked(), length_factor="capped")

    def reward(prompts: list[str], completions: list[str], reference: list[str], **_: Any) -> list[float]:
        return scorer.score_many(prompts, completions, references=reference)

    return reward
