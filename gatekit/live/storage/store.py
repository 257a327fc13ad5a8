"""A database with gatekit's schema in it: a workflow, a journal, and the rows that the journal leads to.

    with store.writing:     waits for the write lock, and on the way out commits to disk or keeps nothing
    with store.reading:     sees one moment throughout
    with store.looking:     as reading, on a second connection, so it never queues behind a thread that waits to write

Threads may share a store. They take turns on each connection.
"""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

from gatekit.core.world import ALL
from gatekit.live.storage import schema, waiting
from gatekit.live.storage.database import Damaged, Database, StoreError
from gatekit.live.storage.journal import Entry, Journal
from gatekit.live.storage.sqlite import Sqlite
from gatekit.live.storage.times import TimesFromJournal
from gatekit.live.storage.transactions import SharedConnection, Transaction
from gatekit.live.storage.world import StoredWorld
from gatekit.loading.compile.calendar import Holidays
from gatekit.loading.compile.workflow import compile_workflow
from gatekit.loading.extras import require_extra
from gatekit.loading.source import Source
from gatekit.model.problems import LoadError
from gatekit.model.workflow import Workflow

Location = str | os.PathLike[str]

_NOT_A_PATH = re.compile(r"\s*[\w+.-]{2,}://|\s*postgres(ql)?:/|(.*\s)?(host|dbname|password)\s*=", re.I | re.S)


def connect(db: Location, *, create: bool) -> Database:
    location = os.fspath(db)
    if location.startswith(("postgresql://", "postgres://")):
        require_extra("postgres", "PostgreSQL", "psycopg")
        from gatekit.live.storage.postgres import Postgres

        return Postgres(location)
    if _NOT_A_PATH.match(location) or location.strip() in ("", ":memory:") or "\0" in location:
        # It is not quoted, since it may hold a password.
        advice = "Give a SQLite file's path, such as gatekit.db, or a URL that starts with postgresql://."
        raise LoadError.of("the database", "its name is neither a path nor a PostgreSQL URL", advice)
    return Sqlite(location, create=create)


