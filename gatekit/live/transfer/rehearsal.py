"""A private copy of a database's rows, in which a dry run can write without the database's lock."""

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

_COPIED = {
    "gatekit_rows": "n, tbl, id, case_id, body, floor, due",
    "gatekit_lookups": "entry, id",
    "gatekit_counters": "tbl, taken",
}
_AT_ONCE = 1_000


@contextlib.contextmanager
def rehearsal(db: Location, workflow: Workflow) -> Iterator[Store]:
    """It has no journal. A database that does not exist is not made, and its copy is empty."""
    with contextlib.ExitStack() as stack:
        real = stack.enter_context(contextlib.closing(Store(db, workflow))) if _is_set_up(db) else None
        path = Path(stack.enter_context(tempfile.TemporaryDirectory()), "rehearsal.db")
        copy = stack.enter_context(contextlib.closing(Store(path, real.world.workflow if real else workflow)))
        if real:
            with real.reading, copy.writing_unchecked:
                for table, columns in _COPIED.items():
                    rows = iter(real.database.stream(f"SELECT {columns} FROM {table}"))
                    insert = f"INSERT INTO {table} ({columns}) VALUES (?{', ?' * columns.count(',')})"
                    while some := list(itertools.islice(rows, _AT_ONCE)):
                        copy.database.run_many(insert, some)
        yield copy


def _is_set_up(db: Location) -> bool:
    with contextlib.closing(connect(db, create=True)) as database:
        if isinstance(database, Sqlite) and not os.path.exists(db):
            return False
        with Transaction(SharedConnection(database), write=False):
            return schema.exists(database)
