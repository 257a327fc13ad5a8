"""Signing in by a link. Only the servers of `demo` and `play` have this route, each with a temporary database."""

from fastapi import APIRouter, Request, Response
from starlette.responses import RedirectResponse

from gatekit.serve.http.replies import Refusal
from gatekit.serve.http.service import Service


def link_routes(service: Service, command: str = "gatekit demo --board") -> APIRouter:
    router = APIRouter()

    @router.get("/sign-in")
    async def sign_in_by_link(request: Request, demo: str = "") -> Response:
        if not demo:
            raise Refusal(401, f"Open one of the links that {command} printed.")
        await service.authenticator.sign_in(request, demo)
        return RedirectResponse("/", 303)

    return router
