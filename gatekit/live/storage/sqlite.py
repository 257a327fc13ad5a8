"""SQLite: a write-ahead log that is flushed at every commit, and one writer at a time."""

from __future__ import annotations

import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from gatekit.live.storage.database import WAIT_SECONDS, Database, StoreError, Values
from gatekit.loading.files import unopenable
from gatekit.model.problems import LoadError


class Sqlite(Database):
    errors = sqlite3.Error

    def __init__(self, path: str, *, create: bool) -> None:
        super().__init__()
        self.name = path
        self.types = {"serial": "INTEGER PRIMARY KEY", "bytes": "BLOB", "text": "TEXT", "compact": "WITHOUT ROWID"}
        # Absolute, so that connecting again finds the same file whatever the working folder has become.
        self._path = Path(os.path.abspath(path))
        self._mode = "rwc" if create else "rw"
        if os.path.isdir(path):
            raise LoadError.of(path, "this is a folder, and a database is a file", "Give a name such as gatekit.db.")
        if create and not os.path.isdir(self._path.parent):
            raise LoadError.of(path, "its folder does not exist", "Make the folder first.")
        if not create and not os.path.exists(path):
            missing = unopenable(Path(path), FileNotFoundError()).problems[0]
            raise LoadError.of(path, "there is no such database", f"{missing.suggestion} The first call makes one.")

    def _connect(self) -> None:
        uri = f"{self._path.as_uri()}?mode={self._mode}"
        connection = sqlite3.connect(uri, timeout=WAIT_SECONDS, isolation_level=None, check_same_thread=False, uri=True)
        try:
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA fullfsync = ON")  # On macOS, a plain fsync stops at the drive's cache.
        except sqlite3.Error:
            connection.close()
            raise
        self._connection, self._cursor, self._mode = connection, connection.cursor(), "rw"

    def _disconnect(self) -> None:
        self._connection.close()

    def _begin(self, write: bool) -> None:
        self._cursor.execute("BEGIN IMMEDIATE" if write else "BEGIN")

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
        # SQLite does not wait for this lock by itself, and several processes may start at once.
        deadline = time.monotonic() + WAIT_SECONDS
        while True:
            try:
                self.all("PRAGMA journal_mode = WAL")
                return
            except sqlite3.Error as error:
                if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise self.failure(error) from None
                time.sleep(0.01)

    def failure(self, error: Exception) -> Exception:
        match _code(error):
            case sqlite3.SQLITE_NOTADB:
                return LoadError.of(self.name, "this file is not a database", "Check the path.")
            case sqlite3.SQLITE_BUSY:
                return StoreError(f"{self.name}: another process has held the database for {WAIT_SECONDS} seconds")
            case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN:
                return StoreError(f"{self.name}: {error}. The file and its folder must both be writable.")
        return super().failure(error)

    def _is_damage(self, error: Exception) -> bool:
        signs = ("no such table", "no such column", "Could not decode")
        return _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_CONSTRAINT) or str(error).startswith(signs)


def _code(error: Exception) -> int:
    """The primary result code, without the extended part."""
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF
