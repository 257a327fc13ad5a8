"""Marks that a row would have if the new workflow had always been in force. They are worked out from the journal."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

from gatekit.core.clocks import clocks_of
from gatekit.core.rows import Row, freeze
from gatekit.live.migration.renaming import renames
from gatekit.live.storage.journal import Entry
from gatekit.model.clocks import Clock
from gatekit.model.dates import read_stamp
from gatekit.model.tables import CLOCKS_MARK, Record
from gatekit.model.workflow import Workflow


class Past:
    """The journal is read only if some row needs it."""

    def __init__(self, old: Workflow, new: Workflow, events: Callable[[], Iterable[Entry]]) -> None:
        self._old, self._new, self._events = old, new, events
        self.clock_names = renames(old.clocks, new.spec.clocks)
        self.extensions_dropped = 0

    @cached_property
    def _statuses(self) -> dict[str, list[tuple[str, str]]]:
        """For each case and condition, every status that it took, and since when."""
        statuses: dict[str, list[tuple[str, str]]] = {}
        for change in (change for event in self._events() for change in event["changes"]):
            before, after = change["before"], change["after"]
            took_a_status = (
                after and change["table"] in ("cases", "conditions") and (before or {}).get("status") != after["status"]
            )
            if took_a_status:
                statuses.setdefault(change["id"], []).append((after["status"], after["since"]))
        return statuses

    def marked(self, table: str, was: Record, row: Row, case: Record) -> Row:
        """`row` is `was` in its new shape. A clock with new statuses counts from when it would first have run."""
        old, new = self._old, self._new
        marks: dict[str, Any] = {}
        if table == "cases" and new.marks_approval and not old.marks_approval:
            for status, _ in self._history(was):
                marks |= new.entering(status)
        earlier = {self.clock_names.get(clock.name, f"-{clock.name}"): clock for clock in clocks_of(old, table, was)}
        clocks = {}
        for clock in clocks_of(new, table, row):
            before = earlier.pop(clock.name, None)
            kept = before.kept_by(was) if before else None
            if before is None or (before.runs_in, before.paused_in) != (clock.runs_in, clock.paused_in):
                agreed, kept = before.agreed(kept) if before and kept else None, self._replayed(clock, was, case)
                kept = clock.extend(kept, agreed) if kept and agreed else kept
                self.extensions_dropped += bool(agreed and not kept)
            if kept:
                clocks[clock.name] = kept
        self.extensions_dropped += sum("agreed" in (gone.kept_by(was) or ()) for gone in earlier.values())
        values = {name: value for name, value in row.items() if name != CLOCKS_MARK or clocks}
        return Row(values | marks | ({CLOCKS_MARK: freeze(clocks)} if clocks else {}))

    def _replayed(self, clock: Clock, row: Record, case: Record) -> Record | None:
        ended = read_stamp(case["since"]) if case["status"] in self._new.case.lifecycle.ended else None
        kept = None
        for status, since in self._history(row):
            if ended is None or read_stamp(since) <= ended:
                kept = clock.follow(kept, status, self._new.calendar.day_of(read_stamp(since)))
        return kept

    def _history(self, row: Record) -> list[tuple[str, str]]:
        """The row's own status comes last, as a move that this migration made may not be journalled yet."""
        return [*self._statuses.get(row["id"], ()), (row["status"], row["since"])]
