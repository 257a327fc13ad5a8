"""The world: tables of immutable rows, changed only by committing an event."""

from __future__ import annotations

import bisect
import copy
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from gatekit.core.events import Event
from gatekit.core.indexes import call_keys, indexes_of
from gatekit.core.rows import Row, freeze
from gatekit.model.dates import read_stamp
from gatekit.model.tables import DROPPED_MARK, LIFECYCLE_TABLES, Index, Key
from gatekit.model.units import row_key, rows_of
from gatekit.model.workflow import Workflow

ALL = 2**62


@dataclass(slots=True)
class CaseFile:
    """A case with its conditions and actions, by `row_key`. Added conditions are under `+id`."""

    case: Row
    conditions: dict[str, Row]
    actions: dict[str, Row]
    added: tuple[str, ...] = ()
    """The keys of the added conditions."""

    def put(self, table: str, row: Row) -> None:
        if table == "cases":
            self.case = row
        elif "unit" not in row and row["kind"]:
            (self.conditions if table == "conditions" else self.actions)[row["kind"]] = row
        elif row["kind"] is None:
            if (key := f"+{row['id']}") not in self.conditions:
                self.added += (key,)
            self.conditions[key] = row
        else:
            rows = self.conditions if table == "conditions" else self.actions
            rows[key := row_key(row["kind"], row["unit"])] = row
            if DROPPED_MARK in row:
                del rows[key]

    def row(self, kind: str, unit: str | None = None) -> Row:
        """A condition or action of one of the workflow's kinds."""
        return self.conditions.get(key := row_key(kind, unit)) or self.actions[key]

    def in_order(self, workflow: Workflow, table: str) -> Iterable[Row]:
        """Its conditions or actions as they are declared, whenever each was made. Added conditions follow."""
        rows, kinds = (
            (self.conditions, workflow.conditions) if table == "conditions" else (self.actions, workflow.actions)
        )
        if not workflow.per:
            return rows.values()
        keys = [row_key(*each) for each in rows_of(workflow, self.case, kinds)]
        return [rows[key] for key in (*keys, *(self.added if table == "conditions" else ()))]

    def rows(self, table: str) -> Iterable[Row]:
        return (
            (self.case,) if table == "cases" else (self.conditions if table == "conditions" else self.actions).values()
        )

    def copy(self) -> CaseFile:
        return CaseFile(self.case, self.conditions.copy(), self.actions.copy(), self.added)


class View(Protocol):
    """A world as it can be read. Only `scan` may cost more as the world grows."""

    def get(self, table: str, row_id: str) -> Row | None: ...
    def find(self, index: Index, key: Key) -> Sequence[Row]: ...
    def count(self, index: Index, key: Key) -> int: ...
    def scan(self, table: str) -> Sequence[Row]: ...
    def has_called(self, index: Index, actor: str, key: Key) -> bool: ...

    def holds(self, tables: Collection[str], row_id: str) -> bool:
        """Whether any of these tables has a row with this id."""

    def cases_after(self, case_id: str | None) -> Iterator[Row]:
        """Those that were opened after a case that exists, or all, oldest first. Each is read when it is asked for."""

    def case_file(self, case_id: str) -> CaseFile:
        """Of a case that exists."""

    def numbered(self, table: str) -> int:
        """The n for which `<table>-1` to `<table>-n` are all taken, and the next is free."""

    def floor(self, case_id: str) -> datetime | None:
        """The time of the last write on a case. No call on it is judged at an earlier one."""

    def due(self, case_id: str) -> datetime | None:
        """The first instant at which time alone may move a case."""


class World(View, Protocol):
    """What a store provides."""

    @property
    def seq(self) -> int:
        """The number of the last event."""

    def due_by(self, instant: datetime, most: int = ALL) -> list[str]:
        """The cases that are due at this instant or before it, earliest first."""

    def commit(self, event: Event, cases: Collection[str] = (), floor: datetime | None = None) -> None:
        """`cases` are those that the event concerns. A write raises their floors to `floor`."""


