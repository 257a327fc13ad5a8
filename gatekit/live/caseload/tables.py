"""Where the index is kept: in tables of its own, under a write lock of its own.

All of it follows from the journal and the rows. So it is not flushed to disk, no call waits for it, and whoever looks
brings it up to date. If it is deleted, it is built again. Updating it in each call would slow every write, and
still could not follow the clock.
"""

from __future__ import annotations

import contextlib
import tempfile
from pathlib import Path

from gatekit.live.storage.database import Database
from gatekit.live.storage.sqlite import Sqlite
from gatekit.live.storage.transactions import SharedConnection, Transaction

FORMAT = 7
"""Raise it whenever the index would hold something else for the same journal."""

_TABLES = {
    "gatekit_index": "(built_for TEXT NOT NULL, seq BIGINT NOT NULL, hash TEXT NOT NULL)",
    # A case, or a document in the inbox. `n` is its row's position.
    "gatekit_index_rows": "(tbl {text} NOT NULL, id {text} NOT NULL, n BIGINT, milestones TEXT NOT NULL,"
    " counts TEXT NOT NULL, text_of TEXT NOT NULL, holds_from {text}, holds_until {text}, PRIMARY KEY (tbl, id))",
    "gatekit_index_lists": "(list {text} NOT NULL, rank {text} NOT NULL, n BIGINT NOT NULL, detail {text} NOT NULL,"
    " PRIMARY KEY (list, rank)) {compact}",
    "gatekit_index_counts": "(name {text} PRIMARY KEY, total BIGINT NOT NULL) {compact}",
}
_INDEXES = (
    "CREATE INDEX gatekit_index_rows_by_n ON gatekit_index_rows (n)",
    "CREATE INDEX gatekit_index_rows_by_from ON gatekit_index_rows (holds_from) WHERE holds_from IS NOT NULL",
    "CREATE INDEX gatekit_index_rows_by_until ON gatekit_index_rows (holds_until) WHERE holds_until IS NOT NULL",
    "CREATE INDEX gatekit_index_lists_by_n ON gatekit_index_lists (n, list)",
)
TEXT_TABLE = "gatekit_index_text"


class IndexTables:
    """A connection to them. Threads may share one."""

    def __init__(self, database: Database, folder: tempfile.TemporaryDirectory[str] | None = None) -> None:
        self.database, self._folder = database, folder
        self.times_closed = 0
        """By this, a long update on another thread knows to give up."""
        self._connection = SharedConnection(database)
        self.reading = Transaction(self._connection, write=False)
        self.writing = Transaction(self._connection, write=True)

    @classmethod
    def temporary(cls) -> IndexTables:
        """For somebody who may read the database and not write to it."""
        folder = tempfile.TemporaryDirectory(prefix="gatekit-index-")
        return cls(Sqlite(str(Path(folder.name, "index")), create=True, durable=False), folder)

    def close(self) -> None:
        self.times_closed += 1
        self._connection.close()
        if self._folder:
            with contextlib.suppress(OSError):
                self._folder.cleanup()

    def exist(self) -> bool:
        return self.database.tables() >= {*_TABLES, TEXT_TABLE}

    def make_afresh(self) -> None:
        database = self.database
        for table in (*_TABLES, TEXT_TABLE):
            database.run(f"DROP TABLE IF EXISTS {table}")
        for table, columns in _TABLES.items():
            database.run(f"CREATE TABLE {table} {columns.format(**database.types)}")
        for statement in _INDEXES:
            database.run(statement)
        database.create_text_table(TEXT_TABLE)
