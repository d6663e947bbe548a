"""A request's life: a place in the queue, a body of bounded size, and work only while its client waits."""

import asyncio
from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sumtone.server.access import READ_ONLY
from sumtone.server.replies import Reply, refusal, reported

_RETRY_SECONDS = 5


@dataclass(frozen=True)
class Limits:
    requests: int  # Those being read, waiting and running. With `body_bytes`, this bounds memory.
    body_bytes: int
    body_seconds: float = 120  # Or a stalled client would keep its place, and hold up a shutdown.


class Intake:
    def __init__(self, app: ASGIApp, limits: Limits) -> None:
        self._app, self._limits = app, limits
        self._admitted = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] in READ_ONLY:
            await self._app(scope, receive, send)
        elif refused := self._refusal(Headers(scope=scope)) or await self._admit(scope, receive, send):
            await refused(scope, receive, send)

    def _refusal(self, headers: Headers) -> Reply | None:
        if int(headers.get("content-length", 0)) > self._limits.body_bytes:
            return self._too_large()
        if self._admitted >= self._limits.requests:
            error = f"the queue is full; try again in {_RETRY_SECONDS} seconds"
            return refusal(503, error, {"Retry-After": str(_RETRY_SECONDS)})
        return None

    def _too_large(self) -> Reply:
        limit = f"{self._limits.body_bytes / 1e6:g} MB"
        return refusal(413, f"the request is over {limit}; send less, or start the server with --max-body")

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> Reply | None:
        self._admitted += 1
        try:
            body = await self._read(receive)
            if not isinstance(body, bytes):
                return body
            await self._answer(scope, body, receive, send)
        except Exception as error:  # Caught here, since uvicorn would log its message.
            return refusal(500, reported(error))
        finally:
            self._admitted -= 1
        return None

    async def _read(self, receive: Receive) -> bytes | Reply | None:
        """The body, or its refusal, or None if the client left. A chunked one declares no length."""
        body = bytearray()
        try:
            async with asyncio.timeout(self._limits.body_seconds):
                while (message := await receive())["type"] == "http.request":
                    body += message.get("body", b"")
                    if len(body) > self._limits.body_bytes:
                        return self._too_large()
                    if not message.get("more_body"):
                        return bytes(body)
        except TimeoutError:
            return refusal(408, "the body took too long to arrive; send it again", {"Connection": "close"})
        return None

    async def _answer(self, scope: Scope, body: bytes, receive: Receive, send: Send) -> None:
        """Run the route, and cancel it if the client leaves first."""
        unread: asyncio.Queue[Message] = asyncio.Queue()
        unread.put_nowait({"type": "http.request", "body": body})
        answering = False

        async def answer(message: Message) -> None:
            nonlocal answering
            answering = True
            await send(message)

        route = asyncio.ensure_future(self._app(scope, unread.get, answer))
        left = asyncio.ensure_future(receive())  # After the body, the only message is the disconnection.
        try:
            await asyncio.wait([route, left], return_when=asyncio.FIRST_COMPLETED)
        finally:
            left.cancel()
            if not answering:  # A finished reply also reads as a disconnection.
                route.cancel()
        await asyncio.wait([route])
        if not route.cancelled():
            route.result()
