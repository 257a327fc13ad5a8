"""Keeps each row's clocks in step with its status. `model/clocks.py` says what a clock does."""

from __future__ import annotations

from datetime import date

from gatekit.core.draft import Draft
from gatekit.core.rows import Row, freeze
from gatekit.core.world import CaseFile
from gatekit.model.clocks import Clock, ClockReading, ClockState
from gatekit.model.dates import read_stamp
from gatekit.model.expressions import Scope
from gatekit.model.problems import Fault
from gatekit.model.tables import CLOCKS_MARK, Record
from gatekit.model.workflow import Workflow


def clocks_of(workflow: Workflow, table: str, row: Record) -> tuple[Clock, ...]:
    return workflow.case.clocks if table == "cases" else workflow.condition_of(row).clocks


def read_clock(view: Draft, table: str, row: Record, clock: Clock) -> ClockReading:
    case = row if table == "cases" else view.case_file(row["case_id"]).case
    return clock.read(Scope(view, view.now, case, condition=None if table == "cases" else row))


def is_due(view: Draft, file: CaseFile, overdue: bool, within: int | None) -> bool:
    """Whether a case meets both filters, by its clocks that are not stopped. `within` is a number of days."""
    rows = [("cases", file.case), *(("conditions", row) for row in file.conditions.values())]
    readings = (read_clock(view, *row, clock) for row in rows for clock in clocks_of(view.workflow, *row))
    live, today = (
        [each for each in readings if each.state is not ClockState.STOPPED],
        view.workflow.calendar.day_of(view.now),
    )
    return (not overdue or any(each.overdue for each in live)) and (
        within is None or any(each.due and (each.due - today).days <= within for each in live)
    )


def in_step(workflow: Workflow, case: Record, table: str, row: Row) -> Row:
    """The row with its clocks as its status leaves them. The same object if they already are.

    Once the case has ended, no status runs a clock.
    """
    if not (clocks := clocks_of(workflow, table, row)):
        return row
    ended = case["status"] in workflow.case.lifecycle.ended
    day = workflow.calendar.day_of(read_stamp((case if ended else row)["since"]))
    changed = {}
    for clock in clocks:
        kept = clock.kept_by(row)
        if (after := clock.follow(kept, None if ended else row["status"], day)) is not kept:
            changed[clock.name] = after
    return Row(row, **_with(row, changed)) if changed else row


def extended(view: Draft, table: str, row: Record, clock: Clock, due: date) -> Record:
    """The mark of a row whose clock has an agreed date. Raises `Fault` unless that is later than it has."""
    reading, kept = read_clock(view, table, row, clock), clock.kept_by(row)
    if kept is None or reading.state is ClockState.STOPPED:
        raise Fault(
            f"the clock {clock.name} of {row['id']} is not running", "Only a running or paused clock can be extended."
        )
    if reading.due is None:
        raise Fault(
            f"the clock {clock.name} of {row['id']} has no due date", f"Give the case what {clock.allow} needs."
        )
    if due <= reading.due:
        raise Fault(f"{clock.name} is due on {reading.due}, and {due} is no later", "A clock can only be extended.")
    return _with(row, {clock.name: clock.extend(kept, due)})


def _with(row: Record, changed: Record) -> Record:
    return {CLOCKS_MARK: freeze({**row.get(CLOCKS_MARK, {}), **changed})}
