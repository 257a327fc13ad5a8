"""Logs and counts every request, whether or not the guard lets it in."""

from __future__ import annotations

import logging
import time
from collections.abc import Sequence

from starlette.routing import compile_path
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gatekit.serve.http import logs
from gatekit.serve.http.metrics import Metrics

OTHER = "(other)"
_METHODS = frozenset({"GET", "HEAD", "POST"})
_CLIENT_LEFT = 499  # As nginx writes it.


class Recording:
    """`routes` are the app's paths. Any other is the sender's own text, and may hold a secret."""

    def __init__(self, app: ASGIApp, metrics: Metrics, routes: Sequence[str]) -> None:
        self._app, self._metrics = app, metrics
        self._routes = {route: compile_path(route)[0] for route in routes}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        began, status = time.perf_counter(), _CLIENT_LEFT
        method = scope["method"] if scope["method"] in _METHODS else OTHER
        route = next((route for route, pattern in self._routes.items() if pattern.match(scope["path"])), OTHER)

        async def sending(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
            await send(message)

        with logs.noting() as noted:
            try:
                await self._app(scope, receive, sending)
            except Exception:
                status = 500
                raise
            finally:
                self._record(scope, method, route, status, time.perf_counter() - began, noted)

    def _record(
        self, scope: Scope, method: str, route: str, status: int, seconds: float, noted: dict[str, object]
    ) -> None:
        self._metrics.requests.labels(method, route, status).inc()
        self._metrics.durations.labels(method, route).observe(seconds)
        fields = {"method": method, "route": route, "status": status, "duration_ms": round(seconds * 1000, 1)}
        fields |= {"client": scope["client"][0] if scope.get("client") else None, "actor": None, "role": None} | noted
        failure = noted.get("failure")
        message = f"{method} {route} {status}" + (f": {failure}" if failure else "")
        logs.requests.log(logging.ERROR if failure else logging.INFO, "%s", message, extra={"gatekit_fields": fields})
