"""The web application, and running it."""

import contextlib
import logging
import signal
import socket
from typing import Any

import uvicorn
from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import iter_route_contexts
from starlette.exceptions import HTTPException

from gatekit.serve.board.forms import form_routes
from gatekit.serve.board.list_pages import list_routes
from gatekit.serve.board.pages import page_routes
from gatekit.serve.http import openapi
from gatekit.serve.http.api import api_routes
from gatekit.serve.http.guard import Guard
from gatekit.serve.http.metrics import CONTENT_TYPE
from gatekit.serve.http.proxies import BehindProxies
from gatekit.serve.http.recording import Recording
from gatekit.serve.http.replies import NOTHING_HERE, Refusal, json_response
from gatekit.serve.http.service import Service

_SECONDS_TO_FINISH = 35


def guarded_app(service: Service, *routers: APIRouter) -> FastAPI:
    # FastAPI's own documentation pages load scripts from the network.
    app = FastAPI(openapi_url=None, redirect_slashes=False, generate_unique_id_function=lambda route: route.name)
    app.add_middleware(Guard, service=service)
    app.add_exception_handler(HTTPException, _refuse)
    app.add_exception_handler(RequestValidationError, _refuse)
    for router in routers:
        app.include_router(router, include_in_schema=False)
    return app


def make_app(service: Service, *first: APIRouter) -> FastAPI:
    """The routes of `first` take the place of the usual ones at the same address."""
    app = guarded_app(service, *first)
    app.include_router(api_routes(service))
    for routes in (list_routes, page_routes, form_routes):
        app.include_router(routes(service), include_in_schema=False)

    @app.head("/health", include_in_schema=False)
    @app.get("/health", openapi_extra=openapi.HEALTH)
    async def health() -> Response:
        """Check that the database answers and has not been migrated to another workflow. This needs no token."""
        if not await service.is_healthy():
            raise Refusal(503, "The database is not available, or has been migrated.")
        return json_response({"ok": True})

    @app.get("/metrics", include_in_schema=False)
    def metrics(request: Request) -> Response:
        """Counts and timings in Prometheus's text format. A role that sees only some cases is refused."""
        if (role := request.state.visitor.token.role) in service.workflow.sees:
            raise Refusal(403, f"The metrics count every case, and the role {role} does not see them all.")
        return Response(service.metrics.as_text(), media_type=CONTENT_TYPE)

    described = openapi.document(service.workflow, app.routes)

    @app.get("/openapi.json", include_in_schema=False)
    async def description() -> Response:
        """The OpenAPI document, which has an operation for each of this workflow's tools."""
        return json_response(described)

    record_requests(app, service)
    return app


def record_requests(app: FastAPI, service: Service) -> None:
    """Once the app has all its routes."""
    paths = [route.path for route in iter_route_contexts(app.routes) if route.path]
    app.add_middleware(Recording, metrics=service.metrics, routes=paths)


async def _refuse(_: Request, error: Exception) -> Response:
    """The framework's refusals go to the guard, to be put in the same shape as all others."""
    if isinstance(error, RequestValidationError):
        raise Refusal(400, " ".join(map(_in_plain_words, error.errors()[:10])))
    assert isinstance(error, HTTPException)
    messages = {404: NOTHING_HERE, 405: "This address does not take that method."}
    raise Refusal(error.status_code, messages.get(error.status_code, error.detail), error.headers)


def _in_plain_words(error: dict[str, Any]) -> str:
    causes = {"extra_forbidden": "this address has no such parameter", "missing": "this parameter is required"}
    return f"{error['loc'][-1]}: {causes.get(error['type'], error['msg'])}."


def make_server(app: FastAPI, proxies: list[str]) -> uvicorn.Server:
    """X-Forwarded-For, X-Forwarded-Proto and a sign-on proxy's headers are believed only from `proxies`."""
    # It warns of each malformed form, which the sender is told of anyway.
    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)
    config = uvicorn.Config(
        BehindProxies(app, proxies) if proxies else app,
        ws="none",
        lifespan="off",
        log_config=None,
        log_level="error",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    return uvicorn.Server(config)


def run(server: uvicorn.Server, listener: socket.socket) -> None:
    """Until Ctrl-C or SIGTERM. The requests in hand are answered first, and then uvicorn raises the signal again."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt):
        server.run([listener])
