"""When a case that is still may next move, if nobody writes to it."""

from __future__ import annotations

from datetime import datetime

from gatekit.core.draft import Draft
from gatekit.core.narrowing import Units, rows_to_settle
from gatekit.core.reviews import evidence_ends, evidence_scope
from gatekit.core.subject import CaseSubject, Subject
from gatekit.core.world import CaseFile, View
from gatekit.evidence.checks import next_change
from gatekit.model.dates import YEARS
from gatekit.model.lifecycles import Cause, Move
from gatekit.model.tables import Record, is_imported


def next_due(view: Draft, file: CaseFile, units: Units | None) -> datetime | None:
    """Never later than the first move. It may be earlier, where one part of a cause comes true before the rest."""
    workflow = view.workflow
    instants = [view.due(file.case["id"]) if units else None]  # The other units are due when they were.
    for move in workflow.case.lifecycle.by_itself.get(file.case["status"], ()):
        instants.append(_next_turn(view, CaseSubject(view, file.case), file.case, move))
    for row in rows_to_settle(workflow, file, "conditions", units):
        if "unwarranted" not in row:
            for move in workflow.condition_of(row).lifecycle.by_itself.get(row["status"], ()):
                instants.append(_next_turn(view, Subject(view, row), row, move))
    return min(filter(None, instants), default=None)


def _next_turn(view: Draft, subject: Subject, row: Record, move: Move) -> datetime | None:
    if move.when:
        return None if subject.case_has_ended() else move.when.next_turn(subject.scope())
    condition = view.workflow.condition_of(row)
    if move.cause is Cause.APPLIES or (move.cause is Cause.DOES_NOT_APPLY and subject.case_awaits_approval()):
        return condition.applies_if.next_turn(subject.scope()) if condition.applies_if else None
    if move.cause is Cause.EVIDENCE_FAILS and is_imported(row):
        ends = evidence_ends(view, row)
        return ends if ends and ends.year in YEARS else None
    if move.cause is Cause.EVIDENCE_FAILS and condition.evidence and (review := subject.review()):
        # Expiry is one way to fail.
        return next_change(view.workflow, condition.evidence, review, evidence_scope(view, row))
    return None


def changed_due(world: View, draft: Draft) -> dict[str, str | None]:
    """The due times that a draft, and the one under it, have changed from the world's, as an event holds them."""
    found = draft.base.next_due | draft.next_due if isinstance(draft.base, Draft) else draft.next_due
    stamp = draft.workflow.calendar.stamp
    return {case_id: stamp(due) if due else None for case_id, due in found.items() if due != world.due(case_id)}
