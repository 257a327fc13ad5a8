"""Who may import what, and which rows describe a case that the workflow could never have led to."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from datetime import datetime

from gatekit.core.call import Call
from gatekit.core.case_rows import NOTHING, CaseRow, Stated
from gatekit.core.cases import new_row
from gatekit.core.events import Violation
from gatekit.core.rows import Row
from gatekit.core.subject import Subject
from gatekit.model.dates import read_stamp
from gatekit.model.expressions import Actor, Scope
from gatekit.model.lifecycles import EXPIRED, NOT_APPLICABLE, READY, SATISFIED
from gatekit.model.problems import Fault, listed
from gatekit.model.tables import IMPORTED_MARK, LIFECYCLE_TABLES
from gatekit.model.units import row_key
from gatekit.model.workflow import Action, Case, Condition, Workflow

Kind = Case | Condition | Action


def importers(workflow: Workflow) -> frozenset[str]:
    return workflow.case.decided_by | workflow.case.imported_by


def check_importer(workflow: Workflow, role: str) -> None:
    if role not in workflow.roles:
        raise Fault.unknown("role", role, workflow.roles)
    if role not in importers(workflow):
        raise Fault(f"the role {role} may not import cases", _who(importers(workflow)))


def _who(roles: frozenset[str]) -> str:
    return f"Only {listed(sorted(roles), 'or')} may." if roles else "No role may, unless case.imported_by names it."


@functools.lru_cache(maxsize=1024)
def _roles_for(workflow: Workflow, name: str | None, status: str) -> frozenset[str] | None:
    """Who could have given a status to a row of this kind, or to the case. None if it rests on nobody's word."""
    kind = _kind(workflow, name)
    if status == kind.lifecycle.statuses[0] or status in ((READY,) if isinstance(kind, Action) else (NOT_APPLICABLE,)):
        return None
    if not any(move.dest == status for move in kind.lifecycle.moves):
        raise Fault(f"{name} can never be {status}", "No move of its lifecycle leads there.")
    if by_call := [roles for (_, dest), roles in kind.by_call.items() if dest == status]:
        return frozenset().union(*by_call) | workflow.case.imported_by
    return (kind.released_by if isinstance(kind, Action) else kind.decided_by) | workflow.case.imported_by


def _kind(workflow: Workflow, name: str | None) -> Kind:
    return workflow.case if name is None else workflow.conditions.get(name) or workflow.actions[name]


def is_worked_out(workflow: Workflow, role: str, name: str, status: str | None) -> bool:
    """Whether a condition is to reach its status by itself, as nobody decides it and no call leads there."""
    kind = workflow.conditions.get(name)
    if kind is None or kind.decided_by or role in workflow.case.imported_by:
        return False
    return status not in (None, NOT_APPLICABLE) and all(dest != status for _, dest in kind.by_call)


def faults_in(workflow: Workflow, actor: Actor, row: CaseRow, now: datetime) -> Iterator[Fault]:
    """Those that show without looking at any case."""
    for (name, unit), stated in (((None, None), row.case), *row.parts.items()):
        try:
            _check(workflow, actor.role, name, row_key(name, unit) if name else "the case", stated, now)
        except Fault as fault:
            yield fault


def _check(workflow: Workflow, role: str, name: str | None, called: str, stated: Stated, now: datetime) -> None:
    status, kind = stated.status, _kind(workflow, name)
    if stated.on and workflow.calendar.instant(stated.on) > now:
        cause = f"{called} has its status from {workflow.calendar.day_of(stated.on)}, which is in the future"
        raise Fault(cause, "Give the day on which it took that status.")
    if stated.on and not status and name:
        raise Fault(f"{called} has a date but no status", f"Fill in {name}.")
    if stated.until and status not in (SATISFIED, EXPIRED):
        raise Fault(f"{called} has a last valid day, but is not satisfied", f"Leave {name}.until blank.")
    if stated.until and isinstance(kind, Condition) and not (kind.evidence and kind.evidence.valid_until):
        advice = f"Leave {name}.until blank, or give its evidence a valid_until."
        raise Fault(f"{called} has a last valid day, but never expires in this workflow", advice)
    roles = _roles_for(workflow, name, status) if status else None
    if roles is not None and role not in roles and not (name and is_worked_out(workflow, role, name, status)):
        raise Fault(f"the role {role} may not import {called} as {status}", _who(roles))


def check_outcome(call: Call, row: CaseRow) -> None:
    """For a case that has been planned and has settled."""
    workflow, file = call.workflow, call.draft.case_file(row.id)
    for (kind, unit), stated in row.parts.items():
        if kind not in workflow.conditions:
            continue
        called, condition = row_key(kind, unit), file.row(kind, unit)
        if stated.status == NOT_APPLICABLE and Subject(call.draft, condition).applies():
            raise Fault(f"{called} applies to this case, so it cannot be not_applicable", "Import it as waived.")
        if stated.status != condition["status"] and is_worked_out(workflow, call.actor.role, kind, stated.status):
            cause = f"nobody decides {called}, and the row's dates make it {condition['status']}, not {stated.status}"
            raise Fault(cause, "Check the dates, or name your role in case.imported_by.")
        if condition["status"] in workflow.cleared and IMPORTED_MARK in condition:
            waiting = Subject(call.draft, condition).waits_for()
            if waiting and not any(_may_have_reopened(call, row, each, condition) for each in waiting):
                cause = f"{called} cannot be {condition['status']} before {listed(waiting[:10])}"
                raise Fault(cause, "If that was met and has reopened since, give its status and date.")


def _may_have_reopened(call: Call, row: CaseRow, blocker_id: str, condition: Row) -> bool:
    """A condition stays cleared when something that it came after reopens."""
    blocker = call.draft.get("conditions", blocker_id) or call.draft.get("cases", blocker_id)
    if blocker is None or read_stamp(blocker["since"]) < read_stamp(condition["since"]):
        return False
    if blocker_id == row.id or blocker.get("case_id") != row.id:
        return blocker_id != row.id
    stated = row.parts.get((blocker["kind"], blocker.get("unit")), NOTHING)
    return stated.on is not None or stated.status not in (None, blocker["status"])


def judge_own_rules(call: Call) -> list[Violation]:
    """Judges each new row by the workflow's rules on its table. Raises `Fault`, unless the broken ones are soft."""
    draft, violations = call.draft, list[Violation]()
    for rule in (rule for rule in call.workflow.rules if rule.table in LIFECYCLE_TABLES):
        for change in (change for change in draft.planned.values() if change["table"] == rule.table):
            row, view = Row(change["after"]), call.before
            case = draft.case_file(row["id" if rule.table == "cases" else "case_id"]).case
            if rule.table != "cases" and IMPORTED_MARK in row:  # As if this were the last decision to be made.
                view = draft.overlay()
                view.plan(change["table"], row, Row(row, **new_row(change["table"], case["id"], row["kind"], draft.at)))
            if rule.that.run(Scope(view, draft.now, case, row=row, actor=call.actor, condition=row)) is not True:
                if not rule.soft:
                    raise Fault(f"{row['id']} breaks the rule {rule.name}", rule.says)
                violations.append({"rule": rule.name, "subject": row["id"], "enforced": False, "message": rule.says})
    return violations
