"""The two web pages and their files, each at a fixed address."""

import html
import json
from collections.abc import Awaitable, Callable
from pathlib import Path

from fastapi import APIRouter, Response

from sumtone.pipeline.result import requested_styles
from sumtone.server.engine import Engine
from sumtone.server.intake import Limits
from sumtone.store.assets import ASSETS

_HERE = Path(__file__).parent
# Not from `mimetypes`, which on Windows can call a script plain text, and a browser then refuses it.
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def page_routes(engine: Engine, limits: Limits) -> APIRouter:
    settings = {
        "summarize": _registers(engine.summary_styles),
        "restyle": _registers(engine.rewrite_styles) if engine.restyler else None,
        "maxBytes": limits.body_bytes,
        "example": (ASSETS / "example.txt").read_text(encoding="utf-8").strip(),
    }
    index = _template("index.html").replace("{{settings}}", html.escape(json.dumps(settings)))
    router = APIRouter(include_in_schema=False)
    router.get("/")(_constant(index, "text/html"))
    router.get("/docs")(_constant(_template("docs.html"), "text/html"))
    for file in (_HERE / "static").iterdir():
        if file.suffix in _TYPES:
            router.get(f"/static/{file.name}")(_constant(file.read_bytes(), _TYPES[file.suffix]))
    return router


def _registers(styles: list[str]) -> dict[str, object]:
    return {"styles": styles, "usual": requested_styles(styles, None)[0]}


def _template(name: str) -> str:
    return (_HERE / "templates" / name).read_text(encoding="utf-8")


def _constant(content: str | bytes, media_type: str) -> Callable[[], Awaitable[Response]]:
    async def route() -> Response:
        return Response(content, media_type=media_type)

    return route
