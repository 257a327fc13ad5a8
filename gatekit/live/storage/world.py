"""A `World` whose rows are in a database. It is used only inside a transaction.

What it has read stays in a bounded cache, which its store empties whenever anybody else has written.
"""

from __future__ import annotations

import hashlib
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, cast

from gatekit.core.events import Event
from gatekit.core.indexes import call_keys, indexes_of
from gatekit.core.rows import Row, freeze
from gatekit.core.world import ALL, CaseFile
from gatekit.live.storage import schema
from gatekit.live.storage.database import Damaged, Database, to_json
from gatekit.live.storage.journal import Entry
from gatekit.live.storage.times import Times, as_column
from gatekit.model.dates import read_stamp
from gatekit.model.tables import LIFECYCLE_TABLES, Index, Key, Record
from gatekit.model.units import row_key, rows_of
from gatekit.model.workflow import Workflow

CACHED_CHARACTERS = 1_000_000
_LONGEST_ENTRY = 200
_PAGE = 500
_IN_EVERY_ROW = frozenset({"id"})
_IN_EVERY_ROW_OF = {
    "cases": _IN_EVERY_ROW | {"status"},
    "actions": _IN_EVERY_ROW | {"case_id", "kind", "status"},
    "conditions": _IN_EVERY_ROW | {"case_id", "kind", "status", "reason", "evidence", "note"},
    "documents": _IN_EVERY_ROW | {"case_id", "filename", "text", "added_by"},
}


def entry(index_name: str, key: Key) -> str:
    """A key as the look-up table holds it: the same for equal keys, and short enough for any index."""
    text = to_json([index_name, *map(_canonical, key)])
    return text if len(text) <= _LONGEST_ENTRY else hashlib.sha256(text.encode()).hexdigest()


def _canonical(part: Hashable) -> object:
    if isinstance(part, frozenset):
        return sorted(part)
    return int(part) if isinstance(part, float) and part.is_integer() else part


def call_entries(workflow: Workflow, event: Event) -> Iterator[tuple[str, str]]:
    """For `called()`. The actor stands where a row's id would."""
    return ((entry(f"called {name}", key), actor) for name, actor, key in call_keys(workflow, event))


