"""Plans an imported case, as one event.

The case is opened like any other. Each of its rows then takes its stated status on its stated date, and in between the
machines make whatever moves fall due. So timers and clocks come out as if the case had always been here.
"""

from __future__ import annotations

from datetime import date, datetime
from itertools import groupby
from typing import Any, NamedTuple

from gatekit.core import cases
from gatekit.core.call import Call
from gatekit.core.case_rows import NOTHING, CaseRow, Stated
from gatekit.core.clocks import clocks_of, in_step
from gatekit.core.dependants import dependants
from gatekit.core.draft import Draft
from gatekit.core.due import changed_due
from gatekit.core.events import Event
from gatekit.core.import_rules import check_outcome, is_worked_out, judge_own_rules
from gatekit.core.rows import NO_ITEMS, Row, freeze
from gatekit.core.settling import settle
from gatekit.core.subject import NO_FIELDS, Subject
from gatekit.core.world import World
from gatekit.model.dates import read_stamp
from gatekit.model.expressions import Actor
from gatekit.model.lifecycles import BLOCKED, EXPIRED, NOT_APPLICABLE, OPEN, READY
from gatekit.model.tables import CLOCKS_MARK, IMPORTED_MARK, OWNER_MARK, Record
from gatekit.model.workflow import Workflow

# Until its date comes, a row is one that never moves by itself. These are never stored.
_WAITING: dict[str, Record] = {"cases": {"status": ""}, "conditions": {"unwarranted": True}}


class _Dated(NamedTuple):
    at: datetime
    table: str
    row: Row
    """As the case was opened with it."""
    stated: Stated


def plan_import(world: World, workflow: Workflow, actor: Actor, row: CaseRow, now: datetime, source: Record) -> Event:
    """The event, which is not yet committed. Raises `Fault` if the row cannot be a case.

    The row must have passed `faults_in`, and the cases that it is linked to must exist. `source` says where it is from.
    """
    call = Call(world, workflow, now, actor)
    draft = call.draft
    cases.open_case(call, row.id, row.fields, {})
    _Past(call, row).plan()
    planned, moved = [*draft.planned.values()], {row.id: NO_FIELDS}
    for change in (*planned, *draft.settled) if workflow.moves_unprompted else ():
        readers = dependants(workflow, draft, change["table"], change["before"], change["after"])
        moved |= dict.fromkeys(readers, NO_FIELDS)
    settle(draft, moved)
    check_outcome(call, row)
    violations = judge_own_rules(call) if workflow.rules else NO_ITEMS
    event: Event = {
        "seq": world.seq + 1,
        "at": draft.at,
        "actor": actor.id,
        "role": actor.role,
        "tool": "case:import" if "import" in workflow.tools else "import",  # A workflow's own name wins.
        "args": {"case_id": row.id, **source},
        "ok": True,
        "changes": call.before.settled + planned + draft.settled,
        "starts": NO_ITEMS,
        "violations": violations,
        "result": {"id": row.id, "status": draft.case_file(row.id).case["status"]},
    }
    if workflow.moves_unprompted:
        event["next_due"] = changed_due(world, draft)
    return event


