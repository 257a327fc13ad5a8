"""A world that holds its commits back, so that several calls can be kept or dropped together."""

from __future__ import annotations

from collections.abc import Collection
from datetime import datetime

from gatekit.core.draft import Draft
from gatekit.core.events import Event
from gatekit.core.indexes import call_keys
from gatekit.core.rows import Row
from gatekit.core.world import ALL, World
from gatekit.model.dates import read_stamp
from gatekit.model.tables import Index, Key
from gatekit.model.workflow import Workflow


class PendingWorld(Draft):
    __slots__ = ("_calls", "_commits", "_floors", "_world", "seq")

    def __init__(self, world: World, workflow: Workflow, now: datetime) -> None:
        super().__init__(world, workflow, now, "")
        self.seq = world.seq
        self._world = world
        self._calls: set[tuple[str, str, Key]] = set()
        self._floors: dict[str, datetime] = {}
        self._commits: list[tuple[Event, Collection[str], datetime | None]] = []

    def has_called(self, index: Index, actor: str, key: Key) -> bool:
        return (index.name, actor, key) in self._calls or self.base.has_called(index, actor, key)

    def floor(self, case_id: str) -> datetime | None:
        return self._floors.get(case_id) or self.base.floor(case_id)

    def due_by(self, instant: datetime, most: int = ALL) -> list[str]:
        cases = {*self._world.due_by(instant, most + len(self.next_due)), *self.next_due}
        found = sorted((due, case_id) for case_id in cases if (due := self.due(case_id)) and due <= instant)
        return [case_id for _, case_id in found[:most]]

    def commit(self, event: Event, cases: Collection[str] = (), floor: datetime | None = None) -> None:
        self._commits.append((event, cases, floor))
        self.seq, self.reviews = event["seq"], {}
        self._calls.update(call_keys(self.workflow, event))
        for change in event["changes"]:
            self.plan(change["table"], self.get(change["table"], change["id"]), Row(change["after"]))
        self._floors |= {case_id: max(floor, self.floor(case_id) or floor) for case_id in cases if floor}
        self.next_due |= {
            case_id: read_stamp(due) if due else None for case_id, due in event.get("next_due", {}).items()
        }

    def pass_on(self) -> None:
        for commit in self._commits:
            self._world.commit(*commit)
