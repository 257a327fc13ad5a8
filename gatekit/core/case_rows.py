"""A case as one row of a caseload: what an import is given, and what an export writes."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Mapping
from datetime import date, datetime, time
from typing import Any, NamedTuple

from gatekit.core.draft import Draft
from gatekit.core.reviews import evidence_ended, evidence_ends
from gatekit.core.world import CaseFile
from gatekit.model.dates import YEARS, Calendar, read_stamp
from gatekit.model.lifecycles import BLOCKED, NOT_APPLICABLE, OPEN, READY, SUBMITTED
from gatekit.model.problems import quote
from gatekit.model.tables import IMPORTED_MARK, OWNER_MARK, Record, is_imported
from gatekit.model.units import row_key
from gatekit.model.workflow import Workflow

Part = tuple[str, str | None]
"""A kind of condition or action, and its unit if it has units."""


class Stated(NamedTuple):
    """What is said of a case, a condition or an action. Each date is a day, or else an instant in UTC."""

    status: str | None = None
    on: date | None = None
    until: date | None = None


NOTHING = Stated()


class CaseRow(NamedTuple):
    id: str
    fields: Mapping[str, Any]
    """Stored values, for every field."""
    owner: str | None
    case: Stated
    parts: Mapping[Part, Stated]

    def fingerprint(self) -> str:
        """The same however the row was spelt, and whatever blank columns its file had."""
        fields = sorted((name, value) for name, value in self.fields.items() if value is not None)
        parts = sorted((row_key(*part), *map(str, stated)) for part, stated in self.parts.items())
        return hashlib.sha256(ascii((fields, self.owner, *map(str, self.case), parts)).encode()).hexdigest()[:20]


def row_of(view: Draft, file: CaseFile) -> CaseRow:
    """As the case stands, less its added conditions. An action has a date only if it was imported with one."""
    case, calendar = file.case, view.workflow.calendar
    parts = {(row["kind"], row.get("unit")): stated_of(view, row) for row in file.conditions.values() if row["kind"]}
    for row in file.actions.values():
        on = row[IMPORTED_MARK].get("on") if is_imported(row) else None
        parts[row["kind"], row.get("unit")] = Stated(row["status"], on and day_or_instant(calendar, read_stamp(on)))
    fields = {name: case.get(name) for name in view.workflow.case.fields}
    since = day_or_instant(calendar, read_stamp(case["since"]))
    return CaseRow(case["id"], fields, case.get(OWNER_MARK), Stated(case["status"], since), parts)


def stated_of(view: Draft, condition: Record) -> Stated:
    calendar, until = view.workflow.calendar, None
    if (ends := evidence_ends(view, condition) or evidence_ended(view, condition)) and ends.year in YEARS:
        after = day_or_instant(calendar, ends)
        until = after - after.resolution
    return Stated(condition["status"], day_or_instant(calendar, read_stamp(condition["since"])), until)


def day_or_instant(calendar: Calendar, instant: datetime) -> date:
    """The first moment of a day is written as that day."""
    local = instant.astimezone(calendar.zone)
    return local.date() if local.time() == time() and not local.fold else instant


def differences(workflow: Workflow, given: CaseRow, held: CaseRow) -> Iterator[str]:
    """What a case holds that a row contradicts. A blank date or owner contradicts nothing."""
    for name, declared in workflow.case.fields.items():
        if declared.key(given.fields[name]) != declared.key(held.fields[name]):
            yield f"{name} is {'blank' if held.fields[name] is None else quote(declared.show(held.fields[name]))}"
    if given.owner not in (None, held.owner):
        yield f"owner is {quote(held.owner) if held.owner else 'blank'}"
    yield from _contradicted(workflow.calendar, "status", given.case, held.case)
    for part, stated in held.parts.items():
        name, said = row_key(*part), given.parts.get(part, NOTHING)
        if part[0] in workflow.actions and said.status in (BLOCKED, READY):
            said = NOTHING  # The gate chooses between those two.
        yield from _contradicted(workflow.calendar, name, said, stated)


def _contradicted(calendar: Calendar, name: str, said: Stated, held: Stated) -> Iterator[str]:
    if held.status not in ([said.status] if said.status else (SUBMITTED, OPEN, NOT_APPLICABLE, BLOCKED, READY)):
        yield f"{name} is {held.status}"
        return
    if said.on and held.on and said.on not in (held.on, calendar.day_of(held.on)):
        yield f"{name}.on is {calendar.day_of(held.on)}"
    if said.until and said.until not in (held.until, held.until and calendar.day_of(held.until)):
        yield f"{name}.until is {calendar.day_of(held.until) if held.until else 'blank'}"
