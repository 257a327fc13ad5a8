"""Clocks: a time allowed, driven by a row's status.

A row keeps only what happened to each clock: when it first ran, its pauses, an agreed date, and when it stopped. The
due date is worked out from that whenever it is read, so it follows an amended field or a changed holiday.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from gatekit.model.dates import YEARS, Calendar
from gatekit.model.expressions.lengths import WORKING_DAYS, adder
from gatekit.model.expressions.scope import Scope
from gatekit.model.tables import CLOCKS_MARK, Record

if TYPE_CHECKING:
    from gatekit.model.expressions import Expression
    from gatekit.model.expressions.lookups import Lookup


class ClockState(StrEnum):
    RUNNING = "running"
    PAUSED = "paused"
    STOPPED = "stopped"


class ClockReading(NamedTuple):
    state: ClockState = ClockState.STOPPED
    started: date | None = None
    due: date | None = None
    """The last day allowed."""
    stopped: date | None = None
    overdue: bool = False
    """A clock that is paused or stopped stays as it was on that day."""


@dataclass(frozen=True, eq=False)
class Clock:
    name: str
    kinds: frozenset[str] | None
    """The kinds of condition that each have one. None for the case's."""
    runs_in: frozenset[str]
    paused_in: frozenset[str]
    allow: Expression
    start: Expression | None
    calendar: Calendar

    @cached_property
    def lookups(self) -> tuple[Lookup, ...]:
        """What its dates read from tables."""
        return (*self.allow.lookups, *(self.start.lookups if self.start else ()))

    def follow(self, kept: Record | None, status: str | None, day: date) -> Record | None:
        """What a row keeps of the clock once it has taken a status on a day. The same object if nothing changes."""
        live = kept if kept and "stopped" not in kept else None
        if live is None:
            return {"first_ran": day.isoformat(), "pauses": []} if status in self.runs_in else kept
        if status in self.paused_in:
            return kept if "paused" in live else {**live, "paused": day.isoformat()}
        if status in self.runs_in and "paused" not in live:
            return kept
        after = {name: value for name, value in live.items() if name != "paused"}
        if "paused" in live:
            after["pauses"] = [*live["pauses"], [live["paused"], day.isoformat()]]
        return after if status in self.runs_in else after | {"stopped": day.isoformat()}

    def extend(self, kept: Record, due: date) -> Record:
        """Only later pauses move an agreed date."""
        return {**kept, "agreed": {"due": due.isoformat(), "pauses": len(kept["pauses"])}}

    def agreed(self, kept: Record, started: date = date.min) -> date | None:
        """The agreed date, if there is one, as the pauses since have moved it."""
        if not (agreed := kept.get("agreed")):
            return None
        return self._moved_by(date.fromisoformat(agreed["due"]), kept["pauses"][agreed["pauses"] :], started)

    def kept_by(self, row: Record | None) -> Record | None:
        kept: Record | None = row.get(CLOCKS_MARK, {}).get(self.name) if row else None
        return kept

    def read(self, scope: Scope) -> ClockReading:
        """The clock of the scope's case, or of its condition."""
        kept = self.kept_by(scope.case if self.kinds is None else scope.condition)
        if kept is None:
            return ClockReading()
        if self.kinds is not None and scope.row is not scope.condition:
            scope = replace(scope, row=scope.condition)  # Whoever reads the clock may mean another row.
        given = self.start.run(scope) if self.start else None
        started = self.calendar.day_of(given) if given else date.fromisoformat(kept["first_ran"])
        due = self._due(kept, started, self.allow.run(scope))
        paused, stopped = (date.fromisoformat(kept[name]) if name in kept else None for name in ("paused", "stopped"))
        state = ClockState.STOPPED if stopped else ClockState.PAUSED if paused else ClockState.RUNNING
        last_day = stopped or paused or self.calendar.day_of(scope.now)
        return ClockReading(state, started, due, stopped, due is not None and last_day > due)

    def _due(self, kept: Record, started: date, allowed: Any) -> date | None:
        dates = []
        try:
            if allowed is not None:
                first = adder(self.calendar, self.allow.type)(started, allowed)
                dates.append(self._moved_by(first, kept["pauses"], started))
            if agreed := self.agreed(kept, started):
                dates.append(agreed)
        except (ArithmeticError, ValueError):
            return None
        return max((due for due in dates if due.year in YEARS), default=None)

    def _moved_by(self, due: date, pauses: Iterable[list[str]], started: date) -> date:
        working = self.calendar.working_days
        for pause in pauses:
            paused, resumed = (max(started, date.fromisoformat(day)) for day in pause)
            if self.allow.type is WORKING_DAYS:
                due = working.after(due, working.between(paused, resumed))
            else:
                due += resumed - paused
        return due


def no_later_than(kept: Record, day: date) -> Record:
    """What a row keeps of a clock, with whatever is dated after a day brought back to it. An agreed date stands."""
    last = day.isoformat()
    dates = {name: min(kept[name], last) for name in ("first_ran", "paused", "stopped") if name in kept}
    return {**kept, **dates, "pauses": [[min(each, last) for each in pause] for pause in kept["pauses"]]}
