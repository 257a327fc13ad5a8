"""The board's forms. Each becomes one call on the engine, whose reply the next page shows."""

import hashlib
import hmac
import json
import re
from collections.abc import Callable, Iterable
from typing import Any

import anyio
from fastapi import APIRouter, Request, Response
from starlette.responses import RedirectResponse

from gatekit.live.work import WENT_WRONG
from gatekit.model.problems import listed
from gatekit.model.tools import Tool
from gatekit.model.units import find_unit, units_of
from gatekit.model.values import Type
from gatekit.model.workflow import Workflow
from gatekit.serve.board.confirmations import confirmation
from gatekit.serve.board.kept import unpacked
from gatekit.serve.board.refusals import explain
from gatekit.serve.board.rendering import link, page
from gatekit.serve.http import limits
from gatekit.serve.http.bodies import Form, read_form
from gatekit.serve.http.replies import Refusal, faults_as
from gatekit.serve.http.service import Service
from gatekit.serve.http.sessions import Notice, Session

_OUR_PAGE = re.compile(r"/(?:[a-z]+)?(?:\?[!-~]*)?")
_PLACE = re.compile(r"[\w-]{1,100}", re.ASCII)
_SEND_AGAIN = "Your session had ended, so nothing was done. What you typed is kept: check it, and send it again."


def session_routes(service: Service) -> APIRouter:
    router, workflow = APIRouter(), service.workflow

    @router.get("/sign-in")
    async def sign_in_page(request: Request) -> Response:
        service.authenticator.recognise(request)
        return page(request, workflow, "sign_in.html", {"message": "", "next": "/", "kept": None})

    @router.post("/sign-in")
    async def sign_in(request: Request) -> Response:
        form = await read_form(request)
        onward = form.get("next") if _OUR_PAGE.fullmatch(form.get("next")) else "/"
        try:
            visitor = await service.authenticator.sign_in(request, form.get("token"), form.get("role"))
        except Refusal as refusal:
            values = {"message": str(refusal), "next": onward, "kept": form.get("kept") or None}
            return page(request, workflow, "sign_in.html", values, refusal.status, refusal.headers)
        if (kept := unpacked(form.get("kept"))) and visitor.token.actor == kept.get("actor"):
            onward = _leave_notice(visitor.session, kept, not_done(kept, _SEND_AGAIN))
        return RedirectResponse(onward, 303)

    @router.post("/sign-out")
    async def sign_out(request: Request) -> Response:
        await own_form(request)
        await service.authenticator.sessions.end(request.state.visitor.session)
        return RedirectResponse("/sign-in", 303)

    return router


def form_routes(service: Service) -> APIRouter:
    router, workflow = session_routes(service), service.workflow

    @router.post("/act")
    async def act(request: Request) -> Response:
        form, token = await read_form(request), request.state.visitor.token
        if not _is_own(request, form) and form.get("actor") == token.actor:  # They have signed in again since.
            return report(request, form, not_done(form, _SEND_AGAIN))
        _need_own(request, form)
        tool = form.get("tool")
        args = arguments_in(workflow, form, workflow.tools[tool]) if tool in workflow.tools else {}
        if tool == "amend_case":
            await anyio.to_thread.run_sync(add_units, workflow, form, args, lambda: fields_of(args.get("case_id", "")))
        key, case_id = call_key(form, [tool, args]), form.get("case")
        reply = await service.call(token, key, tool, args, version=_version(form, args))
        if not reply["ok"]:
            return await refused(request, form, tool, args, reply["error"])
        result: Any = reply.get("recorded", reply["result"])  # A bound function may return anything.
        done = await anyio.to_thread.run_sync(confirmation, service.reader, case_id, key, tool, args, result)
        back = ""
        if workflow.tools[tool].built_in and tool in ("open_case", "drop_unit"):
            back = link("/case", id=result["id"])
        elif tool == "move_document" and form.get("document"):
            back = link("/document", id=form.get("document"))
        return report(request, form, Notice(True, done), back)

    @router.post("/upload")
    async def upload(request: Request) -> Response:
        form = await own_form(request, files=limits.FILES_AT_ONCE)
        key = call_key(form, [(name, hashlib.sha256(data).hexdigest()) for name, data in form.files])
        try:
            if not form.files:
                raise Refusal(400, "Choose a file first.")
            reply = await service.file(request.state.visitor.token, key, form.files, form.get("case"))
        except Refusal as refusal:
            return report(request, form, not_done(form, str(refusal)))
        if not reply["ok"]:
            return await refused(request, form, "add_document", {}, reply["error"])
        return report(request, form, Notice(True, f"Filed {listed(each['filename'] for each in reply['result'])}."))

    def fields_of(case_id: str) -> Any:
        with faults_as(404):
            return service.reader.case(case_id)["fields"]

    async def refused(request: Request, form: Form, tool: str, args: dict[str, Any], error: dict[str, Any]) -> Response:
        if error["code"] in WENT_WRONG:  # The form is not handed back, as sending it again would make a second call.
            opened = link("/case", id=args["case_id"]) if tool == "open_case" and "case_id" in args else ""
            return report(request, form, _went_wrong(error), opened)
        actor = request.state.visitor.actor
        told = await anyio.to_thread.run_sync(explain, service.reader, actor, form.get("case"), tool, args, error)
        if error["code"] == "stale":  # The next page shows the present state, and sends its version.
            form = Form({name: each for name, each in form.values.items() if not name.startswith("version")}, [])
        return report(request, form, not_done(form, *told))

    return router


