"""From a recipe to the model it starts from, on its device."""

from pathlib import Path
from typing import Any

import torch

from sumtone.errors import SumtoneError
from sumtone.models import int8
from sumtone.models.backbone import TINY, Backbone
from sumtone.models.pointer.model import PointerGenerator, control_of, framing_of
from sumtone.models.pointer.vocabulary import Vocabulary
from sumtone.models.seq2seq import Seq2Seq
from sumtone.scorers.formality import Lexicon
from sumtone.scorers.precision import native_bfloat16
from sumtone.store.manifest import EDITOR, LEXICON, Adapter, Manifest, Pointer
from sumtone.training.corpus import Corpus, examples_of
from sumtone.training.oracle import Oracle, function_oracle, lexicon_oracle
from sumtone.training.recipe import POINTER, Recipe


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
    if precision == "int8" and (device.type != "cpu" or not int8.available()):
        raise SumtoneError("int8 training needs an x86 processor; pass --set precision=auto")
    return {"float32": torch.float32, "bfloat16": torch.bfloat16, "int8": torch.int8}[precision]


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


def companions(recipe: Recipe) -> dict[str, Path]:
    """The files that are copied into the model, by their names there."""
    found = {LEXICON: lexicon} if (lexicon := own_lexicon(recipe)) else {}
    # A model that is taught the registers itself, or to restyle, has no use for its start's editor.
    taught = "control" in recipe.model.model_fields_set and recipe.model.control != "none"
    if recipe.model.start and recipe.data.task == "summarize" and not taught:
        editor = Path(recipe.model.start) / EDITOR
        found |= {EDITOR: editor} if editor.is_file() else {}
    return found


def oracle(recipe: Recipe) -> Oracle:
    if recipe.style.function:
        return function_oracle(recipe.style.function)
    return lexicon_oracle(Lexicon.load(own_lexicon(recipe)))


def starting_model(recipe: Recipe, corpus: Corpus, settings: dict[str, Any]) -> Seq2Seq | PointerGenerator:
    torch.manual_seed(recipe.seed)
    wanted, styles = recipe.model, recipe.style.classes
    provenance: dict[str, Any] = {
        "task": recipe.data.task,
        "recipe": settings,
        "own_lexicon": own_lexicon(recipe) is not None,
        "own_function": recipe.style.function is not None,
    }
    start = Manifest.read(Path(wanted.start)) if wanted.start else None
    covering = [name for name, stage in recipe.stages.items() if stage.coverage]
    if covering and not (start.pointer if start else wanted.base == POINTER):
        raise SumtoneError(f"only the {POINTER} has coverage; remove stages.{covering[0]}.coverage")
    if start:
        return _continued(recipe, start, provenance | {"recipe": settings | {"started_from": start.recipe}})

    assert wanted.base is not None
    texts = (text for each in examples_of(corpus.train) for text in (each.prompt.article, each.reference))
    if wanted.base == POINTER:
        manifest = Manifest(
            kind="pointer",
            base=None,
            adapter=None,
            pointer=Pointer(**wanted.model_dump(include=set(Pointer.model_fields))),
            control=control_of(wanted.control, styles),
            framing=framing_of(wanted.max_source_tokens, wanted.max_summary_tokens),
            **provenance,
        )
        return PointerGenerator(Vocabulary.of(dict.fromkeys(texts), wanted.vocabulary_size), manifest)

    tiny = wanted.base in TINY
    backbone = (
        Backbone.tiny(wanted.base, texts) if tiny else Backbone.pretrained(wanted.base, wanted.revision)
    )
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


def _continued(recipe: Recipe, start: Manifest, changes: dict[str, Any]) -> Seq2Seq | PointerGenerator:
    """Every model has its indicators, used or not, so a recipe may move them."""
    wanted = recipe.model
    if start.styles != recipe.style.classes:
        raise SumtoneError(f"{wanted.start} knows {start.styles}; set style.classes to that")
    if "control" in wanted.model_fields_set:
        changes = changes | {"control": start.control.model_copy(update={"placement": wanted.control})}
    kind = PointerGenerator if start.pointer else Seq2Seq
    return kind.load(Path(str(wanted.start)), start.model_copy(update=changes))
