"""Settling: the moves that happen by themselves, run to a fixed point for one case at a time.

`model/lifecycles.py` says which moves exist. This file says when each one's cause holds.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from datetime import datetime

from gatekit.core.draft import Draft
from gatekit.core.events import Change
from gatekit.core.rows import Row
from gatekit.core.subject import Subject
from gatekit.core.world import CONDITIONS_BY_EVIDENCE, CaseFile, View, cited_series_index
from gatekit.evidence.checks import Review
from gatekit.evidence.facts import read
from gatekit.model.tables import CASES_BY_REFERENCE, LIFECYCLE_TABLES, Index, Key, Record
from gatekit.model.workflow import Workflow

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
        moved = _move_case(draft, file) if workflow.case.lifecycle.by_itself else False
        if _move_conditions(draft, file, amended, lifted) or moved:
            changed = True
        elif changed and _move_actions(draft, file) and workflow.decisions_read_actions:
            changed = False
        else:
            return
        amended = _NO_FIELDS


def _move_conditions(draft: Draft, file: CaseFile, amended: frozenset[str], lifted: set[str]) -> bool:
    moved = False
    for key, row in file.conditions.items():
        lifecycle, subject = draft.workflow.condition_of(row).lifecycle, Subject(draft, file, row, amended)
        if row["status"] in lifecycle.by_itself and "unwarranted" not in row and lifecycle.settle(subject):
            # An applies_if that reads other conditions could flip for ever. It ends up imposed.
            if subject.status == "not_applicable":
                if key in lifted:
                    continue
                lifted.add(key)
            after = Row(row, status=subject.status, reason=subject.reason, note=None, since=draft.at)
            draft.settle(file, "conditions", row, after)
            moved = True
    return moved


def _move_case(draft: Draft, file: CaseFile) -> bool:
    lifecycle, subject = draft.workflow.case.lifecycle, Subject(draft, file, file.case)
    if subject.status in lifecycle.by_itself and lifecycle.settle(subject):
        draft.settle(file, "cases", file.case, Row(file.case, status=subject.status, since=draft.at))
        return True
    return False


def _move_actions(draft: Draft, file: CaseFile) -> bool:
    moved = False
    for kind, row in file.actions.items():
        lifecycle, subject = draft.workflow.actions[kind].lifecycle, Subject(draft, file, row)
        if row["status"] in lifecycle.by_itself and lifecycle.settle(subject):
            draft.settle(file, "actions", row, Row(row, status=subject.status))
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
