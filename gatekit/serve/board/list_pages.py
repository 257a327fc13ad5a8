"""The board's pages about many cases. Looking at one changes nothing, and leaves no event."""

import io
from typing import Any

from fastapi import APIRouter, Request, Response
from starlette.responses import RedirectResponse

from gatekit.live.caseload.queries import Filters
from gatekit.live.caseload.work import Kind
from gatekit.model.limits import ID_CHARACTERS
from gatekit.model.problems import Fault
from gatekit.report.exports.sheets import write_csv
from gatekit.serve.board.inbox import inbox_page
from gatekit.serve.board.listing import cases_page
from gatekit.serve.board.pages import Position
from gatekit.serve.board.rendering import link, page
from gatekit.serve.board.reports import tables
from gatekit.serve.board.worklist import place_of, worklist_page
from gatekit.serve.http.replies import attachment, faults_as
from gatekit.serve.http.service import Service

_OF_THE_CASES = ("view", "waits_for", "q")


def list_routes(service: Service) -> APIRouter:
    router, workflow, reader = APIRouter(), service.workflow, service.reader

    @router.get("/")
    def worklist(request: Request, mine: bool = False, kind: str = "", after: str = "") -> Response:
        # The first release had its list of cases here, and people keep links to it.
        if old := {name: value for name, value in request.query_params.items() if name in _OF_THE_CASES}:
            return RedirectResponse(link("/cases", **old), 303)
        with faults_as(400):
            values = worklist_page(reader, request.state.visitor.actor, mine=mine, kind=kind, after=after)
        return page(request, workflow, "worklist.html", values | {"mine": mine, "kind": kind, "after": after})

    @router.get("/task")
    def task(request: Request, kind: Kind, subject: str, case: str = "") -> Response:
        with faults_as(404):
            return RedirectResponse(place_of(reader, request.state.visitor.actor, kind, case, subject), 303)

    @router.get("/cases")
    def cases(
        request: Request,
        view: str = "all",
        q: str = "",
        status: str = "",
        waits_for: str = "",
        owner: str = "",
        asked: str = "",
        after: str = "",
    ) -> Response:
        search = q.strip()[:ID_CHARACTERS]
        narrowing = {"status": status, "waits_for": waits_for, "owner": owner.strip()[:ID_CHARACTERS], "asked": asked}
        given: dict[str, Any] = {name: value for name, value in narrowing.items() if value}
        with faults_as(400):
            values = cases_page(reader, Filters(view, search=search, **given), after)
        return page(
            request, workflow, "cases.html", values | {"view": view, "q": search, "given": given, "after": after}
        )

    @router.get("/inbox")
    def inbox(request: Request, after: Position = 0) -> Response:
        values = inbox_page(reader, request.state.visitor.actor, after)
        return page(request, workflow, "inbox.html", values | {"after": after})

    @router.get("/reports")
    def reports(request: Request, csv: str = "") -> Response:
        every, today = tables(workflow, reader.caseload.figures()), reader.today
        if not csv:
            return page(request, workflow, "reports.html", {"tables": every, "today": today})
        with faults_as(404):
            if csv not in every:
                raise Fault.unknown("table", csv, every)
        write_csv(file := io.BytesIO(), every[csv].columns, (row.cells for row in every[csv].rows))
        return attachment(f"{csv}-{today}.csv", file.getvalue())

    return router
