"""What every request passes through, before any route is chosen.

A path is shut unless it is listed as open, so a route that is added later needs a token without its
author doing anything. No body is read until its sender is known, but for a small form of the board, which is only
handed back in the sign-in page.
"""

from __future__ import annotations

import contextlib
import os
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gatekit.live.storage import waiting
from gatekit.live.storage.database import StoreError
from gatekit.model.problems import LoadError
from gatekit.serve.board.kept import packed
from gatekit.serve.board.rendering import POLICY, refusal_page
from gatekit.serve.http import limits, logs
from gatekit.serve.http.bodies import bounded, read_form
from gatekit.serve.http.replies import Refusal
from gatekit.serve.http.service import Service, seen_by

OPEN = frozenset({"/health", "/sign-in"})

_BODY_BYTES = {"/api/v1/files": limits.UPLOAD_BYTES, "/upload": limits.UPLOAD_BYTES}
_BODY_BYTES |= dict.fromkeys(OPEN, limits.SIGN_IN_BYTES)
_HEADERS = {
    "Content-Security-Policy": POLICY,
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class Guard:
    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app = app
        self._service = service

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
        elif scope["type"] == "http":
            request, sessions = Request(scope), self._service.authenticator.sessions
            with waiting.from_now():
                await self._serve(request, receive, sessions.keeping(request, _with_headers(send)))

    async def _serve(self, request: Request, receive: Receive, send: Send) -> None:
        path = request.scope["path"]
        try:
            if not _is_api(path) and request.method not in ("GET", "HEAD"):
                _refuse_other_sites(request)
            actor = None
            if path not in OPEN:
                admit = self._service.authenticator.admit
                request.state.visitor = await admit(request, by_cookie=not _is_api(path), for_page=_is_page(path))
                actor = request.state.visitor.actor
                logs.note(actor=actor.id, role=actor.role)
            body = bounded(request, receive, _BODY_BYTES.get(path, limits.BODY_BYTES))
            with seen_by(actor):
                await self._app(request.scope, body, send)
        except ClientDisconnect:
            pass
        except Exception as error:
            response = await self._refusing(request, receive, _as_refusal(error))
            await response(request.scope, receive, send)

    async def _refusing(self, request: Request, receive: Receive, refusal: Refusal) -> Response:
        if not _is_page(request.scope["path"]):
            return refusal.as_json()
        has_lost_form = refusal.status == 401 and (request.method, request.scope["path"]) == ("POST", "/act")
        kept = await _kept_form(request, receive) if has_lost_form else None
        return refusal_page(request, self._service.workflow, refusal, kept)


async def _kept_form(request: Request, receive: Receive) -> str:
    """Empty if it is too long, or no form."""
    with contextlib.suppress(Refusal, HTTPException, ClientDisconnect):
        return packed(await read_form(Request(request.scope, bounded(request, receive, limits.KEPT_FORM_BYTES))))
    return ""


def _is_api(path: str) -> bool:
    """No cookie counts here, so no other site can make a browser call it."""
    return path.startswith("/api/") or path == "/metrics"


def _is_page(path: str) -> bool:
    return not _is_api(path) and path not in ("/health", "/openapi.json")


def _refuse_other_sites(request: Request) -> None:
    """A browser says where a form came from. This covers signing in, which has no session to tie its form to."""
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
    if site is not None:
        is_ours = site in ("same-origin", "none")
    else:
        try:
            is_ours = origin is None or urlsplit(origin).netloc == request.headers.get("host")
        except ValueError:
            is_ours = False
    if not is_ours:
        raise Refusal(403, "That form came from another site, so nothing was done.")


def _as_refusal(error: Exception) -> Refusal:
    """The cause of a failure goes to whoever runs the server, since it may name paths and hosts."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, StoreError | LoadError):
        logs.note(failure=str(error))
        message = "The database is busy, not available, or migrated. Repeat the request, with its key, later."
        return Refusal(503, message, {"Retry-After": "5"})
    if os.environ.get("GATEKIT_DEBUG"):
        raise error
    logs.note(failure=f"gatekit has a bug: {logs.place_of(error)}. Set GATEKIT_DEBUG=1 to see more.")
    return Refusal(500, "gatekit has a bug. The server's log says more.")


def _with_headers(send: Send) -> Send:
    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            for name, value in _HEADERS.items():
                headers.setdefault(name, value)
        await send(message)

    return sending
