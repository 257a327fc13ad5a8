"""A database as it stood at one event, replayed from its journal, and what an officer then decided."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, cast

from gatekit.authoring.capture.requests import Decision, decision_in
from gatekit.core.draft import Draft
from gatekit.core.events import Event, time_of
from gatekit.core.present import present
from gatekit.core.rows import Row
from gatekit.core.world import ALL, MemoryWorld
from gatekit.live.storage.journal import Entry
from gatekit.live.storage.store import Location, Store
from gatekit.live.storage.times import TimesFromJournal, is_migration
from gatekit.model.problems import Fault, listed, quote
from gatekit.model.tables import Index, Key
from gatekit.model.workflow import Workflow


class WatchedWorld(MemoryWorld):
    """Remembers the rows that the workflow's own expressions look up, such as other cases' bookings on one day."""

    def __init__(self, workflow: Workflow) -> None:
        super().__init__(workflow)
        self.looked_up: dict[tuple[str, str], Row] = {}
        self._declared = {index.name for index in workflow.indexes}

    def find(self, index: Index, key: Key) -> Sequence[Row]:
        rows = super().find(index, key)
        if index.name in self._declared:
            self.looked_up |= {(index.table, row["id"]): row for row in rows}
        return rows

    def count(self, index: Index, key: Key) -> int:
        return len(self.find(index, key))


@dataclass(frozen=True)
class Moment:
    workflow: Workflow
    world: WatchedWorld
    case_id: str
    event: Entry
    is_before: bool
    """The moment is just before its event, and not just after."""
    decisions: list[Decision]
    """What one officer decided from then on, until anything else changed the case."""
    history: list[Entry]
    """All the case's events."""

    @property
    def now(self) -> datetime:
        return time_of(self.event)

    def view(self, now: datetime | None = None) -> Draft:
        return present(self.world, self.workflow, now or self.now)


def read_moment(db: Location, case_id: str, seq: int) -> Moment:
    """Only reads, and takes no write lock. Raises `Fault` unless `seq` is one of the case's events."""
    with contextlib.closing(Store(db, as_it_is=True)) as store, store.unchecked:
        history = store.journal.page_of_case(case_id, 0, ALL)
        event = _event(store, case_id, history, seq)
        workflow, last = store.kept(event["workflow"]), seq - 1
        if is_migration(event):  # One can take several events, and the world is whole only after them all.
            parts = itertools.takewhile(lambda each: _continues(event, each), store.journal.page(None, last, ALL))
            last = max(each["seq"] for each in parts)
        world = _replayed(store, workflow, last)
    is_before = decision_in(workflow, world, case_id, event) is not None
    if not is_before and last < seq:
        world.commit(cast(Event, event))
    if world.get("cases", case_id) is None:
        raise Fault(f"{case_id} did not exist yet at event {seq}", "Give a later event.")
    later = (each for each in history if each["seq"] > world.seq)
    decisions = list(_decisions(workflow, world, case_id, later))
    return Moment(workflow, world, case_id, event, is_before, decisions, history)


def _continues(migration: Entry, event: Entry) -> bool:
    return is_migration(event) and event["workflow"] == migration["workflow"]


def _event(store: Store, case_id: str, history: list[Entry], seq: int) -> Entry:
    if not history:
        raise Fault(f"there is no case {quote(case_id)}", "Give its id exactly as `gatekit cases` shows it.")
    if event := next((each for each in history if each["seq"] == seq), None):
        return event
    nearest = sorted(sorted((each["seq"] for each in history), key=lambda each: abs(each - seq))[:3])
    advice = f"The nearest of {case_id}'s are {listed(map(str, nearest))}. `gatekit journal` lists them."
    if seq > (end := store.journal.read_head()[0]) or seq < 1:
        raise Fault(f"there is no event {seq}: the journal runs from 1 to {end}", advice)
    others = store.journal.page(None, seq - 1, 1)[0]["cases"]
    raise Fault(f"event {seq} is about {listed(others[:3]) or 'no case'}, and not {case_id}", advice)


def _replayed(store: Store, workflow: Workflow, last: int) -> WatchedWorld:
    """Only the rows as they end are indexed, since earlier ones may have an earlier workflow's shape."""
    rows: dict[tuple[str, str], Any] = {}
    times = TimesFromJournal(workflow, store.kept)
    for event in itertools.takewhile(lambda each: each["seq"] <= last, store.journal.events()):
        times.add(event)
        for change in event["changes"]:
            rows[change["table"], change["id"]] = change["after"]
    world = WatchedWorld(workflow)
    changes = [{"table": table, "id": row_id, "after": row} for (table, row_id), row in rows.items() if row]
    world.commit(cast(Event, {"seq": last, "ok": False, "changes": changes}))
    due = {case_id: workflow.calendar.stamp(each.due) for case_id, each in times.times(world) if each.due}
    world.commit(cast(Event, {"seq": last, "ok": False, "changes": [], "next_due": due}))
    return world


def _decisions(workflow: Workflow, world: MemoryWorld, case_id: str, events: Iterable[Entry]) -> Iterator[Decision]:
    officer = None
    for event in events:
        decision = decision_in(workflow, world, case_id, event)
        if decision and (officer := officer or (event["actor"], event["role"])) == (event["actor"], event["role"]):
            yield decision
        elif _changes_the_case(workflow, event):
            return


def _changes_the_case(workflow: Workflow, event: Entry) -> bool:
    written = {change["table"] for change in event["changes"] if not change.get("auto")}
    tool = workflow.tools.get(event["tool"])
    is_assignment = tool and tool.built_in and tool.name == "assign_case"
    return is_migration(event) or bool(written - {"notes", "questions"} and not is_assignment)
