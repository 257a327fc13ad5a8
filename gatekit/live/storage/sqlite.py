"""SQLite: a write-ahead log that is flushed at every commit, and one writer at a time.

SQLite copies its log into the database just after a commit, with the write lock already let go. Before 3.51.3, a
commit on another connection at that instant could be lost (its WAL-reset bug). So that is
turned off, and the log is copied here while the lock is held.
"""

from __future__ import annotations

import contextlib
import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from gatekit.live.storage import waiting
from gatekit.live.storage.database import Database, ReadOnly, StoreError, Values
from gatekit.loading.files import unopenable
from gatekit.model.problems import LoadError

LOG_BYTES = 4_000_000
"""A log that is longer than this is copied into the database, and begun again."""
_SECONDS_BETWEEN_MEASURES = 0.02


class Sqlite(Database):
    errors = sqlite3.Error

    def __init__(self, path: str, *, create: bool, durable: bool = True) -> None:
        super().__init__()
        self.name, self._durable = path, durable
        self.types = {"serial": "INTEGER PRIMARY KEY", "bytes": "BLOB", "text": "TEXT", "compact": "WITHOUT ROWID"}
        self.types["seconds"] = "CAST(strftime('%s', 'now') AS INTEGER)"
        # Absolute, so that connecting again finds the same file whatever the working folder has become.
        self._path = Path(os.path.abspath(path))
        self._log = f"{os.path.realpath(path)}-wal"
        self._measure_at = 0.0
        self._mode = "rwc" if create else "rw"
        if os.path.isdir(path):
            raise LoadError.of(path, "this is a folder, and a database is a file", "Give a name such as gatekit.db.")
        if create and not os.path.isdir(self._path.parent):
            raise LoadError.of(path, "its folder does not exist", "Make the folder first.")
        if not create and not os.path.exists(path):
            missing = unopenable(Path(path), FileNotFoundError()).problems[0]
            raise LoadError.of(path, "there is no such database", f"{missing.suggestion} The first call makes one.")

    def _new_connection(self) -> sqlite3.Connection:
        uri, wait = f"{self._path.as_uri()}?mode={self._mode}", waiting.seconds_until(waiting.deadline())
        connection = sqlite3.connect(uri, timeout=wait, isolation_level=None, check_same_thread=False, uri=True)
        try:
            connection.execute(f"PRAGMA synchronous = {'FULL' if self._durable else 'NORMAL'}")
            connection.execute("PRAGMA fullfsync = ON")  # On macOS, a plain fsync stops at the drive's cache.
            connection.execute("PRAGMA wal_autocheckpoint = 0")
            # A log that is begun again is cut back to this, so its size says when it has outgrown it.
            connection.execute(f"PRAGMA journal_size_limit = {LOG_BYTES}")
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    def _connect(self) -> None:
        self._connection = self._new_connection()
        self._cursor, self._mode = self._connection.cursor(), "rw"
        self._is_prepared, self._wait = False, -1.0

    def _disconnect(self) -> None:
        self._connection.close()

    def _begin(self, write: bool, deadline: float) -> None:
        if not write:
            self._execute_by(deadline, "BEGIN")
            return
        if not self._is_prepared:
            with waiting.until(deadline):
                self.prepare()
        self._execute_by(deadline, "BEGIN IMMEDIATE")
        if self._log_is_long():
            self._copy_log()
            # Only a transaction that begins after the copy can begin the log again.
            self._rollback()
            self._execute_by(deadline, "BEGIN IMMEDIATE")

    def _execute_by(self, deadline: float, sql: str) -> None:
        # Rounded, so that calls that have not had to queue need not set it again.
        if (wait := round(waiting.seconds_until(deadline), 1)) != self._wait:
            self._cursor.execute(f"PRAGMA busy_timeout = {round(wait * 1000)}")
            self._wait = wait
        self._cursor.execute(sql)

    def _log_is_long(self) -> bool:
        # Asking for the size before every call made each a fifth slower.
        if (now := time.monotonic()) < self._measure_at:
            return False
        self._measure_at = now + _SECONDS_BETWEEN_MEASURES
        try:
            return os.path.getsize(self._log) > LOG_BYTES
        except OSError:
            return False

    def _copy_log(self) -> None:
        """On another connection, as this one holds the lock. If it fails, the log keeps all that it has."""
        with contextlib.suppress(sqlite3.Error), contextlib.closing(self._new_connection()) as other:
            other.execute("PRAGMA wal_checkpoint(PASSIVE)")

    def commit(self) -> None:
        self._cursor.execute("COMMIT")

    def _rollback(self) -> None:
        self._connection.rollback()

    def run(self, sql: str, values: Values = ()) -> None:
        self._cursor.execute(sql, values)

    def run_many(self, sql: str, each: Sequence[Values]) -> None:
        self._cursor.executemany(sql, each)

    def all(self, sql: str, values: Values = ()) -> list[Any]:
        return self._cursor.execute(sql, values).fetchall()

    def stream(self, sql: str) -> Iterator[Any]:
        return self._connection.execute(sql)

    def tables(self) -> set[str]:
        return {name for (name,) in self.all("SELECT name FROM sqlite_master WHERE type = 'table'")}

    def damage(self) -> list[str]:
        return [line for (line,) in self.all("PRAGMA integrity_check(5)") if line != "ok"]

    def prepare(self) -> None:
        """A new file has no write-ahead log, and nor has a copy that was made with VACUUM INTO."""
        deadline = waiting.deadline()
        while not self._is_prepared:
            try:
                self._execute_by(deadline, "PRAGMA journal_mode = WAL")
                self._cursor.fetchall()
                self._is_prepared = True
            except sqlite3.Error as error:
                # SQLite does not always wait for this lock by itself, and several processes may start at once.
                if _code(error) != sqlite3.SQLITE_BUSY or not waiting.seconds_until(deadline):
                    raise self.failure(error) from None
                time.sleep(0.01)

    def for_index(self) -> Database:
        return _SideFile(os.path.realpath(self._path), "index", durable=False)

    def for_sessions(self) -> Database:
        return _SideFile(os.path.realpath(self._path), "sessions", durable=True)

    def create_text_table(self, name: str) -> None:
        try:
            self.run(f"CREATE VIRTUAL TABLE {name} USING fts5(words, tokenize=trigram, detail=none, columnsize=0)")
        except sqlite3.OperationalError as error:
            if "no such" not in str(error):  # Before 3.34, or built without FTS5, it has to scan.
                raise
            self.run(f"CREATE TABLE {name} (words TEXT NOT NULL)")

    def tune(self, *tables: str) -> None:
        pass  # Without statistics, it plans these queries as they are written.

    def failure(self, error: Exception) -> Exception:
        match _code(error):
            case sqlite3.SQLITE_NOTADB:
                return LoadError.of(self.name, "this file is not a database", "Check the path.")
            case sqlite3.SQLITE_BUSY:
                return self.busy()
            case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN:
                return ReadOnly(f"{self.name}: {error}. The file and its folder must both be writable.")
        return super().failure(error)

    def _is_damage(self, error: Exception) -> bool:
        signs = ("no such table", "no such column", "Could not decode")
        return _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_CONSTRAINT) or str(error).startswith(signs)


class _SideFile(Sqlite):
    """Beside a database, since a file has one write lock. It holds users' words, so it has the same permissions."""

    def __init__(self, database: str, suffix: str, *, durable: bool) -> None:
        super().__init__(f"{database}-{suffix}", create=True, durable=durable)
        self._database = database

    def _connect(self) -> None:
        with contextlib.suppress(OSError):  # It exists, or SQLite will say what is wrong.
            like = os.stat(self._database)
            os.close(os.open(self._path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
            os.chmod(self._path, like.st_mode & 0o666)
            if hasattr(os, "chown"):  # Or one look by an administrator would shut the server out.
                os.chown(self._path, like.st_uid, like.st_gid)
        super()._connect()

    def failure(self, error: Exception) -> Exception:
        if _code(error) == sqlite3.SQLITE_NOTADB or self._is_damage(error):
            return StoreError(f"{self.name}: {error}. Delete this file, and it will be built again.")
        return super().failure(error)


def _code(error: Exception) -> int:
    """The primary result code, without the extended part."""
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF
