"""The bodies of requests and replies, as the OpenAPI document shows them."""

from typing import Annotated, Literal

from fastapi import UploadFile
from pydantic import BaseModel, ConfigDict, Field

from sumtone.pipeline.audit import Audited
from sumtone.pipeline.result import Summary
from sumtone.server.engine import Scored
from sumtone.text.documents import Failure

_EXAMPLE = (
    "The council closed the old bridge on Monday after engineers found deep cracks in two of its piers. "
    "Repairs will cost 40,000 pounds and take six weeks. Buses will use the ring road until the work ends. "
    "Irena Voss, who leads the council, apologised to local traders."
)

Text = Annotated[str, Field(description="The text itself, never a path or URL.", examples=[_EXAMPLE])]
_REGISTER = "One of the model's registers, or all of them."
Formality = Annotated[
    str | None, Field(max_length=100, description=f"{_REGISTER} By default, the middle one.")
]
MaxWords = Annotated[
    int | None, Field(ge=1, le=1_000_000, description="Come close to this many words, and never pass it.")
]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class SummarizeRequest(_Request):
    text: Text
    formality: Formality = None
    max_words: MaxWords = None


class SummarizeFileRequest(_Request):
    model_config = ConfigDict(strict=False)  # A form's numbers arrive as text.

    file: UploadFile = Field(description="Text, Markdown, HTML, PDF, Word, mail, or a table of documents.")
    formality: Formality = None
    max_words: MaxWords = None


class RestyleRequest(_Request):
    text: Text
    formality: str = Field(max_length=100, description=_REGISTER, examples=["all"])


class FormalityRequest(_Request):
    texts: list[Annotated[str, Field(max_length=10_000)]] = Field(
        min_length=1,
        max_length=1000,
        description="The texts to score.",
        examples=[["We regret the delay.", "yeah sorry, running late"]],
    )


class SupportRequest(_Request):
    text: Text
    summary: str = Field(description="Any summary of that text.", examples=["Repairs will take two weeks."])


class Summaries(BaseModel):
    results: list[Summary] = Field(description="One for each register.")


class Extracted(BaseModel):
    """A document in an uploaded file."""

    id: str | int
    text: str = Field(description="What the evidence offsets point into.")


class FileSummaries(BaseModel):
    results: list[Summary | Failure] = Field(description="One for each document and register.")
    documents: list[Extracted] = Field(description="Those that were summarized, in the same order.")


class FormalityScores(BaseModel):
    results: list[Scored] = Field(description="One for each text.")


class SupportScores(BaseModel):
    results: list[Audited] = Field(description="Always one.")


class Health(BaseModel):
    status: Literal["ok"]


class Error(BaseModel):
    error: str = Field(description="The cause, in one line.")
