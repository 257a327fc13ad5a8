"""Live cases, and their conditions, as rows. An import reads those of the cases."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date, datetime
from typing import Any

from gatekit.core import views
from gatekit.core.case_rows import CaseRow, Stated, day_or_instant, row_of, stated_of
from gatekit.core.draft import Draft
from gatekit.core.events import time_of
from gatekit.core.world import CaseFile
from gatekit.live.reader import Reader
from gatekit.live.transfer.columns import Column, columns_of, not_carried
from gatekit.live.transfer.lists import join_items, join_units
from gatekit.model.dates import read_stamp
from gatekit.model.lifecycles import BLOCKED, READY
from gatekit.model.problems import counted, listed
from gatekit.model.tables import CLOCKS_MARK, is_imported
from gatekit.model.units import units_of
from gatekit.model.values import Type
from gatekit.model.workflow import Workflow
from gatekit.report.exports.sheets import Value, as_text

_MOST_NAMED = 5


class Cases:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._workflow = reader, reader.workflow
        self._columns = {
            heading: column for heading, column in columns_of(self._workflow).items() if self._is_used(column)
        }
        self.headings = [*self._columns]
        self._lost: dict[str, tuple[int, list[str]]] = {}

    def _is_used(self, column: Column) -> bool:
        evidence = self._workflow.conditions[column.name or ""].evidence if column.holds == "until" else None
        return column.holds != "until" or bool(evidence and evidence.valid_until)

    def __iter__(self) -> Iterator[list[Value]]:
        for row, undated in self._reader.each_file(self._read):
            dated = self._with_dates(row, undated) if undated else row
            yield [self._value(dated, column) for column in self._columns.values()]

    def notes(self) -> Iterator[str]:
        yield f"The file has no {listed(not_carried(self._workflow), 'or')}, and no reasons or notes of decisions."
        for what, (cases, some) in self._lost.items():
            yield f"It lacks the {what} of {counted(cases, 'case')}: {', '.join(some)}{', ...' * (cases > len(some))}."

    def _read(self, view: Draft, file: CaseFile) -> tuple[CaseRow, set[str]]:
        """With the actions whose date only the journal has."""
        clocks = (row.get(CLOCKS_MARK, {}) for row in (file.case, *file.conditions.values()))
        live = (kept for each in clocks for kept in each.values() if "stopped" not in kept)
        if file.added:
            self._note_lost("added conditions", file)
        if any("agreed" in kept or kept["pauses"] for kept in live):
            self._note_lost("clocks' earlier pauses and agreed dates", file)
        actions = file.actions.values()
        undated = {row["id"] for row in actions if row["status"] not in (BLOCKED, READY) and not is_imported(row)}
        return row_of(view, file), undated

    def _note_lost(self, what: str, file: CaseFile) -> None:
        cases, some = self._lost.get(what, (0, []))
        self._lost[what] = cases + 1, [*some, file.case["id"]][:_MOST_NAMED]

    def _with_dates(self, row: CaseRow, actions: set[str]) -> CaseRow:
        parts = dict(row.parts)
        for event in self._reader.history(row.id):
            for change in (each for each in event["changes"] if each["table"] == "actions" and each["id"] in actions):
                before, after = change["before"] or {}, change["after"]
                stated = after and parts.get(part := (after["kind"], after.get("unit")))
                if stated and stated.status == after["status"] != before.get("status"):
                    at = read_stamp(change["due"]) if "due" in change else time_of(event)
                    parts[part] = Stated(stated.status, day_or_instant(self._workflow.calendar, at))
        return row._replace(parts=parts)

    def _value(self, row: CaseRow, column: Column) -> Value:
        workflow, (holds, name) = self._workflow, column
        if name is None:
            return _shown(workflow, getattr(row if holds in ("id", "owner") else row.case, holds))
        if holds == "field":
            return _field(workflow.case.fields[name], row.fields[name])
        if name not in workflow.per:
            return _shown(workflow, getattr(row.parts[name, None], holds))
        units = units_of(row.fields, workflow.per[name])
        values = {unit: _shown(workflow, getattr(row.parts[name, unit], holds)) for unit in units}
        if len(distinct := set(values.values())) <= 1:
            return distinct.pop() if distinct else None
        return join_units({unit: as_text(value) for unit, value in values.items() if value is not None})


class Conditions:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self.headings = ["case_id", "id", "kind", "unit", "title", "status", "on", "until"]
        self.headings += ["reason", "evidence", "note", "imported"]

    def __iter__(self) -> Iterator[list[Value]]:
        for rows in self._reader.each_file(self._read):
            yield from rows

    def notes(self) -> Iterator[str]:
        return iter(())

    def _read(self, view: Draft, file: CaseFile) -> list[list[Value]]:
        rows = []
        for row in file.in_order(view.workflow, "conditions"):
            values = views.condition(view, row) | stated_of(view, row)._asdict()
            values |= {"case_id": row["case_id"], "imported": is_imported(row)}
            values["evidence"] = join_items(values["evidence"]) if values["evidence"] else None
            rows.append([_shown(view.workflow, values.get(heading)) for heading in self.headings])
        return rows


def _shown(workflow: Workflow, value: Value) -> Value:
    return workflow.calendar.stamp(value) if isinstance(value, datetime) else value


def _field(declared: Type, stored: Any) -> Value:
    if stored is not None and declared.of:
        return join_items([*map(as_text, stored)])
    value: Value = date.fromisoformat(stored) if stored is not None and declared.name == "date" else stored
    return value
