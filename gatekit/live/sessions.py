"""The board's sessions, kept where every server finds them. Only a hash of each cookie is stored.

They have a write lock of their own, so neither signing in nor looking at a page waits for a call, or for the index.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import NamedTuple

from gatekit.live.storage.database import Database
from gatekit.live.storage.store import Location, connect
from gatekit.live.storage.transactions import SharedConnection, Transaction
from gatekit.live.tokens import hashed

_TABLE = (
    "CREATE TABLE gatekit_sessions (n {serial}, hash {text} NOT NULL UNIQUE, holder {text} NOT NULL,"
    " role TEXT NOT NULL, ends BIGINT NOT NULL, notice TEXT)",
    "CREATE INDEX gatekit_sessions_by_holder ON gatekit_sessions (holder, n)",
    "CREATE INDEX gatekit_sessions_by_end ON gatekit_sessions (ends)",
)


class StoredSession(NamedTuple):
    holder: str
    role: str
    notice: str | None


class SessionStore:
    """Threads may share one. Times are the database's, so servers' clocks need not agree, unless `seconds` is given."""

    def __init__(self, db: Location, seconds: Callable[[], float] | None = None) -> None:
        self._connection = SharedConnection(connect(db, create=False).for_sessions(), on_failure=self._doubt_table)
        self._seconds, self._has_table = seconds, False

    def close(self) -> None:
        self._connection.close()

    def begin(self, cookie: str, holder: str, role: str, *, seconds: int, most: int) -> None:
        """It lasts for `seconds`, and ends the oldest of its holder's if they would have more than `most`."""
        with self._transaction(write=True) as database:
            now = self._now(database)
            database.run("DELETE FROM gatekit_sessions WHERE ends <= ?", (now,))
            insert = "INSERT INTO gatekit_sessions (hash, holder, role, ends) VALUES (?, ?, ?, ?)"
            database.run(insert, (hashed(cookie), holder, role, now + seconds))
            first_too_old = "SELECT n FROM gatekit_sessions WHERE holder = ? ORDER BY n DESC LIMIT 1 OFFSET ?"
            delete = f"DELETE FROM gatekit_sessions WHERE holder = ? AND n <= ({first_too_old})"
            database.run(delete, (holder, holder, most))

    def find(self, cookie: str) -> StoredSession | None:
        with self._transaction(write=False) as database:
            query = "SELECT holder, role, notice FROM gatekit_sessions WHERE hash = ? AND ends > ?"
            found = database.all(query, (hashed(cookie), self._now(database)))
        return StoredSession(*found[0]) if found else None

    def end(self, cookie: str) -> None:
        self._write("DELETE FROM gatekit_sessions WHERE hash = ?", hashed(cookie))

    def leave_notice(self, cookie: str, notice: str) -> None:
        self._write("UPDATE gatekit_sessions SET notice = ? WHERE hash = ?", notice, hashed(cookie))

    def remove_notice(self, cookie: str, notice: str) -> None:
        """One that another tab has left since stays."""
        self._write("UPDATE gatekit_sessions SET notice = NULL WHERE hash = ? AND notice = ?", hashed(cookie), notice)

    def _write(self, statement: str, *values: str) -> None:
        with self._transaction(write=True) as database:
            database.run(statement, values)

    def _now(self, database: Database) -> int:
        return int(self._seconds()) if self._seconds else database.seconds_now()

    @contextlib.contextmanager
    def _transaction(self, *, write: bool) -> Iterator[Database]:
        if not self._has_table:
            with Transaction(self._connection, write=True) as database:
                for statement in () if "gatekit_sessions" in database.tables() else _TABLE:
                    database.run(statement.format(**database.types))
                self._has_table = True
        with Transaction(self._connection, write=write) as database:
            yield database

    def _doubt_table(self) -> None:
        """Somebody may have dropped it, to sign everybody out."""
        self._has_table = False
