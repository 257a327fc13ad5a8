"""What a log's further columns say: each event's units and agreed date, and each case's units and fields."""

from __future__ import annotations

import math
from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from datetime import date
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import Any

from gatekit.audit.logs.analysis.meanings import Meaning
from gatekit.audit.logs.readers.phases import Phase
from gatekit.audit.logs.readers.rows import Batch
from gatekit.loading.sheets.remarks import Remarks
from gatekit.loading.sheets.times import Times
from gatekit.loading.workflow_schema import ActivitySpec
from gatekit.model.problems import Fault, quote
from gatekit.model.workflow import Workflow

# What exports write for nothing. Read as a unit or a link, it would be waited for in every case.
_NO_VALUE = frozenset({"null", "\\n", "nan", "n/a", "-"})

Units = tuple[tuple[str, str], ...]
"""Each list of units that a row names one of, with that unit."""


def lists_named_by(workflow: Workflow, activity: ActivitySpec) -> Iterator[str]:
    """The lists of which the activity must name a unit. A reopening that names none is of them all."""
    kinds = (*activity.clears, *activity.sets, *activity.extends, activity.starts or "")
    return filter(None, (*map(workflow.per.get, kinds), activity.drops))


class Details:
    """An event is an index, as in `History`."""

    def __init__(self, workflow: Workflow, times: Times, remarks: Remarks, *, is_own: bool = False) -> None:
        self.is_own = is_own
        """Whether gatekit wrote the log. If so, every row has its case's links, and each unit is added by a row."""
        self.units: list[Units] = []
        self.agreed: dict[int, date] = {}
        self.end = -math.inf
        """The time of the log's last event, mapped or not."""
        self.filled: set[str] = set()
        """The fields that some row gives."""
        self._units_of: dict[tuple[str, str], dict[Hashable, str]] = defaultdict(dict)
        self._values: dict[tuple[str, str], list[tuple[float, Any]]] = {}
        # Most exports repeat a value on every row of its case, so until `finish` each is kept once, with its times.
        self._given: dict[tuple[str, str], dict[Any, array[float]]] = defaultdict(dict)
        self._own_links: dict[tuple[int, str], str] = {}
        self._workflow, self._times, self._remarks = workflow, times, remarks
        self._columns, self._activities = workflow.spec.log.columns, workflow.spec.log.activities
        self._lists = {name: [*lists_named_by(workflow, spec)] for name, spec in self._activities.items()}
        self._one_of_each: dict[Units, Units] = {}
        self._read_plain = lru_cache(1 << 14)(self._plain)

    def add(self, batch: Batch, moments: Sequence[date | None], meanings: Sequence[Meaning | None]) -> None:
        further = batch.further or [()] * len(moments)
        for row, case, cells, moment, meaning in zip(
            batch.numbers, batch.cases, further, moments, meanings, strict=True
        ):
            if moment is not None:
                at = self._workflow.calendar.instant(moment).timestamp()
                self.end = max(self.end, at)
                try:
                    self._add(row, case, cells, at, meaning)
                except Fault as fault:
                    self._remarks.fault(row, fault.cause, fault.suggestion)

    def finish(self) -> None:
        """Puts each field's values in order of time, and keeps those that change it."""
        while self._given:
            key, given = self._given.popitem()
            if len(given) == 1:
                self._values[key] = [(-math.inf, next(iter(given)))]
            else:
                timed = sorted(((at, value) for value, times in given.items() for at in times), key=itemgetter(0))
                self._values[key] = [next(run) for _, run in groupby(timed, itemgetter(1))]

    def units_of(self, case: str, field: str) -> list[str]:
        """All that the log shows, each as it was first spelt."""
        return [*self._units_of.get((case, field), {}).values()]

    def value(self, case: str, field: str, at: float = math.inf) -> Any:
        """The last that was given by then, or else the first."""
        values = self._values.get((case, field))
        return values[max(0, bisect_right(values, at, key=itemgetter(0)) - 1)][1] if values else None

    def link_on(self, event: int, field: str) -> str | None:
        """As a start's own row gives it."""
        return self._own_links.get((event, field))

    def changed(self) -> Iterator[tuple[str, str]]:
        """Each case and field that has more than one value."""
        return (key for key, values in reversed(self._values.items()) if len(values) > 1)

    def all_units(self) -> Iterator[tuple[str, str]]:
        return ((case, unit) for (case, _), units in self._units_of.items() for unit in units.values())

    def _add(self, row: int, case: str, cells: Sequence[str], at: float, meaning: Meaning | None) -> None:
        units, event = {}, len(self.units)
        for field, text in zip(self._columns.fields, cells, strict=False):
            if not text and self.is_own and field in self._workflow.links:
                self._given[case, field].setdefault(None, array("d")).append(at)
            if not text or (not self.is_own and text.lower() in _NO_VALUE and self._is_placeholder(field, text)):
                continue
            self.filled.add(field)
            value = self._read(row, field, text)
            if item := self._workflow.case.fields[field].of:
                units[field] = self._units_of[case, field].setdefault(item.key(value), str(value))
                continue
            self._given[case, field].setdefault(value, array("d")).append(at)
            if meaning and meaning.starts and field in self._workflow.links:
                self._own_links[event, field] = value
        if meaning:
            self.units.append(self._one_of_each.setdefault(named := tuple(units.items()), named))
            self._check(row, event, meaning, units, cells)

    def _is_placeholder(self, field: str, text: str) -> bool:
        declared = self._workflow.case.fields[field]
        if text.lower() in map(str.lower, (declared.of or declared).one_of):
            return False
        self._remarks.note(f"Read {quote(text)} under {quote(self._columns.fields[field])} as blank.")
        return True

    def _check(self, row: int, event: int, meaning: Meaning, units: Mapping[str, str], cells: Sequence[str]) -> None:
        for field in self._lists[meaning.activity]:
            if field not in units:
                cause = f"{quote(meaning.activity)} is about one of the {field}, and the row does not say which"
                raise Fault(cause, f"Fill in {quote(self._columns.fields[field])}.")
        if self._activities[meaning.activity].extends and meaning.phase is Phase.COMPLETE:
            if not cells[-1]:
                cause = f"{quote(meaning.activity)} extends a clock, and the row does not say to when"
                raise Fault(cause, f"Fill in {quote(self._columns.due)}.")
            self.agreed[event] = _day(self._times.read(row, cells[-1]))

    def _read(self, row: int, field: str, text: str) -> Any:
        declared = self._workflow.case.fields[field]
        try:
            if not declared.is_date:
                return self._read_plain(field, text)
            moment = self._times.read(row, text)
            return declared.store(_day(moment) if declared.name == "date" else declared.calendar.instant(moment))
        except Fault as fault:
            raise Fault(f"under {quote(self._columns.fields[field])}, {fault.cause}", fault.suggestion) from None

    def _plain(self, field: str, text: str) -> Any:
        declared = self._workflow.case.fields[field]
        return (declared.of or declared).read(text)


def _day(moment: date) -> date:
    """As it is written, whatever its offset."""
    return date(moment.year, moment.month, moment.day)
