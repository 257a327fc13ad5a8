"""Transactions on one connection, which threads take turns to use."""

from __future__ import annotations

import threading
from collections.abc import Callable
from types import TracebackType

from gatekit.live.storage import forks, waiting
from gatekit.live.storage.database import Database


class SharedConnection:
    """`on_failure` is called whenever a transaction is abandoned, before another can begin."""

    def __init__(self, database: Database, on_failure: Callable[[], None] = lambda: None) -> None:
        self.database = database
        self.on_failure = on_failure
        self.lock = threading.Lock()
        forks.close_before_forking(database, self.lock)

    def close(self) -> None:
        with self.lock:
            self.database.close()


class Transaction:
    """On the way out it commits to disk, or keeps nothing. One object serves any number of `with` blocks."""

    __slots__ = ("_connection", "_on_begin", "_write")

    def __init__(
        self, connection: SharedConnection, *, write: bool, on_begin: Callable[[], None] = lambda: None
    ) -> None:
        self._connection = connection
        self._write = write
        self._on_begin = on_begin

    def __enter__(self) -> Database:
        database, deadline = self._connection.database, waiting.deadline()
        if not self._connection.lock.acquire(timeout=waiting.seconds_until(deadline)):
            raise database.busy()
        try:
            database.begin(self._write, deadline)
            self._on_begin()
        except BaseException as error:
            self._fail(error)
            raise
        return database

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        if error is not None:
            self._fail(error)
            return
        try:
            self._connection.database.commit()
        except BaseException as failure:
            self._fail(failure)
            raise
        self._connection.lock.release()

    def _fail(self, error: BaseException) -> None:
        connection = self._connection
        try:
            connection.on_failure()
            connection.database.abandon()
        finally:
            connection.lock.release()
        if isinstance(error, connection.database.errors):
            raise connection.database.failure(error) from None
