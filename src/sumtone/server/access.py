"""Who may call: the Host and Origin headers, and the API key."""

import ipaddress
import re
import secrets
from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sumtone.server.replies import Reply, refusal

KEY_VARIABLE = "SUMTONE_API_KEY"
# These serve only the pages and `/healthz`, which a browser must reach before it can be asked for the key.
READ_ONLY = ("GET", "HEAD")

_HOST = re.compile(r"(?:\[(?P<address>[0-9a-f:.]+)\]|(?P<name>[\w.-]+))(?::\d+)?")
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class Access:
    """`hosts` are the server's names, besides localhost and the address that a request arrives at."""

    key: str | None = None
    hosts: frozenset[str] = frozenset()


def host_name(header: str) -> str | None:
    """The name or address in a Host header, without its port."""
    found = _HOST.fullmatch(header.lower())
    return (found["address"] or found["name"]) if found else None


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Guard:
    """Any site open in the user's browser can send to loopback, and by DNS rebinding can read the reply."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refused = self._refusal(scope) if scope["type"] == "http" else None
        await (refused or self._app)(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> Reply | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        name = host_name(host)
        if not (name and (is_loopback(name) or name in self._access.hosts or name == scope["server"][0])):
            return refusal(403, "the Host header does not name this server; add the name with --allow-host")
        if any(
            each.lower() not in (f"http://{host}", f"https://{host}") for each in headers.getlist("origin")
        ):
            return refusal(403, "requests from other sites' pages are refused")
        if self._access.key and scope["method"] not in READ_ONLY:
            scheme, _, given = headers.get("authorization", "").partition(" ")
            right = secrets.compare_digest(given.strip().encode(), self._access.key.encode())
            if scheme.lower() != "bearer" or not right:
                error = "the API key is missing or wrong; send Authorization: Bearer KEY"
                return refusal(401, error, {"WWW-Authenticate": "Bearer"})
        return None
