"""A connection to a database, and the one error for anything that goes wrong with it.

Statements are written once, with `?` for each value, in SQL that SQLite and PostgreSQL share.
"""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from gatekit.live.storage import waiting

Values = Sequence[Any]
_MOST_VALUES = 500


def _json_writer() -> Callable[[object], str]:
    """`JSONEncoder.encode` makes its C encoder anew each time, which for a row costs almost as much as using it."""
    plain = json.JSONEncoder(ensure_ascii=False, check_circular=False, allow_nan=False, separators=(",", ":"))
    try:
        make = json.encoder.c_make_encoder  # type: ignore[attr-defined]
        pieces = make(None, plain.default, json.encoder.encode_basestring, None, ":", ",", False, False, False)
    except (AttributeError, TypeError):  # It is not documented, so another Python may lack it.
        return plain.encode
    return lambda value: "".join(pieces(value, 0))


to_json = _json_writer()


class StoreError(OSError):
    """The database failed, so the call was not acknowledged. Repeat it with the same key to be sure of it."""


class Damaged(StoreError):
    """What is stored is not what gatekit wrote, so trying again will not help."""

    def __init__(self, name: str, cause: str) -> None:
        super().__init__(f"{name}: {cause}. Run: gatekit verify")
        self._parts = (name, cause)
        self.cause = cause

    def __reduce__(self) -> tuple[Any, ...]:
        return Damaged, self._parts


class ReadOnly(StoreError):
    """This user may not write there."""


class Database(ABC):
    """One connection, for one thread at a time. It is made again if it is lost or closed."""

    name: str
    """For messages. It never holds a password."""
    errors: type[Exception]
    types: dict[str, str]
    """How this database spells the parts of the schema that differ, and its own time in `seconds` since 1970."""

    def __init__(self) -> None:
        self._is_connected = False

    def begin(self, write: bool, deadline: float | None = None) -> None:
        """A writer waits for the only write lock. A reader sees one moment throughout, and holds nobody up."""
        try:
            if not self._is_connected:
                self._connect()
                self._is_connected = True
            self._begin(write, deadline or waiting.deadline())
        except self.errors as error:
            self.abandon()
            raise self.failure(error) from None

    def abandon(self) -> None:
        """Roll back, by dropping the connection if nothing else will."""
        if self._is_connected:
            try:
                self._rollback()
            except self.errors:
                self.close()

    def close(self) -> None:
        if self._is_connected:
            self._is_connected = False
            self._disconnect()

    def failure(self, error: Exception) -> Exception:
        cause = str(error).strip().partition("\n")[0]
        return Damaged(self.name, cause) if self._is_damage(error) else StoreError(f"{self.name}: {cause}")

    def busy(self) -> StoreError:
        return StoreError(
            f"{self.name}: another process or thread has held the database for {waiting.WAIT_SECONDS} seconds"
        )

    def one(self, sql: str, values: Values = ()) -> Any:
        """The first column of the first row, or None."""
        rows = self.all(sql, values)
        return rows[0][0] if rows else None

    def seconds_now(self) -> int:
        """The database's own time, since 1970, which all its servers share."""
        return int(self.one(f"SELECT {self.types['seconds']}"))

    def among(self, sql: str, values: Values, items: Values) -> list[Any]:
        """The rows of a query that ends with `IN ({})`, for any number of items."""
        parts = (items[start : start + _MOST_VALUES] for start in range(0, len(items), _MOST_VALUES))
        return [row for part in parts for row in self.all(sql.format(",".join("?" * len(part))), [*values, *part])]

    def from_json(self, text: Any, needs: frozenset[str]) -> Any:
        try:
            value = json.loads(text)
        except (TypeError, ValueError, RecursionError):
            value = None
        if not isinstance(value, dict) or not value.keys() >= needs:
            raise Damaged(self.name, "a stored record is damaged")
        return value

    @abstractmethod
    def run(self, sql: str, values: Values = ()) -> None: ...

    @abstractmethod
    def run_many(self, sql: str, each: Sequence[Values]) -> None: ...

    @abstractmethod
    def all(self, sql: str, values: Values = ()) -> list[Any]: ...

    @abstractmethod
    def stream(self, sql: str) -> Iterator[Any]:
        """Rows without holding them all at once."""

    @abstractmethod
    def commit(self) -> None:
        """Returns once the transaction is on disk."""

    @abstractmethod
    def tables(self) -> set[str]: ...

    @abstractmethod
    def damage(self) -> list[str]:
        """What the database's own check of its files finds."""

    @abstractmethod
    def prepare(self) -> None:
        """Get a database that is empty, or is gatekit's, ready for writing. Call it outside any transaction."""

    @abstractmethod
    def for_index(self) -> Database:
        """A connection for what can be built again. It has a write lock of its own, and does not wait for the disk."""

    @abstractmethod
    def for_sessions(self) -> Database:
        """A connection for the board's sessions. It has a third write lock, and waits for the disk."""

    @abstractmethod
    def create_text_table(self, name: str) -> None:
        """With a `rowid`, and `words` that `LIKE '%...%'` finds by index wherever the database can do that."""

    @abstractmethod
    def tune(self, *tables: str) -> None:
        """Call it after many rows have been written."""

    @abstractmethod
    def _is_damage(self, error: Exception) -> bool:
        """Whether the error comes from what is stored, such as a missing table, and not from reaching it."""

    @abstractmethod
    def _connect(self) -> None: ...

    @abstractmethod
    def _disconnect(self) -> None: ...

    @abstractmethod
    def _begin(self, write: bool, deadline: float) -> None: ...

    @abstractmethod
    def _rollback(self) -> None: ...
