"""The HTTP API. A write is one call on the engine, and its body is the engine's reply as it stands.

Ids travel in the query or the body, never in the path, where clients and proxies rewrite `/` and `..`.
"""

import itertools
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from gatekit.live.caseload.work import Kind
from gatekit.model.limits import ID_CHARACTERS, LARGEST_NUMBER
from gatekit.model.problems import Fault
from gatekit.serve.http import limits, openapi
from gatekit.serve.http.bodies import read_arguments, read_form
from gatekit.serve.http.replies import Refusal, answer, attachment, faults_as, found
from gatekit.serve.http.service import Service

Id = Annotated[str, Query(description="The id exactly as it is stored, such as PA/2018/852, percent-encoded.")]


class _Page(BaseModel):
    # A misspelt filter must not pass for no filter.
    model_config = ConfigDict(extra="forbid")

    after: int = Field(0, ge=0, le=LARGEST_NUMBER, description="The `next` of the page before.")
    limit: int = Field(50, ge=1, le=limits.PAGE, description="The most items to return.")


class _Cases(_Page):
    status: str | None = Field(None, description="Only the cases with this status.")
    blocked_by: str | None = Field(None, description="The kind of condition or action that they wait for.")
    expiring: int | None = Field(None, ge=0, le=100_000, description="Evidence runs out within this many days.")
    at_risk: bool = Field(False, description="Work is at risk, or unfinished.")
    overdue: bool = Field(False, description="A running or paused clock is overdue.")
    due: int | None = Field(None, ge=0, le=100_000, description="A clock is due within this many days, or overdue.")
    owner: str | None = Field(None, max_length=ID_CHARACTERS, description="Only the cases that this actor owns.")
    search: str = Field("", max_length=ID_CHARACTERS, description="Part of an id, a field or a document's text.")


class _Work(BaseModel):
    model_config = ConfigDict(extra="forbid")

    after: str = Field("", description="The `next` of the page before.")
    limit: int = Field(50, ge=1, le=limits.PAGE, description="The most items to return.")
    mine: bool = Field(False, description="Only the cases that the token's actor owns.")
    kind: Kind | None = Field(None, description="Only the items of this kind.")


class _Events(_Page):
    case_id: str | None = Field(None, description="Only the events of this case.")


def api_routes(service: Service) -> APIRouter:
    router, reader = APIRouter(prefix=openapi.PREFIX), service.reader

    # The OpenAPI document has an operation for each of the workflow's tools in place of this one.
    @router.post("/tools/{tool}", include_in_schema=False)
    async def call(request: Request) -> Response:
        """Call a built-in tool, or one of the workflow's own. The body is a JSON object of its arguments."""
        args = await read_arguments(request)
        token, tool = request.state.visitor.token, request.path_params["tool"]
        return answer(await service.call(token, _key(request), tool, args, _version(request)))

    @router.post("/files", openapi_extra=openapi.FILING)
    async def file_documents(request: Request) -> Response:
        """File documents from a multipart form, which has one or more `file` parts and an optional `case_id`.

        All are filed, or none is. A document that cannot be read is filed with the cause as `unread`.
        """
        form = await read_form(request, files=limits.FILES_AT_ONCE)
        with faults_as(400):
            if unknown := sorted(form.values.keys() - {"case_id", "file"}):
                raise Fault.unknown("field", unknown[0], ["case_id", "file"])
        if not form.files or "file" in form.values or len(form.values.get("case_id", ())) > 1 or request.query_params:
            raise Refusal(
                400, "Send multipart/form-data, with each file as `file`, at most one `case_id` and no query."
            )
        if _version(request):
            raise Refusal(400, "Filing decides nothing, so it takes no If-Match.")
        case_id = form.get("case_id") if "case_id" in form.values else None
        return answer(await service.file(request.state.visitor.token, _key(request), form.files, case_id))

    @router.get("/me", openapi_extra=openapi.giving("Me"))
    async def me(request: Request) -> Response:
        """Get the token's actor and role, the workflow's name, and the tools that the role can use."""
        token, workflow = request.state.visitor.token, service.workflow
        tools = [name for name, tool in workflow.tools.items() if token.role in tool.roles]
        return found({"actor": token.actor, "role": token.role, "workflow": workflow.name, "tools": tools})

    @router.get("/cases", openapi_extra=openapi.giving("CasePage"))
    def cases(wanted: Annotated[_Cases, Query()]) -> Response:
        """List cases, oldest first, with what blocks each. The filters can be combined."""
        with faults_as(400):
            page, after = reader.cases(**wanted.model_dump())
        return found({"cases": page, "next": after})

    @router.get("/worklist", openapi_extra=openapi.giving("Worklist"))
    def worklist(request: Request, wanted: Annotated[_Work, Query()]) -> Response:
        """List what the token's role can act on, most urgent first."""
        token = request.state.visitor.token
        with faults_as(400):
            owner = token.actor if wanted.mine else None
            items, after = reader.caseload.worklist(token.role, owner=owner, **wanted.model_dump(exclude={"mine"}))
        return found({"items": [item.as_json() for item in items], "next": after})

    @router.get("/case", openapi_extra=openapi.giving("Case"))
    def case(id: Id) -> Response:
        """Get one case, why it is blocked, and its versions. Unlike the tool get_case, this leaves no event."""
        with faults_as(404):
            return found(reader.case(id))

    @router.get("/journal", openapi_extra=openapi.giving("EventPage"))
    def journal(wanted: Annotated[_Events, Query()]) -> Response:
        """List the journal's events, oldest first, including refused calls."""
        with faults_as(404):
            events = list(itertools.islice(reader.history(wanted.case_id, after=wanted.after), wanted.limit + 1))
        page = events[: wanted.limit]
        return found({"events": page, "next": page[-1]["seq"] if len(events) > len(page) else None})

    @router.get("/original", response_class=Response, openapi_extra=openapi.DOWNLOAD)
    def original(id: Id) -> Response:
        """Download a document, byte for byte as it was filed."""
        with faults_as(404):
            return attachment(*reader.original(id))

    return router


def _key(request: Request) -> str | None:
    keys = request.headers.getlist("idempotency-key")
    if len(set(keys)) > 1:
        raise Refusal(400, "Idempotency-Key is given twice. Keep one.")
    return keys[0] if keys else None


def _version(request: Request) -> str | None:
    """As `If-Match` gives it. A proxy that compresses may have marked it as weak."""
    given = {each.strip() for header in request.headers.getlist("if-match") for each in header.split(",")}
    if not given or given == {"*"}:
        return None
    if len(given) > 1 or not (version := given.pop().removeprefix("W/").strip('"')):
        raise Refusal(400, 'If-Match takes one version, as in If-Match: "VERSION".')
    return version
