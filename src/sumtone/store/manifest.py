"""A saved model: a folder with a JSON manifest and one safetensors file."""

import json
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from sumtone.errors import SumtoneError, first_line
from sumtone.store.atomic import atomic_file
from sumtone.store.formats import Format

MODEL_FORMAT = Format("sumtone-model", 1)
MANIFEST = "manifest.json"
WEIGHTS = "weights.safetensors"
LEXICON = "lexicon.safetensors"
EDITOR = "editor.safetensors"  # Beside a summarizer, it puts the neutral summary into the other registers.

Placement = Literal["symmetric", "single", "prefix", "none"]
Task = Literal["summarize", "restyle"]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True)


class Base(_Part):
    """The pretrained model that the weights apply to."""

    name: str
    revision: str | None


class Adapter(_Part):
    rank: int = Field(gt=0)
    alpha: float
    encoder: bool


class Pointer(_Part):
    """A pointer-generator's sizes. Its words are in the folder's vocabulary.json."""

    embedding_size: int = Field(gt=0)
    hidden_size: int = Field(gt=0)
    min_summary_tokens: int = Field(ge=0)


class Control(_Part):
    """How a style is asked for (Chawla et al., section 4.2)."""

    placement: Placement
    # From the highest oracle score to the lowest; each with its opening and closing token.
    indicators: dict[str, tuple[int, int]] = Field(min_length=1)


class Framing(_Part):
    """The token ids that the network expects around a document and a summary."""

    source_start: list[int]
    source_end: list[int]
    decoder_start: list[int] = Field(min_length=1)
    end: int
    window: int = Field(gt=0)
    max_summary_tokens: int = Field(gt=0)


class Manifest(_Part):
    kind: Literal["seq2seq", "pointer"]
    task: Task = "summarize"
    base: Base | None  # None: trained from scratch, so the folder has its own config and tokenizer.
    adapter: Adapter | None  # None: every weight was trained.
    pointer: Pointer | None = None
    control: Control
    framing: Framing
    own_lexicon: bool
    own_function: bool = False  # The oracle was the user's code, which a model neither carries nor imports.
    recipe: dict[str, Any]

    @model_validator(mode="after")
    def _sizes_of_its_kind(self) -> Self:
        if (self.kind == "pointer") != (self.pointer is not None):
            raise ValueError("only a pointer-generator has pointer, and each has it")
        return self

    @property
    def styles(self) -> list[str]:
        return list(self.control.indicators)

    def write(self, folder: Path) -> None:
        with atomic_file(folder / MANIFEST) as scratch:
            fields = MODEL_FORMAT.stamp() | self.model_dump(mode="json")
            scratch.write_text(json.dumps(fields, indent=2) + "\n", encoding="utf-8")

    @classmethod
    def read(cls, folder: Path, task: Task | None = None) -> "Manifest":
        """With `task`, a model that was trained for the other one is refused."""
        path = folder / MANIFEST
        if not path.is_file():
            lack = f"has no {MANIFEST}" if folder.is_dir() else "is not a folder"
            raise SumtoneError(f"{folder} {lack}; give a model folder that `sumtone train` wrote")
        try:
            fields = json.loads(path.read_bytes())
            MODEL_FORMAT.check(fields, path)
            manifest = cls.model_validate(fields)
        except ValidationError as error:
            problem = error.errors()[0]
            raise damaged(path, f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}") from error
        except (OSError, ValueError) as error:
            raise damaged(path, first_line(error)) from error
        if task and task != manifest.task:
            raise SumtoneError(
                f'{folder} was trained to {manifest.task}; give a model with data.task = "{task}"'
            )
        return manifest


def damaged(path: Path, cause: str) -> SumtoneError:
    return SumtoneError(f"{path} is damaged ({cause}); restore it from a copy, or train again")


def style_signs(styles: list[str]) -> dict[str, int]:
    """The direction in which each style moves the oracle: the first up, the last down (Eq. 7)."""
    return {style: (style == styles[0]) - (style == styles[-1]) for style in styles}
