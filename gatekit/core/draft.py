"""A draft: changes laid over a world that stays as it was. Dropping the draft undoes them."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from datetime import datetime

from gatekit.core.events import Change, Event
from gatekit.core.rows import Row
from gatekit.core.world import CaseFile, View, World, call_keys
from gatekit.evidence.checks import Review
from gatekit.model.tables import LIFECYCLE_TABLES, Index, Key
from gatekit.model.workflow import Workflow


class Draft:
    """A `View` of its base with the changes applied, at one moment."""

    __slots__ = ("_case_files", "_rows", "at", "base", "now", "planned", "settled", "workflow")

    def __init__(self, base: View, workflow: Workflow, now: datetime, at: str) -> None:
        self.base = base
        self.workflow = workflow
        self.now = now
        self.at = at
        # One net change for each row that the call writes, and each step that settling takes.
        self.planned: dict[tuple[str, str], Change] = {}
        self.settled: list[Change] = []
        self._rows: dict[tuple[str, str], Row] = {}
        self._case_files: dict[str, CaseFile] = {}

    def overlay(self) -> Draft:
        return Draft(self, self.workflow, self.now, self.at)

    def plan(self, table: str, before: Row | None, after: Row) -> None:
        key = (table, row_id := after["id"])
        if key in self.planned:
            self.planned[key]["after"] = after
        else:
            self.planned[key] = {"table": table, "id": row_id, "before": before, "after": after, "auto": False}
        self._rows[key] = after
        if table == "cases" and before is None:
            self._case_files[row_id] = CaseFile(after, {}, {})
        elif table in LIFECYCLE_TABLES:
            self.case_file(row_id if table == "cases" else after["case_id"]).put(table, after)

    def settle(self, file: CaseFile, table: str, before: Row, after: Row) -> None:
        """`file` is this draft's own, for the row's case."""
        self.settled.append({"table": table, "id": after["id"], "before": before, "after": after, "auto": True})
        self._rows[table, after["id"]] = after
        file.put(table, after)

    def reviews(self) -> dict[Hashable, Review]:
        """Where reviews of evidence can be kept for the rest of the call. A new document may outdate them."""
        if isinstance(self.base, Draft) and not any(table == "documents" for table, _ in self.planned):
            return self.base.reviews()
        return {}

    def case_file(self, case_id: str) -> CaseFile:
        """Kept up to date as the draft is written."""
        if case_id not in self._case_files:
            file = self.base.case_file(case_id)
            # A world hands out a copy, but a draft hands out its own.
            self._case_files[case_id] = file.copy() if isinstance(self.base, Draft) else file
        return self._case_files[case_id]

    def get(self, table: str, row_id: str) -> Row | None:
        return self._rows.get((table, row_id)) or self.base.get(table, row_id)

    def _written(self, table: str) -> dict[str, Row]:
        return {row_id: row for (name, row_id), row in self._rows.items() if name == table}

    def find(self, index: Index, key: Key) -> Sequence[Row]:
        found = self.base.find(index, key)
        if not self._rows or not (written := self._written(index.table)):
            return found
        rows = {row["id"]: row for row in found} | written
        return [row for row_id, row in rows.items() if row_id not in written or key in index.keys(row)]

    def count(self, index: Index, key: Key) -> int:
        total = self.base.count(index, key)
        for row_id, row in self._written(index.table).items():
            old = self.base.get(index.table, row_id)
            total += (key in index.keys(row)) - (old is not None and key in index.keys(old))
        return total

    def scan(self, table: str) -> Sequence[Row]:
        return list(({row["id"]: row for row in self.base.scan(table)} | self._written(table)).values())

    def has_called(self, index: Index, actor: str, key: Key) -> bool:
        return self.base.has_called(index, actor, key)

    def numbered(self, table: str) -> int:
        number = self.base.numbered(table)
        while self.get(table, f"{table}-{number + 1}"):
            number += 1
        return number


class PendingWorld(Draft):
    """A `World` whose commits go no further than this draft."""

    __slots__ = ("_calls", "seq")

    def __init__(self, base: World, workflow: Workflow, now: datetime) -> None:
        super().__init__(base, workflow, now, "")
        self.seq = base.seq
        self._calls: set[tuple[str, str, Key]] = set()

    def has_called(self, index: Index, actor: str, key: Key) -> bool:
        return (index.name, actor, key) in self._calls or self.base.has_called(index, actor, key)

    def commit(self, event: Event) -> None:
        self.seq = event["seq"]
        self._calls.update(call_keys(self.workflow, event))
        for change in event["changes"]:
            self.plan(change["table"], self.get(change["table"], change["id"]), Row(change["after"]))
