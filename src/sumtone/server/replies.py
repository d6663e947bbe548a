"""JSON replies, and the one form that every error takes: `{"error": "cause; remedy"}`."""

import json
import sys
import traceback
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from sumtone.errors import SumtoneError

_PROBLEMS_NAMED = 5


class Reply(JSONResponse):
    def render(self, content: Any) -> bytes:
        # In ASCII, since a text may have a lone surrogate, which UTF-8 cannot hold.
        return json.dumps(content, separators=(",", ":")).encode()


def refusal(status: int, error: str, headers: Mapping[str, str] | None = None) -> Reply:
    return Reply({"error": error}, status, headers)


def reported(error: BaseException) -> str:
    """Log where an unexpected error arose, and say what a client may be told.

    Its message is left out of both, since it can quote a document, and in a batch another client's.
    """
    kind = type(error).__name__
    frames = "".join(traceback.format_tb(error.__traceback__))
    print(f"error: a request failed with {kind}\n{frames}", end="", file=sys.stderr, flush=True)
    return f"sumtone failed on this input ({kind}); the server's log shows where"


def explain_errors(app: FastAPI) -> None:
    @app.exception_handler(SumtoneError)
    async def bad_input(request: Request, error: SumtoneError) -> Reply:
        return refusal(422, str(error))

    @app.exception_handler(RequestValidationError)
    async def bad_fields(request: Request, error: RequestValidationError) -> Reply:
        # FastAPI's own reply would repeat the whole input.
        return refusal(422, "; ".join(map(_problem, error.errors()[:_PROBLEMS_NAMED])))

    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> Reply:
        if error.status_code == 400:  # FastAPI's status for a body that it could not parse.
            undecoded = isinstance(error.__cause__, UnicodeError)
            return refusal(422, "the body is not UTF-8" if undecoded else f"malformed body: {error.detail}")
        if error.status_code in (404, 405):
            return refusal(error.status_code, "no such route and method; /docs lists them", error.headers)
        return refusal(error.status_code, error.detail, error.headers)


def _problem(problem: Mapping[str, Any]) -> str:
    field = ".".join(str(part)[:40] for part in problem["loc"][1:])
    if problem["type"] == "json_invalid":
        return f"the body is not valid JSON ({problem['ctx']['error']}, character {field})"
    if not field:
        return "the body must be a JSON object, sent with Content-Type: application/json"
    if problem["type"] == "extra_forbidden":
        return f"{field}: this route has no such field"
    if field == "file":
        return "file: send the file's content, as multipart/form-data"
    return f"{field}: {problem['msg'][0].lower()}{problem['msg'][1:]}"
