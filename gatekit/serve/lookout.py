"""Reads for a server: of one version of the workflow, and with all that a case's page shows taken at one moment."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from gatekit.engine import views
from gatekit.engine.draft import Draft
from gatekit.live.reader import Reader
from gatekit.live.standing import Json, standing
from gatekit.live.store import Location, Store
from gatekit.spec.values import Type
from gatekit.spec.workflow import Workflow


class Lookout(Reader):
    """Once the database has been migrated, it raises `StoreError` as the engine does."""

    def __init__(self, db: Location, workflow: Workflow, clock: Callable[[], datetime] | None) -> None:
        self._store = Store(db, workflow)
        self._clock = clock

    def _need(self, view: Draft, table: str, row_id: str) -> Any:
        # What is no id must not reach the database: PostgreSQL fails on a NUL.
        return super()._need(view, table, Type("id").read(row_id))

    @contextmanager
    def at_case(self, case_id: str) -> Iterator[tuple[Draft, Json]]:
        """The world as it stands, and what `case` gives, with `rows` from each of the workflow's own tables."""
        with self._store.reading:
            view, world = self._present(), self._store.world
            self._need(view, "cases", case_id)
            case = views.whole_case(view, case_id) | standing(view, world, case_id)
            rows = {table: world.rows_of_case(table, case_id) for table in view.workflow.spec.tables}
            yield view, case | {"unfinished": self._unfinished().get(case_id, []), "rows": rows}
