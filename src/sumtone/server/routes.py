"""The API's routes. They check a request and hand it to a worker, so the event loop stays free."""

import asyncio
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, File, HTTPException

from sumtone.errors import SumtoneError
from sumtone.pipeline.audit import audited
from sumtone.pipeline.result import Summary, json_fields, requested_styles
from sumtone.pipeline.summarizer import Order
from sumtone.scorers.support import Grounds
from sumtone.server import schemas
from sumtone.server.engine import Engine, score_formality
from sumtone.server.replies import Reply, reported
from sumtone.server.uploads import uploaded_documents
from sumtone.server.worker import Worker
from sumtone.text.documents import Document, Failure, is_blank
from sumtone.text.limits import check_length

# For a text whose every sentence goes through a network, while all other requests wait.
MAX_DRAFT_WORDS = 5000

_ERRORS = {
    401: "The server has an API key, and the request lacks it.",
    403: "The Host or Origin header is foreign.",
    408: "The body stalled.",
    413: "The body is too large.",
    422: "The request is wrong, or the document cannot be read.",
    500: "sumtone failed on this input.",
    501: "The server was started without the model that the route needs.",
    503: "The queue is full. Retry-After says how many seconds to wait.",
}


def api_routes(engine: Engine, models: Worker, reader: Worker) -> APIRouter:
    """`models` runs the networks. `reader` does the rest, on one thread since PDFium allows no more."""
    errors: dict[int | str, dict[str, Any]] = {
        status: {"model": schemas.Error, "description": meaning} for status, meaning in _ERRORS.items()
    }
    router = APIRouter(prefix="/v1", responses=errors)

    @router.post("/summarize", response_model=schemas.Summaries)
    async def summarize(request: schemas.SummarizeRequest) -> Reply:
        """Summarize a text in one register, or in all."""
        styles = requested_styles(engine.summary_styles, request.formality)
        document = Document(0, await asyncio.to_thread(_checked, request.text, "text"))
        summaries = await models.batched(engine.summarize, Order(document, styles, request.max_words))
        return _results(map(json_fields, summaries))

    async def outcome(
        item: Document | Failure, styles: list[str], limit: int | None
    ) -> list[Summary] | Failure:
        if isinstance(item, Failure):
            return item
        try:
            return await models.batched(engine.summarize, Order(item, styles, limit))
        except Exception as error:
            return Failure(item.id, str(error) if isinstance(error, SumtoneError) else reported(error))

    @router.post("/summarize/file", response_model=schemas.FileSummaries)
    async def summarize_file(request: Annotated[schemas.SummarizeFileRequest, File()]) -> Reply:
        """Summarize each document in an uploaded file. The reply also has the text that was extracted."""
        styles = requested_styles(engine.summary_styles, request.formality)
        content = await request.file.read()
        items = await reader.alone(lambda: uploaded_documents(request.file.filename, content))
        outcomes = await asyncio.gather(*(outcome(item, styles, request.max_words) for item in items))
        results: list[dict[str, Any]] = []
        documents = []
        for item, found in zip(items, outcomes, strict=True):
            if isinstance(found, Failure):
                results.append(asdict(found))
            elif isinstance(item, Document):
                results += map(json_fields, found)
                documents.append({"id": item.id, "text": item.text})
        if not documents:
            raise SumtoneError(results[0]["error"])
        return Reply({"results": results, "documents": documents})

    @router.post("/restyle", response_model=schemas.Summaries)
    async def restyle(request: schemas.RestyleRequest) -> Reply:
        """Rewrite a text in a register, without shortening it. `summary` is the whole rewritten text."""
        if (restyler := engine.restyler) is None:
            raise HTTPException(501, "this server has its own --model; to restyle, also give it --restyler")
        requested_styles(engine.rewrite_styles, request.formality)
        text = await asyncio.to_thread(_draft, request.text, "text")
        rewrites = await models.alone(lambda: restyler.restyle_many([text], request.formality))
        return _results(map(json_fields, rewrites))

    @router.post("/score/formality", response_model=schemas.FormalityScores)
    async def formality(request: schemas.FormalityRequest) -> Reply:
        """Score each text's formality by the lexicon and by the judge. Higher is more formal."""
        return _results(map(asdict, await reader.alone(lambda: score_formality(request.texts))))

    @router.post("/score/support", response_model=schemas.SupportScores)
    async def support(request: schemas.SupportRequest) -> Reply:
        """Check each sentence of any summary against its source."""
        if (checker := engine.checker) is None:
            raise HTTPException(501, "this server does not check; start it without --no-check")
        document = Document(0, await asyncio.to_thread(_checked, request.text, "text"))
        summary = await asyncio.to_thread(_draft, request.summary, "summary")
        result = await models.alone(lambda: audited(document, Grounds(document.text), summary, checker))
        return _results([asdict(result)])

    return router


def _results(results: Iterable[Mapping[str, Any]]) -> Reply:
    return Reply({"results": list(results)})


def _checked(text: str, field: str) -> str:
    check_length(text, field)
    if is_blank(text):
        raise SumtoneError(f"{field} is empty; give some words")
    return text


def _draft(text: str, field: str) -> str:
    if len(text) > 20 * MAX_DRAFT_WORDS or len(text.split()) > MAX_DRAFT_WORDS:
        raise SumtoneError(
            f"{field} is over {MAX_DRAFT_WORDS:,} words or {20 * MAX_DRAFT_WORDS:,} characters; "
            "send it in parts"
        )
    return _checked(text, field)