class _Past:
    """Takes a case that has just been opened from its first stated date to now."""

    def __init__(self, call: Call, row: CaseRow) -> None:
        self._call, self._workflow, self._row = call, call.workflow, row

    def plan(self) -> None:
        draft, dated = self._call.draft, self._dated()
        has_ended = any(each.stated.until and self._instant(each.stated.until) < draft.now for each in dated)
        if self._workflow.has_timers or has_ended:
            self._replay(dated)
        else:  # Nothing can have moved on the way.
            for each in dated:
                self._place(draft, each)

    def _instant(self, moment: date | None) -> datetime:
        return self._workflow.calendar.instant(moment) if moment else self._call.draft.now

    def _dated(self) -> list[_Dated]:
        """In order of time. A decision with no date is from now, and an untouched condition from the case's date."""
        row, file, role = self._row, self._call.draft.case_file(self._row.id), self._call.actor.role
        dated = [case := _Dated(self._instant(row.case.on), "cases", file.case, row.case)]
        for each in file.conditions.values():
            stated = row.parts.get((each["kind"], each.get("unit")), NOTHING)
            if stated.status != OPEN and is_worked_out(self._workflow, role, each["kind"], stated.status):
                stated = NOTHING
            if stated.on:
                at = self._instant(stated.on)
            elif stated.status in (None, OPEN, NOT_APPLICABLE):
                at = case.at
            else:
                at = min(self._instant(stated.until), self._instant(None))
            dated.append(_Dated(at, "conditions", each, stated))
        for each in file.actions.values():
            stated = row.parts.get((each["kind"], each.get("unit")), NOTHING)
            if stated.status not in (None, BLOCKED, READY):
                dated.append(_Dated(self._instant(stated.on), "actions", each, stated))
        return sorted(dated, key=lambda each: each.at)

    def _replay(self, dated: list[_Dated]) -> None:
        """In a draft that is then dropped, so that no other case, and no action, is moved by a passing state."""
        draft, case_id = self._call.draft, self._row.id
        past, placed = draft.overlay(), []
        for each in dated:
            past.plan(each.table, each.row, Row(each.row, **_WAITING.get(each.table, {})))
        for instant, together in groupby(dated, lambda each: each.at):
            self._run_until(past, instant)
            past.move_to(instant)
            placed += [(each, self._place(past, each), len(past.settled)) for each in together]
            settle(past, {case_id: NO_FIELDS})
        self._run_until(past, draft.now)
        for each, row, _ in placed:
            draft.plan(each.table, each.row, row)
        moves_from = {row["id"]: number for each, row, number in placed if each.table != "actions"}
        now, file = draft.now, draft.case_file(case_id)
        for number, change in enumerate(past.settled):
            if number >= moves_from.get(change["id"], number + 1):
                draft.move_to(read_stamp(change["due"]))
                draft.settle(file, change["table"], Row(change["before"] or {}), Row(change["after"]))
        draft.move_to(now)

    def _run_until(self, past: Draft, instant: datetime) -> None:
        while (due := past.next_due.get(self._row.id)) and due < instant:
            past.move_to(due)
            settle(past, {self._row.id: NO_FIELDS})

    def _place(self, view: Draft, dated: _Dated) -> Row:
        at, table, opened, stated = dated
        workflow, status = self._workflow, stated.status or opened["status"]
        stamp = workflow.calendar.stamp(at)
        values: dict[str, Any] = {"status": status} if table == "actions" else {"status": status, "since": stamp}
        if table == "cases":
            values |= workflow.entering(status)
            values[IMPORTED_MARK] = Row(row=self._row.fingerprint())
            values |= {OWNER_MARK: self._row.owner} if self._row.owner else {}
        elif table == "actions":
            values[IMPORTED_MARK] = Row(status=status, on=stamp) if stated.on else Row(status=status)
        elif stated.status is None:
            values["status"] = status if Subject(view, opened).applies() else NOT_APPLICABLE.text
        elif status not in (OPEN, NOT_APPLICABLE):
            values[IMPORTED_MARK] = Row(status=status)
            if status == EXPIRED:
                values["reason"] = "expired_evidence"
            if stated.until:
                values[IMPORTED_MARK] = Row(status=status, ends=workflow.calendar.end_of(stated.until).isoformat())
        row = Row(opened, **values)
        if workflow.clocks and table != "actions":
            row = self._with_clocks(view, table, row, workflow.calendar.day_of(at))
        view.plan(table, opened, row)
        return row

    def _with_clocks(self, view: Draft, table: str, row: Row, day: date) -> Row:
        """A clock that the status pauses is taken to have started and paused on that day."""
        paused = {
            clock.name: clock.follow(clock.follow(None, min(clock.runs_in), day), row["status"], day)
            for clock in clocks_of(self._workflow, table, row)
            if row["status"] in clock.paused_in
        }
        row = Row(row, **{CLOCKS_MARK: freeze(paused)}) if paused else row
        return in_step(self._workflow, row if table == "cases" else view.case_file(self._row.id).case, table, row)
