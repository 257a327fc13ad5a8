"""PostgreSQL, for many servers. Writers take turns, since each event's hash covers the one before it."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import psycopg
from psycopg import errors
from psycopg.conninfo import conninfo_to_dict

from gatekit.live.storage.database import WAIT_SECONDS, Database, StoreError, Values
from gatekit.model.problems import LoadError

_CONNECTION = {"connect_timeout": "10", "application_name": "gatekit", "keepalives_idle": "30"}
_SESSION = f"""
    SET lock_timeout = '{WAIT_SECONDS}s';
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'
"""
# Each statement after the lock sees all that the last writer committed, whatever the server's default isolation.
# A writer that hangs is cut off, so that it cannot hold every other server up.
_BEGIN_WRITING = f"""
    BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL idle_in_transaction_session_timeout = '{2 * WAIT_SECONDS}s';
    SELECT pg_advisory_xact_lock({int.from_bytes(b"gate")}, {int.from_bytes(b"kit")})
"""
_BEGIN_READING = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
_DAMAGE = (errors.UndefinedTable, errors.UndefinedColumn, errors.UniqueViolation, errors.DataCorrupted)


class Postgres(Database):
    errors = psycopg.Error

    def __init__(self, url: str) -> None:
        super().__init__()
        self._settings: dict[str, Any] = {**_CONNECTION, **_parse(url), "client_encoding": "utf8"}
        user, host, port, dbname = (self._settings.get(part, "") for part in ("user", "host", "port", "dbname"))
        self.name = f"postgresql://{user and f'{user}@'}{host}{port and f':{port}'}/{dbname}"
        serial = "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY"
        # Byte order, so that an index does not depend on the server's version of its locale.
        self.types = {"serial": serial, "bytes": "BYTEA", "text": 'TEXT COLLATE "C"', "compact": ""}
        self._streams = itertools.count()

    def _connect(self) -> None:
        connection = psycopg.connect(autocommit=True, **self._settings)
        try:
            connection.execute(_SESSION)
        except psycopg.Error:
            connection.close()
            raise
        self._connection, self._cursor = connection, connection.cursor()

    def _disconnect(self) -> None:
        self._connection.close()

    def _begin(self, write: bool) -> None:
        statement = _BEGIN_WRITING if write else _BEGIN_READING
        try:
            self._cursor.execute(statement, prepare=False)
        except psycopg.Error:
            if not self._connection.closed:
                raise
            # It was lost while idle. Nothing has been done yet, so it is safe to start again.
            self._connect()
            self._cursor.execute(statement, prepare=False)

    def commit(self) -> None:
        try:
            self._connection.commit()
        except psycopg.Error as error:
            if not self._connection.closed:
                raise
            advice = "The call may have been recorded: look at the journal, or repeat it with the same key."
            raise StoreError(f"{str(self.failure(error)).rstrip('.')}. {advice}") from None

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
