"""Real work behind the gate.

    the call's event, marked `bound`, is committed -> the function runs -> an event that `finishes` it is committed

The function runs only in the process that committed the first event, and only then, so it runs at most once.
A first event with no second is *unfinished*: nobody knows how far the work got, so nothing tries it again.
"""

from __future__ import annotations

import functools
import inspect
import json
from collections.abc import Callable
from typing import Any, NamedTuple

from gatekit.core.events import Reply, refused
from gatekit.core.rows import thaw
from gatekit.live.keys import invalid
from gatekit.live.storage.journal import Entry
from gatekit.model import limits
from gatekit.model.expressions import Actor
from gatekit.model.problems import quote
from gatekit.model.tools import Tool
from gatekit.model.values import read_fields
from gatekit.model.workflow import Workflow

BoundFunction = Callable[..., object]

RELEASE = ":release"
"""After an action's kind, it is the `tool` of the event for the work of releasing it. No tool's name has a colon."""
WENT_WRONG = frozenset({"work_failed", "unfinished"})
"""The errors that come after the gate has passed, so the call's rows stand."""


class Job(NamedTuple):
    event: Entry
    run: Callable[[], object]


class WorkFailed(Exception):
    """Raised by bound work that has a message of its own, to be journalled as it stands."""


class Unfinished(Exception):
    """The work may have been done, so it must not be journalled as a failure. The message says why nobody knows."""


def check_eager(name: str, function: BoundFunction) -> None:
    if not callable(function):
        raise TypeError(f"{name} must be bound to a function")
    lazy = (inspect.iscoroutinefunction, inspect.isgeneratorfunction, inspect.isasyncgenfunction)
    if any(is_lazy(function) for is_lazy in lazy):
        raise TypeError(f"{name} must be bound to a function that does its work when called, not async or lazily")


def check_bindable(tool: Tool, function: BoundFunction) -> None:
    """A mismatch is far better found now than after the gate has passed."""
    check_eager(tool.name, function)
    try:
        signature = inspect.signature(function)
    except ValueError:
        return  # Some built-in functions do not say what they take.
    try:
        signature.bind(**tool.params)
        signature.bind(**{name: None for name, declared in tool.params.items() if not declared.optional})
    except TypeError as error:
        advice = f"It is given {', '.join(tool.params) or 'nothing'} by name, and an optional one needs a default."
        raise TypeError(f"the function does not fit {tool.name}: {error}. {advice}") from None


def job_of(tool: Tool, function: BoundFunction, event: Entry) -> Job:
    """It runs on the values that the gate judged, rather than on the caller's spelling of them."""
    args = read_fields(tool.params, event["args"], "argument")
    given = {name: thaw(value) for name, value in args.items() if value is not None}
    return Job(event, functools.partial(function, **given))


def perform(job: Job) -> dict[str, Any]:
    try:
        result = job.run()
        if inspect.iscoroutine(result):
            result.close()
            raise WorkFailed("The function returned a coroutine, which was not run.")
        if inspect.isgenerator(result) or inspect.isasyncgen(result):
            raise WorkFailed("The function returned a generator, which was not run.")
    except Unfinished:
        raise
    except Exception as error:
        return failure(str(error) if isinstance(error, WorkFailed) else f"{type(error).__name__}: {error}")
    return {"ok": True, "result": _as_json(result)}


def failure(message: str) -> dict[str, Any]:
    return refused("work_failed", _as_text(message))


def not_recorded(outcome: dict[str, Any], error: Exception) -> str:
    came = "The work was done" if outcome["ok"] else f"The work raised an error ({outcome['error']['message']})"
    return f"{came}, but that could not be recorded: {str(error).rstrip('.') or type(error).__name__}."


def _as_text(text: str) -> str:
    return text[: limits.TEXT_CHARACTERS].encode(errors="backslashreplace").decode()


def _as_json(result: object) -> Any:
    """The work is done, so whatever it returned must be journalled somehow."""
    try:
        return json.loads(json.dumps(result, default=str, allow_nan=False, ensure_ascii=False).encode())
    except Exception:
        try:
            return _as_text(repr(result))
        except Exception:
            return f"<{type(result).__name__}>"


def kind_released(tool: str) -> str | None:
    """The kind of action, if this is the `tool` of an event for the work of a release."""
    return tool.removesuffix(RELEASE) if tool.endswith(RELEASE) else None


def resolved_by(workflow: Workflow, tool: str) -> frozenset[str]:
    """The roles that could have begun the work. If a migration has removed that, those that decide cases."""
    if action := workflow.actions.get(kind_released(tool) or ""):
        return action.released_by
    return workflow.tools[tool].roles if tool in workflow.tools else workflow.case.decided_by


def refuse_resolving(
    workflow: Workflow, started: Entry | None, seq: object, actor: Actor, done: object, note: object
) -> Reply | None:
    if started is None:
        return invalid(f"event {quote(seq)} is not unfinished work. `gatekit journal --unfinished` lists what is.")
    if not isinstance(done, bool):
        return invalid(f"done must be True or False, and not {quote(done)}.")
    if not isinstance(note, str) or not note.strip():
        return invalid("resolving needs a note. Say how you know what became of the work.")
    if actor.role not in resolved_by(workflow, started["tool"]):
        message = f"The role {actor.role} may not use {started['tool']}, so it may not resolve its work."
        return refused("not_allowed", message)
    return None


def resolution(done: bool, note: str) -> dict[str, Any]:
    return ({"ok": True, "result": None} if done else failure(note)) | {"args": {"note": _as_text(note)}}


def outcome_event(started: Entry, actor: Actor, outcome: dict[str, Any], at: str) -> Entry:
    """Its store gives it a number. No tool can have this name, so `called()` never counts it."""
    event: Entry = {"seq": 0, "at": at, "actor": actor.id, "role": actor.role}
    event |= {"tool": f"{started['tool']}:outcome", "args": {}, **outcome}
    event |= {"changes": [], "starts": [], "violations": [], "finishes": started["seq"]}
    return event | ({"cases": started["cases"]} if "cases" in started else {})


def reply_to_work(started: Entry, finished: Entry | None) -> Reply:
    """`recorded` is what the tool would have answered unbound, such as the row that it made."""
    if finished is None:
        return reply_to_unfinished(started, "The work has not reported back: it is still running, or was interrupted.")
    told = "result" if finished["ok"] else "error"
    return {"ok": finished["ok"], told: thaw(finished[told]), "recorded": thaw(started["result"])}


def reply_to_unfinished(started: Entry, cause: str) -> Reply:
    advice = "It will not be started again. Do not repeat it with a new key: look in the other system, and resolve it."
    error = {"code": "unfinished", "message": _as_text(f"The gate passed in event {started['seq']}. {cause} {advice}")}
    return {"ok": False, "error": error, "recorded": thaw(started["result"])}
