"""The board's forms. Each becomes one call on the engine, whose reply the next page shows."""

import hashlib
import hmac
import json
import re
from typing import Any

import anyio
from fastapi import APIRouter, Request, Response
from starlette.responses import RedirectResponse

from gatekit.core.events import Reply
from gatekit.model.problems import listed
from gatekit.model.units import find_unit
from gatekit.model.values import Type
from gatekit.model.workflow import Workflow
from gatekit.report.units import titled
from gatekit.serve.board.rendering import label, link, page, words
from gatekit.serve.http import limits
from gatekit.serve.http.bodies import Form, read_form
from gatekit.serve.http.replies import Refusal, faults_as
from gatekit.serve.http.service import Service
from gatekit.serve.http.sessions import Notice, cookie_name, signed_in
from gatekit.wording.values import singular

_OUR_PAGE = re.compile(r"/(?:[a-z]+)?(?:\?[!-~]*)?")
_PLACE = re.compile(r"[\w-]{1,100}", re.ASCII)
_DONE = {"add_case_note": "Note added.", "ask": "Question sent.", "answer": "Answered.", "amend_case": "Amended."}
_DONE_TO_A_DOCUMENT = {
    "attest": "Attested. The checks now run on what you entered.",
    "move_document": "The document is moved.",
    "withdraw_document": "The document is withdrawn.",
}


def form_routes(service: Service) -> APIRouter:
    router, workflow = APIRouter(), service.workflow

    @router.get("/sign-in")
    async def sign_in_page(request: Request) -> Response:
        return page(request, workflow, "sign_in.html", {"message": "", "next": "/"})

    @router.post("/sign-in")
    async def sign_in(request: Request) -> Response:
        form = await read_form(request)
        onward = form.get("next") if _OUR_PAGE.fullmatch(form.get("next")) else "/"
        try:
            session = await service.authenticator.sign_in(request, form.get("token"))
        except Refusal as refusal:
            values = {"message": str(refusal), "next": onward}
            return page(request, workflow, "sign_in.html", values, refusal.status, refusal.headers)
        return signed_in(request, session, onward)

    @router.post("/sign-out")
    async def sign_out(request: Request) -> Response:
        await _own_form(request)
        service.authenticator.sessions.end(request.state.visitor.session)
        response = RedirectResponse("/sign-in", 303)
        response.delete_cookie(cookie_name(request), httponly=True)
        return response

    @router.post("/act")
    async def act(request: Request) -> Response:
        form = await _own_form(request)
        tool = form.get("tool")
        args = arguments_in(workflow, form)
        if tool == "amend_case":
            await anyio.to_thread.run_sync(_add_units, service, form, args)
        reply = await service.call(request.state.visitor.token, _key(form, [tool, args]), tool, args)
        if tool == "open_case":
            back = link("/case", id=reply["result"]["id"]) if reply["ok"] else "/new"
            return _report(request, form, reply, "Case opened.", back)
        if not reply["ok"]:
            return _report(request, form, reply, "")
        if tool == "drop_unit" and workflow.tools[tool].built_in:  # Its page has gone.
            done = f"{label(singular(args['field']))} {args['unit']} is dropped."
            return _report(request, form, reply, done, link("/case", id=args["case_id"]))
        return _report(request, form, reply, _done(workflow, tool, reply))

    @router.post("/upload")
    async def upload(request: Request) -> Response:
        form = await _own_form(request, files=limits.FILES_AT_ONCE)
        key = _key(form, [(name, hashlib.sha256(data).hexdigest()) for name, data in form.files])
        try:
            if not form.files:
                raise Refusal(400, "Choose a file first.")
            reply = await service.file(request.state.visitor.token, key, form.files, form.get("case"))
        except Refusal as refusal:
            reply = {"ok": False, "error": {"message": str(refusal)}}
        return _report(request, form, reply, f"Filed {listed(each['filename'] for each in reply.get('result', ()))}.")

    return router


async def _own_form(request: Request, *, files: int = 0) -> Form:
    """Only a page of this session knows its secret."""
    form = await read_form(request, files=files)
    if not hmac.compare_digest(form.get("csrf").encode(errors="replace"), request.state.visitor.session.csrf.encode()):
        raise Refusal(403, "That form is not from this session, so nothing was done. Load its page again.")
    return form


