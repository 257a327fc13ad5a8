"""Reads a caseload's file into typed rows, and says what is wrong with each that cannot be read."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from datetime import date, datetime
from functools import lru_cache, partial
from typing import Any

from gatekit.core.case_rows import NOTHING, CaseRow, Part, Stated, day_or_instant
from gatekit.core.rows import Items
from gatekit.live.transfer.columns import ID, Column, Headings
from gatekit.live.transfer.lists import split_items, split_units
from gatekit.loading.sheets.cells import ErrorValue, Formatted, MergedAcross
from gatekit.loading.sheets.delimited import UNCLOSED, cells_in
from gatekit.loading.sheets.numbers import Numbers
from gatekit.loading.sheets.remarks import Remarks
from gatekit.loading.sheets.stream import Progress
from gatekit.loading.sheets.table import Table, TableFile
from gatekit.loading.sheets.text import from_cell, is_like_error
from gatekit.loading.sheets.times import Times
from gatekit.model import limits
from gatekit.model.dates import Calendar
from gatekit.model.problems import Fault, quote
from gatekit.model.text import text_key
from gatekit.model.units import check_units, need_unit, units_of
from gatekit.model.values import DATES, Type
from gatekit.model.workflow import Workflow

_NUMBERS = ("integer", "number", "quantity")
_BOOLEANS = {"y": "yes", "n": "no", "1": "yes", "0": "no"}
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+\d\d")
_AS_TEXT = re.compile(r'="([^"]*)"')
_UNIT = re.compile(r"[^\d\s.,()+-]")
_ID = Type("id")


class Rows:
    """`on_rereading` is told of progress whenever the file is read again, to settle how its dates or numbers go."""

    def __init__(
        self,
        workflow: Workflow,
        calendar: Calendar,
        file: TableFile,
        table: Table,
        ignored: Collection[str],
        remarks: Remarks,
        on_rereading: Progress,
    ) -> None:
        """Raises `LoadError` if the headings will not do."""
        self._workflow, self._file, self._table, self._remarks = workflow, file, table, remarks
        self._headings, self._on_rereading = Headings(workflow), on_rereading
        for fault in self._headings.faults(table.headings, ignored):
            remarks.fault(len(table.above) + 1, fault.cause, fault.suggestion)
        remarks.raise_faults()
        self._places = self._headings.places(table.headings, ignored)
        self._id_place = next(place for place, column in self._places.items() if column == ID)
        self._headed = self._places.keys() | self._headings.ignored(table.headings, ignored)
        self._times = Times(calendar, partial(self._values_of, DATES), remarks)
        # A workbook's own numbers always have a point. A semicolon is the separator where the comma is taken.
        numbers = partial(self._values_of, _NUMBERS if table.separator else ())
        self._numbers = Numbers(numbers, None if table.separator == ";" else "point", remarks)
        self._moments: dict[str, date] = {}
        self._status = lru_cache(1024)(self._read_status)
        self.bad_ids: set[str] = set()

    def __iter__(self) -> Iterator[tuple[int, CaseRow]]:
        for line, cells in enumerate(self._table.above, 1):
            if self._is_like_a_case(cells):
                self._remarks.fault(line, "this looks like a case, but it is above the headings", "Move it below them.")
        for line, cells in self._table.rows:
            if not any(map(str.strip, cells)):
                continue
            if self._repeats_headings(cells):
                self._remarks.note("Passed over rows that repeat the headings.")
                continue
            faults: list[Fault] = []
            if row := self._row(line, cells, faults):
                yield line, row
            elif self._id_place < len(cells):
                self.bad_ids.add(cells[self._id_place].strip())
            for fault in faults:
                self._remarks.fault(line, fault.cause, fault.suggestion)

    def _repeats_headings(self, cells: Sequence[str]) -> bool:
        if cells[self._id_place : self._id_place + 1] != [self._table.headings[self._id_place]]:
            return False
        return all(n < len(cells) and self._headings.column(cells[n]) == each for n, each in self._places.items())

    def _is_like_a_case(self, cells: Sequence[str]) -> bool:
        """A title would not have an id, and a status under the heading of one."""
        if len(cells) <= max(self._places) or not cells[self._id_place].strip():
            return False
        statuses = ((column.name, cells[place]) for place, column in self._places.items() if column.holds == "status")
        return any(_status_key(cell) in map(_status_key, self._statuses_of(name)) for name, cell in statuses)

    def _row(self, line: int, cells: list[str], faults: list[Fault]) -> CaseRow | None:
        if misshapen := self._misshapen(cells):
            faults.append(misshapen)
            return None
        fields: dict[str, Any] = dict.fromkeys(self._workflow.case.fields)
        own: dict[str, Any] = {}
        stated: list[tuple[int, Column, str]] = []
        for place, column in self._places.items():
            try:
                text = self._text(self._as_meant(column, cells[place])) if place < len(cells) else None
                if column.name is None:
                    own[column.holds] = self._own(line, column, text)
                elif column.holds == "field":
                    fields[column.name] = self._field(line, column.name, text)
                elif text:
                    stated.append((place, column, text))
            except Fault as fault:
                faults.append(self._under(place, fault))
        has_units, case, parts = not faults, {"id": own.get("id"), **fields}, dict[Part, Stated]()
        for place, column, text in stated:
            try:
                if has_units or column.name not in self._workflow.per:
                    self._state(line, case, column, text, parts)
            except Fault as fault:
                faults.append(self._under(place, fault))
        if faults:
            return None
        return CaseRow(own["id"], fields, own.get("owner"), Stated(own.get("status"), own.get("on")), parts)

    def _misshapen(self, cells: list[str]) -> Fault | None:
        for place, cell in enumerate(cells):
            if place not in self._headed and cell.strip():
                advice = "Give the column a heading, or put quotation marks round a cell that holds the separator."
                return Fault(f"{quote(cell)} is under no heading", advice)
            if "\n" in cell and (separator := self._table.separator):
                inside = (cells_in(line, separator) for line in cell.split("\n")[1:])
                if any(map(self._is_like_a_case, inside)):
                    return Fault("a quoted cell runs on into the rows below", UNCLOSED)
        return None

    def _under(self, place: int, fault: Fault) -> Fault:
        return Fault(f"{self._table.headings[place].strip()}: {fault.cause}", fault.suggestion)

    def _as_meant(self, column: Column, cell: str) -> str:
        """What a format adds is part of a text or a reference, and is a quantity's unit. A plain number ignores it."""
        if isinstance(cell, ErrorValue) or (self._table.separator and is_like_error(cell.strip())):
            raise Fault(f"{quote(cell.strip())} is a spreadsheet's error, and no value", "Mend the cell, or empty it.")
        if isinstance(cell, MergedAcross):
            raise Fault("it is merged with the cell to its left", "Unmerge them, and give each column its own value.")
        if not isinstance(cell, Formatted) or (type_ := self._type_of(column)) in (*DATES, "integer", "number"):
            return cell
        return cell.shown if type_ != "quantity" or _UNIT.search(cell.shown) else cell

    def _text(self, cell: str) -> str | None:
        if len(cell) > limits.TEXT_CHARACTERS:
            raise Fault(f"it is longer than the limit of {limits.TEXT_CHARACTERS:,} characters", "Shorten it.")
        if "\0" in cell:
            raise Fault("it has a NUL character in it", "Remove that.")
        # Other programs write ="007" to keep a spreadsheet from dropping the zeros.
        if cell.startswith('="') and self._table.separator and (quoted := _AS_TEXT.fullmatch(cell)):
            cell = quoted[1]
        return from_cell(cell)

    def _own(self, line: int, column: Column, text: str | None) -> Any:
        if not text:
            if column == ID:
                raise Fault("it is blank", "Give the case its id, or remove the row.")
            return None
        if column.holds in ("id", "owner"):
            return _ID.read(_unrounded(text))
        return self._status(None, text) if column.holds == "status" else self._moment(line, text)

    def _field(self, line: int, name: str, text: str | None) -> Any:
        declared = self._workflow.case.fields[name]
        if text is None:
            if not declared.optional:
                raise Fault("it is blank, and every case needs one", "Give it a value.")
            return None
        if declared.of is None:
            return self._value(line, declared, text)
        comma = None if declared.of.is_date else ", " if declared.of.name in ("number", "quantity") else ","
        if len(items := split_items(text, comma)) > limits.ARGUMENT_VALUES:
            raise Fault(f"the list is past the limit of {limits.ARGUMENT_VALUES:,} values", "Shorten it.")
        values = Items(self._value(line, declared.of, item) for item in items)
        if name in self._workflow.per.values():
            check_units(self._workflow, name, values)
        return values

    def _value(self, line: int, declared: Type, text: str) -> Any:
        if declared.is_date:
            moment, calendar = self._moment(line, text), declared.calendar
            return declared.store(calendar.day_of(moment) if declared.name == "date" else calendar.instant(moment))
        if declared.name in _NUMBERS:
            return declared.read(self._numbers.with_point(text, is_whole=declared.name == "integer"))
        if declared.name == "boolean":
            return declared.read(_BOOLEANS.get(text.lower(), text))
        if declared.one_of and text not in declared.one_of:
            text = {_status_key(each): each for each in declared.one_of}.get(_status_key(text), text)
        return declared.read(text if declared.name == "text" else _unrounded(text))

    def _state(self, line: int, case: dict[str, Any], column: Column, text: str, parts: dict[Part, Stated]) -> None:
        assert column.name is not None
        by_unit: dict[str | None, str] = {None: text}
        if field := self._workflow.per.get(column.name):
            pairs = split_units(text) or [(unit, text) for unit in units_of(case, field)]
            by_unit = {need_unit(self._workflow, case, field, unit): value for unit, value in pairs}
            if len(by_unit) < len(pairs):
                raise Fault("a unit is given twice", "Give each once.")
        for unit, given in by_unit.items():
            value: Any = self._status(column.name, given) if column.holds == "status" else self._moment(line, given)
            parts[column.name, unit] = parts.get((column.name, unit), NOTHING)._replace(**{column.holds: value})

    def _statuses_of(self, kind: str | None) -> Sequence[str]:
        lifecycle = "case" if kind is None else "action" if kind in self._workflow.actions else "condition"
        return self._workflow.lifecycles[lifecycle].statuses

    def _read_status(self, kind: str | None, text: str) -> str:
        statuses = self._statuses_of(kind)
        alike = [status for status in statuses if _status_key(status) == _status_key(text)]
        if text not in statuses and len(alike) != 1:
            raise Fault.unknown("status", text, statuses)
        return text if text in statuses else alike[0]

    def _moment(self, line: int, text: str) -> date:
        """A day, or an instant in UTC. Midnight is the day, since a spreadsheet may show every date with a time."""
        if (moment := self._moments.get(text)) is None:
            moment, calendar = self._times.read(line, text), self._workflow.calendar
            if isinstance(moment, datetime):
                moment = day_or_instant(calendar, calendar.read_instant(moment.isoformat()))
            if len(self._moments) >= 4096:
                self._moments.clear()
            self._moments[text] = moment
        return moment

    def _values_of(self, types: Collection[str]) -> Iterator[tuple[int, str]]:
        """Every value of these types in the file, each with its line."""
        places = [place for place, column in self._places.items() if self._type_of(column) in types]
        if places:
            with self._file.open(Remarks(self._remarks.file, None), self._on_rereading) as table:
                for line, cells in table.rows:
                    for cell in (cells[place] for place in places if place < len(cells)):
                        yield from ((line, item.rpartition("=")[2].strip()) for item in cell.split(";"))

    def _type_of(self, column: Column) -> str:
        if column.holds != "field":
            return "date" if column.holds in ("on", "until") else "text"
        declared = self._workflow.case.fields[column.name or ""]
        return (declared.of or declared).name


def _status_key(text: str) -> str:
    return text_key(text.replace("_", " ").replace("-", " "))


def _unrounded(text: str) -> str:
    if _ROUNDED.fullmatch(text):
        raise Fault(f"{quote(text)} is a long number that a spreadsheet has rounded", "Format the column as text.")
    return text
