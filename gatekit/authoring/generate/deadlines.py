"""Days and clocks arranged so that forgetting a day off, or a pause, gives the wrong answer."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta
from random import Random
from typing import Any

from gatekit.authoring.generate.history import History
from gatekit.authoring.generate.setting import NoFairPair
from gatekit.core.clocks import read_clock
from gatekit.harness.baselines.calls import counts_working_days
from gatekit.model.clocks import Clock, ClockReading
from gatekit.model.expressions import Expression, Scope
from gatekit.model.lifecycles import APPROVED
from gatekit.model.tables import CLOCKS_MARK, Record
from gatekit.model.workflow import Workflow
from gatekit.synthesis.solver import Goal, goal

HOLIDAY, PAUSE, DEADLINE = "holiday-forgotten", "pause-forgotten", "deadline"
FORGOTTEN = {HOLIDAY: "a day off", PAUSE: "a pause"}


def clocks_read(workflow: Workflow, expressions: Iterable[Expression]) -> list[Clock]:
    """In declared order."""
    names = {name for each in expressions for name in each.clocks}
    return [clock for name, clock in workflow.clocks.items() if name in names]


def things_to_forget(workflow: Workflow, that: Expression) -> Iterator[str]:
    clocks = clocks_read(workflow, [that])
    if workflow.calendar.working_days.days_off and any(map(counts_working_days, (that, *(c.allow for c in clocks)))):
        yield HOLIDAY
    if any(clock.paused_in for clock in clocks):
        yield PAUSE


def near_a_day_off(workflow: Workflow, now: datetime, rng: Random, *, before: bool) -> datetime:
    """The same time, on a working day shortly before a day off or, unless `before`, shortly after."""
    calendar, working = workflow.calendar, workflow.calendar.working_days
    today = calendar.day_of(now)
    day_off = rng.choice(sorted(working.days_off, key=lambda day: abs(day - today))[:4])
    day = working.after(day_off, rng.choice((-1, -1, -2, -3, -5) if before else (-1, -2, -4, 1, 1, 2, 3, 5)))
    moved: datetime = calendar.add_days(now, day - today)
    return moved


def forgetting(way: str, wanted: Goal, scope: Scope) -> Any:
    """What an expression gives somebody who forgets the days off, or the pauses."""
    if way == HOLIDAY:
        return wanted.without_days_off.result(scope)
    return wanted.result(replace(scope, case=_unpaused(scope.case), condition=_unpaused(scope.condition)))


def _unpaused(row: Record | None) -> Record | None:
    if row is None or CLOCKS_MARK not in row:
        return row
    return {**row, CLOCKS_MARK: {name: {**kept, "pauses": []} for name, kept in row[CLOCKS_MARK].items()}}


def owner_of(history: History, clock: Clock, kind: str) -> str:
    """The id of the row that has the clock, as a condition of this kind reads it."""
    if clock.kinds is not None and kind not in clock.kinds:
        raise NoFairPair(f"it has no clock {clock.name}")
    return history.setting.case_id if clock.kinds is None else history.setting.id_of(kind)


def reading(history: History, clock: Clock, row_id: str) -> ClockReading:
    return read_clock(history.view, "cases" if clock.kinds is None else "conditions", history.row(row_id), clock)


def run_clocks(history: History, that: Expression, kind: str, way: str) -> list[Clock]:
    """Runs the clocks that an expression reads, and gives them."""
    clocks = clocks_read(history.setting.workflow, [that])
    for clock in clocks:
        _run(history, clock, owner_of(history, clock, kind), pausing=way == PAUSE)
    return clocks


def _run(history: History, clock: Clock, row_id: str, *, pausing: bool) -> None:
    """Leaves the clock running. With `pausing`, it has been paused for some days on the way."""
    rng = history.setting.rng
    history.move(row_id, clock.runs_in)
    if pausing and clock.paused_in:
        due = reading(history, clock, row_id).due or history.today
        history.wait(min(rng.randint(2, 8), (due - history.today).days // 3))
        history.move(row_id, clock.paused_in)
        history.wait(rng.randint(3, 8))
        history.move(row_id, clock.runs_in)


def run_for_check(history: History, that: Expression, kind: str, *, pausing: bool, to_the_end: bool) -> None:
    """Runs the clocks that a check reads. With `to_the_end` they are then overdue, so a late date is in the past."""
    setting = history.setting
    for clock in clocks_read(setting.workflow, [that]):
        _run(history, clock, owner := owner_of(history, clock, kind), pausing=pausing)
        if to_the_end and (due := reading(history, clock, owner).due):
            history.wait_until(setting.workflow.calendar.working_days.after(due, 2))
    history.move(setting.case_id, [APPROVED])


def last_working_day(workflow: Workflow, by: date) -> date:
    return workflow.calendar.working_days.after(by + timedelta(1), -1)


def need_to_mislead(history: History, way: str, clocks: Iterable[Clock], kind: str) -> None:
    """If there is something to forget, raises `NoFairPair` unless forgetting it makes a clock seem overdue today."""
    if way not in FORGOTTEN:
        return
    setting = history.setting
    scope = setting.scope(kind=kind if kind in setting.workflow.conditions else None)
    overdue = (goal(setting.workflow, f"clocks.{clock.name}.overdue") for clock in clocks)
    if not any(forgetting(way, each, scope) and not each.result(scope) for each in overdue):
        raise NoFairPair(f"no day was found on which {FORGOTTEN[way]} decides it")
