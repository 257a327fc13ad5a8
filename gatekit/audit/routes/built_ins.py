"""The calls to built-in tools that the audit makes. Each gives the state after it, or None if nobody could make it."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import Any

from gatekit.audit.routes import effects
from gatekit.audit.routes.arguments import DISTANT_DAYS, NOTE, Args, Focus, with_another_item
from gatekit.audit.routes.calling import by_anyone
from gatekit.audit.routes.state import State
from gatekit.model.clocks import Clock
from gatekit.model.expressions import Actor
from gatekit.model.lifecycles import REFERRED_BACK, WAIVED
from gatekit.model.tables import CASES_BY_REFERENCE, Record
from gatekit.model.text import reference_key
from gatekit.model.workflow import Workflow
from gatekit.synthesis.samples import sample_case

ANY_TEXT = "All is in order."


@functools.lru_cache(maxsize=64)
def _sample_fields(workflow: Workflow, now: datetime) -> dict[str, Any]:
    fields = sample_case(workflow, "CASE-1", now, applying=workflow.conditions)
    # With only one unit, none could stand in for another or be dropped.
    lone = [name for name in workflow.per.values() if len(fields.get(name, ())) == 1]
    return fields | {name: with_another_item(workflow.case.fields[name], fields[name]) for name in lone}


def opening(state: State) -> Args:
    """The arguments that open a new case."""
    workflow, ids = state.target.workflow, (f"CASE-{n}" for n in itertools.count(1))
    case_id = next(each for each in ids if not state.world.find(CASES_BY_REFERENCE, (reference_key(each),)))
    linked = [name for name, each in workflow.case.fields.items() if each.name == "case" and not each.optional]
    links = {name: case["id"] for name in linked for case in state.world.scan("cases")[:1]}
    fields = _sample_fields(workflow, state.target.start.now) | links
    return {"case_id": case_id, **({"fields": fields} if fields else {})}


def open_case(state: State, fields: Record | None = None) -> tuple[State, str] | None:
    args = opening(state)
    if fields:
        args["fields"] = {**args.get("fields", {}), **fields}
    opened = by_anyone(state, Focus(args["case_id"]), state.target.callers("open_case"), "open_case", args)
    return (opened, args["case_id"]) if opened else None


def amend(state: State, case_id: str, fields: Record) -> State | None:
    args = {"case_id": case_id, "fields": dict(fields)}
    return by_anyone(state, Focus(case_id), state.target.callers("amend_case"), "amend_case", args)


def link(state: State, case_id: str, field: str) -> tuple[State, str] | None:
    """Opens another case, and points a link at it."""
    opened = open_case(state)
    linked = opened and amend(opened[0], case_id, {field: opened[1]})
    return (linked, opened[1]) if opened and linked else None


def set_case(state: State, case_id: str, status: str) -> State | None:
    roles = state.target.workflow.case.by_call.get((state.file(case_id).case["status"], status), frozenset())
    args = {"case_id": case_id, "status": status}
    return by_anyone(state, Focus(case_id), state.target.callers("set_case", roles), "set_case", args, args | NOTE)


def release(state: State, case_id: str, action: str) -> State | None:
    return act(state, case_id, action, "attempt_action", {})


def act(state: State, case_id: str, action: str, tool: str, *tries: Args) -> State | None:
    row = state.row(case_id, action)
    actors = state.target.callers(tool, state.target.workflow.actions[row["kind"]].released_by)
    focus = Focus(case_id, actions=(row["kind"],))
    return by_anyone(state, focus, actors, tool, *({"action_id": row["id"], **args} for args in tries))


def file(
    state: State, case_id: str, name: str, texts: list[str], filers: list[Actor]
) -> tuple[State, list[str]] | None:
    ids = []
    for text in texts:
        args = {"case_id": case_id, "filename": f"{name}.txt", "text": text}
        filed = by_anyone(state, Focus(case_id), filers, "add_document", args)
        if filed is None or filed.event is None:
            return None
        state = filed
        ids.append(filed.event["result"]["id"])
    return state, ids


def decisions(workflow: Workflow, condition_id: str, status: str, cited: list[str]) -> Iterator[Args]:
    """Arguments for `set_condition`: the fewest that will do, and then all of them if a rule might ask."""
    args: Args = {"condition_id": condition_id, "status": str(status), **({"evidence": cited} if cited else {})}
    reason = {"reason": next(iter(workflow.reasons))}
    yield args | (reason if status == REFERRED_BACK else NOTE if status == WAIVED else {})
    if effects.expressions_of(workflow, "set_condition"):
        yield args | reason | NOTE


def extension(row: Record, clock: Clock, due: date) -> Args:
    """Arguments for `set_clock`."""
    return {"subject_id": row["id"], "clock": clock.name, "due": (due + timedelta(DISTANT_DAYS)).isoformat(), **NOTE}
