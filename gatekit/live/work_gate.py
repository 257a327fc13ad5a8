"""The gate in front of real work.

The core lets anybody write a row that is not work, such as a cancelled booking, because such a row starts nothing. A
function that is bound to the tool might. So under a shut gate it runs only if the call takes each row out of work.

Otherwise the whole call is refused. To keep its rows and skip the function would let the two systems disagree.
"""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime

from gatekit.core import gate
from gatekit.core.call import Call
from gatekit.core.draft import PendingWorld
from gatekit.core.effects import plan_effects
from gatekit.core.events import Change, Error, Event, Violation
from gatekit.core.kernel import Kernel
from gatekit.core.rows import NO_ITEMS
from gatekit.core.settling import present
from gatekit.model.expressions import Actor
from gatekit.model.problems import listed
from gatekit.model.tables import Record
from gatekit.model.tools import Tool
from gatekit.model.workflow import Work, Workflow


def call_bound(kernel: Kernel, actor: Actor, tool: Tool, args: object, now: datetime) -> Event:
    """As `Kernel.call`, for a tool that has real work behind it."""
    if _work_written_by(kernel.workflow, tool) and (refused := _refusal(kernel, actor, tool, args, now)):
        kernel.world.commit(refused)
        return refused
    return kernel.call(actor, tool.name, args, now)


def _work_written_by(workflow: Workflow, tool: Tool) -> list[Work]:
    tables = dict.fromkeys(effect.table for effect in tool.effects if effect.verb in ("create", "update"))
    return [work for table in tables for work in workflow.work_by_table.get(table, ())]


def _refusal(kernel: Kernel, actor: Actor, tool: Tool, args: object, now: datetime) -> Event | None:
    """Tries the call out. None if its work may run, or if the core has a refusal of its own."""
    workflow = kernel.workflow
    pending = PendingWorld(kernel.world, workflow, now)
    event = Kernel(workflow, pending).call(actor, tool.name, args, now)
    if not event["ok"]:
        return None
    # Planned again, because an event leaves out a row that was written as it already stood.
    call = Call(present(kernel.world, workflow, now), actor, tool.read_arguments(event["args"]))
    plan_effects(call, tool)
    written = [change for change in call.draft.planned.values() if change["table"] in workflow.work_by_table]
    if written:
        starts = [start for change in written for start in _outside_work(workflow, change)]
    elif not (starts := list(_for_cases_named(call, tool))):
        message = f"{tool.name} writes no row and names no case, so no gate is open to its real work. Nothing was done."
        return _refused(event, {"code": "blocked", "message": message}, [])

    after, blockers, violations = present(pending, workflow, now), [], []
    for start in starts:
        if shut_by := gate.start_blocked_by(start, call.before, after):
            action = call.before.case_file(start.row["case_id"]).actions[start.kind]["id"]
            message = f"{action} is blocked by {listed(shut_by)}."
            violations.append(Violation(rule="gate", subject=action, enforced=True, message=message))
            blockers += shut_by
    if not violations:
        return None
    violations = list({each["message"]: each for each in violations}.values())
    rule = f"Under a shut gate, {tool.name} may only take rows out of work, so nothing was done."
    message = " ".join([*(each["message"] for each in violations), rule])
    error = Error(code="blocked", message=message, blocked_by=list(dict.fromkeys(blockers)))
    return _refused(event, error, violations)


def _outside_work(workflow: Workflow, change: Change) -> Iterator[gate.WorkStart]:
    """What a row would start if it were work. Nothing if it is work, which the core gates, or just was."""
    works = workflow.work_by_table[change["table"]]
    versions = [row for row in (change["before"], change["after"]) if row]
    if any(work.claims(row) for work in works for row in versions):
        return
    for row in versions:
        # A row that is no action's may, in the real system, be any of them.
        for work in [work for work in works if work.where.decides(row) is not False] or works:
            yield gate.WorkStart(work.table, row, work.action, _date_of(workflow, work, change["after"]))


def _date_of(workflow: Workflow, work: Work, row: Record) -> datetime | None:
    when = workflow.tables[work.table].fields[work.at].load(row.get(work.at)) if work.at else None
    return workflow.calendar.instant(when) if when else None


def _for_cases_named(call: Call, tool: Tool) -> Iterator[gate.WorkStart]:
    """For a bulk call that matched no row. The real system may have rows that this one lacks."""
    about = call.scope(call.before, tool.params).case
    for case_id in filter(None, [about and about["id"], *(call.args[name] for name in tool.case_params)]):
        for work in _work_written_by(call.workflow, tool):
            yield gate.WorkStart(work.table, {"case_id": case_id}, work.action, None)


def _refused(tried: Event, error: Error, violations: list[Violation]) -> Event:
    event = tried.copy()
    del event["result"]
    event.update({"ok": False, "error": error, "changes": NO_ITEMS, "starts": NO_ITEMS})
    event["violations"] = [*violations, *tried["violations"]]
    return event
