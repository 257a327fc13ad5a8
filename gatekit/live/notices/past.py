"""The world as it stood at an earlier event, worked out from the history of each case that is looked at.

A row that belongs to no case has no such history, so it is as it is now. The inbox is left out of searches, since
what lies there is mostly newer.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime

from gatekit.core.draft import Draft
from gatekit.core.events import time_of
from gatekit.core.rows import Row, freeze
from gatekit.core.world import CaseFile
from gatekit.live.storage.journal import Entry
from gatekit.live.storage.store import Store
from gatekit.model.dates import read_stamp
from gatekit.model.tables import LIFECYCLE_TABLES, Index, Key, Record
from gatekit.model.workflow import Workflow


def as_it_stood(store: Store, workflow: Workflow, case_id: str, seq: int, at: str) -> Draft:
    """After event `seq`, less any of its changes that came later than `at`. Used inside a transaction."""
    world = _PastWorld(store, workflow, seq, read_stamp(at))
    world.recall(case_id)
    return Draft(world, workflow, read_stamp(at), at)


class _PastWorld:
    """A `View` of the rows as they were, each case rebuilt from its history when it is first read."""

    def __init__(self, store: Store, workflow: Workflow, seq: int, instant: datetime) -> None:
        self._store, self._world, self._workflow = store, store.world, workflow
        self._seq, self._instant = seq, instant
        self._rows: dict[str, dict[str, Row | None]] = {table: {} for table in workflow.tables}
        """None for a row that was made later."""
        self._recalled: set[str] = set()

    def recall(self, case_id: str) -> None:
        if case_id in self._recalled:
            return
        self._recalled.add(case_id)
        rows = {}
        for event in self._store.history(case_id):
            for change in event["changes"]:
                table, row = change["table"], change["after"] or change["before"]
                if table in LIFECYCLE_TABLES and row["id" if table == "cases" else "case_id"] != case_id:
                    continue  # This history has only some of another case's changes.
                if not self._is_later(event, change):
                    rows[table, change["id"]] = change["after"]
                elif (table, change["id"]) not in rows:
                    rows[table, change["id"]] = change["before"]
        for (table, row_id), row in rows.items():
            self._rows.get(table, {}).setdefault(row_id, freeze(row))

    def _is_later(self, event: Entry, change: Record) -> bool:
        if event["seq"] != self._seq:
            return bool(event["seq"] > self._seq)
        return (read_stamp(change["due"]) if "due" in change else time_of(event)) > self._instant

    def _then(self, table: str, now: Row) -> Row | None:
        if now["id"] not in self._rows[table] and (case_id := self._world.workflow.case_of(table, now)):
            self.recall(case_id)
        return self._rows[table].get(now["id"], now)

    def get(self, table: str, row_id: str) -> Row | None:
        if row_id in self._rows[table]:
            return self._rows[table][row_id]
        now = self._world.get(table, row_id)
        return now and self._then(table, now)

    def _among(self, table: str, rows_now: Sequence[Row]) -> list[Row]:
        then = {row["id"]: self._then(table, row) for row in rows_now} | self._rows[table]
        return [row for row in then.values() if row and (table != "documents" or row["case_id"])]

    def find(self, index: Index, key: Key) -> Sequence[Row]:
        return [row for row in self._among(index.table, self._world.find(index, key)) if key in index.keys(row)]

    def count(self, index: Index, key: Key) -> int:
        return len(self.find(index, key))

    def scan(self, table: str) -> Sequence[Row]:
        return self._among(table, self._world.scan(table))

    def cases_after(self, case_id: str | None) -> Iterator[Row]:
        return filter(None, (self._then("cases", row) for row in self._world.cases_after(case_id)))

    def holds(self, tables: Collection[str], row_id: str) -> bool:
        return any(self.get(table, row_id) for table in tables)

    def case_file(self, case_id: str) -> CaseFile:
        self.recall(case_id)
        file = CaseFile(self._rows["cases"][case_id] or Row(), {}, {})
        for table in ("conditions", "actions"):
            for row in self._rows[table].values():
                if row and row["case_id"] == case_id:
                    file.put(table, row)
        return file

    def has_called(self, index: Index, actor: str, key: Key) -> bool:
        return self._world.has_called(index, actor, key)

    def numbered(self, table: str) -> int:
        return self._world.numbered(table)

    def floor(self, case_id: str) -> datetime | None:
        return None

    def due(self, case_id: str) -> datetime | None:
        return None
