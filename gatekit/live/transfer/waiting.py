"""Rows that name a case which is further down the file. They wait on disk, as a whole file may be in that order."""

from __future__ import annotations

import pickle
import sqlite3
from collections.abc import Iterator

from gatekit.core.case_rows import CaseRow


class WaitingRows:
    def __init__(self) -> None:
        self._rows = sqlite3.connect("")  # A private file, which SQLite removes.
        self._rows.execute("CREATE TABLE waiting (line INTEGER PRIMARY KEY, id TEXT, wanted TEXT, row BLOB)")
        self._rows.execute("CREATE INDEX by_wanted ON waiting (wanted)")
        self._rows.execute("CREATE INDEX by_id ON waiting (id)")
        self._count = 0

    def close(self) -> None:
        self._rows.close()

    def add(self, line: int, row: CaseRow, wanted: str) -> None:
        self._rows.execute("INSERT INTO waiting VALUES (?, ?, ?, ?)", (line, row.id, wanted, pickle.dumps(row)))
        self._count += 1

    def has(self, case_id: str) -> bool:
        return self._rows.execute("SELECT 1 FROM waiting WHERE id = ?", (case_id,)).fetchone() is not None

    def take(self, wanted: str) -> tuple[int, CaseRow] | None:
        """The first row that waits for this case."""
        query = "SELECT line, row FROM waiting WHERE wanted = ? ORDER BY line LIMIT 1"
        if not self._count or not (found := self._rows.execute(query, (wanted,)).fetchone()):
            return None
        self.remove(found[0])
        return found[0], pickle.loads(found[1])

    def remove(self, line: int) -> None:
        self._count -= self._rows.execute("DELETE FROM waiting WHERE line = ?", (line,)).rowcount

    def __iter__(self) -> Iterator[tuple[int, CaseRow]]:
        """In the order of the file. Rows may be removed meanwhile."""
        query, line = "SELECT line, row FROM waiting WHERE line > ? ORDER BY line LIMIT 1", 0
        while found := self._rows.execute(query, (line,)).fetchone():
            line = found[0]
            yield line, pickle.loads(found[1])
