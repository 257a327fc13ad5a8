"""The OpenAPI document. Each tool's operation is made from the signature that the engine checks calls against."""

from __future__ import annotations

from collections.abc import Sequence

from fastapi.openapi.utils import get_openapi
from starlette.routing import BaseRoute

from gatekit.live.caseload.work import Kind
from gatekit.live.keys import KEY_CHARACTERS
from gatekit.live.standing import Json
from gatekit.live.storage.schema import RELEASE
from gatekit.model.clocks import ClockState
from gatekit.model.problems import listed
from gatekit.model.tools import Tool
from gatekit.model.workflow import Workflow

PREFIX = "/api/v1"

_TEXT, _WHOLE, _TRUTH, _OBJECT = ({"type": name} for name in ("string", "integer", "boolean", "object"))
_TEXT_OR_NULL, _OBJECT_OR_NULL = {"type": ["string", "null"]}, {"type": ["object", "null"]}
_NEXT = {"type": ["integer", "null"], "description": "Give it as `after` for the next page. Null at the end."}


def _ref(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}


def _list(items: Json) -> Json:
    return {"type": "array", "items": items}


def _object(optional: Json | None = None, /, **required: Json) -> Json:
    return {"type": "object", "properties": required | (optional or {}), "required": list(required)}


_IDS = _list(_TEXT)
_ACTION = {"id": _TEXT, "kind": _TEXT, "title": _TEXT, "status": _TEXT, "blocked_by": _IDS}
_CONDITION: Json = {"id": _TEXT, "kind": _TEXT_OR_NULL, "title": _TEXT, "status": _TEXT, "reason": _TEXT_OR_NULL}
_UNIT = {"unit": _TEXT | {"description": "The plot or other unit that it is for, if its kind has units."}}
_IMPORTED = {"imported": _TRUTH | {"description": "Present if the case, or this status, came by an import."}}
_LIKE = {"like": _TEXT | {"description": "The kind that an added condition takes its evidence and roles from."}}
_VERSION: Json = _TEXT | {"description": "It changes when the row does. Send it as If-Match."}
_DAY_OR_NULL = _TEXT_OR_NULL | {"format": "date"}
_STANDING: Json = {
    "id": _TEXT,
    "status": _TEXT,
    "fields": _OBJECT,
    "owner": _TEXT_OR_NULL,
    "actions": _list(_object(_UNIT | _IMPORTED, **_ACTION)),
    "blocked_by": _list(_object(_LIKE, **_CONDITION, table=_TEXT, case_id=_TEXT, unit=_TEXT_OR_NULL)),
    "clocks": _list(_ref("Clock")),
    "expiries": _list(
        _object(_UNIT | _LIKE, id=_TEXT, kind=_TEXT_OR_NULL, title=_TEXT, valid_until=_TEXT, days_left=_WHOLE)
    ),
    "at_risk": _list(_object(_UNIT | _IMPORTED, **_ACTION, work=_list(_object(table=_TEXT, id=_TEXT, row=_OBJECT)))),
    "unfinished": _list(_object(seq=_WHOLE, at=_TEXT, actor=_TEXT, tool=_TEXT, args=_OBJECT)),
}
_SCHEMAS = {
    "Kind": _TEXT | {"enum": [kind.value for kind in Kind]},
    "Error": _object({"blocked_by": _IDS, "reasons": _IDS}, code=_TEXT, message=_TEXT),
    "Refusal": _object(ok={"const": False}, error=_ref("Error")),
    "Me": _object(actor=_TEXT, role=_TEXT, workflow=_TEXT, tools=_IDS),
    "Document": _object(
        {
            "unread": _TEXT | {"description": "Why it could not be read. It passes no check until it is attested."},
            "attested_by": _TEXT | {"description": "Who recorded what they read in it."},
            "withdrawn": _object(by=_TEXT, note=_TEXT),
            "version": _TEXT,
        },
        id=_TEXT,
        filename=_TEXT,
    ),
    "Clock": _object(
        clock=_TEXT,
        subject=_TEXT,
        state=_TEXT | {"enum": [state.value for state in ClockState]},
        started=_DAY_OR_NULL,
        due=_DAY_OR_NULL,
        overdue=_TRUTH,
    ),
    "Item": _object(
        kind=_ref("Kind"),
        case_id=_TEXT_OR_NULL,
        subject=_TEXT,
        since=_TEXT,
        due=_DAY_OR_NULL,
    ),
    "Worklist": _object(items=_list(_ref("Item")), next=_NEXT | _TEXT_OR_NULL),
    "CaseSummary": _object(_IMPORTED, **_STANDING),
    "CasePage": _object(cases=_list(_ref("CaseSummary")), next=_NEXT),
    "Case": _object(
        _IMPORTED,
        **_STANDING | {"actions": _list(_object(_UNIT | _IMPORTED, **_ACTION, version=_VERSION))},
        version=_VERSION,
        conditions=_list(
            _object(_UNIT | _LIKE | _IMPORTED, **_CONDITION, evidence=_IDS, note=_TEXT_OR_NULL, version=_VERSION)
        ),
        documents=_list(_ref("Document")),
        inbox=_list(_ref("Document")),
        notes=_list(_object(id=_TEXT, condition_id=_TEXT_OR_NULL, text=_TEXT)),
        questions=_list(_object(id=_TEXT, condition_id=_TEXT_OR_NULL, to=_TEXT, text=_TEXT, answer=_TEXT_OR_NULL)),
    ),
    "Event": _object(
        {"result": {}, "error": _ref("Error")},
        seq=_WHOLE,
        at=_TEXT,
        actor=_TEXT,
        role=_TEXT,
        tool=_TEXT,
        args=_OBJECT,
        ok=_TRUTH,
        changes=_list(_object(table=_TEXT, id=_TEXT, before=_OBJECT_OR_NULL, after=_OBJECT_OR_NULL, auto=_TRUTH)),
        starts=_list(_object(action=_TEXT, table=_TEXT, id=_TEXT, open=_TRUTH)),
        violations=_list(_object(rule=_TEXT, subject=_TEXT, enforced=_TRUTH, message=_TEXT)),
    ),
    "EventPage": _object(events=_list(_ref("Event")), next=_NEXT),
}
_REFUSALS = {
    "400": "invalid_call: a bad argument, id, filter, file or key.",
    "401": "unauthenticated: the token is missing, unknown, expired or revoked.",
    "403": "not_allowed: this role or actor may not make the call.",
    "404": "not_found: there is no such case or document.",
    "408": "too_slow: the body took too long to arrive.",
    "409": "blocked, bad_evidence, bad_transition, rule or failed_check: the case does not allow it.",
    "412": "stale: the subject has changed since the version in If-Match.",
    "413": "too_large: the body is past the limit.",
    "424": "work_failed or unfinished: the call was kept, but its bound work failed or has not reported back.",
    "429": "too_many_requests: see Retry-After.",
    "503": "unavailable: the database failed, stayed busy or was migrated. Repeat the request with the same key.",
}
_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "Repeating a call with its key gives the first reply again, and does nothing.",
    "schema": {"type": "string", "minLength": 1, "maxLength": KEY_CHARACTERS},
}
_IF_MATCH = {
    "name": "If-Match",
    "in": "header",
    "description": "The `version` of the call's subject, in quotes. If that has changed, the call is refused as stale.",
    "schema": {"type": "string", "pattern": '^"[0-9a-f.]+"$'},
}


