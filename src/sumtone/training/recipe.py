"""Recipes: TOML files that say what to train, checked in full before any work starts."""

import difflib
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Discriminator, Field, Tag, ValidationError
from pydantic import model_validator as validator

from sumtone.errors import SumtoneError
from sumtone.store.assets import RECIPES
from sumtone.store.formats import Format
from sumtone.store.manifest import Placement, Task
from sumtone.text.files import read_text

RECIPE_FORMAT = Format("sumtone-recipe", 1)

Count = Annotated[int, Field(gt=0)]
Positive = Annotated[float, Field(gt=0)]
NonNegative = Annotated[float, Field(ge=0)]
Share = Annotated[float, Field(ge=0, le=1)]
Name = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_-]*$")]
Function = Annotated[str, Field(pattern=r"^\w[\w.]*:\w+$")]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)


class Model(_Table):
    base: str | None = None
    revision: str | None = None
    start: str | None = None
    control: Placement = "prefix"
    instruction: str = ""
    lora_rank: Annotated[int, Field(ge=0)] = 16
    lora_alpha: Positive = 32.0
    lora_encoder: bool = False
    max_source_tokens: Annotated[int, Field(ge=16)] = 1024
    max_summary_tokens: Count = 160

    @validator(mode="after")
    def _one_origin(self) -> Self:
        if (self.base is None) == (self.start is None):
            raise ValueError("set either base (a pretrained model) or start (a model that sumtone trained)")
        if self.start and (others := sorted(self.model_fields_set - {"start"})):
            raise ValueError(f"start brings its own settings; remove {', '.join(others)}")
        return self


class Data(_Table):
    train: str
    validation: str
    task: Task = "summarize"
    article_field: str = "article"
    summary_field: str = "summary"


class Style(_Table):
    classes: Annotated[list[Name], Field(min_length=3, max_length=3)] = ["formal", "neutral", "informal"]
    lexicon: str | None = None
    function: Function | None = None
    thresholds: Annotated[list[float], Field(min_length=2, max_length=2)] | None = None
    quantiles: Annotated[list[Share], Field(min_length=2, max_length=2)] = [0.59, 0.70]

    @validator(mode="after")
    def _consistent(self) -> Self:
        if self.lexicon and self.function:
            raise ValueError("an axis has one oracle; set either lexicon or function")
        if len(set(self.classes)) < len(self.classes) or "all" in self.classes:
            raise ValueError('classes must differ from each other and from "all"')
        if any(pair != sorted(pair) for pair in (self.thresholds or [], self.quantiles)):
            raise ValueError("give the lower of two thresholds or quantiles first")
        return self


class _Reward(_Table):
    weight: float = 1.0


class FormalityReward(_Reward):
    name: Literal["formality", "style"]
    guarded: bool = False
    direction: str | None = None


class OverlapReward(_Reward):
    name: Literal["rouge1", "rouge2", "rougeL"]


class SaliencyReward(_Reward):
    name: Literal["rougesal"]
    model: str | None = None


class EntailReward(_Reward):
    name: Literal["entail"]
    model: str | None = None
    premise: Literal["reference", "document"] = "reference"
    unit: Literal["sentence", "summary", "pairs"] = "sentence"
    length_factor: Literal["uncapped", "capped", "none"] = "uncapped"


class OwnReward(_Reward):
    name: Function


def _reward_kind(table: Any) -> str | None:
    name = table.get("name") if isinstance(table, dict) else getattr(table, "name", None)
    if not isinstance(name, str):
        return None
    kinds = {"style": "formality", "rouge1": "overlap", "rouge2": "overlap", "rougeL": "overlap"}
    return "<own>" if ":" in name else f"<{kinds.get(name, name)}>"


RewardSettings = Annotated[
    Annotated[FormalityReward, Tag("<formality>")]
    | Annotated[OverlapReward, Tag("<overlap>")]
    | Annotated[SaliencyReward, Tag("<rougesal>")]
    | Annotated[EntailReward, Tag("<entail>")]
    | Annotated[OwnReward, Tag("<own>")],
    Discriminator(
        _reward_kind,
        custom_error_type="reward",
        custom_error_message="a reward is formality, style, rouge1, rouge2, rougeL, rougesal, entail "
        "or module:function",
    ),
    BeforeValidator(lambda given: {"name": given} if isinstance(given, str) else given),
]

_RL_KEYS = {"combine", "mix", "baseline", "samples", "kl", "max_rouge_drop", "max_repetition_rise"}


