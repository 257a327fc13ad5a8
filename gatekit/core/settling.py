"""Settling: the moves that happen by themselves, run to a fixed point for one case at a time.

`model/lifecycles.py` says which moves exist. This file says when each one's cause holds.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from datetime import datetime

from gatekit.core import gate
from gatekit.core.draft import Draft
from gatekit.core.events import Change
from gatekit.core.rows import Row
from gatekit.core.world import CONDITIONS_BY_EVIDENCE, CaseFile, View, cited_series_index
from gatekit.evidence.checks import Review
from gatekit.evidence.facts import read
from gatekit.model.expressions import Scope
from gatekit.model.lifecycles import Move
from gatekit.model.tables import CASES_BY_REFERENCE, LIFECYCLE_TABLES, Index, Key, Record
from gatekit.model.workflow import Condition, Workflow

_NO_FIELDS: frozenset[str] = frozenset()


def settle_changes(draft: Draft, changes: Iterable[Change]) -> None:
    """Settle just the cases that these changes bear on."""
    workflow = draft.workflow
    cases: dict[str, Record | None] = {}  # With each case's own row as it was, if the call changed that.
    for change in changes:
        if change["table"] == "cases":
            cases[change["id"]] = change["before"]
        elif change["table"] in LIFECYCLE_TABLES:
            # Nothing waits for a release, unless some expression reads the actions.
            if workflow.drifts or change["table"] == "conditions" or change["after"]["status"] != "released":
                cases.setdefault(change["after"]["case_id"])
        elif workflow.drifts:
            for case_id in _cases_affected(draft, change):
                cases.setdefault(case_id)
    for case_id, was in cases.items():
        file = draft.case_file(case_id)
        if workflow.settles_decisions:
            _settle(draft, file, _amended(workflow, was, file.case) if was else _NO_FIELDS, changed=True)
        else:
            _move_actions(draft, file)


def _amended(workflow: Workflow, before: Record, after: Record) -> frozenset[str]:
    fields = workflow.case.fields.items()
    return frozenset([name for name, type_ in fields if type_.key(before.get(name)) != type_.key(after.get(name))])


def _cases_affected(draft: Draft, change: Change) -> list[str]:
    workflow, row = draft.workflow, change["after"]
    if change["table"] == "documents" and row["case_id"] is None and workflow.dates_evidence:
        # In the inbox, it can supersede a document that any case relies on.
        series = draft.find(cited_series_index(workflow), (read(workflow, row["text"]).series,))
        return [c["case_id"] for document in series for c in draft.find(CONDITIONS_BY_EVIDENCE, (document["id"],))]
    named = (version.get("case_id") for version in (change["before"], row) if version)
    return [case_id for case_id in named if isinstance(case_id, str) and draft.base.get("cases", case_id)]


def _settle(draft: Draft, file: CaseFile, amended: frozenset[str], *, changed: bool) -> None:
    """Actions move only once the case and its conditions are still, so no passing state halts work."""
    workflow = draft.workflow
    lifted: set[str] = set()
    while True:
        moved = _move_case(draft, file) if workflow.case.by_itself else False
        if _move_conditions(draft, file, amended, lifted) or moved:
            changed = True
        elif changed and _move_actions(draft, file) and workflow.decisions_read_actions:
            changed = False
        else:
            return
        amended = _NO_FIELDS


def _move_conditions(draft: Draft, file: CaseFile, amended: frozenset[str], lifted: set[str]) -> bool:
    conditions, added, moved = draft.workflow.conditions, draft.workflow.added_condition, False
    for key, row in file.conditions.items():
        moves = conditions.get(key, added).by_itself.get(row["status"])
        if moves and "unwarranted" not in row and (after := _moved(draft, file, row, moves, amended)):
            # An applies_if that reads other conditions could flip for ever. It ends up imposed.
            if after["status"] == "not_applicable":
                if key in lifted:
                    continue
                lifted.add(key)
            draft.settle(file, "conditions", row, after)
            moved = True
    return moved


def _move_case(draft: Draft, file: CaseFile) -> bool:
    for move in draft.workflow.case.by_itself.get(file.case["status"], ()):
        if _is_due(draft, file, file.case, move):
            draft.settle(file, "cases", file.case, Row(file.case, status=move.dest, since=draft.at))
            return True
    return False


def _is_due(draft: Draft, file: CaseFile, row: Row, move: Move) -> bool:
    scope = Scope(draft, draft.now, file.case, row=row, since=row["since"])
    return move.when is not None and move.when.run(scope) is True


def _moved(draft: Draft, file: CaseFile, row: Row, moves: Sequence[Move], amended: frozenset[str]) -> Row | None:
    """The condition after the first of `moves` whose cause holds."""
    condition = draft.workflow.condition_of(row)
    reviewed = gate.review_cited(draft, row, row["evidence"]) if row["status"] == "satisfied" else None
    for move in moves:
        reason = None
        match move.cause:
            case "evidence expires":
                holds, reason = bool(reviewed and reviewed.expired_by(draft.now)), "expired_evidence"
            case "evidence fails":
                reason = reviewed.reasons[0] if reviewed and reviewed.reasons else None
                holds = reason is not None
            case "case amended":
                holds = not amended.isdisjoint(condition.reads)
            case "applies":
                holds = _applies(draft, file, condition)
            case "does not apply":
                holds = file.case["status"] == "submitted" and not _applies(draft, file, condition)
            case _:
                holds = _is_due(draft, file, row, move) and _may_reach(draft.workflow, file, condition, move.dest)
        if holds:
            return Row(row, status=move.dest, reason=reason, note=None, since=draft.at)
    return None


def _applies(draft: Draft, file: CaseFile, condition: Condition) -> bool:
    return condition.applies_if is None or condition.applies_if.run(Scope(draft, draft.now, file.case)) is not False


def _may_reach(workflow: Workflow, file: CaseFile, condition: Condition, status: str) -> bool:
    if status not in workflow.cleared:
        return True
    return file.case["status"] == "approved" and not gate.unmet(workflow, file, condition.after)


def _move_actions(draft: Draft, file: CaseFile) -> bool:
    workflow, moved = draft.workflow, False
    for kind, row in file.actions.items():
        if moves := workflow.actions[kind].by_itself.get(row["status"]):
            cause = "gate opens" if gate.is_open(workflow, file, row) else "gate closes"
            for move in moves:
                if move.cause == cause:
                    draft.settle(file, "actions", row, Row(row, status=move.dest))
                    moved = True
    return moved


class Present(Draft):
    """The world as it stands now. Each case catches up with the clock when it is first read.

    So nothing stale is ever seen, and a call costs nothing for the cases that it does not read.
    """

    __slots__ = ("_reviews",)

    def __init__(self, base: View, workflow: Workflow, now: datetime, at: str) -> None:
        super().__init__(base, workflow, now, at)
        self._reviews: dict[Hashable, Review] = {}

    def reviews(self) -> dict[Hashable, Review]:
        return self._reviews

    def case_file(self, case_id: str) -> CaseFile:
        if case_id in self._case_files:
            return self._case_files[case_id]
        file = super().case_file(case_id)
        _settle(self, file, _NO_FIELDS, changed=False)
        return file

    def _catch_up(self, table: str, rows: Iterable[Row]) -> None:
        if table in LIFECYCLE_TABLES:
            for row in rows:
                self.case_file(row["id" if table == "cases" else "case_id"])

    def _catch_up_for(self, index: Index, key: Key) -> None:
        if index.table not in LIFECYCLE_TABLES:
            return
        if {"status", "reason", "note"}.isdisjoint(index.fields):
            self._catch_up(index.table, self.base.find(index, key))
        elif "case_id" in index.fields:
            self._catch_up("cases", self.base.find(CASES_BY_REFERENCE, (key[index.fields.index("case_id")],)))
        else:  # The clock could bring any row to this key.
            self._catch_up("cases", self.base.scan("cases"))

    def get(self, table: str, row_id: str) -> Row | None:
        row = self.base.get(table, row_id)
        if row is None or table not in LIFECYCLE_TABLES:
            return row
        if (case_id := row_id if table == "cases" else row["case_id"]) not in self._case_files:
            self.case_file(case_id)
        return self._rows.get((table, row_id), row)

    def find(self, index: Index, key: Key) -> Sequence[Row]:
        self._catch_up_for(index, key)
        return super().find(index, key)

    def count(self, index: Index, key: Key) -> int:
        self._catch_up_for(index, key)
        return super().count(index, key)

    def scan(self, table: str) -> Sequence[Row]:
        self._catch_up(table, self.base.scan(table))
        return super().scan(table)


def present(world: View, workflow: Workflow, now: datetime) -> Draft:
    """The world brought up to `now`. `settled` lists what the clock changed, and nothing is stored."""
    return (Present if workflow.drifts else Draft)(world, workflow, now, workflow.calendar.stamp(now))