class Store:
    """With a workflow, makes the database if need be, and serves only that workflow.

    Without one, never makes a database, and follows whichever workflow it keeps.

    It first builds the indexes again if another release built them, unless it is opened `as_it_is`.
    """

    world: StoredWorld

    def __init__(self, db: Location, workflow: Workflow | None = None, *, as_it_is: bool = False) -> None:
        self.database = connect(db, create=workflow is not None)
        self.journal = Journal(self.database)
        self.digest = ""
        """The `version` of the workflow that the database keeps."""
        self.appended = 0
        """How many events this store has journalled."""
        self._wanted = workflow
        self._is_current = False
        main = SharedConnection(self.database, on_failure=self._distrust_cache)
        self.writing = Transaction(main, write=True, on_begin=self._catch_up)
        self.reading = Transaction(main, write=False, on_begin=self._catch_up)
        self.unchecked = Transaction(main, write=False)
        """For what does not depend on the workflow or the journal."""
        self.writing_unchecked = Transaction(main, write=True)
        self._connections = [main]
        try:
            with waiting.until(waiting.deadline()):
                if self._open(workflow).get("indexed_by") != schema.RELEASE and not as_it_is:
                    self._index_again()
            self._connections.append(SharedConnection(connect(db, create=False)))
        except BaseException:
            self.close()
            raise
        self.looking = Transaction(self._connections[-1], write=False)

    def close(self) -> None:
        for connection in self._connections:
            connection.close()

    def _distrust_cache(self) -> None:
        """It may hold rows that were never committed."""
        self._is_current = False

    def _open(self, workflow: Workflow | None) -> dict[str, str]:
        with self.unchecked:
            meta = schema.read_meta(self.database) if schema.exists(self.database) else None
        if workflow is None:
            if meta is None:
                raise LoadError.of(self.database.name, "the database is empty", "The first call sets it up.")
            return meta
        if meta is None:
            with self.writing_unchecked:
                if not schema.exists(self.database):  # Another process may have been quicker.
                    schema.create(self.database)
                    self.keep(workflow)
                meta = schema.read_meta(self.database)
        if meta["workflow"] != workflow.version and workflow.holidays is not None:
            # The database's own holidays hold until it is migrated, whatever the installed package now says.
            with self.unchecked:
                workflow = compile_workflow(Source(workflow.text, workflow.path), self._holidays(meta["workflow"]))
        if meta["workflow"] != workflow.version:
            cause = f"the database keeps another version of the workflow than {workflow.path}"
            advice = f"See what would change, with the same --db: gatekit migrate {workflow.path} --dry-run"
            raise LoadError.of(self.database.name, cause, advice)
        self.database.prepare()
        self.digest, self.world = workflow.version, StoredWorld(self.database, workflow)
        return meta

    def _index_again(self) -> None:
        """Another release may keep other indexes, or read a document into another series."""
        with self.writing:
            if schema.read_meta(self.database).get("indexed_by") == schema.RELEASE:
                return  # Another process was quicker.
            schema.complete(self.database)
            self.rebuild_lookups()
            journal = TimesFromJournal(self.world.workflow, self.kept)
            for event in self.journal.events():
                journal.add(event)
            for case_id, times in journal.times(self.world):
                self.world.set_times(case_id, times)

    def _catch_up(self) -> None:
        """Nothing that was read before can be trusted unless the journal still ends where it did."""
        head = self.journal.read_head()
        if head == self.journal.head and self._is_current:
            return
        if not isinstance(head[1], str):
            raise Damaged(self.database.name, "the last event's hash is not text")
        digest = schema.read_meta(self.database)["workflow"]
        self._need_workflow(digest)
        if digest != self.digest:
            self.digest, self.world = digest, StoredWorld(self.database, self.kept(digest))
        self.world.forget()
        self.journal.move_to(head)
        self.world.seq, self._is_current = head[0], True

    def _need_workflow(self, digest: str) -> None:
        if self._wanted and digest != self.digest:
            cause = "the database has been migrated to another version of the workflow"
            raise StoreError(f"{self.database.name}: {cause}. Start again with that version.")

    def kept(self, digest: str) -> Workflow:
        found = self.database.all("SELECT filename, source FROM gatekit_workflows WHERE digest = ?", (digest,))
        match found:
            case [(str(filename), str(source))]:
                with contextlib.suppress(LoadError):
                    if (
                        workflow := compile_workflow(Source(source, Path(filename)), self._holidays(digest))
                    ).version == digest:
                        return workflow
        raise Damaged(self.database.name, "the stored workflow is missing, or does not match its hash")

    def _holidays(self, digest: str) -> Holidays | None:
        stored = self.database.one("SELECT value FROM gatekit_meta WHERE name = ?", (f"holidays {digest}",))
        try:
            return None if stored is None else frozenset(map(date.fromisoformat, stored.split()))
        except (AttributeError, ValueError):
            raise Damaged(self.database.name, "the stored holidays cannot be read") from None

    def keep(self, workflow: Workflow) -> None:
        """Make this the database's workflow."""
        values = (workflow.version, workflow.path.name.encode(errors="replace").decode(), workflow.text)
        self.database.run("INSERT INTO gatekit_workflows VALUES (?, ?, ?) ON CONFLICT DO NOTHING", values)
        if workflow.holidays is not None:
            schema.write_meta(
                self.database, f"holidays {workflow.version}", " ".join(map(str, sorted(workflow.holidays)))
            )
        schema.write_meta(self.database, "workflow", workflow.version)
        schema.write_meta(self.database, "indexed_by", schema.RELEASE)
        self.digest, self.world = workflow.version, StoredWorld(self.database, workflow)
        self.world.seq = self.journal.head[0]

    def rebuild_lookups(self) -> None:
        world = self.world
        self.database.run("DELETE FROM gatekit_lookups")
        world.forget()
        for table in world.workflow.tables:
            for _, row in world.walk(table):
                world.reindex(table, None, row)
        event: Any
        for event in self.journal.events() if world.workflow.call_indexes else ():
            world.remember_call(event)
        schema.write_meta(self.database, "indexed_by", schema.RELEASE)

    def append(self, event: Entry) -> None:
        """Journal an event whose rows are already written."""
        event["workflow"] = self.digest
        self.appended += 1
        self.journal.append(event)
        self.world.seq = event["seq"]

    def append_outcome(self, event: Entry) -> None:
        """What bound work did is journalled even if the workflow was migrated meanwhile."""
        head, digest = self.journal.read_head(), self.digest
        if head != self.journal.head or not self._is_current:
            self._is_current, digest = False, schema.read_meta(self.database)["workflow"]
            self.journal.move_to(head)
        event.update(seq=head[0] + 1, workflow=digest)
        self.journal.append(event)
        self.world.seq = event["seq"]

    def marked(self, mark: str) -> list[Entry]:
        return self.journal.marked(mark)

    def history(self, case_id: str) -> list[Entry]:
        return self.journal.page_of_case(case_id, 0, ALL)

    @contextlib.contextmanager
    def snapshot(self) -> Iterator[StoredWorld]:
        """The rows at one moment, to read at length without holding up a writer. It needs no transaction."""
        with self.looking as database:
            self._need_workflow(schema.read_meta(database)["workflow"])
            yield StoredWorld(database, self.world.workflow)

    def committed(self, mark: str | None = None) -> list[Entry]:
        """Every event, or those with a mark, without waiting for any writer. It needs no transaction."""
        with self.looking as database:
            return list(Journal(database).events(mark))

    def keep_original(self, sha256: str, data: bytes) -> None:
        self.database.run("INSERT INTO gatekit_originals VALUES (?, ?) ON CONFLICT DO NOTHING", (sha256, data))

    def original(self, sha256: str) -> bytes | None:
        data: bytes | None = self.database.one("SELECT data FROM gatekit_originals WHERE sha256 = ?", (sha256,))
        return data
