"""The documents that can supersede one another, and which of them came later."""

from __future__ import annotations

import functools
import heapq
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from gatekit.evidence.facts import Reading, reading_of, withdrawal_of
from gatekit.model.expressions import Scope
from gatekit.model.tables import OUTSIDER_MARK, Index, Key, Record, place_in_filing
from gatekit.model.workflow import Evidence, Workflow


@functools.lru_cache(maxsize=64)
def series_index(workflow: Workflow) -> Index:
    """Documents by case and series, to find those that might supersede one."""

    def keys(document: Record) -> list[Key]:
        series = reading_of(workflow, document).series
        is_set_aside = withdrawal_of(document) or (OUTSIDER_MARK in document and document["case_id"] is None)
        return [(document["case_id"], series)] if series and not is_set_aside else []

    return Index("documents by case and series", "documents", keys)


def about(reading: Reading, scope: Scope) -> Scope:
    return Scope(
        scope.world, scope.now, scope.case, reading.facts, condition=scope.condition, relied_on=scope.relied_on
    )


def is_another_units(evidence: Evidence, reading: Reading, scope: Scope) -> bool:
    """Whether a document says that it is about some other unit than that of the scope's condition."""
    tests = evidence.unit_tests if reading.kind is evidence.document else ()
    return bool(tests) and all(test.run(about(reading, scope)) is False for test in tests)


_Place = tuple[list[int], float]


class _Filed(NamedTuple):
    place: _Place
    reading: Reading
    id: str | None


class _Series(NamedTuple):
    by_date: dict[date | None, list[_Filed]]
    """The last filed first."""
    places: dict[str | None, _Place]
    """By id."""
    first_copies: dict[str, _Place]
    """By fingerprint."""
    newest: list[tuple[date, str]]
    """The dates and fingerprints of the documents that govern."""


@dataclass
class SeriesRead:
    """What reviews for one condition, of one world at one moment, can share. Each series is then read only once."""

    series: dict[str | None, _Series] = field(default_factory=dict)
    failing: dict[tuple[str | None, date | None], list[_Filed]] = field(default_factory=dict)
    dates: dict[int, tuple[Reading, date | None]] = field(default_factory=dict)
    """By the identity of a reading, which is kept with its date so that no other can take it."""


class Rivals:
    """The documents of a case and the inbox that may supersede others."""

    def __init__(self, workflow: Workflow, evidence: Evidence, scope: Scope, read: SeriesRead) -> None:
        self._workflow, self._evidence, self._scope = workflow, evidence, scope
        self._series, self._failing, self._dates = read.series, read.failing, read.dates

    def date_of(self, reading: Reading) -> date | None:
        if (known := self._dates.get(id(reading))) is None:
            dated_by = self._evidence.dated_by
            known = self._dates[id(reading)] = reading, dated_by.run(about(reading, self._scope)) if dated_by else None
        return known[1]

    def is_in_future(self, moment: date) -> bool:
        return self._workflow.calendar.day_of(moment) > self._workflow.calendar.day_of(self._scope.now)

    def series(self, key: str | None) -> _Series:
        """Less those about other units."""
        if key not in self._series:
            self._series[key] = self._read(key)
        return self._series[key]

    def _read(self, key: str | None) -> _Series:
        workflow, evidence, scope = self._workflow, self._evidence, self._scope
        assert scope.case is not None
        series, index = _Series({}, {}, {}, []), series_index(workflow)
        rows = [*scope.world.find(index, (scope.case["id"], key)), *scope.world.find(index, (None, key))]
        # The first release's documents have no place, but a store finds them in order.
        placed = [((place_in_filing(row), number * evidence.latest), row) for number, row in enumerate(rows)]
        for place, row in sorted(placed, key=lambda each: each[0], reverse=True):
            if not is_another_units(evidence, reading := reading_of(workflow, row), scope):
                series.by_date.setdefault(self.date_of(reading), []).append(_Filed(place, reading, row.get("id")))
                series.places[row.get("id")] = series.first_copies[reading.fingerprint] = place
        past = [day for day in series.by_date if day and not self.is_in_future(day)]
        held = {(day, each.reading.fingerprint) for day in past for each in series.by_date[day]}
        series.newest.extend(heapq.nlargest(evidence.count, held))
        return series

    def _place(self, document: Record, reading: Reading) -> _Place | None:
        """None if it is not on file, or nothing can supersede it."""
        if not self._evidence.can_be_superseded or "id" not in document:
            return None
        series = self.series(reading.series)
        if (place := series.places.get(document["id"])) is None:
            if (row := self._scope.world.get("documents", document["id"])) is None:
                return None
            place = place_in_filing(row), math.inf
        # Sending the same paper again does not answer a failing reissue, so a copy has the place of the first.
        return place if self._evidence.latest else min(place, series.first_copies.get(reading.fingerprint, place))

    def filed_after(self, documents: Iterable[Record]) -> Iterator[Reading]:
        """Those that were filed after any of these, in its series, with its date or with none."""
        firsts: dict[tuple[str | None, date | None], _Place] = {}
        for document in documents:
            if place := self._place(document, reading := reading_of(self._workflow, document)):
                for group in ((reading.series, self.date_of(reading)), (reading.series, None)):
                    firsts[group] = min(place, firsts.get(group, place))
        for (key, day), place in firsts.items():
            yield from (each.reading for each in self.series(key).by_date.get(day, ()) if each.place > place)

    def replace(self, document: Record, is_failing: Callable[[Reading], bool]) -> bool:
        """Whether one that was filed later does: any under `latest`, or a failing one with the same date or none."""
        if (place := self._place(document, reading := reading_of(self._workflow, document))) is None:
            return False
        by_date, day, count = self.series(reading.series).by_date, self.date_of(reading), self._evidence.count

        def later(filed: list[_Filed]) -> int:
            return sum(each.place > place and each.reading.fingerprint != reading.fingerprint for each in filed)

        if self._evidence.latest and later(_different(by_date.get(day, ()), count + 1)) >= count:
            return True
        days = {None, day} - ({day} if self._evidence.latest else set())
        return any(
            later(self._last_failing(reading.series, each, is_failing))
            for each in days
            if each in by_date and by_date[each][0].place > place
        )

    def superseding(self, document: Record, is_failing: Callable[[Reading], bool]) -> list[str]:
        """For a document that is superseded, the ids of those that do it, the newest first."""
        place = self._place(document, reading := reading_of(self._workflow, document))
        by_date, day = self.series(reading.series).by_date, self.date_of(reading)
        days = sorted((each for each in by_date if day and each and each > day), reverse=True)
        later = [filed for each in days if not self.is_in_future(each) for filed in by_date[each]] or [
            filed
            for each in dict.fromkeys((day, None))
            for filed in by_date.get(each, ())
            if place and filed.place > place and filed.reading.fingerprint != reading.fingerprint
            if (self._evidence.latest and each == day) or is_failing(filed.reading)
        ]
        return [each.id for each in later if each.id]

    def _last_failing(self, key: str | None, day: date | None, is_failing: Callable[[Reading], bool]) -> list[_Filed]:
        """Two, since one may be a copy of the document that is reviewed."""
        if (key, day) not in self._failing:
            filed = self.series(key).by_date[day]
            self._failing[key, day] = _different((each for each in filed if is_failing(each.reading)), 2)
        return self._failing[key, day]


def _different(filed: Iterable[_Filed], most: int) -> list[_Filed]:
    found: dict[str, _Filed] = {}
    for each in filed:
        found.setdefault(each.reading.fingerprint, each)
        if len(found) == most:
            break
    return [*found.values()]
