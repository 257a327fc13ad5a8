"""The world as it stands now. A case's state follows from what was written and when, and never from who looked.

To bring cases up to now, make the earliest move that is due, settle at that instant, and repeat. Cases that read one
another do that together, on one queue. So a call costs nothing for the cases that have no bearing on it.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from gatekit.core.dependants import moving_watches
from gatekit.core.draft import Draft
from gatekit.core.rows import Row
from gatekit.core.settling import settle
from gatekit.core.subject import NO_FIELDS
from gatekit.core.world import CaseFile, World
from gatekit.model.tables import CASES_BY_REFERENCE, LIFECYCLE_TABLES, MOVING_FIELDS, Index, Key
from gatekit.model.workflow import Workflow


def present(world: World, workflow: Workflow, now: datetime) -> Draft:
    """The world brought up to `now`. `settled` lists what the clock changed, and nothing is stored."""
    at = workflow.calendar.stamp(now)
    return Present(world, workflow, now, at) if workflow.moves_unprompted else Draft(world, workflow, now, at)


class Present(Draft):
    """Each case catches up with the clock when it is first read, so nothing stale is ever seen."""

    __slots__ = ("_all_are_current", "_current", "_past", "_watches", "_world")

    def __init__(self, world: World, workflow: Workflow, now: datetime, at: str) -> None:
        # The moves are made in a plain draft, whose time runs from one to the next.
        self._past = Draft(world, workflow, now, at)
        super().__init__(self._past, workflow, now, at)
        self.settled, self.next_due = self._past.settled, self._past.next_due
        self._world = world
        self._watches = moving_watches(workflow)
        if self._watches and not workflow.moves_when_noticed and not world.due_by(now, most=1):
            self._watches = ()  # Nothing will move, so it does not matter who reads whom.
        self._current: set[str] = set()
        self._all_are_current = False

    def case_file(self, case_id: str) -> CaseFile:
        if case_id not in self._current:
            self._catch_up([case_id])
        return self._past.case_file(case_id)

    def get(self, table: str, row_id: str) -> Row | None:
        row = self._past.get(table, row_id)
        if row is None or table not in LIFECYCLE_TABLES or (case_id := _case_of(table, row)) in self._current:
            return row
        self._catch_up([case_id])
        return self._past.latest(table, row)

    def find(self, index: Index, key: Key) -> Sequence[Row]:
        self._catch_up_for(index, key)
        return self._past.find(index, key)

    def count(self, index: Index, key: Key) -> int:
        if not set(MOVING_FIELDS.get(index.table, ())).isdisjoint(index.fields):
            self._catch_up_for(index, key)
        return self._past.count(index, key)

    def scan(self, table: str) -> Sequence[Row]:
        if table in LIFECYCLE_TABLES:
            self._catch_up(self._all_due())
        return self._past.scan(table)

    def cases_after(self, case_id: str | None) -> Iterator[Row]:
        cases = self._world.cases_after(case_id)
        # Asking which are due is one query, where asking about each is one for every case.
        due = None if self.workflow.moves_when_noticed else set(self._world.due_by(self.now))
        for row in cases:
            if due is None or row["id"] in due or (due and self._watches):
                self._catch_up([row["id"]])
            yield self._past.latest("cases", row)

    def _catch_up_for(self, index: Index, key: Key) -> None:
        if index.table not in LIFECYCLE_TABLES:
            return
        if set(MOVING_FIELDS[index.table]).isdisjoint(index.fields):
            self._catch_up_rows(index.table, self._past.find(index, key))
        elif "case_id" in index.fields:
            self._catch_up_rows("cases", self._past.find(CASES_BY_REFERENCE, (key[index.fields.index("case_id")],)))
        else:  # The clock could bring any row to this key.
            self._catch_up(self._all_due())

    def _catch_up_rows(self, table: str, rows: Iterable[Row]) -> None:
        self._catch_up([_case_of(table, row) for row in rows])

    def _all_due(self) -> list[str]:
        """Only the first time, since whoever asks brings them up to now."""
        if self._all_are_current:
            return []
        self._all_are_current = True
        if self.workflow.moves_when_noticed:
            return [case["id"] for case in self._world.scan("cases")]
        return self._world.due_by(self.now)

    def _due(self, case_id: str) -> datetime | None:
        """None unless it is due by now."""
        if self.workflow.moves_when_noticed:
            return None if case_id in self.next_due else self.now
        due = self._past.due(case_id)
        return due if due and due <= self.now else None

    def _catch_up(self, cases: list[str]) -> None:
        if self._current.issuperset(cases):
            return
        if not self._watches and not any(map(self._due, cases)):
            self._current.update(cases)
            return
        queue = sorted((due, case_id) for case_id in self._bearing_on(cases) if (due := self._due(case_id)))
        while queue:
            instant, batch = queue[0][0], {}
            while queue and queue[0][0] == instant:
                if self._due(case_id := heapq.heappop(queue)[1]) == instant:
                    batch[case_id] = NO_FIELDS
            self._past.move_to(instant)
            for case_id in settle(self._past, batch):
                if due := self._due(case_id):
                    heapq.heappush(queue, (due, case_id))

    def _bearing_on(self, cases: list[str]) -> list[str]:
        """These cases, all that they read, and all that depend on one that may move. None is given twice in a call."""
        past, found = self._past, []
        may_move: set[str] = set()
        keys_followed: set[object] = set()
        waiting = [(case_id, False) for case_id in cases]
        while waiting:
            case_id, is_prompted = waiting.pop()
            if is_new := case_id not in self._current:
                self._current.add(case_id)
                found.append(case_id)
            if moves := case_id not in may_move and (is_prompted or (is_new and self._due(case_id) is not None)):
                may_move.add(case_id)
            for watch in self._watches if is_new or moves else ():
                file = past.case_file(case_id)
                if is_new:
                    read = watch.cases_read(past, file) if watch.is_keyed else self._all_due()
                    waiting += ((other, False) for other in read)
                for row in file.rows(watch.table) if moves else ():
                    (key,) = watch.rows.keys(row)
                    if (watch, key) not in keys_followed:
                        keys_followed.add((watch, key))
                        waiting += ((other, True) for other in watch.readers(past, key))
        return found


def _case_of(table: str, row: Row) -> str:
    case_id: str = row["id" if table == "cases" else "case_id"]
    return case_id
