"""The network and tokenizer under a model: pretrained, or tiny and random for trying recipes out."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from sumtone.errors import SumtoneError, first_line
from sumtone.models.attention import GROUPED
from sumtone.store.hub import fetch
from sumtone.store.manifest import Base, Control, Framing, Manifest, Placement, damaged

TINY = ("tiny-bart", "tiny-t5")
_FAMILIES = ("bart", "t5")
_SPECIAL = {"bos_token": "<s>", "pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}


@dataclass
class Backbone:
    network: Any
    tokenizer: Any
    base: Base | None

    @classmethod
    def pretrained(cls, name: str, revision: str | None) -> "Backbone":
        folder = fetch(name, revision)
        transformers.logging.disable_progress_bar()
        transformers.logging.set_verbosity_error()  # Its advice is about `generate`, which is not used.
        try:
            config = transformers.AutoConfig.from_pretrained(folder)
            if config.model_type not in _FAMILIES:
                raise SumtoneError(f"{name} is a {config.model_type} model; give a BART or T5 model")
            network = transformers.AutoModelForSeq2SeqLM.from_pretrained(
                folder, dtype=torch.float32, use_safetensors=True, attn_implementation=GROUPED
            )
            tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        except SumtoneError:
            raise
        except Exception as error:  # Each file's reader raises its own kind.
            raise SumtoneError(
                f"cannot load {name} from {folder} ({first_line(error)}); it needs a config, a tokenizer "
                "and safetensors weights: replace what is missing or damaged"
            ) from error
        local = Path(name).is_dir()
        base = (
            Base(name=str(folder.resolve()), revision=None)
            if local
            else Base(name=name, revision=folder.name)
        )
        return cls(network, tokenizer, base)

    @classmethod
    def tiny(cls, name: str, texts: Iterable[str]) -> "Backbone":
        """A random two-layer network, with a vocabulary learned from `texts`."""
        pieces = Tokenizer(models.BPE())
        pieces.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        pieces.decoder = decoders.ByteLevel()
        pieces.post_processor = processors.TemplateProcessing("$A </s>", special_tokens=[("</s>", 2)])
        learner = trainers.BpeTrainer(
            vocab_size=1500,
            special_tokens=list(_SPECIAL.values()),
            initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
            show_progress=False,
        )
        pieces.train_from_iterator(texts, learner)
        pieces.add_special_tokens([f"<indicator{number}>" for number in range(6)])
        shared: dict[str, Any] = {
            "vocab_size": pieces.get_vocab_size(),
            "d_model": 96,
            "pad_token_id": 1,
            "eos_token_id": 2,
        }
        sizes: dict[str, Any]
        if name == "tiny-t5":
            sizes = {"model_type": "t5", "num_layers": 2, "num_heads": 4, "d_kv": 24, "d_ff": 192}
        else:
            sizes = {"model_type": "bart", "normalize_before": False}
            for side in ("encoder", "decoder"):
                sizes |= {f"{side}_layers": 2, f"{side}_attention_heads": 4, f"{side}_ffn_dim": 192}
        return cls._untrained(
            transformers.AutoConfig.for_model(decoder_start_token_id=2, **shared, **sizes), pieces
        )

    @classmethod
    def _untrained(cls, config: Any, pieces: Tokenizer) -> "Backbone":
        network = transformers.AutoModelForSeq2SeqLM.from_config(config, attn_implementation=GROUPED)
        return cls(network, transformers.PreTrainedTokenizerFast(tokenizer_object=pieces, **_SPECIAL), None)

    @classmethod
    def of(cls, manifest: Manifest, folder: Path) -> "Backbone":
        """What a saved model's weights are loaded into."""
        if manifest.base:
            return cls.pretrained(manifest.base.name, manifest.base.revision)
        try:
            config = transformers.AutoConfig.from_pretrained(folder)
            return cls._untrained(config, Tokenizer.from_file(str(folder / "tokenizer.json")))
        except Exception as error:  # tokenizers raises plain Exception.
            raise damaged(folder, f"config.json or tokenizer.json: {first_line(error)}") from error

    def framing(self, instruction: str, window: int, max_summary_tokens: int) -> Framing:
        config, tokenizer = self.network.config, self.tokenizer
        positions = getattr(config, "max_position_embeddings", None)
        if positions and max(window, max_summary_tokens + 2) > positions:
            raise SumtoneError(
                f"this model reads and writes at most {positions} tokens; lower model.max_source_tokens "
                "or model.max_summary_tokens"
            )
        bare = tokenizer("a", add_special_tokens=False).input_ids
        framed = tokenizer("a").input_ids
        start = framed.index(bare[0])
        forced = self.network.generation_config.forced_bos_token_id
        return Framing(
            source_start=framed[:start] + tokenizer(instruction, add_special_tokens=False).input_ids,
            source_end=framed[start + len(bare) :],
            decoder_start=[config.decoder_start_token_id, *([] if forced is None else [forced])],
            end=config.eos_token_id,
            window=window,
            max_summary_tokens=max_summary_tokens,
        )

    def control(self, placement: Placement, styles: list[str]) -> Control:
        """Choose two indicator tokens for each style, from the vocabulary as it is.

        Growing the vocabulary would silently tie, and ruin, Flan-T5's output layer. A style's own name
        serves where it is one token, since it already means the right thing; else the last tokens do.
        """
        size = min(self.network.config.vocab_size, len(self.tokenizer))
        taken = {getattr(self.tokenizer, f"{role}_id") for role in _SPECIAL}

        def indicator(word: str) -> int:
            ids = self.tokenizer(f" {word}", add_special_tokens=False).input_ids
            choices = [*(ids if len(ids) == 1 else []), *range(size - 1, -1, -1)]
            chosen: int = next(choice for choice in choices if choice not in taken)
            taken.add(chosen)
            return chosen

        indicators = {style: (indicator(style), indicator(style.capitalize())) for style in styles}
        return Control(placement=placement, indicators=indicators)
