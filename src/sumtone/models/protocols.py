"""What the pipeline and the trainer ask of a model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

if TYPE_CHECKING:
    from pathlib import Path

    from torch import Tensor


@dataclass(frozen=True)
class Prompt:
    article: str
    style: str


@dataclass(frozen=True)
class Hypothesis:
    text: str
    ended: bool  # By the model's choice, rather than at the length limit.


class Generator(Protocol):
    """A model that writes summaries."""

    def words_read(self, article: str) -> int | None:
        """How many of an article's words fit the model's window, or None if all do."""

    def search(self, prompts: Sequence[Prompt], beams: int) -> list[list[Hypothesis]]:
        """Each prompt's beam-search hypotheses, the most probable first."""

    def score(self, prompt: Prompt, summaries: Sequence[str]) -> list[list[float]]:
        """The log-probability of each token of each summary, the end token last."""


class Trainable(Protocol):
    """A model that gives log-probabilities with gradients.

    Several targets of one prompt stand next to each other, so that all share one call of `encode`.
    """

    def weights(self) -> dict[str, Tensor]:
        """The trained parameters, by name."""

    def encode(self, prompts: Sequence[Prompt]) -> Any: ...

    def log_probs(
        self, encoded: Any, targets: Sequence[Sequence[int]], *, dropout: bool = False
    ) -> tuple[Tensor, Tensor]:
        """Each target token's log-probability, and a mask of those that count: both (targets, steps)."""

    def sample(self, encoded: Any, count: int, seeds: Sequence[int]) -> list[list[int]]:
        """`count` targets a prompt, by its seed, from exactly the distribution that `log_probs` scores."""

    def greedy(self, encoded: Any) -> list[list[int]]: ...

    def target(self, prompt: Prompt, summary: str) -> list[int]:
        """A summary's tokens, end token included."""

    def text(self, prompt: Prompt, target: Sequence[int]) -> str: ...

    def save(self, folder: Path) -> None: ...


@runtime_checkable
class Covering(Protocol):
    """A model that can be trained not to attend twice to the same place."""

    def covered(self, encoded: Any, targets: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor, Tensor]:
        """What `log_probs` gives, with coverage on, and the attention: (targets, steps, source)."""