class MemoryWorld:
    """A `World` in memory."""

    def __init__(self, workflow: Workflow, events: Iterable[Event] = ()) -> None:
        self._workflow = workflow
        self.seq = 0
        self._rows: dict[str, dict[str, Row]] = {table: {} for table in workflow.tables}
        self._numbered = dict.fromkeys(workflow.tables, 0)
        self._case_files: dict[str, CaseFile] = {}
        self._indexes = {table: [i for i in indexes_of(workflow) if i.table == table] for table in workflow.tables}
        # The inner dicts are ordered sets of ids.
        self._ids: dict[tuple[str, Key], dict[str, None]] = {}
        self._calls: set[tuple[str, str, Key]] = set()
        self._floors: dict[str, datetime] = {}
        self._due: dict[str, datetime] = {}
        self._in_due_order: list[tuple[datetime, str]] = []
        for event in events:
            self.commit(event)

    def get(self, table: str, row_id: str) -> Row | None:
        return self._rows[table].get(row_id)

    def holds(self, tables: Collection[str], row_id: str) -> bool:
        for table in tables:  # noqa: SIM110
            if row_id in self._rows[table]:
                return True
        return False

    def find(self, index: Index, key: Key) -> Sequence[Row]:
        rows = self._rows[index.table]
        return [rows[row_id] for row_id in self._ids.get((index.name, key), ())]

    def count(self, index: Index, key: Key) -> int:
        return len(self._ids.get((index.name, key), ()))

    def scan(self, table: str) -> Sequence[Row]:
        return list(self._rows[table].values())

    def cases_after(self, case_id: str | None) -> Iterator[Row]:
        ids = iter(self._rows["cases"])
        if case_id is not None:
            next(each for each in ids if each == case_id)
        return (self._rows["cases"][each] for each in ids)

    def has_called(self, index: Index, actor: str, key: Key) -> bool:
        return (index.name, actor, key) in self._calls

    def case_file(self, case_id: str) -> CaseFile:
        return self._case_files[case_id].copy()

    def numbered(self, table: str) -> int:
        return self._numbered[table]

    def floor(self, case_id: str) -> datetime | None:
        return self._floors.get(case_id)

    def due(self, case_id: str) -> datetime | None:
        return self._due.get(case_id)

    def due_by(self, instant: datetime, most: int = ALL) -> list[str]:
        end = bisect.bisect_right(self._in_due_order, instant, key=lambda entry: entry[0])
        return [case_id for _, case_id in self._in_due_order[: min(end, most)]]

    def fork(self) -> MemoryWorld:
        """An equal world that goes its own way. The rows are shared, since they cannot change."""
        fork = copy.copy(self)
        fork._rows = {table: rows.copy() for table, rows in self._rows.items()}
        fork._numbered = self._numbered.copy()
        fork._case_files = {case_id: file.copy() for case_id, file in self._case_files.items()}
        fork._ids = {key: ids.copy() for key, ids in self._ids.items()}
        fork._calls = self._calls.copy()
        fork._floors, fork._due, fork._in_due_order = self._floors.copy(), self._due.copy(), self._in_due_order.copy()
        return fork

    def commit(self, event: Event, cases: Collection[str] = (), floor: datetime | None = None) -> None:
        """The one place where the world changes."""
        self.seq = event["seq"]
        for change in event["changes"]:
            table, row = change["table"], change["after"]
            if type(row) is not Row:
                row = freeze(row)
            rows, row_id = self._rows[table], change["id"]
            for index in self._indexes[table]:
                if (old := rows.get(row_id)) is None or not index.fixed:
                    for key in () if old is None else index.keys(old):
                        del self._ids[index.name, key][row_id]
                    for key in index.keys(row):
                        self._ids.setdefault((index.name, key), {})[row_id] = None
            rows[row_id] = row
            if table not in LIFECYCLE_TABLES:
                while f"{table}-{self._numbered[table] + 1}" in rows:
                    self._numbered[table] += 1
            elif table != "cases":
                self._case_files[row["case_id"]].put(table, row)
            elif row_id in self._case_files:
                self._case_files[row_id].case = row
            else:
                self._case_files[row_id] = CaseFile(row, {}, {})
        if self._workflow.call_indexes:
            self._calls.update(call_keys(self._workflow, event))
        if floor:
            for case_id in cases:
                if self._floors.get(case_id, floor) <= floor:
                    self._floors[case_id] = floor
        if "next_due" not in event:
            return
        for case_id, stamp in event["next_due"].items():
            if was := self._due.pop(case_id, None):
                del self._in_due_order[bisect.bisect_left(self._in_due_order, (was, case_id))]
            if stamp:
                self._due[case_id] = read_stamp(stamp)
                bisect.insort(self._in_due_order, (self._due[case_id], case_id))
