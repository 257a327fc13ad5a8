"""PostgreSQL, for many servers. Writers take turns, since each event's hash covers the one before it."""

from __future__ import annotations

import contextlib
import itertools
import time
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

import psycopg
from psycopg import errors
from psycopg.abc import PQGen
from psycopg.conninfo import conninfo_to_dict

from gatekit.live.storage import waiting
from gatekit.live.storage.database import Database, ReadOnly, StoreError, Values
from gatekit.model.problems import LoadError

SILENT_SECONDS = 30
"""Limit on the seconds of silence from PostgreSQL during a statement. The call raises `StoreError`, and the connection
is dropped."""
_SECONDS_TO_ANSWER = 5
"""For the server to say that a wait for the lock has run out."""

_CONNECTION = {"connect_timeout": "10", "application_name": "gatekit", "keepalives_idle": "30"}
_SESSION = "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'"
# The index's queries are written to use its indexes, and a plan made for one search does not suit another.
_INDEX_SESSION = (
    "SET synchronous_commit = off; SET enable_seqscan = off; SET enable_sort = off;"
    " SET max_parallel_workers_per_gather = 0; SET plan_cache_mode = force_custom_plan; SET jit = off"
)
# Each statement after the lock sees all that the last writer committed, whatever the server's default isolation.
# A writer that hangs is cut off, so that it cannot hold every other server up.
_BEGIN_WRITING = f"""
    BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL idle_in_transaction_session_timeout = '{2 * waiting.WAIT_SECONDS}s';
    SET LOCAL lock_timeout = {{milliseconds}};
    SELECT pg_advisory_xact_lock({int.from_bytes(b"gate")}, {{lock}})
"""
_BEGIN_READING = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL lock_timeout = {milliseconds}"
_DAMAGE = (errors.UndefinedTable, errors.UndefinedColumn, errors.UniqueViolation, errors.DataCorrupted)

_T = TypeVar("_T")


class _Silence(psycopg.OperationalError):
    pass


class _Connection(psycopg.Connection[Any]):
    """Gives up on a silent server. Keepalives cannot: a stuck server's system, or a proxy, still answers them."""

    patience: float | None = None
    """In seconds, where it is not the usual."""

    def wait(self, gen: PQGen[_T], *args: Any, **kwargs: Any) -> _T:
        try:
            return super().wait(_unless_silent(gen, self.patience or SILENT_SECONDS), *args, **kwargs)
        except _Silence:
            self.close()
            raise


def _unless_silent(exchange: PQGen[_T], seconds: float) -> PQGen[_T]:
    """psycopg resumes an exchange whenever the socket is ready, and several times a second while it is not."""
    try:
        wanted, heard = next(exchange), time.monotonic()
        while True:
            if ready := (yield wanted):
                heard = time.monotonic()
            elif time.monotonic() - heard > seconds:
                raise _Silence(f"the server has not answered for {seconds:.0f} seconds")
            wanted = exchange.send(ready)
    except StopIteration as end:
        result: _T = end.value
        return result


