"""The board's pages about one case or document. Looking at one changes nothing, and leaves no event."""

from typing import Annotated

import anyio
from fastapi import APIRouter, Query, Request, Response

from gatekit.model.limits import LARGEST_NUMBER
from gatekit.serve.board.case import case_page
from gatekit.serve.board.document import document_page
from gatekit.serve.board.pictures import Pictures
from gatekit.serve.board.places import marked_text, pages_shown
from gatekit.serve.board.rendering import page
from gatekit.serve.http.replies import attachment, faults_as
from gatekit.serve.http.service import Service

Position = Annotated[int, Query(ge=0, le=LARGEST_NUMBER)]
PageNumber = Annotated[int, Query(alias="page", ge=0, le=LARGEST_NUMBER)]
_PICTURES_ON_A_CASE = 8


def page_routes(service: Service) -> APIRouter:
    router, workflow, reader = APIRouter(), service.workflow, service.reader
    pictures = Pictures(reader)

    @router.get("/case")
    def case(
        request: Request, id: str, before: Position = 0, per: str = "", unit: str = "", kind: str = "", status: str = ""
    ) -> Response:
        with faults_as(404):
            values = case_page(reader, id, request.state.visitor.actor, before, (per, unit.strip()), (kind, status))
        first_few = (row["id"] for row, _, _ in values["unread"][:_PICTURES_ON_A_CASE])
        return page(request, workflow, "case.html", values | {"pictured": set(filter(pictures.has_pages, first_few))})

    @router.get("/new")
    def new_case(request: Request) -> Response:
        return page(request, workflow, "new_case.html", {})

    @router.get("/document")
    async def document(request: Request, id: str, case: str | None = None, first: PageNumber = 0) -> Response:
        with faults_as(404):
            values = await anyio.to_thread.run_sync(document_page, reader, id, case, request.state.visitor.actor)
        row, marks = values["row"], values["marks_made"]
        values |= {"stretches": marked_text(row["text"], marks), "pages": [], "undrawn": ""}
        if await anyio.to_thread.run_sync(pictures.has_pages, row["id"]):
            values |= await pages_shown(pictures, row["id"], marks, first)
        return await anyio.to_thread.run_sync(page, request, workflow, "document.html", values)

    @router.get("/picture")
    async def picture(id: str, number: PageNumber = 1) -> Response:
        with faults_as(404):
            return Response((await pictures.page(id, number)).png, media_type="image/png")

    @router.get("/download")
    def download(id: str) -> Response:
        with faults_as(404):
            return attachment(*reader.original(id))

    @router.get("/letter")
    def letter(id: str) -> Response:
        with faults_as(404):
            body = reader.referral_letter(id)
        name = "".join(each if each.isalnum() else "-" for each in id)
        return attachment(f"referral-{name}.txt", body.encode())

    return router
