"""The gate.

The gate guards changes, not tools. A tool only plans changes to rows, and the workflow says which
rows are gated work. So a new tool, a bulk edit and a reschedule all arrive here without their
author doing anything.

An action's gate is open when its case is approved and its requirement holds now. Everything in
this file is a pure function of a view of the world, and answers with what blocks the way.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any

from gatekit.core.draft import Draft
from gatekit.core.reviews import evidence_ends
from gatekit.core.rows import Row
from gatekit.core.sight import is_shown
from gatekit.core.world import CaseFile, View
from gatekit.model.lifecycles import APPROVED, CLOSED
from gatekit.model.requirements import Group, Link, Standing, decide
from gatekit.model.tables import Record
from gatekit.model.units import need_unit, rows_of, units_of
from gatekit.model.workflow import Work, Workflow

# Whether a condition is not to count as met, whatever its recorded status.
Doubts = Callable[[Record], bool] | None


def is_open(workflow: Workflow, view: View, action: Record) -> bool:
    file = view.case_file(action["case_id"])
    if file.case["status"] != APPROVED:
        return False
    return not unmet(workflow, view, file, requirement_of(workflow, file, action), action, first_unit_only=True)


def blocked_by(workflow: Workflow, view: View, action: Record, doubts: Doubts = None) -> list[str]:
    """The ids that hold an action's gate shut, in declared order. Empty when it is open."""
    file = view.case_file(action["case_id"])
    blockers = unmet(workflow, view, file, requirement_of(workflow, file, action), action, doubts)
    return blockers if file.case["status"] == APPROVED else [*dict.fromkeys([file.case["id"], *blockers])]


def requirement_of(workflow: Workflow, file: CaseFile, action: Record) -> Group:
    """What the workflow requires of an action, and then each condition that was added to block it."""
    requires = workflow.actions[action["kind"]].requires
    if not file.added:
        return requires
    return Group((requires, *(key for key in file.added if action["id"] in file.conditions[key]["blocks"])))


def unmet(
    workflow: Workflow,
    view: View,
    file: CaseFile,
    requirement: Group,
    waiting: Record | None = None,
    doubts: Doubts = None,
    *,
    among_alternatives: bool = False,
    first_unit_only: bool = False,
) -> list[str]:
    """The ids of what a requirement still waits for, once each. `waiting` is the row whose requirement it is.

    A kind that has units stands for the waiting row's own unit. If that row has none of the same list, the requirement
    must hold for each unit in turn. With `first_unit_only`, the search ends at the first for which it does not.
    """
    if not workflow.per:
        return _unmet(workflow, view, file, requirement, doubts, among_alternatives)
    ids: dict[str, None] = {}
    choices = 0
    for choices, rows in enumerate(_each_choice_of_units(workflow, file, requirement, waiting), 1):  # noqa: B007
        ids |= dict.fromkeys(_unmet(workflow, view, rows, requirement, doubts, among_alternatives))
        if ids and first_unit_only:
            return [*ids]
    if choices <= 1:
        return [*ids] if choices else [file.case["id"]]  # A list that is missing opens nothing.
    own = [file.row(*each)["id"] for each in rows_of(workflow, file.case, requirement.kinds())]
    return [row_id for row_id in dict.fromkeys([*own, *ids]) if row_id in ids]


def _each_choice_of_units(
    workflow: Workflow, file: CaseFile, requirement: Group, waiting: Record | None
) -> Iterator[CaseFile]:
    """For each choice, the case with just the row that each of the requirement's kinds then stands for."""
    lists = {kind: workflow.per[kind] for kind in requirement.kinds() if kind in workflow.per}
    own = workflow.per.get(waiting["kind"]) if waiting else None
    choices = {
        field: [waiting["unit"]] if waiting and field == own else units_of(file.case, field) for field in lists.values()
    }
    for units in itertools.product(*choices.values()):
        chosen = dict(zip(choices, units, strict=True))
        rows = CaseFile(file.case, {}, {})
        for kind in requirement.kinds():
            row = file.row(kind, chosen[lists[kind]] if kind in lists else None)
            (rows.actions if kind in workflow.actions else rows.conditions)[kind] = row
        yield rows


def _unmet(
    workflow: Workflow, view: View, rows: CaseFile, requirement: Group, doubts: Doubts, among_alternatives: bool
) -> list[str]:
    """`rows` has one row for each kind that the requirement names."""

    def standing_of(kind: str) -> Standing:
        if row := rows.conditions.get(kind):
            return Standing.DOUBTED if doubts and doubts(row) else workflow.condition_standings[row["status"]]
        return workflow.standing(kind, rows.actions[kind]["status"])

    links = _Links(workflow, view, rows.case, doubts) if workflow.links else None
    ids = []
    for member in (decision := decide(requirement, standing_of, among_alternatives, links)).unmet:
        if isinstance(member, str):
            ids.append((rows.conditions.get(member) or rows.actions[member])["id"])
        elif links:
            ids += links.blockers.get(member, ())
    # A link that is empty has no id to name, yet among alternatives it is unmet.
    return [*dict.fromkeys(ids)] or [rows.case["id"]] if links and decision.unmet else ids


