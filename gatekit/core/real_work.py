"""The gate in front of real work.

The gate lets anybody write a row that is not work, such as a cancelled booking, because such a row starts nothing. A
function that is bound to the tool might. So under a shut gate it runs only if the call takes each row out of work.

Otherwise the whole call is refused. To keep its rows and skip the function would let the two systems disagree.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from gatekit.core import gate
from gatekit.core.call import Call
from gatekit.core.events import Change, Error, Violation
from gatekit.core.judge import Verdict, takes_no_work
from gatekit.core.settling import settle_changes
from gatekit.model.lifecycles import COMPLETED
from gatekit.model.problems import listed
from gatekit.model.tools import Tool
from gatekit.model.units import find_unit, units_of
from gatekit.model.workflow import Work, Workflow


def judge_real_work(call: Call, tool: Tool, verdict: Verdict) -> Verdict:
    """The verdict on a call that has real work behind it, given the one that it would have without."""
    workflow = call.workflow
    if verdict.error or not _work_written_by(workflow, tool):
        return verdict
    written = [change for change in call.draft.planned.values() if change["table"] in workflow.work_by_table]
    if written:
        starts = [start for change in written for start in _outside_work(workflow, change)]
    elif not (starts := list(_for_cases_named(call, tool))):
        message = f"{tool.name} writes no row and names no case, so no gate is open to its real work. Nothing was done."
        return Verdict({"code": "blocked", "message": message}, verdict.violations, [], [])

    settle_changes(after := call.draft.overlay(), call.draft.planned.values())
    blockers: list[str] = []
    violations: dict[str, Violation] = {}
    for start in (known for each in starts for known in _for_known_units(call, each)):
        action = gate.action_of(call.before, start)
        if action["status"] == COMPLETED:
            return Verdict(takes_no_work(action), verdict.violations, [], [])
        if shut_by := gate.start_blocked_by(start, call.before, after):
            message = f"{action['id']} is blocked by {listed(shut_by)}."
            violations[message] = Violation(rule="gate", subject=action["id"], enforced=True, message=message)
            blockers += shut_by
    if not violations:
        return verdict
    rule = f"Under a shut gate, {tool.name} may only take rows out of work, so nothing was done."
    error = Error(code="blocked", message=" ".join([*violations, rule]), blocked_by=list(dict.fromkeys(blockers)))
    return Verdict(error, [*violations.values(), *verdict.violations], [], [])


def _work_written_by(workflow: Workflow, tool: Tool) -> list[Work]:
    tables = dict.fromkeys(effect.table for effect in tool.effects if effect.verb in ("create", "update"))
    return [work for table in tables for work in workflow.work_by_table.get(table, ())]


def _outside_work(workflow: Workflow, change: Change) -> Iterator[gate.WorkStart]:
    """What a row would start if it were work. Nothing if it is work, which the judge has gated, or just was."""
    works = workflow.work_by_table[change["table"]]
    versions = [row for row in (change["before"], change["after"]) if row]
    if any(work.claims(row) for work in works for row in versions):
        return
    for row in versions:
        # A row that is no action's may, in the real system, be any of them.
        for work in [work for work in works if work.where.decides(row) is not False] or works:
            yield replace(gate.start_of(workflow, work, row), on=gate.start_of(workflow, work, change["after"]).on)


def _for_cases_named(call: Call, tool: Tool) -> Iterator[gate.WorkStart]:
    """For a bulk call that matched no row. The real system may have rows that this one lacks."""
    about = call.scope(call.before, tool.params).case
    for case_id in filter(None, [about and about["id"], *(call.args[name] for name in tool.case_params)]):
        for work in _work_written_by(call.workflow, tool):
            yield gate.WorkStart(work.table, {"case_id": case_id}, work.action, None)


def _for_known_units(call: Call, start: gate.WorkStart) -> list[gate.WorkStart]:
    """A row that names none of its case's units may, in the real system, be for any of them."""
    field, case = call.workflow.per.get(start.kind), call.before.case_file(start.row["case_id"]).case
    if field is None or find_unit(call.workflow, case, field, start.unit):
        return [start]
    return [replace(start, unit=unit) for unit in units_of(case, field)]
