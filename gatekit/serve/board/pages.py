"""The board's pages. Looking at one changes nothing, and leaves no event."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from gatekit.model.limits import ID_CHARACTERS, LARGEST_NUMBER
from gatekit.model.problems import Fault
from gatekit.serve.board.case import case_page, document_page
from gatekit.serve.board.listing import VIEWS, listing
from gatekit.serve.board.rendering import page
from gatekit.serve.http.replies import attachment, faults_as
from gatekit.serve.http.service import Service

Position = Annotated[int, Query(ge=0, le=LARGEST_NUMBER)]


def page_routes(service: Service) -> APIRouter:
    router, workflow, reader = APIRouter(), service.workflow, service.reader

    @router.get("/")
    def cases(request: Request, view: str = "all", waits_for: str = "", q: str = "", after: Position = 0) -> Response:
        with faults_as(400):
            if view not in VIEWS:
                raise Fault.unknown("view", view, VIEWS)
        search = q.strip()[:ID_CHARACTERS]
        values = listing(reader, view, waits_for, search, after)
        chosen = {"view": view, "waits_for": waits_for, "q": search, "after": after}
        return page(request, workflow, "cases.html", values | chosen)

    @router.get("/case")
    def case(
        request: Request, id: str, before: Position = 0, per: str = "", unit: str = "", kind: str = "", status: str = ""
    ) -> Response:
        with faults_as(404):
            values = case_page(
                reader, id, request.state.visitor.token.role, before, (per, unit.strip()), (kind, status)
            )
        return page(request, workflow, "case.html", values)

    @router.get("/new")
    def new_case(request: Request) -> Response:
        return page(request, workflow, "new_case.html", {})

    @router.get("/document")
    def document(request: Request, id: str, case: str | None = None) -> Response:
        with faults_as(404):
            values = document_page(reader, id, case)
        return page(request, workflow, "document.html", values)

    @router.get("/download")
    def download(id: str) -> Response:
        with faults_as(404):
            return attachment(*reader.original(id))

    return router