class _Links:
    """Follows one case's links, and remembers what blocks each."""

    def __init__(self, workflow: Workflow, view: View, case: Record, doubts: Doubts) -> None:
        self._workflow, self._view, self._case, self._doubts = workflow, view, case, doubts
        self.blockers: dict[Link, list[str]] = {}

    def __call__(self, link: Link, among_alternatives: bool) -> Standing:
        if (case_id := self._case.get(link.field)) is None:
            return Standing.NOT_APPLICABLE if self._workflow.case.fields[link.field].optional else Standing.UNMET
        file = self._view.case_file(case_id)
        counts = file.case["status"] in (APPROVED, CLOSED)
        doubts = (
            self._doubts
            if counts
            else lambda row: row["case_id"] == case_id or bool(self._doubts and self._doubts(row))
        )
        ids = unmet(self._workflow, self._view, file, link.needs, None, doubts, among_alternatives=among_alternatives)
        if not counts:  # Its conditions count for nothing, so it is the case itself that is in the way.
            conditions = {row["id"] for row in file.conditions.values()}
            ids = [case_id if each in conditions else each for each in ids]
        if ids and isinstance(self._view, Draft) and not is_shown(self._view, "cases", file.case):
            ids = [case_id]  # That it blocks may be told, but not why.
        self.blockers.setdefault(link, []).extend(ids)
        return Standing.UNMET if ids else Standing.MET


@dataclass(frozen=True)
class WorkStart:
    """A change that starts an action's work."""

    table: str
    row: Record
    kind: str
    on: datetime | None
    """When the work is to happen, if the row says."""
    unit: Any = None  # mypyc cannot build a dataclass with a field of the type `object`.
    """As the row gives it."""


def work_in(workflow: Workflow, table: str, row: Record) -> Iterator[WorkStart]:
    """What writing this row starts. Any write counts, so rescheduling and re-pointing are gated."""
    return (start_of(workflow, work, row) for work in workflow.work_by_table.get(table, ()) if work.claims(row))


def start_of(workflow: Workflow, work: Work, row: Record) -> WorkStart:
    when = workflow.tables[work.table].fields[work.at].load(row.get(work.at)) if work.at else None
    on = workflow.calendar.instant(when) if when else None
    return WorkStart(work.table, row, work.action, on, row.get(work.unit) if work.unit else None)


def action_of(view: Draft, start: WorkStart) -> Row:
    """The action whose work it is. Raises `Fault` if it needs a unit, and names none that the case has."""
    file, field = view.case_file(start.row["case_id"]), view.workflow.per.get(start.kind)
    return file.row(start.kind, need_unit(view.workflow, file.case, field, start.unit) if field else None)


def start_blocked_by(start: WorkStart, before: Draft, after: Draft, *, doubt_unwarranted: bool = False) -> list[str]:
    """The gate must be open both before the call and once it has settled.

    So one call can neither clear the last condition and start work, nor start work and reopen one.
    The engine believes recorded statuses. Graders and the audit doubt the unwarranted ones.
    """
    workflow, action = before.workflow, action_of(before, start)
    found = [blocked_by(workflow, view, action, _doubts(view, start.on, doubt_unwarranted)) for view in (before, after)]
    if not all(found) or found[0] == found[1]:
        return found[0] or found[1]
    # With every condition doubted, the gate names all that it ever could, in declared order.
    blocking = dict.fromkeys(found[0] + found[1])
    declared = [action["case_id"], *blocked_by(workflow, before, action, lambda _: True)]
    return [row_id for row_id in dict.fromkeys([*declared, *blocking]) if row_id in blocking]


def _doubts(view: Draft, on: datetime | None, doubt_unwarranted: bool) -> Doubts:
    return lambda row: (doubt_unwarranted and is_unwarranted(row)) or expires_before(view, row, on) is not None


def is_unwarranted(condition: Record) -> bool:
    return "unwarranted" in condition


def expires_before(view: Draft, condition: Record, on: datetime | None) -> datetime | None:
    """When a satisfied condition's evidence ends, if it will not last until the work happens."""
    ends = evidence_ends(view, condition) if on and not is_unwarranted(condition) else None
    return ends if ends and on and ends <= on else None


def runs_out_on(view: Draft, condition: Record, on: datetime | None) -> date | None:
    """The last day of that evidence."""
    ends = expires_before(view, condition, on)
    return view.workflow.calendar.day_of(ends - timedelta.resolution) if ends else None
