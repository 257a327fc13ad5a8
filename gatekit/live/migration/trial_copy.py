"""A temporary copy of a database, on which a migration can be tried while calls go on in the real one."""

from __future__ import annotations

import contextlib
import itertools
import tempfile
from collections.abc import Iterator
from pathlib import Path

from gatekit.live.storage import schema
from gatekit.live.storage.sqlite import Sqlite
from gatekit.live.storage.store import Location, Store
from gatekit.live.storage.transactions import SharedConnection, Transaction

_COPIED = ("meta", "workflows", "events", "marks", "rows", "lookups", "counters")
_ROWS_AT_ONCE = 500


class _Copy(Store):
    """The originals are large and never change, so they are read where they are."""

    def __init__(self, path: Path, real: Store) -> None:
        super().__init__(path)
        self._real = real

    def original(self, sha256: str) -> bytes | None:
        with self._real.unchecked:
            return self._real.original(sha256)


@contextlib.contextmanager
def trial_copy(db: Location) -> Iterator[Store]:
    with contextlib.closing(Store(db, as_it_is=True)) as real, tempfile.TemporaryDirectory(prefix="gatekit-") as folder:
        path = Path(folder, "copy.db")
        connection = SharedConnection(Sqlite(str(path), create=True, durable=False))
        with contextlib.closing(connection), Transaction(connection, write=True) as copy, real.unchecked as source:
            schema.create(copy)
            has_times = "times" in schema.read_meta(source)
            for table in _COPIED:
                columns = "(n, tbl, id, case_id, body)" if table == "rows" and not has_times else ""
                rows = source.stream(f"SELECT * FROM gatekit_{table}")
                while some := list(itertools.islice(rows, _ROWS_AT_ONCE)):
                    values = ", ".join("?" * len(some[0]))
                    copy.run_many(f"INSERT OR REPLACE INTO gatekit_{table} {columns} VALUES ({values})", some)
        with contextlib.closing(_Copy(path, real)) as store:
            store.database.name = real.database.name  # For messages.
            yield store
