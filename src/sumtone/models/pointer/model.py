"""The pointer-generator behind the `Trainable`, `Covering` and `Generator` protocols."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from sumtone.models.draws import draw, uniform_points
from sumtone.models.pointer.decoding import beam_search, roll_out
from sumtone.models.pointer.network import FIRST_INDICATOR, START_ROW, Encoded, Network
from sumtone.models.pointer.vocabulary import END, UNKNOWN, Extended, Vocabulary
from sumtone.models.protocols import Hypothesis, Prompt
from sumtone.models.saved import load_weights
from sumtone.store.manifest import MODEL_FORMAT, WEIGHTS, Control, Framing, Manifest, Placement
from sumtone.store.tensors import read_tensors, write_tensors

_PROMPTS_A_SEARCH = 16
_UNWRITABLE = -100.0  # Less than the log-probability of any word that the network can write.


def framing_of(window: int, max_summary_tokens: int) -> Framing:
    return Framing(
        source_start=[],
        source_end=[],
        decoder_start=[START_ROW],
        end=END,
        window=window,
        max_summary_tokens=max_summary_tokens,
    )


def control_of(placement: Placement, styles: list[str]) -> Control:
    rows = {style: FIRST_INDICATOR + 2 * index for index, style in enumerate(styles)}
    return Control(placement=placement, indicators={style: (row, row + 1) for style, row in rows.items()})


class PointerGenerator:
    dtype = torch.float32

    def __init__(self, vocabulary: Vocabulary, manifest: Manifest) -> None:
        assert manifest.pointer
        self.manifest, self._vocabulary, self._sizes = manifest, vocabulary, manifest.pointer
        self.network = Network(vocabulary.size, self._sizes.embedding_size, self._sizes.hidden_size)
        self._extended = lru_cache(maxsize=128)(
            lambda article: Extended(vocabulary, article, manifest.framing.window)
        )

    @classmethod
    def load(cls, folder: Path, manifest: Manifest | None = None) -> "PointerGenerator":
        arrays, _ = read_tensors(folder / WEIGHTS, MODEL_FORMAT)
        with torch.random.fork_rng(devices=[]):  # Building a network draws from the caller's generator.
            model = cls(Vocabulary.load(folder), manifest or Manifest.read(folder))
        load_weights(model.weights(), arrays, folder)
        return model

    def save(self, folder: Path) -> None:
        arrays = {name: weight.detach().cpu().numpy() for name, weight in self.weights().items()}
        write_tensors(folder / WEIGHTS, MODEL_FORMAT, arrays)
        self._vocabulary.save(folder)
        self.manifest.write(folder)

    def to(self, device: torch.device, dtype: torch.dtype) -> "PointerGenerator":
        """It always multiplies in float32."""
        self.network.to(device)
        return self

    def weights(self) -> dict[str, Tensor]:
        return dict(self.network.named_parameters())

    def words_read(self, article: str) -> int | None:
        return self._extended(article).words_read

    def target(self, prompt: Prompt, summary: str) -> list[int]:
        return self._extended(prompt.article).target(summary)[: self.manifest.framing.max_summary_tokens]

    def text(self, prompt: Prompt, target: Sequence[int]) -> str:
        return self._extended(prompt.article).text(target)

    def _tensor(self, values: Sequence[int]) -> Tensor:
        return torch.tensor(values, device=self.network.v.device)

    def _pad(self, rows: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
        ids = pad_sequence([torch.tensor(row) for row in rows], batch_first=True).to(self.network.v.device)
        return ids, self._tensor(range(ids.shape[1])) < self._tensor([*map(len, rows)])[:, None]

    def encode(self, prompts: Sequence[Prompt]) -> Encoded:
        """The encoder reads the indicators, and their states are added to every word's.

        So each step of the decoder sees them, though attention passes over them and none is ever copied.
        """
        control, network = self.manifest.control, self.network
        before, after = {"symmetric": (1, 1), "single": (1, 0)}.get(control.placement, (0, 0))
        inputs = [(each.article, each.style if before else prompts[0].style) for each in prompts]
        distinct = list(dict.fromkeys(inputs))
        source, real = self._pad([self._extended(article).source for article, _ in distinct])
        lengths = real.sum(dim=1)
        rows = torch.nn.functional.pad(network.rows(source), (before, after))
        opening, closing = self._pad([control.indicators[style] for _, style in distinct])[0].T
        if before:
            rows[:, 0] = opening
        if after:
            rows.scatter_(1, lengths[:, None] + before, closing[:, None])
        states, memory = network.read(rows, lengths + before + after)
        if before:
            cue = states[:, 0] + (states[self._tensor(range(len(rows))), lengths + before] if after else 0)
            states = states[:, before : before + source.shape[1]] + (cue @ network.cue)[:, None]
        parts = [source, ~real, states, network.key(states), memory]
        if len(distinct) < len(inputs):
            parts = [part[self._tensor([*map(distinct.index, inputs)])] for part in parts]
        prefixed = control.placement == "prefix"
        starts = [control.indicators[each.style][0] if prefixed else START_ROW for each in prompts]
        return Encoded(*parts, start=self._tensor(starts))  # type: ignore[misc]

    def _scored(
        self, encoded: Encoded, targets: Sequence[Sequence[int]], weight: Tensor | None
    ) -> tuple[Tensor, Tensor, Tensor]:
        ids, real = self._pad(targets)
        if (count := len(targets) // len(encoded.keys)) > 1:
            encoded = encoded[self._tensor(range(len(targets))) // count]
        log_probs, attention = self.network(encoded, ids, real, weight)
        return log_probs, real & (ids != UNKNOWN), attention

    def log_probs(
        self, encoded: Encoded, targets: Sequence[Sequence[int]], *, dropout: bool = False
    ) -> tuple[Tensor, Tensor]:
        return self._scored(encoded, targets, self.network.coverage_weight())[:2]

    def covered(self, encoded: Encoded, targets: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor, Tensor]:
        return self._scored(encoded, targets, self.network.coverage)

    def sample(self, encoded: Encoded, count: int, seeds: Sequence[int]) -> list[list[int]]:
        steps = self.manifest.framing.max_summary_tokens
        points = uniform_points(seeds, count, steps).to(encoded.keys.device)
        return roll_out(
            self.network, encoded, count, steps, lambda found, rows, step: draw(found, points[rows, :, step])
        )

    def greedy(self, encoded: Encoded) -> list[list[int]]:
        steps = self.manifest.framing.max_summary_tokens
        return roll_out(self.network, encoded, 1, steps, lambda found, rows, step: found.argmax(dim=2))

    @torch.no_grad()
    def search(self, prompts: Sequence[Prompt], beams: int) -> list[list[Hypothesis]]:
        limits = self._sizes.min_summary_tokens, self.manifest.framing.max_summary_tokens
        found = []
        for start in range(0, len(prompts), _PROMPTS_A_SEARCH):
            batch = prompts[start : start + _PROMPTS_A_SEARCH]
            found += beam_search(self.network, self.encode(batch), beams, *limits)
        return [
            [Hypothesis(self.text(prompt, ids), ended=ids[-1] == END) for ids in outputs]
            for prompt, outputs in zip(prompts, found, strict=True)
        ]

    @torch.no_grad()
    def score(self, prompt: Prompt, summaries: Sequence[str]) -> list[list[float]]:
        targets = [self._extended(prompt.article).target(summary) for summary in summaries]
        log_probs, known = self.log_probs(self.encode([prompt]), targets)
        rows = log_probs.masked_fill(~known, _UNWRITABLE).tolist()
        return [row[: len(target)] for row, target in zip(rows, targets, strict=True)]
