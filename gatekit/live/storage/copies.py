"""A temporary copy of a database, in which a dry run can write while calls go on in the real one."""

from __future__ import annotations

import contextlib
import itertools
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from gatekit.live.storage import schema
from gatekit.live.storage.sqlite import Sqlite
from gatekit.live.storage.store import Location, Store, connect
from gatekit.live.storage.transactions import SharedConnection, Transaction
from gatekit.model.workflow import Workflow

_COPIED = ("meta", "workflows", "events", "marks", "rows", "lookups", "counters")
_ROWS_AT_ONCE = 500


class _Copy(Store):
    """The originals are large and never change, so they are read where they are."""

    def __init__(self, path: Path, real: Store, workflow: Workflow | None) -> None:
        super().__init__(path, workflow)
        self._real = real
        self.database.name = real.database.name  # For messages.

    def original(self, sha256: str) -> bytes | None:
        with self._real.unchecked:
            return self._real.original(sha256)


@contextlib.contextmanager
def temporary_copy(db: Location, workflow: Workflow | None = None) -> Iterator[Store]:
    """It opens as `Store` would. But a database that does not exist is not made, and its copy is empty."""
    with contextlib.ExitStack() as stack:
        path = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="gatekit-")), "copy.db")
        if workflow and not _is_set_up(db):
            yield stack.enter_context(contextlib.closing(Store(path, workflow)))
            return
        real = stack.enter_context(contextlib.closing(Store(db, workflow, as_it_is=True)))
        _copy(real, path)
        yield stack.enter_context(contextlib.closing(_Copy(path, real, workflow)))


def _copy(real: Store, path: Path) -> None:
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


def _is_set_up(db: Location) -> bool:
    with contextlib.closing(connect(db, create=True)) as database:
        if isinstance(database, Sqlite) and not os.path.exists(db):
            return False
        with Transaction(SharedConnection(database), write=False):
            return schema.exists(database)