def arguments_in(workflow: Workflow, form: Form) -> dict[str, Any]:
    """From the inputs named `arg.NAME` and `arg.fields.NAME`. All are text, which the engine reads as their types."""
    tool = workflow.tools.get(form.get("tool"))
    args: dict[str, Any] = {}
    for name, declared in tool.params.items() if tool else ():
        given = [each.strip() for each in form.values.get(f"arg.{name}", ()) if each.strip()]
        if tool and tool.built_in and (tool.name, name) == ("attest", "facts"):
            args[name] = _facts_in(workflow, form)
        elif tool and name == "fields" and name in tool.nested:
            # Only what was edited is sent, so an old page does not undo somebody else's amendment.
            edited = (each for each in tool.nested[name] if form.get(f"arg.fields.{each}") != form.get(f"was.{each}"))
            args[name] = {each: _value(tool.nested[name][each], form.get(f"arg.fields.{each}")) for each in edited}
        elif given:
            args[name] = given if declared.name == "ids" else _value(declared, given[0])
    if form.get("tool") == "set_condition":
        # One form has a button for each decision, and its inputs are filled in for accepting or referring back.
        if args.get("status") in (*workflow.cleared, "open"):
            args.pop("reason", None)
        if args.get("status") in ("waived", "open"):
            args.pop("evidence", None)
    return args


def _facts_in(workflow: Workflow, form: Form) -> dict[str, Any]:
    """The form has inputs for every kind, named `arg.facts.KIND.NAME`. Only the chosen kind's count, if filled in."""
    if (kind := workflow.documents.get(form.get("arg.kind"))) is None:
        return {}
    facts = {name: _value(each, form.get(f"arg.facts.{kind.name}.{name}")) for name, each in kind.fields.items()}
    return {name: value for name, value in facts.items() if value is not None}


def _value(declared: Type, typed: str) -> str | list[str] | None:
    """A list has an item on each line."""
    return ([line.strip() for line in typed.split("\n") if line.strip()] if declared.of else typed.strip()) or None


def _add_units(service: Service, form: Form, args: dict[str, Any]) -> None:
    """Joins `arg.more.FIELD` to the list as it is now, so that an old page removes nothing that was added since."""
    workflow = service.workflow
    for field in dict.fromkeys(workflow.per.values()):
        if more := _value(workflow.case.fields[field], form.get(f"arg.more.{field}")):
            with faults_as(404):
                fields = service.reader.case(args.get("case_id", ""))["fields"]
            new = [unit for unit in more if find_unit(workflow, fields, field, unit) is None]
            args["fields"][field] = [*map(str, fields[field]), *new]


def _key(form: Form, content: object) -> str:
    """The same form from the same page is the same call, so a double click does it once."""
    return (
        f"board-{hashlib.sha256(json.dumps([form.get('csrf'), form.get('nonce'), content]).encode()).hexdigest()[:32]}"
    )


def _done(workflow: Workflow, tool: str, reply: Reply) -> str:
    if tool == "set_clock" and workflow.tools[tool].built_in:
        return f"The {words(reply['result']['clock'])} clock is extended."
    if tool in _DONE_TO_A_DOCUMENT and workflow.tools[tool].built_in:
        return _DONE_TO_A_DOCUMENT[tool]
    if tool in ("set_case", "set_condition", "add_condition", "attempt_action", "complete_action"):
        row = reply["result"]
        return f"{'The case' if tool == 'set_case' else titled(workflow, [row])} is now {words(row['status'])}."
    return _DONE.get(tool, f"{label(tool)}: done.")


def _report(request: Request, form: Form, reply: Reply, done: str, back: str = "") -> Response:
    """By way of a redirect, so that reloading the page repeats nothing."""
    place = form.get("place") if _PLACE.fullmatch(form.get("place")) else ""
    if reply["ok"]:
        # What it changed may be anywhere on the page, so the page opens at its top.
        place, notice = "", Notice(True, done)
    else:
        message, reasons = reply["error"]["message"], tuple(reply["error"].get("reasons", ()))
        notice = Notice(False, message, place, reasons, form.values)
    request.state.visitor.session.notice = notice
    if form.get("document"):
        has_left = reply["ok"] and form.get("tool") == "move_document"
        back = link("/document", id=form.get("document"), case=None if has_left else form.get("case"))
    back = back or (
        link("/case", id=form.get("case"), per=form.get("per"), unit=form.get("unit")) if form.get("case") else "/"
    )
    return RedirectResponse(f"{back}#{place}" if place else back, 303)
