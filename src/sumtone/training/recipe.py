"""What a recipe may say."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Discriminator, Field, Tag
from pydantic import model_validator as validator

from sumtone.store.manifest import Placement, Task

Count = Annotated[int, Field(gt=0)]
Positive = Annotated[float, Field(gt=0)]
NonNegative = Annotated[float, Field(ge=0)]
Share = Annotated[float, Field(ge=0, le=1)]
Name = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_-]*$")]
Function = Annotated[str, Field(pattern=r"^\w[\w.]*:\w+$")]

POINTER = "pointer-generator"
_POINTER_KEYS = {"min_summary_tokens", "vocabulary_size", "embedding_size", "hidden_size"}
_PRETRAINED_KEYS = {"revision", "instruction", "lora_rank", "lora_alpha", "lora_encoder"}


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
    min_summary_tokens: Annotated[int, Field(ge=0)] = 0
    vocabulary_size: Count = 50_000
    embedding_size: Count = 128
    hidden_size: Count = 256

    @validator(mode="after")
    def _one_origin(self) -> Self:
        if (self.base is None) == (self.start is None):
            raise ValueError("set either base (a pretrained model) or start (a model that sumtone trained)")
        if self.start and (others := sorted(self.model_fields_set - {"start", "control"})):
            raise ValueError(f"start brings its own settings; remove {', '.join(others)}")
        foreign = _PRETRAINED_KEYS if self.base == POINTER else _POINTER_KEYS
        if idle := sorted(self.model_fields_set & foreign):
            raise ValueError(f"{self.base} has no use for {', '.join(idle)}")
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


class SupportReward(_Reward):
    name: Literal["support"]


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
    | Annotated[SupportReward, Tag("<support>")]
    | Annotated[OwnReward, Tag("<own>")],
    Discriminator(
        _reward_kind,
        custom_error_type="reward",
        custom_error_message="a reward is formality, style, rouge1, rouge2, rougeL, rougesal, entail, "
        "support or module:function",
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
    coverage: NonNegative = 0.0
    keep: Literal["best", "last"] = "best"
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
    precision: Literal["auto", "float32", "bfloat16", "int8"] = "auto"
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
