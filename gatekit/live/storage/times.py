"""Each case's floor and next due time, as the journal leads to them. A store keeps both beside the case's row."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from gatekit.core.dependants import Watch, changed_keys
from gatekit.core.events import time_of
from gatekit.core.world import View
from gatekit.model.dates import read_stamp
from gatekit.model.notices import NoticeKind
from gatekit.model.tables import Key
from gatekit.model.workflow import Workflow

FLOOR_LIFTED = "floor:lifted"
TIME_PASSED = "time:passed"
EXPIRING_REMINDER, OVERDUE_REMINDER = "reminder:expiring", "reminder:overdue"
"""Each is the `tool` of an event that no call made. No workflow's tool can have such a name."""
REMINDERS = {EXPIRING_REMINDER: NoticeKind.EXPIRING, OVERDUE_REMINDER: NoticeKind.OVERDUE}
MIGRATE = "migrate"
MIGRATION_ARGUMENTS = ("from", "to", "differences")


def is_migration(event: Mapping[str, Any]) -> bool:
    """A workflow may have a tool of the same name, so the name alone does not tell."""
    return bool(event["tool"] == MIGRATE and event["ok"] and {*event["args"]} == {*MIGRATION_ARGUMENTS})


class Times(NamedTuple):
    floor: datetime | None = None
    due: datetime | None = None


def as_column(instant: datetime | None) -> str | None:
    """In UTC and of one length, so that the order of the text is that of the time."""
    return instant.isoformat(timespec="microseconds") if instant else None


class TimesFromJournal:
    """Give it every event in order. `kept` gives the workflow that has a digest."""

    def __init__(self, workflow: Workflow, kept: Callable[[str], Workflow]) -> None:
        self._workflow = workflow
        self._kept = kept
        self._workflows = {workflow.version: workflow}
        self._floors: dict[str, datetime] = {}
        self._due: dict[str, datetime | None] = {}
        # The first release recorded no due times. Such a case is looked at again from the last write that bore on it.
        self._last_written: dict[str, datetime] = {}
        self._keys_written: dict[tuple[Watch, Key], datetime] = {}

    def add(self, event: Mapping[str, Any]) -> None:
        if not self._is_write(event):
            return
        at = time_of(event)
        for case_id in event["cases"]:
            self._floors[case_id] = max(at, self._floors.get(case_id, at))
        if event["tool"] == FLOOR_LIFTED:
            self._floors |= dict.fromkeys(event["args"]["cases"], at)
        for case_id, due in event.get("next_due", {}).items():
            self._due[case_id] = read_stamp(due) if due else None
            self._last_written.pop(case_id, None)
        if "next_due" not in event and self._workflow.moves_unprompted:
            for case_id in self._floors if is_migration(event) else event["cases"]:
                self._last_written[case_id] = max(at, self._floors[case_id])
            for change in event["changes"] if event["workflow"] == self._workflow.version else ():
                if change["after"]:
                    keys = changed_keys(self._workflow, change["table"], change["before"], change["after"])
                    self._keys_written |= dict.fromkeys(keys, at)

    def _is_write(self, event: Mapping[str, Any]) -> bool:
        if event["changes"] or is_migration(event) or (event["ok"] and event["tool"] in (FLOOR_LIFTED, TIME_PASSED)):
            return True
        if (digest := event["workflow"]) not in self._workflows:
            self._workflows[digest] = self._kept(digest)
        tool = self._workflows[digest].tools.get(event["tool"])
        return tool is not None and tool.writes

    def times(self, world: View) -> Iterator[tuple[str, Times]]:
        """For every case. The world's look-ups must be up to date."""
        written = self._last_written
        for (watch, key), at in self._keys_written.items():
            written |= {
                case_id: max(at, written[case_id]) for case_id in watch.readers(world, key) if case_id in written
            }
        for case_id, floor in self._floors.items():
            yield case_id, Times(floor, written.get(case_id) or self._due.get(case_id))