class Postgres(Database):
    errors = psycopg.Error

    def __init__(self, url: str, *, durable: bool = True, lock: bytes = b"kit") -> None:
        super().__init__()
        self._url, self._session = url, _SESSION if durable else _INDEX_SESSION
        self._lock = int.from_bytes(lock)
        self._settings: dict[str, Any] = {**_CONNECTION, **_parse(url), "client_encoding": "utf8"}
        user, host, port, dbname = (self._settings.get(part, "") for part in ("user", "host", "port", "dbname"))
        self.name = f"postgresql://{user and f'{user}@'}{host}{port and f':{port}'}/{dbname}"
        serial = "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY"
        # Byte order, so that an index does not depend on the server's version of its locale.
        self.types = {"serial": serial, "bytes": "BYTEA", "text": 'TEXT COLLATE "C"', "compact": ""}
        self.types["seconds"] = "floor(extract(epoch FROM clock_timestamp()))"
        self._streams = itertools.count()

    def _connect(self) -> None:
        connection = _Connection.connect(autocommit=True, **self._settings)
        try:
            connection.execute(self._session, prepare=False)
        except psycopg.Error:
            connection.close()
            raise
        self._connection, self._cursor = connection, connection.cursor()

    def _disconnect(self) -> None:
        self._connection.close()

    def _begin(self, write: bool, deadline: float) -> None:
        statement = _BEGIN_WRITING if write else _BEGIN_READING
        try:
            self._execute_by(deadline, statement)
        except psycopg.Error as error:
            if isinstance(error, _Silence) or not self._connection.closed:
                raise
            # It was lost while idle. Nothing has been done yet, so it is safe to start again.
            self._connect()
            self._execute_by(deadline, statement)

    def _execute_by(self, deadline: float, statement: str) -> None:
        seconds = waiting.seconds_until(deadline)
        self._connection.patience = seconds + _SECONDS_TO_ANSWER
        try:
            # To the server, 0 means for ever.
            self._cursor.execute(
                statement.format(milliseconds=max(1, round(seconds * 1000)), lock=self._lock), prepare=False
            )
        finally:
            self._connection.patience = None

    def commit(self) -> None:
        try:
            self._connection.commit()
        except psycopg.Error as error:
            if not self._connection.closed:
                raise
            advice = "The call may have been recorded: look at the journal, or repeat it with the same key."
            raise StoreError(f"{str(self.failure(error)).rstrip('.')}. {advice}") from None

    def failure(self, error: Exception) -> Exception:
        if isinstance(error, errors.InsufficientPrivilege | errors.ReadOnlySqlTransaction):
            return ReadOnly(str(super().failure(error)))
        return self.busy() if isinstance(error, errors.LockNotAvailable) else super().failure(error)

    def _is_damage(self, error: Exception) -> bool:
        return isinstance(error, _DAMAGE)

    def _rollback(self) -> None:
        self._connection.rollback()

    def run(self, sql: str, values: Values = ()) -> None:
        self._cursor.execute(sql.replace("?", "%s"), values)

    def run_many(self, sql: str, each: Sequence[Values]) -> None:
        self._cursor.executemany(sql.replace("?", "%s"), each)

    def all(self, sql: str, values: Values = ()) -> list[Any]:
        return self._cursor.execute(sql.replace("?", "%s"), values).fetchall()

    def stream(self, sql: str) -> Iterator[Any]:
        cursor = self._connection.cursor(f"gatekit_{next(self._streams)}")
        try:
            yield from cursor.execute(sql)
        finally:
            with contextlib.suppress(psycopg.Error):
                cursor.close()

    def tables(self) -> set[str]:
        """Only gatekit's, which may share a database with others."""
        visible = "relkind = 'r' AND starts_with(relname, 'gatekit_') AND pg_table_is_visible(oid)"
        return {name for (name,) in self.all(f"SELECT relname FROM pg_class WHERE {visible}")}

    def damage(self) -> list[str]:
        return []  # The server has no such check without an extension.

    def prepare(self) -> None:
        pass  # The server's administrator has made the database.

    def for_index(self) -> Database:
        return Postgres(self._url, durable=False, lock=b"idx")

    def for_sessions(self) -> Database:
        return Postgres(self._url, lock=b"ses")

    def create_text_table(self, name: str) -> None:
        self.run(f"CREATE TABLE {name} (rowid BIGINT PRIMARY KEY, words TEXT NOT NULL)")
        self.run("SAVEPOINT trigrams")
        try:
            self.run("CREATE EXTENSION IF NOT EXISTS pg_trgm")
            where = self.one("SELECT extnamespace::regnamespace::text FROM pg_extension WHERE extname = 'pg_trgm'")
            # Every search reads the whole list of pending entries, so it is kept short.
            self.run(
                f"CREATE INDEX ON {name} USING gin (words {where}.gin_trgm_ops) WITH (gin_pending_list_limit = 256)"
            )
        except psycopg.Error:  # The extension is not installed, or not this user's to use. Searches scan.
            self.run("ROLLBACK TO SAVEPOINT trigrams")

    def tune(self, *tables: str) -> None:
        self.run(f"ANALYZE {', '.join(tables)}")


def _parse(url: str) -> dict[str, Any]:
    """No message quotes the URL. If it is misread, any part of it may be the password."""
    authority, _, rest = url.partition("://")[2].partition("/")
    if authority.count("@") <= 1 and "@" not in rest:
        with contextlib.suppress(psycopg.Error, ValueError):
            settings = conninfo_to_dict(url)
            ports = str(settings.get("port", "")).split(",")
            if all(port.isdigit() for port in ports if port):
                return settings
    advice = "Write postgresql://USER:PASSWORD@HOST:PORT/NAME, with %40 for @, %2F for / and %25 for % in any part."
    raise LoadError.of("the database", "its URL cannot be read", advice)
