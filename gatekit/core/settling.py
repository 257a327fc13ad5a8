"""Settling: the moves that happen by themselves at one instant, made until every case is still.

`model/lifecycles.py` says which moves exist. This file says in what order they are tried.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from datetime import datetime
from heapq import heappop, heappush

from gatekit.core.clocks import in_step
from gatekit.core.dependants import dependants
from gatekit.core.draft import Draft
from gatekit.core.due import next_due
from gatekit.core.events import Change
from gatekit.core.narrowing import Units, narrow, rows_to_settle, unit_of
from gatekit.core.rows import Row
from gatekit.core.subject import NO_FIELDS, CaseSubject, Subject
from gatekit.core.world import CaseFile
from gatekit.model.lifecycles import COMPLETED, HALTED, NOT_APPLICABLE
from gatekit.model.tables import IMPORTED_MARK, STARTED_MARK, Record
from gatekit.model.workflow import Workflow

# Every case finishes a stage before any starts the next. So nothing is cleared on the strength of what is ending at
# that same instant, and no passing state halts work.
_DECISIONS, _CLEARANCES, _ACTIONS, _STILL = range(4)


def settle_changes(draft: Draft, changes: Collection[Change]) -> None:
    """Settles the cases that these changes are to, and those that depend on them."""
    workflow = draft.workflow
    cases: dict[str, frozenset[str]] = {}
    for change in changes:
        table, before = change["table"], change["before"]
        if table == "cases":
            # A new case is submitted and its actions are blocked, so only a decision could move.
            if workflow.settles_decisions:
                cases[change["id"]] = _amended(workflow, before, change["after"]) if before else NO_FIELDS
            elif before:
                cases[change["id"]] = NO_FIELDS
        elif table == "conditions":
            if before or change["after"]["kind"] is None:  # The other kinds come with their case.
                cases.setdefault(change["after"]["case_id"], NO_FIELDS)
        elif table == "actions" and change["after"]["status"] == COMPLETED:  # Nothing waits for a release.
            cases.setdefault(change["after"]["case_id"], NO_FIELDS)
        elif table == "documents" and not workflow.moves_unprompted:
            cases = dict.fromkeys(dependants(workflow, draft, table, before, change["after"]), NO_FIELDS) | cases
    if not cases and not workflow.moves_unprompted:
        return
    narrowed = narrow(workflow, changes) if workflow.per else None
    for change in changes if workflow.moves_unprompted else ():
        for case_id in dependants(workflow, draft, change["table"], change["before"], change["after"]):
            cases.setdefault(case_id, NO_FIELDS)
            if narrowed:
                narrowed.pop(case_id, None)
    if cases:
        settle(draft, cases, narrowed)


def _amended(workflow: Workflow, before: Record, after: Record) -> frozenset[str]:
    fields = workflow.case.fields.items()
    return frozenset([name for name, type_ in fields if type_.key(before.get(name)) != type_.key(after.get(name))])


def settle(draft: Draft, cases: dict[str, frozenset[str]], narrowed: dict[str, Units] | None = None) -> Iterable[str]:
    """Settles these cases, each given with its amended fields, and whichever depend on their moves. Returns them all.

    The order is by stage and then by id, so it does not depend on which case was asked for first. `cases` is used up.
    `narrowed` has the cases in which only some units have changed.
    """
    workflow, instant = draft.workflow, draft.now
    first = _DECISIONS if workflow.settles_decisions else _ACTIONS
    queue: list[tuple[int, str]] = []
    stages: dict[str, int] = {}
    lifted: set[str] = set()
    for case_id in cases:
        stages[case_id] = first
        heappush(queue, (first, case_id))
    while queue:
        stage, case_id = heappop(queue)
        if stages[case_id] != stage:
            continue  # Something that it reads has moved since, and it has started again.
        if workflow.moves_unprompted:
            _move_to_time_of(draft, case_id, instant)
        file, made = draft.case_file(case_id), len(draft.settled)
        units = narrowed.get(case_id) if narrowed else None
        if stage == _ACTIONS:
            _move_actions(
                draft, file, rows_to_settle(workflow, file, "actions", units) if workflow.per else file.actions.values()
            )
            stages[case_id] = _STILL
        else:
            stages[case_id] = _move_decisions(draft, file, units, stage, cases.pop(case_id, NO_FIELDS), lifted)
            heappush(queue, (stages[case_id], case_id))
            if narrowed and units and any(unit_of(workflow, change) not in units for change in draft.settled[made:]):
                del narrowed[case_id]
        for change in draft.settled[made:] if workflow.moves_unprompted else ():
            for other in dependants(workflow, draft, change["table"], change["before"], change["after"]):
                if narrowed:
                    narrowed.pop(other, None)
                if stages.get(other) != first:
                    stages[other] = first
                    heappush(queue, (first, other))
    if workflow.moves_unprompted:
        for case_id in stages:
            _move_to_time_of(draft, case_id, instant)
            units = narrowed.get(case_id) if narrowed else None
            draft.next_due[case_id] = (
                next_due(draft, draft.case_file(case_id), units) if workflow.can_fall_due else None
            )
        draft.move_to(instant)
    return stages


def _move_to_time_of(draft: Draft, case_id: str, instant: datetime) -> None:
    """A case that depends on one with earlier dates is not taken back to them."""
    floor = draft.floor(case_id)
    draft.move_to(floor if floor and floor > instant else instant)


def _move_decisions(
    draft: Draft, file: CaseFile, units: Units | None, stage: int, amended: frozenset[str], lifted: set[str]
) -> int:
    """Tries the case's row and each of its conditions once. Returns the stage that the case is at next."""
    workflow, made, waiting = draft.workflow, len(draft.settled), False
    if workflow.clocks:
        _keep_clocks_in_step(draft, file, units)
    if workflow.case.lifecycle.settle(case := CaseSubject(draft, file.case)):
        after = Row(file.case, status=case.status, since=draft.at, **workflow.entering(case.status))
        draft.settle(file, "cases", file.case, after)
        _keep_clocks_in_step(draft, file, None)
    for row in rows_to_settle(workflow, file, "conditions", units):
        condition = Subject(draft, row, amended)
        if "unwarranted" in row or not workflow.condition_of(row).lifecycle.settle(condition):
            continue
        if condition.status == NOT_APPLICABLE and row["id"] in lifted:
            continue  # An applies_if that reads other conditions could flip for ever. It ends up imposed.
        if condition.status in workflow.cleared and stage != _CLEARANCES:
            waiting = True
            continue
        if condition.status == NOT_APPLICABLE:
            lifted.add(row["id"])
        after = Row(row, status=condition.status, reason=condition.reason, note=None, since=draft.at)
        draft.settle(file, "conditions", row, after)
    return _DECISIONS if len(draft.settled) > made else _CLEARANCES if waiting else _ACTIONS


def _keep_clocks_in_step(draft: Draft, file: CaseFile, units: Units | None) -> None:
    workflow = draft.workflow
    rows = [("cases", file.case), *(("conditions", row) for row in rows_to_settle(workflow, file, "conditions", units))]
    for table, row in rows:
        if (after := in_step(workflow, file.case, table, row)) is not row:
            draft.settle(file, table, row, after)


def _move_actions(draft: Draft, file: CaseFile, rows: Iterable[Row]) -> None:
    lifecycle = draft.workflow.lifecycles["action"]
    for row in rows:
        if lifecycle.settle(action := Subject(draft, row)):
            after = Row(row, status=action.status)
            draft.settle(file, "actions", row, _after_halt(after) if row["status"] == HALTED else after)


def _after_halt(action: Row) -> Row:
    """It needs a new release, so an imported one no longer stands."""
    values = {name: value for name, value in action.items() if name != IMPORTED_MARK}
    # A unit whose work has ever started cannot be dropped, and `ready` would not show that it has.
    return Row(values | {STARTED_MARK: True} if "unit" in action else values)
