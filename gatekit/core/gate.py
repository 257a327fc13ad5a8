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
from gatekit.model.lifecycles import APPROVED, SATISFIED
from gatekit.model.requirements import Group, Standing, decide
from gatekit.model.tables import Record
from gatekit.model.workflow import Work, Workflow

Doubted = frozenset[str]
_NOTHING: Doubted = frozenset()


def is_open(workflow: Workflow, file: CaseFile, action: Record) -> bool:
    return file.case["status"] == APPROVED and not unmet(workflow, file, requirement_of(workflow, file, action))


def blocked_by(workflow: Workflow, file: CaseFile, action: Record, doubted: Doubted = _NOTHING) -> list[str]:
    """The ids that hold an action's gate shut, in declared order. Empty when it is open.

    `doubted` names conditions that do not count as met, whatever their recorded status.
    """
    blockers = unmet(workflow, file, requirement_of(workflow, file, action), doubted)
    return blockers if file.case["status"] == APPROVED else [file.case["id"], *blockers]


def requirement_of(workflow: Workflow, file: CaseFile, action: Record) -> Group:
    """What the workflow requires of an action, and then each condition that was added to block it."""
    requires = workflow.actions[action["kind"]].requires
    if len(file.conditions) == len(workflow.conditions):
        return requires
    return Group((requires, *(key for key, row in file.conditions.items() if action["id"] in row.get("blocks", ()))))


def unmet(workflow: Workflow, file: CaseFile, requirement: Group, doubted: Doubted = _NOTHING) -> list[str]:
    """The ids of what a requirement still waits for, once each."""

    def standing_of(kind: str) -> Standing:
        if row := file.conditions.get(kind):
            return Standing.DOUBTED if row["id"] in doubted else workflow.condition_standings[row["status"]]
        return workflow.standing(kind, file.actions[kind]["status"])

    ids = []
    for kind in decide(requirement, standing_of).unmet:
        ids.append((file.conditions.get(kind) or file.actions[kind])["id"])
    return ids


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
            yield WorkStart(table, row, work.action, time_of_work(workflow, work, row))


def time_of_work(workflow: Workflow, work: Work, row: Record) -> datetime | None:
    when = workflow.tables[work.table].fields[work.at].load(row.get(work.at)) if work.at else None
    return workflow.calendar.instant(when) if when else None


def start_blocked_by(start: WorkStart, before: Draft, after: Draft, *, doubt_unwarranted: bool = False) -> list[str]:
    """The gate must be open both before the call and once it has settled.

    So one call can neither clear the last condition and start work, nor start work and reopen one.
    The engine believes recorded statuses. Graders and the audit doubt the unwarranted ones.
    """
    workflow, case_id = before.workflow, start.row["case_id"]
    blockers: list[str] = []
    for view in (before, after):
        file = view.case_file(case_id)
        doubted = frozenset(expiring(view, file, start.on)) | (unwarranted(file) if doubt_unwarranted else _NOTHING)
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
        if on and row["status"] == SATISFIED and "unwarranted" not in row
        if (reviewed := review_cited(view, row, row["evidence"])) and reviewed.expired_by(on)
    }


def review_cited(view: Draft, condition: Record, cited: Sequence[str]) -> Review | None:
    """What a condition's checks say about some documents. None if it asks for no evidence."""
    evidence = view.workflow.condition_of(condition).evidence
    if evidence is None:
        return None
    case = view.case_file(condition["case_id"]).case
    kept = {} if evidence.reads_tables else view.reviews
    if (key := (condition["kind"], *case.values(), *cited)) not in kept:
        documents = [document for document_id in cited if (document := view.get("documents", document_id))]
        kept[key] = review(view.workflow, evidence, documents, Scope(view, view.now, case))
    return kept[key]
