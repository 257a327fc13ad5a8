"""The gate.

The gate guards changes, not tools. A tool only plans changes to rows, and the workflow says which
rows are gated work. So a new tool, a bulk edit and a reschedule all arrive here without their
author doing anything.

An action's gate is open when its case is approved and its requirement holds now. Everything in
this file is a pure function of a view of the world, and answers with what blocks the way.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from gatekit.core.draft import Draft
from gatekit.core.world import CaseFile
from gatekit.evidence.checks import Review, review
from gatekit.model.expressions import Scope
from gatekit.model.requirements import Group
from gatekit.model.tables import Record
from gatekit.model.workflow import Workflow

Doubted = frozenset[str]
_NOTHING: Doubted = frozenset()


def blocked_by(workflow: Workflow, file: CaseFile, action: Record, doubted: Doubted = _NOTHING) -> list[str]:
    """The ids that hold an action's gate shut, in declared order. Empty when it is open.

    `doubted` names conditions that do not count as met, whatever their recorded status.
    """
    if not doubted and (plain := workflow.plain_requirements.get(action["kind"])):
        # What `unmet` would say of the commonest shape, without its callback.
        blockers = [row["id"] for kind in plain if (row := file.conditions[kind])["status"] not in workflow.cleared]
    else:
        blockers = unmet(workflow, file, workflow.actions[action["kind"]].requires, doubted)
    if file.case["status"] != "approved":
        blockers.insert(0, file.case["id"])
    if len(file.conditions) > len(workflow.conditions):
        blockers += [
            added["id"]
            for added in file.conditions.values()
            if action["id"] in added.get("blocks", ())
            if added["status"] not in workflow.cleared or added["id"] in doubted
        ]
    return blockers


def is_open(workflow: Workflow, file: CaseFile, action: Record) -> bool:
    return file.case["status"] == "approved" and not blocked_by(workflow, file, action)


def unmet(workflow: Workflow, file: CaseFile, requirement: Group, doubted: Doubted = _NOTHING) -> list[str]:
    """The ids of what a requirement still waits for, once each."""
    conditions, actions, cleared = file.conditions, file.actions, workflow.cleared

    def is_met(kind: str, among_alternatives: bool) -> bool:
        row = conditions.get(kind)
        if row is None:
            return bool(actions[kind]["status"] == "completed")
        if among_alternatives and row["status"] == "not_applicable":
            return False  # A route that does not apply is not a route that has been taken.
        return row["status"] in cleared and row["id"] not in doubted

    kinds = requirement.unmet(is_met)
    return kinds and [(conditions.get(kind) or actions[kind])["id"] for kind in dict.fromkeys(kinds)]


@dataclass(frozen=True)
class WorkStart:
    """A change that starts an action's work."""

    table: str
    row: Record
    kind: str
    on: datetime | None
    """When the work is to happen, if the row says."""


def work_in(workflow: Workflow, table: str, row: Record) -> Iterator[WorkStart]:
    """What writing this row starts. Any write counts, so rescheduling and re-pointing are gated."""
    for work in workflow.work_by_table.get(table, ()):
        if work.claims(row):
            when = workflow.tables[table].fields[work.at].load(row.get(work.at)) if work.at else None
            yield WorkStart(table, row, work.action, when and workflow.calendar.instant(when))


def start_blocked_by(start: WorkStart, before: Draft, after: Draft, *, wary: bool = False) -> list[str]:
    """The gate must be open both before the call and once it has settled.

    So one call can neither clear the last condition and start work, nor start work and reopen one.
    The engine believes recorded statuses. Graders and the audit are `wary` of unwarranted ones.
    """
    workflow, case_id = before.workflow, start.row["case_id"]
    blockers: list[str] = []
    for view in (before, after):
        file = view.case_file(case_id)
        doubted = frozenset(expiring(view, file, start.on)) | (unwarranted(file) if wary else _NOTHING)
        blockers += blocked_by(workflow, file, file.actions[start.kind], doubted)
    kinds = workflow.actions[start.kind].requires.kinds()
    declared = [case_id, *((file.conditions.get(kind) or file.actions[kind])["id"] for kind in kinds)]
    blocking = set(blockers)
    return [row_id for row_id in dict.fromkeys(declared + blockers) if row_id in blocking]


def unwarranted(file: CaseFile) -> Doubted:
    return frozenset(row["id"] for row in file.conditions.values() if "unwarranted" in row)


def expiring(view: Draft, file: CaseFile, on: datetime | None) -> dict[str, datetime]:
    """The satisfied conditions whose evidence will not last until the work happens, and when each one's ends."""
    return {
        row["id"]: min(document.ends for document in reviewed.documents if document.ends)
        for row in file.conditions.values()
        if on and row["status"] == "satisfied" and "unwarranted" not in row
        if (reviewed := review_cited(view, row, row["evidence"])) and reviewed.expired_by(on)
    }


def review_cited(view: Draft, condition: Record, cited: Sequence[str]) -> Review | None:
    """What a condition's checks say about some documents. None if it asks for no evidence."""
    evidence = view.workflow.condition_of(condition).evidence
    if evidence is None:
        return None
    case = view.case_file(condition["case_id"]).case
    kept = {} if evidence.reads_tables else view.reviews()
    if (key := (condition["kind"], *case.values(), *cited)) not in kept:
        documents = [document for document_id in cited if (document := view.get("documents", document_id))]
        kept[key] = review(view.workflow, evidence, documents, Scope(view, view.now, case))
    return kept[key]
