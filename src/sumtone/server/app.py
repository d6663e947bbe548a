"""The application: routes and pages, behind the guard and the intake."""

from importlib.metadata import version
from typing import Any

from fastapi import FastAPI
from starlette.middleware import Middleware

from sumtone.pipeline.summarizer import DOCUMENTS_A_BATCH
from sumtone.server.access import Access, Guard
from sumtone.server.engine import Engine
from sumtone.server.intake import Intake, Limits
from sumtone.server.pages import page_routes
from sumtone.server.replies import explain_errors
from sumtone.server.routes import api_routes
from sumtone.server.schemas import Health
from sumtone.server.worker import Worker


class Service:
    """An ASGI `app`, and the threads that work for it until `close`."""

    def __init__(self, engine: Engine, access: Access, limits: Limits) -> None:
        self.models, self.reader = Worker(DOCUMENTS_A_BATCH), Worker()
        self.app = app = FastAPI(
            title="sumtone",
            version=version("sumtone"),
            description="Summaries in the register you ask for, checked against their source.",
            docs_url=None,  # Both of FastAPI's pages load their scripts from a CDN.
            redoc_url=None,
            # Under OpenTelemetry, FastAPI would export errors' messages, which can quote a document.
            telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
            middleware=[Middleware(Guard, access), Middleware(Intake, limits)],
            generate_unique_id_function=lambda route: route.name,
        )
        explain_errors(app)
        app.include_router(api_routes(engine, self.models, self.reader))
        app.include_router(page_routes(engine, limits))

        @app.get("/healthz")
        async def health() -> Health:
            """Answers once the models are loaded, however busy they are. It needs no key."""
            return Health(status="ok")

        document = _described(app.openapi(), engine, access)
        app.openapi = lambda: document  # type: ignore[method-assign]

    def close(self) -> None:
        self.reader.close()
        self.models.close()


def _described(document: dict[str, Any], engine: Engine, access: Access) -> dict[str, Any]:
    """The OpenAPI document, with what only this server knows: its registers, and whether it has a key."""
    registers = {
        "SummarizeRequest": engine.summary_styles,
        "SummarizeFileRequest": engine.summary_styles,
        "RestyleRequest": engine.rewrite_styles,
    }
    for name, styles in registers.items():
        field = document["components"]["schemas"][name]["properties"]["formality"]
        field.get("anyOf", [field])[0]["enum"] = [*styles, "all"]
    if access.key:
        document["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        for methods in document["paths"].values():
            methods.get("post", {})["security"] = [{"key": []}]
    return document