async def own_form(request: Request, *, files: int = 0) -> Form:
    form = await read_form(request, files=files)
    _need_own(request, form)
    return form


def _is_own(request: Request, form: Form) -> bool:
    """Only a page of this session knows its secret."""
    return hmac.compare_digest(form.get("csrf").encode(errors="replace"), request.state.visitor.session.csrf.encode())


def _need_own(request: Request, form: Form) -> None:
    if not _is_own(request, form):
        raise Refusal(403, "That form is not from this session, so nothing was done. Load its page again.")


def _version(form: Form, args: dict[str, Any]) -> str | None:
    """Of the call's subject. Where that is chosen from a list, `versions` has a line for each choice."""
    of_choices = {line.partition(" ")[2]: line.partition(" ")[0] for line in form.get("versions").split("\n") if line}
    chosen = (of_choices[each] for each in args.values() if isinstance(each, str) and each in of_choices)
    return next(chosen, form.get("version") or None)


def arguments_in(workflow: Workflow, form: Form, tool: Tool) -> dict[str, Any]:
    """From the inputs named `arg.NAME` and `arg.fields.NAME`. All are text, which the engine reads as their types."""
    args: dict[str, Any] = {}
    for name, declared in tool.params.items():
        given = [each.strip() for each in form.values.get(f"arg.{name}", ()) if each.strip()]
        if tool.built_in and (tool.name, name) == ("attest", "facts"):
            args[name] = _facts_in(workflow, form)
        elif name == "fields" and name in tool.nested:
            # Only what was edited is sent, so an old page does not undo somebody else's amendment.
            edited = (each for each in tool.nested[name] if form.get(f"arg.fields.{each}") != form.get(f"was.{each}"))
            args[name] = {each: _value(tool.nested[name][each], form.get(f"arg.fields.{each}")) for each in edited}
        elif given:
            args[name] = given if declared.name == "ids" else _value(declared, given[0])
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


def add_units(workflow: Workflow, form: Form, args: dict[str, Any], present: Callable[[], dict[str, Any]]) -> None:
    """Joins `arg.more.FIELD` to the list as it is now, so that an old page removes nothing that was added since."""
    for field in dict.fromkeys(workflow.per.values()):
        if more := _value(workflow.case.fields[field], form.get(f"arg.more.{field}")):
            fields = present()
            new = [unit for unit in more if find_unit(workflow, fields, field, unit) is None]
            args["fields"][field] = [*units_of(fields, field), *new]


def call_key(form: Form, content: object) -> str:
    """The same form from the same page is the same call, so a double click does it once."""
    return (
        f"board-{hashlib.sha256(json.dumps([form.get('csrf'), form.get('nonce'), content]).encode()).hexdigest()[:32]}"
    )


def not_done(form: Form, message: str, details: Iterable[str] = ()) -> Notice:
    place = form.get("place") if _PLACE.fullmatch(form.get("place")) else ""
    return Notice(False, message, place, tuple(details), form.values)


def _went_wrong(error: dict[str, Any]) -> Notice:
    how = "failed" if error["code"] == "work_failed" else "has not reported back"
    advice = "It will not be tried again. Look in the other system before you repeat or undo anything."
    return Notice(False, f"The work that follows from it {how}. {advice}", "", (error["message"],), is_recorded=True)


def report(request: Request, form: Form, notice: Notice, back: str = "") -> Response:
    """By way of a redirect, so that reloading the page repeats nothing."""
    own_page = _leave_notice(request.state.visitor.session, form, notice)
    return RedirectResponse(back or own_page, 303)


def _leave_notice(session: Session, form: Form, notice: Notice) -> str:
    """Gives the address of the form's page, which opens at its top, where the notice is."""
    session.notice = notice
    if form.get("document"):
        return link("/document", id=form.get("document"), case=form.get("case"))
    if form.get("case"):
        return link("/case", id=form.get("case"), per=form.get("per"), unit=form.get("unit"))
    if _OUR_PAGE.fullmatch(form.get("back")):  # A form that is on a list.
        return form.get("back")
    return "/new" if form.get("tool") == "open_case" else "/"
