"""The mapped events of every case, in flat arrays: about 50 bytes each."""

from __future__ import annotations

import math
from array import array
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from functools import cache, lru_cache
from itertools import compress, count, repeat, starmap
from operator import add, attrgetter
from typing import TYPE_CHECKING, Any

from gatekit.audit.logs.analysis.details import Details
from gatekit.audit.logs.analysis.meanings import Meaning, Meanings
from gatekit.audit.logs.findings import Occurrence
from gatekit.audit.logs.readers.phases import Phase, phase_of
from gatekit.audit.logs.readers.rows import Batch, Row, batched
from gatekit.loading.sheets.remarks import Remarks
from gatekit.loading.sheets.times import Times
from gatekit.model.problems import Fault, listed

if TYPE_CHECKING:
    from gatekit.audit.logs.readers.arrow import Columns


class History:
    """An event is an index into the arrays, in the order of the file. Instants are Unix seconds."""

    def __init__(self, meanings: Meanings, times: Times, remarks: Remarks, details: Details | None = None) -> None:
        self._details = details
        self.activities: Counter[str] = Counter()
        self.transitions: Counter[tuple[str, str]] = Counter()
        self.meanings: list[Meaning] = []
        self.rows = array("q")
        self.written = array("d")
        # When each can have happened. They are `written` itself, until an event is known only to the day.
        self.earliest = self.latest = self.written
        self._zones: list[tzinfo | None] = []
        self._one_of_each_zone: dict[tzinfo | None, tzinfo | None] = {}
        # The hash of each `concept:instance`, and 0 for none. It ends with the last batch that had any.
        self.instances = array("q")
        self.cases: dict[str, array[int]] = defaultdict(array("I").__copy__)
        self._by_name: dict[str, Meaning | None] = {}
        self._meaning_of, self._times, self._remarks = cache(meanings.of), times, remarks

    @property
    def has_phases(self) -> bool:
        return any(meaning.phase is not Phase.COMPLETE for meaning in set(self.meanings))

    def moment(self, event: int) -> datetime:
        return datetime.fromtimestamp(self.written[event], self._zones[event])

    def occurrence(self, event: int) -> Occurrence:
        return Occurrence(self.moment(event), self.by_day(event), self.rows[event], self.meanings[event].activity)

    def instance(self, event: int) -> int:
        return self.instances[event] if event < len(self.instances) else 0

    def by_day(self, event: int) -> bool:
        return self.earliest[event] != self.latest[event]

    def add(self, batch: Batch) -> None:
        self.activities.update(batch.activities)
        if any(batch.transitions):
            self.transitions.update(zip(batch.activities, batch.transitions, strict=True))
        for part in batched(_in_phases(batch)) if any(batch.began) else [batch]:
            self._add(part)

    def add_columns(self, columns: Columns, first_row: int) -> None:
        """Adds rows that have no faults. Only the mapped ones become Python objects."""
        for kind, times in zip(columns.kinds, columns.counts, strict=True):
            self.activities[kind[0]] += times
            self.transitions[kind] += times
        of_case = list(map(self.cases.__getitem__, columns.cases))
        of_kind = list(starmap(self._meaning_of, columns.kinds))
        mapped = columns.of_kinds(map(bool, of_kind))
        meanings: list[Any] = list(map(of_kind.__getitem__, mapped.kinds))
        self._add_rows(map(of_case.__getitem__, mapped.cases), map(add, mapped.places, repeat(first_row)))
        if columns.are_zoned and not any(meaning.by_day for meaning in filter(None, of_kind)):
            zones, places = mapped.zones()
            self._extend(meanings, mapped.instants(), map(self._shared(zones).__getitem__, places))
        elif meanings:
            moments = self._times.read_iso(mapped.times())
            assert moments is not None
            self._add_times(moments, meanings)

    def _add(self, batch: Batch) -> None:
        moments: Sequence[date | None] | None = self._times.read_iso(batch.times)
        if moments is None or not all(batch.cases) or not all(batch.activities):
            moments = list(map(self._read, batch.numbers, batch.cases, batch.activities, batch.times))
        meanings = self._meanings_in(batch)
        if self._details:
            self._details.add(batch, moments, meanings)
        if self._remarks.faults:
            return  # There will be no result, so the rest is only checked.
        first, events_of = len(self.meanings), list(map(self.cases.__getitem__, batch.cases))
        self._add_rows(compress(events_of, meanings), compress(batch.numbers, meanings))
        if any(batch.instances):
            self.instances.fromlist([0] * (first - len(self.instances)))
            self.instances.extend(map(hash, compress(batch.instances, meanings)))
        self._add_times(list(compress(moments, meanings)), list(filter(None, meanings)))

    def _add_rows(self, events_of: Iterable[array[int]], numbers: Iterable[int]) -> None:
        """Gives each event to its case."""
        deque(map(array.append, events_of, count(len(self.rows))), maxlen=0)
        self.rows.fromlist(list(numbers))

    def _meanings_in(self, batch: Batch) -> list[Meaning | None]:
        if any(batch.transitions):
            return list(map(self._meaning_of, batch.activities, batch.transitions))
        try:
            return list(map(self._by_name.__getitem__, batch.activities))  # Twice as quick as a `cache`.
        except KeyError:
            self._by_name.update({name: self._meaning_of(name) for name in set(batch.activities)})
            return self._meanings_in(batch)

    def _read(self, row: int, case: str, activity: str, when: str) -> date | None:
        try:
            if not (case and activity and when):
                blank = [part for part, text in (("case", case), ("activity", activity), ("time", when)) if not text]
                raise Fault(f"the row has no {listed(blank, 'or')}", "Fill it in, or remove the row.")
            return self._times.read(row, when)
        except Fault as fault:
            self._remarks.fault(row, fault.cause, fault.suggestion)
            return None

    def _add_times(self, read: list[Any], meanings: list[Meaning]) -> None:
        has_dates = date in set(map(type, read))
        moments = list(map(self._with_time, read)) if has_dates else read
        first = len(self.meanings)
        has_days = has_dates or any(meaning.by_day for meaning in set(meanings))
        if has_days and self.earliest is self.written:
            self.earliest, self.latest = self.written[:], self.written[:]
        zones = self._shared(list(map(attrgetter("tzinfo"), moments)))
        self._extend(meanings, list(map(datetime.timestamp, moments)), zones)
        if has_days:
            for event, meaning, moment, as_read in zip(count(first), meanings, moments, read):
                if meaning.by_day or moment is not as_read:
                    self.earliest[event], self.latest[event] = _whole_day(moment.date(), moment.tzinfo)

    def _shared(self, zones: list[tzinfo | None]) -> list[tzinfo | None]:
        return list(map(self._one_of_each_zone.setdefault, zones, zones))

    def _extend(self, meanings: list[Meaning], instants: list[float], zones: Iterable[tzinfo | None]) -> None:
        self.meanings += meanings
        self._zones += zones
        for column in [self.written] if self.earliest is self.written else [self.written, self.earliest, self.latest]:
            column.fromlist(instants)

    def _with_time(self, moment: date) -> datetime:
        return moment if isinstance(moment, datetime) else datetime.combine(moment, time(), self._times.zone)


@lru_cache(1 << 14)
def _whole_day(day: date, zone: tzinfo | None) -> tuple[float, float]:
    first, after = (datetime.combine(each, time(), zone).timestamp() for each in (day, day + timedelta(1)))
    return first, math.nextafter(after, -math.inf)


def _in_phases(batch: Batch) -> Iterator[Row]:
    """Splits rows into their phases.

    A row with two times is a `start` and a `complete`. Work that is still going on has only the first.
    """
    for row in batch.rows():
        if row.began and phase_of(row.transition) is Phase.COMPLETE:
            row = row._replace(instance=f"row {row.number}")
            yield row._replace(time=row.began, transition="start")
            if not row.time:
                continue
        yield row
