"""From a recipe to the model it starts from, on its device."""

from pathlib import Path
from typing import Any

import torch

from sumtone.errors import SumtoneError
from sumtone.models.backbone import TINY, Backbone
from sumtone.models.seq2seq import Seq2Seq
from sumtone.scorers.formality import Lexicon
from sumtone.scorers.precision import native_bfloat16
from sumtone.store.manifest import LEXICON, Adapter, Manifest
from sumtone.training.corpus import Corpus, examples_of
from sumtone.training.oracle import Oracle, function_oracle, lexicon_oracle
from sumtone.training.recipe import Recipe


def choose_device(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    kind, _, index = name.partition(":")
    if kind not in ("cpu", "cuda") or not (index or "0").isdecimal():
        raise SumtoneError(f"unknown device {name}; use auto, cpu, cuda or cuda:N")
    if kind == "cuda" and int(index or 0) >= torch.cuda.device_count():
        raise SumtoneError(f"PyTorch finds no device {name}; use --device cpu, or install its CUDA build")
    return torch.device(name)


def choose_dtype(precision: str, device: torch.device) -> torch.dtype:
    """`auto` is bfloat16 where the hardware multiplies in it. float16 is not offered: T5 overflows in it."""
    if precision == "auto":
        native = (
            torch.cuda.is_bf16_supported(including_emulation=False)
            if device.type == "cuda"
            else native_bfloat16()
        )
        return torch.bfloat16 if native else torch.float32
    return torch.bfloat16 if precision == "bfloat16" else torch.float32


def own_lexicon(recipe: Recipe) -> Path | None:
    """The oracle, if it is a lexicon and not the shipped one: the recipe's, or its starting model's."""
    if recipe.style.lexicon:
        return Path(recipe.style.lexicon)
    if recipe.style.function or not recipe.model.start:
        return None
    start = Path(recipe.model.start)
    manifest = Manifest.read(start)
    if manifest.own_function:
        raise SumtoneError(
            f"{start} was trained with a scoring function, which a model does not carry; "
            "set style.function or style.lexicon"
        )
    return start / LEXICON if manifest.own_lexicon else None


def oracle(recipe: Recipe) -> Oracle:
    if recipe.style.function:
        return function_oracle(recipe.style.function)
    return lexicon_oracle(Lexicon.load(own_lexicon(recipe)))


def starting_model(recipe: Recipe, corpus: Corpus, settings: dict[str, Any]) -> Seq2Seq:
    torch.manual_seed(recipe.seed)
    wanted, styles = recipe.model, recipe.style.classes
    provenance: dict[str, Any] = {
        "task": recipe.data.task,
        "recipe": settings,
        "own_lexicon": own_lexicon(recipe) is not None,
        "own_function": recipe.style.function is not None,
    }
    if wanted.start:
        model = Seq2Seq.load(Path(wanted.start))
        if model.manifest.styles != styles:
            raise SumtoneError(f"{wanted.start} knows {model.manifest.styles}; set style.classes to that")
        provenance["recipe"] = settings | {"started_from": model.manifest.recipe}
        model.manifest = model.manifest.model_copy(update=provenance)
        return model

    assert wanted.base is not None
    if wanted.base in TINY:
        texts = (text for each in examples_of(corpus.train) for text in (each.prompt.article, each.reference))
        backbone = Backbone.tiny(wanted.base, texts)
    else:
        backbone = Backbone.pretrained(wanted.base, wanted.revision)
    adapter = None
    if wanted.lora_rank and backbone.base:
        adapter = Adapter(rank=wanted.lora_rank, alpha=wanted.lora_alpha, encoder=wanted.lora_encoder)
    manifest = Manifest(
        kind="seq2seq",
        base=backbone.base,
        adapter=adapter,
        control=backbone.control(wanted.control, styles),
        framing=backbone.framing(wanted.instruction, wanted.max_source_tokens, wanted.max_summary_tokens),
        **provenance,
    )
    return Seq2Seq(backbone, manifest)
