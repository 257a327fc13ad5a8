"""The journal as an event log: case by case, a row for each status that was taken and for each other call."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from gatekit.audit.logs.journal import SEQ, field_heading, logged_fields, status_activity, unit_activity
from gatekit.core.events import time_of
from gatekit.live.reader import Reader
from gatekit.live.storage.journal import Entry
from gatekit.live.storage.times import TIME_PASSED, is_migration
from gatekit.model.dates import read_stamp
from gatekit.model.lifecycles import BLOCKED, OPEN, RELEASED
from gatekit.model.tables import DROPPED_MARK, LIFECYCLE_TABLES, Record
from gatekit.model.units import units_of
from gatekit.report.exports.sheets import Value
from gatekit.report.imports import is_import, status_since

Change = dict[str, Any]
_DECIDING = ("open_case", "set_case", "set_condition", "attempt_action", "complete_action")


class _Step(NamedTuple):
    at: datetime
    activity: str
    subject: str | None = None
    detail: str | None = None
    unit: tuple[str, str] | None = None
    """A list, and the unit in it."""
    by_itself: bool = False
    imported: bool = False
    is_start: bool = False


class Events:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._workflow = reader, reader.workflow
        self._fields = logged_fields(self._workflow)
        self.headings = ["case:concept:name", "concept:name", "time:timestamp", "lifecycle:transition"]
        self.headings += ["org:resource", "org:role", SEQ, "tool", "subject", "detail", "automatic", "imported"]
        self.headings += map(field_heading, self._fields)

    def __iter__(self) -> Iterator[list[Value]]:
        for case_id in self._reader.each_file(lambda _, file: str(file.case["id"])):
            links: dict[str, str | None] = {}
            for event in self._reader.history_with_present_names(case_id):
                changes = [change for change in event["changes"] if _is_of(change, case_id)]
                for case in (each["after"] for each in changes if each["table"] == "cases"):
                    links = {link: case.get(link) for link in self._workflow.links}
                for step in sorted(self._steps(case_id, event, changes), key=lambda step: step.at):
                    yield self._row(case_id, event, step, links | dict([step.unit] if step.unit else []))

    def notes(self) -> Iterator[str]:
        return iter(())

    def _row(self, case_id: str, event: Entry, step: _Step, fields: Record) -> list[Value]:
        who = [None, None] if step.by_itself else [event["actor"], event["role"]]
        # Always to the microsecond, as pandas takes a column's format from its first value.
        at = step.at.astimezone(self._workflow.calendar.zone).isoformat(timespec="microseconds")
        phase = "start" if step.is_start else "complete"
        about = [event["seq"], event["tool"], step.subject, step.detail, step.by_itself, step.imported]
        return [case_id, step.activity, at, phase, *who, *about, *map(fields.get, self._fields)]

    def _steps(self, case_id: str, event: Entry, changes: list[Change]) -> list[_Step]:
        """The call itself is a step, unless the statuses that it gave say all of it, or it was on another case."""
        at, tool = time_of(event), event["tool"]
        steps = [step for change in changes for step in (*self._status(event, change), *self._units(event, change))]
        if tool == TIME_PASSED or any(step.imported or (tool in _DECIDING and not step.by_itself) for step in steps):
            return steps
        if steps and event["cases"][0] != case_id and not is_migration(event) and all(step.by_itself for step in steps):
            return steps
        named = [event["args"].get(name) for name in ("condition_id", "action_id", "subject_id", "document_id")]
        named += (each["id"] for each in event["changes"] if each["after"] and _is_record_of(each, case_id))
        subject = next((each for each in named if isinstance(each, str)), None)
        if event["ok"]:
            return [_Step(at, tool, subject), *steps]
        outcome = "failed" if "finishes" in event else "refused"
        return [*steps, _Step(at, f"{outcome}: {tool}", subject, event["error"]["code"])]

    def _status(self, event: Entry, change: Change) -> Iterator[_Step]:
        table, before, row = change["table"], change["before"] or {}, change["after"]
        kind, status, is_new = None if table == "cases" else row["kind"], row["status"], not before
        if status == before.get("status") or DROPPED_MARK in row:
            return
        if kind and status in (OPEN, BLOCKED) and (is_new or DROPPED_MARK in before):
            return  # It comes with its case or its unit.
        # Only a release that this gate made is a start. An imported one was made elsewhere.
        is_release = table == "actions" and status == RELEASED
        field = self._workflow.per.get(kind or "")
        yield _Step(
            _time(event, change),
            status_activity(table, kind, f"was {status}" if is_release and is_new else status),
            subject=row["id"],
            detail=row["reason"] if table == "conditions" else None,
            unit=(field, row["unit"]) if field and "unit" in row else None,
            by_itself=change["auto"],
            imported=is_import(event, change),
            is_start=is_release and not is_new,
        )

    def _units(self, event: Entry, change: Change) -> Iterator[_Step]:
        for field in dict.fromkeys(self._workflow.per.values()) if change["table"] == "cases" else ():
            old, new = (dict.fromkeys(units_of(change[side] or {}, field)) for side in ("before", "after"))
            for unit in (unit for unit in old | new if (unit in old) != (unit in new)):
                activity, imported = unit_activity(field, added=unit in new), is_import(event, change)
                yield _Step(_time(event, change), activity, change["id"], unit=(field, unit), imported=imported)


def _time(event: Entry, change: Change) -> datetime:
    """A move by itself is dated by when it fell due, and an imported status as the import dated it."""
    stamp = change.get("due")
    if change["before"] is None and not is_migration(event):
        stamp = status_since(change["table"], change["after"])
    return read_stamp(stamp) if stamp else time_of(event)


def _is_of(change: Change, case_id: str) -> bool:
    table, row = change["table"], change["after"]
    return table in LIFECYCLE_TABLES and row is not None and row["id" if table == "cases" else "case_id"] == case_id


def _is_record_of(change: Change, case_id: str) -> bool:
    """A document, a note, a question or a row of the workflow's own."""
    return change["table"] not in LIFECYCLE_TABLES and change["after"].get("case_id") == case_id
