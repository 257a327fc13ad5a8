"""Signing in by a link. Only the demo's server has this route, and only its own temporary database knows the tokens."""

from fastapi import APIRouter, Request, Response
from starlette.responses import RedirectResponse

from gatekit.serve.http.replies import Refusal
from gatekit.serve.http.service import Service


def link_routes(service: Service) -> APIRouter:
    router = APIRouter()

    @router.get("/sign-in")
    async def sign_in_by_link(request: Request, demo: str = "") -> Response:
        if not demo:
            raise Refusal(401, "Open one of the links that gatekit demo --board printed.")
        await service.authenticator.sign_in(request, demo)
        return RedirectResponse("/", 303)

    return router