class StoredWorld:
    def __init__(self, database: Database, workflow: Workflow) -> None:
        self.seq = 0
        self.workflow = workflow
        self._database = database
        self._indexes = {table: [i for i in indexes_of(workflow) if i.table == table] for table in workflow.tables}
        self._keys_can_change = {index.table for index in indexes_of(workflow) if not index.fixed}
        self.forget()

    def forget(self) -> None:
        self._rows_by_id: dict[str, dict[str, Row]] = {}
        self._case_files: dict[str, CaseFile] = {}
        self._times: dict[str, Times] = {}
        self._counts: dict[str, int] = {}
        self._numbered: dict[str, int] = {}
        self._cached = 0

    def _make_room(self, characters: int) -> None:
        self._cached += characters + 100
        if self._cached > CACHED_CHARACTERS:
            self.forget()

    def _row(self, table: str, body: str) -> Row:
        row: Row = freeze(self._database.from_json(body, _IN_EVERY_ROW_OF.get(table, _IN_EVERY_ROW)))
        return row

    def get(self, table: str, row_id: str) -> Row | None:
        rows = self._rows_by_id.get(row_id)
        if rows is None:
            if not row_id.isprintable():  # No id is like that, and PostgreSQL refuses even to look for a NUL.
                return None
            found = self._database.all("SELECT tbl, body FROM gatekit_rows WHERE id = ?", (row_id,))
            self._make_room(len(row_id) + sum(len(body) for _, body in found))
            rows = self._rows_by_id[row_id] = {name: self._row(name, body) for name, body in found}
        return rows.get(table)

    def holds(self, tables: Collection[str], row_id: str) -> bool:
        return any(self.get(table, row_id) for table in tables)

    def case_file(self, case_id: str) -> CaseFile:
        file = self._case_files.get(case_id)
        if file is None:
            file = self._read_case_file(case_id)
            self._case_files[case_id] = file
        return file.copy()

    def _read_case_file(self, case_id: str) -> CaseFile:
        query = "SELECT n, tbl, body FROM gatekit_rows WHERE case_id = ? AND tbl IN ('cases', 'conditions', 'actions')"
        found = sorted(self._database.all(query, (case_id,)))
        self._make_room(sum(len(body) for _, _, body in found))
        rows, unread, workflow = [(table, self._row(table, body)) for _, table, body in found], Row(), self.workflow
        case = next((row for table, row in rows if table == "cases"), unread)
        conditions, actions = (
            {row_key(*each): unread for each in rows_of(workflow, case, kinds)}
            for kinds in (workflow.conditions, workflow.actions)
        )
        file = CaseFile(case, conditions, actions)
        for table, row in rows:
            file.put(table, row)
        if not (file.case and all(file.conditions.values()) and all(file.actions.values())):
            raise Damaged(self._database.name, f"a row of the case {case_id} is missing")
        return file

    def find(self, index: Index, key: Key) -> Sequence[Row]:
        # CROSS JOIN holds SQLite to starting from the look-up, and not from every row of the table.
        query = (
            "SELECT r.n, r.body FROM gatekit_lookups l CROSS JOIN gatekit_rows r"
            " WHERE l.entry = ? AND r.id = l.id AND r.tbl = ?"
        )
        found = self._database.all(query, (entry(index.name, key), index.table))
        return [self._row(index.table, body) for _, body in sorted(found)]

    def count(self, index: Index, key: Key) -> int:
        name = entry(index.name, key)
        if name not in self._counts:
            self._make_room(len(name))
            self._counts[name] = self._database.one("SELECT count(*) FROM gatekit_lookups WHERE entry = ?", (name,))
        return self._counts[name]

    def scan(self, table: str) -> Sequence[Row]:
        return [row for _, row in self.walk(table)]

    def walk(self, table: str, after: int = 0) -> Iterator[tuple[int, Row]]:
        """A table's rows, oldest first, each with its position. They are read a page at a time."""
        indexed = "" if table in ("conditions", "actions") else f"AND {schema.LISTED}"
        query = f"SELECT n, body FROM gatekit_rows WHERE tbl = ? {indexed} AND n > ? ORDER BY n LIMIT {_PAGE}"
        while page := self._database.all(query, (table, after)):
            for after, body in page:
                yield after, self._row(table, body)

    def cases_after(self, case_id: str | None) -> Iterator[Row]:
        return (row for _, row in self.walk("cases", self.positions("cases", [case_id])[case_id] if case_id else 0))

    def positions(self, table: str, ids: Sequence[str]) -> dict[str, int]:
        """As `walk` gives them. No two rows share one, whatever their tables."""
        found = self._database.among("SELECT id, tbl, n FROM gatekit_rows WHERE id IN ({})", [], ids)
        return {row_id: n for row_id, name, n in found if name == table}

    def rows_of_case(self, table: str, case_id: str) -> list[Row]:
        query = "SELECT n, body FROM gatekit_rows WHERE case_id = ? AND tbl = ?"
        return [self._row(table, body) for _, body in sorted(self._database.all(query, (case_id, table)))]

    def has_called(self, index: Index, actor: str, key: Key) -> bool:
        query = "SELECT 1 FROM gatekit_lookups WHERE entry = ? AND id = ?"
        return bool(self._database.all(query, (entry(f"called {index.name}", key), actor)))

    def numbered(self, table: str) -> int:
        if table not in self._numbered:
            taken = self._database.one("SELECT taken FROM gatekit_counters WHERE tbl = ?", (table,)) or 0
            if not isinstance(taken, int):
                raise Damaged(self._database.name, f"the counter of {table} is not a number")
            self._numbered[table] = taken
        return self._numbered[table]

    def floor(self, case_id: str) -> datetime | None:
        return self.times(case_id).floor

    def due(self, case_id: str) -> datetime | None:
        return self.times(case_id).due

    def times(self, case_id: str) -> Times:
        if (times := self._times.get(case_id)) is None:
            query = "SELECT floor, due FROM gatekit_rows WHERE id = ? AND tbl = 'cases'"
            try:
                times = Times(
                    *(text and read_stamp(text) for row in self._database.all(query, (case_id,)) for text in row)
                )
            except (TypeError, ValueError):
                raise Damaged(self._database.name, f"a time of the case {case_id} cannot be read") from None
            self._make_room(len(case_id))
            self._times[case_id] = times
        return times

    def due_by(self, instant: datetime, most: int = ALL) -> list[str]:
        query = "SELECT id FROM gatekit_rows WHERE due <= ? ORDER BY due LIMIT ?"
        return [case_id for (case_id,) in self._database.all(query, (as_column(instant), most))]

    def floors_after(self, instant: datetime) -> list[str]:
        query = f"SELECT id FROM gatekit_rows WHERE tbl = 'cases' AND {schema.LISTED} AND floor > ? ORDER BY n"
        return [case_id for (case_id,) in self._database.all(query, (as_column(instant),))]

    def set_times(self, case_id: str, times: Times) -> None:
        was, where = self.times(case_id), "WHERE id = ? AND tbl = 'cases'"
        for column, old, new in zip(Times._fields, was, times, strict=True):
            if new != old:  # One at a time, so that a write which leaves `due` alone leaves its index's page clean.
                self._database.run(f"UPDATE gatekit_rows SET {column} = ? {where}", (as_column(new), case_id))
        self._times[case_id] = times

    def entries(self, table: str, row: Record) -> set[str]:
        return {entry(index.name, key) for index in self._indexes[table] for key in index.keys(row)}

    def commit(self, event: Event, cases: Collection[str] = (), floor: datetime | None = None) -> None:
        """Write an event's rows. The store adds the event itself to the journal, in the same transaction."""
        cast(Entry, event)["cases"] = [*cases]
        self.write(event["changes"])
        if floor:
            self.write_times(cases, floor, event.get("next_due", {}))
        if self.workflow.call_indexes:
            self.remember_call(event)

    def write_times(self, cases: Iterable[str], floor: datetime, next_due: Mapping[str, str | None]) -> None:
        for case_id in cases:
            was = self.times(case_id)
            self.set_times(case_id, Times(max(floor, was.floor or floor), was.due))
        for case_id, due in next_due.items():
            self.set_times(case_id, Times(self.floor(case_id), read_stamp(due) if due else None))

    def remember_call(self, event: Event) -> None:
        for values in call_entries(self.workflow, event):
            self._database.run("INSERT INTO gatekit_lookups VALUES (?, ?) ON CONFLICT DO NOTHING", values)

    def write(self, changes: Iterable[Mapping[str, Any]]) -> None:
        """Each row once, however many times it changed."""
        net: dict[tuple[str, str], tuple[Row | None, Row]] = {}
        for change in changes:
            key = (change["table"], change["id"])
            net[key] = (net[key][0] if key in net else change["before"], change["after"])
        for (table, _), (before, after) in net.items():
            self.put(table, before, after)
            if table in self._keys_can_change or (before is None and self._indexes[table]):
                self.reindex(table, before, after)
            if before is None and table not in LIFECYCLE_TABLES:
                self._count_on(table)

    def put(self, table: str, before: Record | None, row: Row) -> None:
        """Write a row, but not its look-ups."""
        row_id, case_id, body = row["id"], self.workflow.case_of(table, row), to_json(row)
        if before is None:
            insert = "INSERT INTO gatekit_rows (tbl, id, case_id, body) VALUES (?, ?, ?, ?)"
            self._database.run(insert, (table, row_id, case_id, body))
            self._make_room(len(body))
        elif table in LIFECYCLE_TABLES:  # Leaving case_id out leaves its index's page clean.
            self._database.run("UPDATE gatekit_rows SET body = ? WHERE id = ? AND tbl = ?", (body, row_id, table))
        else:
            update = "UPDATE gatekit_rows SET body = ?, case_id = ? WHERE id = ? AND tbl = ?"
            self._database.run(update, (body, case_id, row_id, table))
        if row_id in self._rows_by_id:
            self._rows_by_id[row_id][table] = row
        if case_id and table in LIFECYCLE_TABLES:
            if before is None and table == "cases":
                self._case_files[case_id] = CaseFile(row, {}, {})
            elif case_id in self._case_files:
                self._case_files[case_id].put(table, row)

    def remove(self, table: str, row: Record) -> None:
        """Only a migration does this. It rebuilds the look-ups afterwards."""
        self._database.run("DELETE FROM gatekit_rows WHERE id = ? AND tbl = ?", (row["id"], table))
        self.forget()

    def reindex(self, table: str, before: Record | None, row: Record) -> None:
        old, new = set() if before is None else self.entries(table, before), self.entries(table, row)
        for name in old ^ new:
            if name in new:
                self._database.run("INSERT INTO gatekit_lookups VALUES (?, ?)", (name, row["id"]))
            else:
                self._database.run("DELETE FROM gatekit_lookups WHERE entry = ? AND id = ?", (name, row["id"]))
            if name in self._counts:
                self._counts[name] += 1 if name in new else -1

    def _count_on(self, table: str) -> None:
        taken = before = self.numbered(table)
        while self.get(table, f"{table}-{taken + 1}"):
            taken += 1
        if taken != before:
            upsert = "INSERT INTO gatekit_counters VALUES (?, ?) ON CONFLICT (tbl) DO UPDATE SET taken = excluded.taken"
            self._database.run(upsert, (table, taken))
            self._numbered[table] = taken
