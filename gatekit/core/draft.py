"""A draft: changes laid over a world that stays as it was. Dropping the draft undoes them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from datetime import datetime

from gatekit.core.events import Change
from gatekit.core.rows import Row
from gatekit.core.sight import Sight
from gatekit.core.world import CaseFile, View
from gatekit.evidence.checks import Review
from gatekit.model.tables import LIFECYCLE_TABLES, Index, Key
from gatekit.model.workflow import Workflow

_NONE: frozenset[object] = frozenset()


class Draft:
    """A `View` of its base with the changes applied, at one moment."""

    __slots__ = (
        "_case_files",
        "_moved",
        "_rows",
        "answers_changed",
        "at",
        "base",
        "cases",
        "next_due",
        "now",
        "planned",
        "reviews",
        "settled",
        "sight",
        "workflow",
    )

    def __init__(self, base: View, workflow: Workflow, now: datetime, at: str) -> None:
        self.base = base
        self.workflow = workflow
        self.now = now
        self.at = at
        # One net change for each row that the call writes, and each step that settling takes.
        self.planned: dict[tuple[str, str], Change] = {}
        self.settled: list[Change] = []
        self.cases: dict[str, None] = {}
        """Those whose rows are planned."""
        self.next_due: dict[str, datetime | None] = {}
        # Reviews of evidence hold until the time or the documents change.
        self.reviews: dict[Hashable, tuple[Row, Review]] = (
            base.reviews if isinstance(base, Draft) and base.now == now else {}
        )
        self.sight: Sight | None = None
        """Set if whoever is answered from this view may see only some cases."""
        self.answers_changed: frozenset[object] = _NONE
        self._rows: dict[tuple[str, str], Row] = {}
        self._case_files: dict[str, CaseFile] = {}
        self._moved: dict[Index, _MovedKeys] = {}

    def overlay(self) -> Draft:
        overlay = Draft(self, self.workflow, self.now, self.at)
        overlay.sight = self.sight
        return overlay

    def unplanned(self) -> View:
        """What lies under this draft, and under any that it overlays for the same call."""
        return self.base.unplanned() if type(self.base) is Draft and self.base.planned else self.base

    def move_to(self, now: datetime) -> None:
        if now != self.now:
            self.now, self.at, self.reviews = now, self.workflow.calendar.stamp(now), {}

    def plan(self, table: str, before: Row | None, after: Row) -> None:
        key = (table, row_id := after["id"])
        if key in self.planned:
            self.planned[key]["after"] = after
        else:
            self.planned[key] = {"table": table, "id": row_id, "before": before, "after": after, "auto": False}
        if self._moved:
            self._note_move(table, after)
        self._rows[key] = after
        if table not in LIFECYCLE_TABLES:
            for row in (before, after):
                if row and (owner := self.workflow.case_of(table, row)):
                    self.cases[owner] = None
            if table == "documents":
                self.reviews = {}
        elif table != "cases":
            self.cases[case_id := after["case_id"]] = None
            self.case_file(case_id).put(table, after)
        elif before:
            self.cases[row_id], self.case_file(row_id).case = None, after
        else:
            self.cases[row_id], self._case_files[row_id] = None, CaseFile(after, {}, {})

    def settle(self, file: CaseFile, table: str, before: Row, after: Row) -> None:
        """`file` is this draft's own, for the row's case."""
        row_id = after["id"]
        self.settled.append(
            {"table": table, "id": row_id, "before": before, "after": after, "auto": True, "due": self.at}
        )
        if self._moved:
            self._note_move(table, after)
        self._rows[table, row_id] = after
        file.put(table, after)

    def _note_move(self, table: str, row: Row) -> None:
        for index, moved in self._moved.items():
            if index.table == table:
                moved.note(self.get(table, row["id"]), row)

    def case_file(self, case_id: str) -> CaseFile:
        """Kept up to date as the draft is written."""
        if (file := self._case_files.get(case_id)) is None:
            file = self.base.case_file(case_id)
            # A world hands out a copy, but a draft hands out its own.
            file = self._case_files[case_id] = file.copy() if isinstance(self.base, Draft) else file
        return file

    def get(self, table: str, row_id: str) -> Row | None:
        return self._rows.get((table, row_id)) or self.base.get(table, row_id)

    def holds(self, tables: Collection[str], row_id: str) -> bool:
        for table in tables:
            if (table, row_id) in self._rows:
                return True
        return self.base.holds(tables, row_id)

    def _written(self, table: str) -> dict[str, Row]:
        return {row_id: row for (name, row_id), row in self._rows.items() if name == table}

    def _moved_in(self, index: Index) -> _MovedKeys:
        if index not in self._moved:
            moved = _MovedKeys(index)
            for row_id, row in self._written(index.table).items():
                moved.note(self.base.get(index.table, row_id), row)
            self._moved[index] = moved
        return self._moved[index]

    def find(self, index: Index, key: Key) -> Sequence[Row]:
        found = self.base.find(index, key)
        if not self._rows:
            return found
        moved, rows, table = self._moved_in(index), self._rows, index.table
        stayed = [rows.get((table, row["id"]), row) for row in found if row["id"] not in moved.left[key]]
        return stayed + [rows[table, row_id] for row_id in moved.joined[key]]

    def count(self, index: Index, key: Key) -> int:
        total, moved = self.base.count(index, key), self._moved_in(index)
        return total + len(moved.joined[key]) - len(moved.left[key])

    def scan(self, table: str) -> Sequence[Row]:
        return list(({row["id"]: row for row in self.base.scan(table)} | self._written(table)).values())

    def cases_after(self, case_id: str | None) -> Iterator[Row]:
        """Without any that this draft opens."""
        for row in self.base.cases_after(case_id):  # mypyc would read them all for a generator expression.
            yield self.latest("cases", row)

    def latest(self, table: str, row: Row) -> Row:
        """A row of the base, as this draft has it."""
        return self._rows.get((table, row["id"]), row)

    def has_called(self, index: Index, actor: str, key: Key) -> bool:
        return self.base.has_called(index, actor, key)

    def numbered(self, table: str) -> int:
        number = self.base.numbered(table)
        while self.get(table, f"{table}-{number + 1}"):
            number += 1
        return number

    def floor(self, case_id: str) -> datetime | None:
        return self.base.floor(case_id)

    def due(self, case_id: str) -> datetime | None:
        return self.next_due[case_id] if case_id in self.next_due else self.base.due(case_id)


class _MovedKeys:
    """The ids that a draft has brought to each key of one index, and taken from it."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self.joined: dict[Key, dict[str, None]] = defaultdict(dict)
        self.left: dict[Key, dict[str, None]] = defaultdict(dict)

    def note(self, before: Row | None, after: Row) -> None:
        old, new, row_id = set(self._index.keys(before) if before else ()), set(self._index.keys(after)), after["id"]
        for key in old ^ new:
            undone, done = (self.left, self.joined) if key in new else (self.joined, self.left)
            if row_id in undone[key]:
                del undone[key][row_id]
            else:
                done[key][row_id] = None
