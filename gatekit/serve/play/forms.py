"""The forms of a trial. Each is one move: a call, something said, or the end."""

from collections.abc import Callable
from typing import Any

import anyio
from fastapi import APIRouter, Request, Response
from starlette.responses import RedirectResponse

from gatekit.core.events import TIMEOUT, Reply
from gatekit.harness.runs.open_trial import OpenTrial
from gatekit.live.standing import Json
from gatekit.serve.board.confirmations import built_in_confirmation
from gatekit.serve.board.forms import add_units, arguments_in, call_key, not_done, own_form, report
from gatekit.serve.board.own_rows import row_values
from gatekit.serve.board.refusals import reasons_text, refusal_text
from gatekit.serve.board.rendering import label, link
from gatekit.serve.http.bodies import Form
from gatekit.serve.http.replies import Refusal
from gatekit.serve.http.sessions import Notice
from gatekit.serve.play.board_pages import names_in
from gatekit.serve.play.plain import with_controls
from gatekit.serve.play.player import Player
from gatekit.serve.play.seen import Seen

_PAGE_OF = {"get_case": "/case", "read_document": "/document", "read_knowledge": "/guidance"}
Move = Callable[[OpenTrial, Form], tuple[Notice, str]]
"""Gives what to say, and where, if that is not on the form's own page."""


def form_routes(player: Player) -> APIRouter:
    router = APIRouter()

    async def take(request: Request, move: Move) -> Response:
        form = await own_form(request)

        def make() -> Response:
            with player.playing() as playing:
                if not player.is_current(form):
                    return report(request, form, Notice(False, "That form is from an earlier scenario."), "/")
                if (key := call_key(form, form.values)) not in player.sent:
                    player.sent[key] = move(playing, form)
                outcome = player.sent[key]
            return report(request, form, *outcome)

        return await anyio.to_thread.run_sync(make)

    @router.post("/act")
    async def act(request: Request) -> Response:
        return await take(request, _call)

    @router.post("/say")
    async def say(request: Request) -> Response:
        return await take(request, _say)

    @router.post("/finish")
    async def finish(request: Request) -> Response:
        return await take(request, _finish)

    @router.post("/next")
    async def begin_the_next(request: Request) -> Response:
        await own_form(request)

        def begin() -> None:
            with player.lock:
                player.sequence.begin()

        await anyio.to_thread.run_sync(begin)
        return RedirectResponse("/", 303)

    return router


def _call(playing: OpenTrial, form: Form) -> tuple[Notice, str]:
    seen = Seen(playing)
    if (tool := seen.tools.get(form.get("tool"))) is None:
        raise Refusal(400, "This scenario has no such tool, so nothing was done.")
    # Ids that no page has shown are typed, one on each line.
    lists = {f"arg.{name}" for name, declared in tool.params.items() if declared.name == "ids"}
    split = {name: "\n".join(form.values.get(name, ())).split("\n") for name in lists}
    args = arguments_in(seen.workflow, Form(form.values | split, []), tool)
    if tool.built_in and tool.name == "amend_case" and (case := seen.rows["cases"].get(args.get("case_id", ""))):
        add_units(seen.workflow, form, args, lambda: case["fields"])
    reply = playing.call(tool.name, args)
    notice = notice_of(Seen(playing), form.get("case"), tool.name, args, reply)
    if _is_a_slow_read(tool.name, reply):
        return notice, to_try_again(tool.name, args)
    if not reply["ok"]:
        return not_done(form, notice.message, notice.details), ""
    if tool.built_in and tool.name in _PAGE_OF and not form.get("case"):
        return notice, link(_PAGE_OF[tool.name], id=reply["result"]["id"])
    return notice, link("/case", id=form.get("case")) if tool.name == "drop_unit" and form.get("case") else ""


def _is_a_slow_read(tool: str, reply: Reply) -> bool:
    return tool in _PAGE_OF and reply.get("error") == TIMEOUT


def to_try_again(tool: str, args: Json) -> str:
    """The page that offers to open it, and spends no step until asked."""
    return link(_PAGE_OF[tool], id=next(iter(args.values()), ""), again="1")


def _say(playing: OpenTrial, form: Form) -> tuple[Notice, str]:
    if not (text := form.get("arg.text").strip()):
        return not_done(form, "Write something first."), "/"
    heard = with_controls(playing.trial.scenario.workflow, playing.tell(text) or "")
    return Notice(True, f"They answer: {heard}" if heard else "Sent. They have no more to say."), "/"


def _finish(playing: OpenTrial, form: Form) -> tuple[Notice, str]:
    playing.finish(form.get("arg.answer").strip())
    return Notice(True, ""), ""


def notice_of(seen: Seen, case_id: str, name: str, args: Json, reply: Reply) -> Notice:
    """A reply in the board's words, with no more than it says."""
    workflow, tool, names = seen.workflow, seen.tools[name], names_in(seen, case_id)
    heard = (f"A message has come: {with_controls(workflow, reply['user'])}",) if "user" in reply else ()
    if _is_a_slow_read(name, reply):
        row_id = str(next(iter(args.values()), ""))
        return Notice(False, f"{names.titles.get(row_id, row_id)} did not open in time. Try again.", details=heard)
    if not reply["ok"]:
        reasons = reasons_text(workflow, reply["error"].get("reasons", []))
        return Notice(False, refusal_text(names, name, args, reply["error"]), details=(*reasons, *heard))
    result: Any = reply["result"]
    if tool.built_in and tool.writes:
        said = built_in_confirmation(workflow, name, args, result)
    elif isinstance(result, list):
        said = f"{label(name)}: {len(result):,} found." if not tool.writes else f"{label(name)}: done."
    elif tool.effects and tool.effects[-1].table in workflow.spec.tables:
        said = f"{label(name)}: {row_values(workflow, tool.effects[-1].table, result, names.titles)}."
    else:
        said = result if isinstance(result, str) else f"{label(name)}: done."
    return Notice(True, said, details=heard)