class Stage(_Table):
    """Cross-entropy; with rewards, mixed reinforcement learning."""

    steps: Count | None = None
    epochs: Positive | None = None
    minutes: Positive | None = None
    subset: Count | None = None
    batch_size: Count = 4
    learning_rate: Positive = 5e-4
    schedule: Literal["linear", "constant"] = "linear"
    warmup_steps: Annotated[int, Field(ge=0)] = 0
    weight_decay: NonNegative = 0.0
    max_grad_norm: Positive = 1.0
    dropout: bool = True
    validate_every: Count = 200
    validation_documents: Count | None = None
    checkpoint_every: Count = 50

    rewards: list[RewardSettings] = []
    combine: Literal["alternate", "sum"] = "alternate"
    mix: Share = 0.9
    baseline: Literal["zero", "greedy", "group"] = "group"
    samples: Count = 4
    kl: NonNegative = 0.0
    max_rouge_drop: NonNegative = 1.0
    max_repetition_rise: NonNegative = 0.01

    @validator(mode="after")
    def _consistent(self) -> Self:
        if not (self.steps or self.epochs or self.minutes):
            raise ValueError("set a budget: steps, epochs or minutes")
        if not self.rewards and (idle := sorted(self.model_fields_set & _RL_KEYS)):
            raise ValueError(f"without rewards there is no use for {', '.join(idle)}")
        if self.rewards and self.baseline == "group" and self.samples < 2:
            raise ValueError("the group baseline needs samples = 2 or more")
        if len({reward.name for reward in self.rewards}) < len(self.rewards):
            raise ValueError("list each reward once")
        if self.combine == "alternate" and any(reward.weight != 1 for reward in self.rewards):
            raise ValueError('a reward\'s weight needs combine = "sum"')
        return self


class Recipe(_Table):
    format_version: Count = 1
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    model: Model
    data: Data
    style: Style = Style()
    stages: Annotated[dict[Name, Stage], Field(min_length=1)]

    @validator(mode="after")
    def _known_directions(self) -> Self:
        for name, stage in self.stages.items():
            for reward in stage.rewards:
                if isinstance(reward, FormalityReward) and reward.direction not in (
                    None,
                    *self.style.classes,
                ):
                    raise ValueError(f"stages.{name}.rewards: direction must be one of style.classes")
        return self


def bundled_recipes() -> list[str]:
    return sorted(path.stem for path in RECIPES.glob("*.toml"))


def load_recipe(name: str, overrides: Sequence[str] = ()) -> Recipe:
    """Read a bundled recipe or a TOML file, and apply `key=value` overrides."""
    path = RECIPES / f"{name}.toml" if name in bundled_recipes() else Path(name)
    if not path.is_file():
        raise SumtoneError(f"no recipe {name}; give a TOML file or one of: {', '.join(bundled_recipes())}")
    try:
        tables = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise SumtoneError(f"{name} is not valid TOML: {error}") from error
    _anchor_paths(tables, path.parent)
    for override in overrides:
        _override(tables, override)
    RECIPE_FORMAT.check({"format_version": 1} | tables | {"format": RECIPE_FORMAT.name}, path)
    tables.setdefault("data", {})  # So that an error names the keys to set.
    try:
        return Recipe.model_validate(tables)
    except ValidationError as error:
        raise SumtoneError(f"recipe {name}: " + "; ".join(map(_describe, error.errors()))) from error


def _anchor_paths(table: Any, folder: Path) -> None:
    """Make paths relative to the recipe's folder. A name that is not there may be a hub model, and stays."""
    for key, value in table.items() if isinstance(table, dict) else enumerate(table):
        if isinstance(value, dict | list):
            _anchor_paths(value, folder)
        elif key in ("train", "validation", "lexicon", "start", "base", "model") and isinstance(value, str):
            path = folder / Path(value).expanduser()
            if path.exists() or key not in ("base", "model"):
                table[key] = str(path)


def _override(tables: dict[str, Any], override: str) -> None:
    key, equals, text = override.partition("=")
    if not equals:
        raise SumtoneError(f"--set {override} has no value; write key=value, as in stages.rl.steps=100")
    *parents, last = key.strip().split(".")
    for parent in parents:
        tables = tables.setdefault(parent, {})
        if not isinstance(tables, dict):
            raise SumtoneError(f"--set {key}: {parent} is not a table; set {parent} as a whole")
    try:
        tables[last] = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        tables[last] = text  # The shell has removed a string's quotes.


def _describe(problem: Any) -> str:
    parts = [str(part) for part in problem["loc"] if not str(part).startswith(("<", "["))]
    key = ".".join(parts)
    if problem["type"] == "extra_forbidden":
        tables = (Recipe, Model, Data, Style, Stage, FormalityReward, EntailReward)
        known = {name for table in tables for name in table.model_fields} - {parts[-1]}
        close = difflib.get_close_matches(parts[-1], known, n=1, cutoff=0.75)
        return f"unknown key {key}" + (f" (did you mean {close[0]}?)" if close else "")
    if problem["type"] == "missing":
        return f"{key} is missing (add it, or pass --set {key}=...)"
    message = str(problem["msg"]).removeprefix("Value error, ")
    given = "" if isinstance(problem["input"], dict) else f", not {problem['input']!r}"
    return f"{key}: {message}{given}" if key else message
