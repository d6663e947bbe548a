"""A BART or T5 network behind the `Trainable` protocol, trained whole or through LoRA."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, LoraModel
from peft.tuners.lora import LoraLayer
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from sumtone.models.backbone import Backbone
from sumtone.models.codec import Codec
from sumtone.models.draws import draw, uniform_points
from sumtone.models.int8 import quantize_frozen
from sumtone.models.protocols import Prompt
from sumtone.models.saved import load_weights
from sumtone.store.atomic import atomic_file
from sumtone.store.manifest import MODEL_FORMAT, WEIGHTS, Adapter, Manifest
from sumtone.store.tensors import read_tensors, write_tensors

_ENCODER_CACHE_BYTES = 2 * 1024**3


@dataclass(frozen=True)
class Encoded:
    """A batch after the encoder. Each document serves the same number of neighbouring prompts."""

    states: Tensor  # (documents, length, width)
    mask: Tensor  # (documents, 1, 1, length), added to the attention scores
    decoder_starts: Tensor  # (prompts, steps)


class Seq2Seq:
    def __init__(self, backbone: Backbone, manifest: Manifest) -> None:
        self.manifest = manifest
        self.tokenizer = backbone.tokenizer
        self.network = backbone.network.eval()
        self.codec = Codec(backbone.tokenizer.backend_tokenizer, manifest.framing, manifest.control)
        self._lora = self._adapt(manifest.adapter) if manifest.adapter else None
        self._device, self.dtype = torch.device("cpu"), torch.float32
        self._frozen_encoder = bool(manifest.adapter and not manifest.adapter.encoder)
        self._states: dict[tuple[int, ...], Tensor] = {}
        self._cached_bytes = 0

    def _adapt(self, adapter: Adapter) -> LoraModel:
        stacks = [self.network.get_decoder(), *([self.network.get_encoder()] if adapter.encoder else [])]
        linear = {layer for stack in stacks for layer in stack.modules() if isinstance(layer, nn.Linear)}
        names = [name for name, layer in self.network.named_modules() if layer in linear]
        config = LoraConfig(r=adapter.rank, lora_alpha=adapter.alpha, target_modules=names)  # type: ignore[arg-type]
        return LoraModel(self.network, config, "default")

    @classmethod
    def load(cls, folder: Path, manifest: Manifest | None = None) -> "Seq2Seq":
        manifest = manifest or Manifest.read(folder)
        arrays, _ = read_tensors(folder / WEIGHTS, MODEL_FORMAT)  # Before the base model's long download.
        model = cls(Backbone.of(manifest, folder), manifest)
        load_weights(model.weights(), arrays, folder)
        return model

    def save(self, folder: Path) -> None:
        dtype = torch.float16 if self._lora else torch.float32  # Halves an adapter, far below int8's error.
        arrays = {name: weight.detach().to("cpu", dtype).numpy() for name, weight in self.weights().items()}
        write_tensors(folder / WEIGHTS, MODEL_FORMAT, arrays)
        if self.manifest.base is None:
            with atomic_file(folder / "config.json") as scratch:
                scratch.write_text(self.network.config.to_json_string(), encoding="utf-8")
            with atomic_file(folder / "tokenizer.json") as scratch:
                self.codec.tokenizer.save(str(scratch))
        self.manifest.write(folder)

    def merged(self) -> Any:
        """The plain transformers network with the adapter folded in. This model is of no use afterwards."""
        return self._lora.merge_and_unload() if self._lora else self.network

    def to(self, device: torch.device, dtype: torch.dtype) -> "Seq2Seq":
        """Multiply in `dtype`. Trained weights, layer norms and the residual stream stay in float32."""
        self._device, self.dtype = device, dtype
        if dtype == torch.int8:
            quantize_frozen(self.network)
            return self
        for layer in self.network.modules():
            if isinstance(layer, nn.Linear) and not layer.weight.requires_grad:
                layer.to(dtype)  # Or autocast would convert these weights again at every call.
            elif isinstance(layer, LoraLayer):
                layer.cast_input_dtype_enabled = False
        self.network.to(device)
        return self

    def weights(self) -> dict[str, Tensor]:
        trained = ((name, weight) for name, weight in self.network.named_parameters() if weight.requires_grad)
        return {name.replace(".default.", "."): weight for name, weight in trained}

    def target(self, prompt: Prompt, summary: str) -> list[int]:
        return self.codec.target(summary)

    def text(self, prompt: Prompt, target: Sequence[int]) -> str:
        return self.codec.text(target)

    @property
    def _floats(self) -> torch.dtype:
        return self.dtype if self.dtype.is_floating_point else torch.float32

    def _autocast(self) -> torch.autocast:
        return torch.autocast(self._device.type, torch.bfloat16, enabled=self.dtype == torch.bfloat16)

    def _pad(self, rows: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
        ids = pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=-1)
        return ids.clamp(min=0).to(self._device), (ids >= 0).to(self._device)

    def _frozen_states(self, source: tuple[int, ...]) -> Tensor:
        """Encode a document alone, so that a cached result equals a fresh one."""
        states = self._states.get(source)
        if states is None:
            with torch.no_grad():
                output = self.network.get_encoder()(torch.tensor([source], device=self._device))
            states = output.last_hidden_state[0].to("cpu", self._floats)
            self._states[source] = states
            self._cached_bytes += states.nbytes
            while self._cached_bytes > _ENCODER_CACHE_BYTES:
                self._cached_bytes -= self._states.pop(next(iter(self._states))).nbytes
        return states

    def encode(self, prompts: Sequence[Prompt]) -> Encoded:
        sources = [tuple(self.codec.source(prompt)) for prompt in prompts]
        runs = [(source, len(list(run))) for source, run in groupby(sources)]
        if len({count for _, count in runs}) == 1:
            sources = [source for source, _ in runs]
        ids, real = self._pad(sources)
        with self._autocast():
            if self._frozen_encoder:
                states = pad_sequence([self._frozen_states(source) for source in sources], batch_first=True)
            else:
                states = self.network.get_encoder()(ids, attention_mask=real).last_hidden_state
        mask = torch.zeros_like(real, dtype=self._floats).masked_fill(~real, torch.finfo(self._floats).min)
        starts, _ = self._pad([self.codec.decoder_start(prompt.style) for prompt in prompts])
        return Encoded(states.to(self._device), mask[:, None, None], starts)

    def _decode(self, encoded: Encoded, inputs: Tensor, **settings: Any) -> Any:
        return self.network(
            encoder_outputs=(encoded.states,),
            attention_mask=encoded.mask,
            decoder_input_ids=inputs,
            **settings,
        )

    def log_probs(
        self, encoded: Encoded, targets: Sequence[Sequence[int]], *, dropout: bool = False
    ) -> tuple[Tensor, Tensor]:
        ids, real = self._pad(targets)
        starts = encoded.decoder_starts.repeat_interleave(len(targets) // len(encoded.decoder_starts), dim=0)
        # Only the mode reaches BART's and T5's functional dropout.
        self.network.get_decoder().train(dropout)
        with self._autocast():
            logits = self._decode(encoded, torch.cat([starts, ids[:, :-1]], dim=1), use_cache=False).logits
        self.network.get_decoder().eval()
        given = starts.shape[1] - 1
        wanted = nn.functional.pad(ids, (given, 0))[
            ..., None
        ]  # Padding the ids is cheaper than slicing logits.
        return logits.log_softmax(-1, dtype=torch.float32).gather(-1, wanted)[:, given:, 0], real

    def sample(self, encoded: Encoded, count: int, seeds: Sequence[int]) -> list[list[int]]:
        points = uniform_points(seeds, count, self.manifest.framing.max_summary_tokens).flatten(0, 1)
        steps = iter(points.T.to(self._device))
        return self._roll_out(encoded, count, lambda logits: draw(logits.softmax(-1), next(steps)))

    def greedy(self, encoded: Encoded) -> list[list[int]]:
        return self._roll_out(encoded, 1, lambda logits: logits.argmax(-1))

    @torch.no_grad()
    def _roll_out(self, encoded: Encoded, count: int, choose: Callable[[Tensor], Tensor]) -> list[list[int]]:
        """Decode step by step. `generate` would add top-k and the checkpoint's own rules: not on-policy."""
        end = self.manifest.framing.end
        inputs = encoded.decoder_starts.repeat_interleave(count, dim=0)
        ended = torch.zeros(len(inputs), dtype=torch.bool, device=self._device)
        steps: list[Tensor] = []
        cache = None
        with self._autocast():
            while len(steps) < self.manifest.framing.max_summary_tokens and not ended.all():
                output = self._decode(encoded, inputs, use_cache=True, cache=cache)
                steps.append(choose(output.logits[:, -1].float()))
                ended |= steps[-1] == end
                inputs, cache = steps[-1][:, None], output.cache
        rows = torch.stack(steps, dim=1).tolist()
        return [row[: row.index(end) + 1] if end in row else row for row in rows]