def _json(description: str, schema: Json) -> Json:
    return {"description": description, "content": {"application/json": {"schema": schema}}}


def _responses(result: Json, *, without: Sequence[str]) -> Json:
    refusals = {status: {"$ref": f"#/components/responses/{status}"} for status in _REFUSALS if status not in without}
    return {"200": _json("Done.", _object(ok={"const": True}, result=result)), **refusals}


def giving(name: str) -> Json:
    return {"tags": ["reading"], "responses": _responses(_ref(name), without=("408", "409", "412", "424"))}


_BYTES = {"type": "string", "format": "binary"}
DOWNLOAD = giving("Document")
DOWNLOAD["responses"]["200"] = {"description": "The file.", "content": {"application/octet-stream": {"schema": _BYTES}}}
_FORM = _object(
    {"case_id": _TEXT | {"description": "The case to file them under. Without it, they go in the inbox."}},
    file=_list(_BYTES) | {"description": "A file. Repeat the field for each one."},
)
FILING = {
    "tags": ["documents"],
    "parameters": [_KEY],
    "requestBody": {"required": True, "content": {"multipart/form-data": {"schema": _FORM}}},
    "responses": _responses(_list(_ref("Document")), without=("404", "412")),
}
HEALTH = {
    "tags": ["health"],
    "security": [],
    "responses": {"200": _json("Serving.", _object(ok=_TRUTH)), "503": {"$ref": "#/components/responses/503"}},
}


def _operation(tool: Tool) -> Json:
    return {
        "operationId": f"call_{tool.name}",
        "tags": ["tools"],
        "summary": tool.name,
        "description": f"{tool.description}\n\nRoles: {listed(sorted(tool.roles), 'or') or 'none'}.".strip(),
        "parameters": [_KEY, _IF_MATCH],
        "requestBody": {"required": True, "content": {"application/json": {"schema": tool.offer()["input_schema"]}}},
        "responses": _responses({}, without=("404",)),
    }


def document(workflow: Workflow, routes: Sequence[BaseRoute]) -> Json:
    about = "Every call is judged by the gate. The token fixes the actor and the role, and the server the time."
    made = get_openapi(title=workflow.title, version=RELEASE, description=about, routes=routes)
    for operations in made["paths"].values():
        for operation in operations.values():
            operation["responses"].pop("422", None)  # FastAPI's own. Here, bad input is a 400.
    made["paths"] |= {f"{PREFIX}/tools/{name}": {"post": _operation(tool)} for name, tool in workflow.tools.items()}
    made["security"] = [{"token": []}]
    made["components"] = {
        "schemas": _SCHEMAS,
        "responses": {status: _json(meaning, _ref("Refusal")) for status, meaning in _REFUSALS.items()},
        "securitySchemes": {"token": {"type": "http", "scheme": "bearer", "description": "From `gatekit token make`."}},
    }
    return made
