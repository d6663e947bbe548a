"""The two stored files: the organiser's key, and the answers that a page saves."""

import json
from pathlib import Path
from typing import Annotated, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from sumtone.errors import SumtoneError, first_line
from sumtone.experiments.study.questions import QUESTIONS, REGISTERS, SCALE
from sumtone.store.formats import Format
from sumtone.text.files import read_text

KEY_FORMAT = Format("sumtone-study-key", 1)
ANSWERS_FORMAT = Format("sumtone-study-answers", 1)
KEY, PAGES, ANSWERS = "key.json", "pages", "answers"

_Rating = Annotated[int, Field(strict=True, ge=SCALE[0], le=SCALE[-1])]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True)


_Stored = TypeVar("_Stored", bound=_Part)


class Task(_Part):
    """One document on one page."""

    document: str
    # For each summary in the order shown, the systems and registers that wrote exactly that text.
    summaries: list[list[tuple[str, str]]]
    # The options of the attention question, counted from 1, that were among the summaries.
    seen: list[int]


class Page(_Part):
    rater: int
    tasks: list[Task]


class Key(_Part):
    seed: int
    min_seconds: int
    systems: list[str] = Field(min_length=1)
    domains: dict[str, str]  # By document.
    pages: dict[str, Page]  # By a digest of the page, which its answers repeat.

    @model_validator(mode="after")
    def _every_page_has_every_variant(self) -> Self:
        variants = sorted((system, register) for system in self.systems for register in REGISTERS)
        for page in self.pages.values():
            if sorted(task.document for task in page.tasks) != sorted(self.domains) or any(
                sorted(variant for summary in task.summaries for variant in summary) != variants
                for task in page.tasks
            ):
                raise ValueError(f"rater {page.rater}'s page does not fit the documents and systems")
        return self


class Answer(_Part):
    task: int = Field(strict=True, ge=1)
    seconds: float = Field(strict=True, ge=0, allow_inf_nan=False)
    ratings: list[dict[str, _Rating]]  # In the order shown.
    seen: list[int]

    @model_validator(mode="after")
    def _every_question_is_answered(self) -> Self:
        if any(ratings.keys() != QUESTIONS.keys() for ratings in self.ratings):
            raise ValueError(f"each summary needs a rating for {', '.join(QUESTIONS)}")
        return self


class Answers(_Part):
    page: str
    answers: list[Answer]


def key_text(key: Key) -> str:
    return json.dumps(KEY_FORMAT.stamp() | key.model_dump()) + "\n"


def read_key(study: Path) -> Key:
    if not (study / KEY).is_file():
        lack = f"has no {KEY}" if study.is_dir() else "is not a folder"
        raise SumtoneError(f"{study} {lack}; give the folder that `sumtone study export` wrote")
    return _read(study / KEY, KEY_FORMAT, Key, "restore it, or export the same input into a new folder")


def read_answers(path: Path, key: Key) -> Answers:
    """The answers to one of this study's pages."""
    remedy = "ask the rater to save the answers again"
    if path.suffix.lower() in (".html", ".htm"):
        raise SumtoneError(f"{path} is a page, not its answers; ask for the file that its Save button writes")
    saved = _read(path, ANSWERS_FORMAT, Answers, remedy)
    if saved.page not in key.pages:
        raise SumtoneError(f"{path} answers another study; move it to that study's folder")
    waiting = dict(enumerate(key.pages[saved.page].tasks, start=1))
    for answer in saved.answers:
        task = waiting.pop(answer.task, None)
        if task is None or len(answer.ratings) != len(task.summaries):
            raise SumtoneError(f"{path} is damaged (document {answer.task} does not fit its page); {remedy}")
    return saved


def _read(path: Path, expected: Format, model: type[_Stored], remedy: str) -> _Stored:
    try:
        fields = json.loads(read_text(path))
        expected.check(fields, path)
        return model.model_validate(fields)
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"]))
        cause = f"{where}{': ' * bool(where)}{problem['msg'].removeprefix('Value error, ')}"
        raise SumtoneError(f"{path} is damaged ({cause}); {remedy}") from error
    except (ValueError, RecursionError) as error:
        raise SumtoneError(f"{path} is damaged or is not JSON ({first_line(error)}); {remedy}") from error
