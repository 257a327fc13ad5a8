"""Dates and times in cells: what `Calendar` reads, and what only machines and spreadsheets write.

A value becomes a `datetime` in its own offset, or else in the workflow's zone. One with no time becomes a `date`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from itertools import repeat

from gatekit.loading.sheets.remarks import Remarks
from gatekit.model.dates import Calendar
from gatekit.model.problems import Fault, quote
from gatekit.model.text import text_key

DIGITS_AS_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
# `fromisoformat` is quick but lax: it would read Unix milliseconds as a date in 1701. So it gets only these shapes.
_ISO_SHAPE = re.compile(r"0000-00-00[T ]00:00(?::00(?:\.0+)?)?(Z|[+-]00(?::?00)?)?")
_ISO_CLOCK = re.compile(r"\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:z|[+-]\d\d:?\d\d)?")
_COMPACT = re.compile(r"((?:19|20)\d{6})(?:[t ]?(\d{4}(?:\d\d(?:\.\d+)?)?(?:z|[+-]\d\d:?\d\d)?))?")
_NUMBER = re.compile(r"(\d+)(?:[.,](\d+))?")
_DAY_AND_CLOCK = re.compile(r"(.+?)(?:t|,? (?:at )?)(\d\d?:\d\d.*)")
_YEAR_LAST = re.compile(r"(?:[a-z]+\.?,? )?(\d\d?)([-/.])(\d\d?)\2(?:\d\d){1,2}(?!\d)")
_SHORT_YEAR = re.compile(r"(\d\d?([/.])\d\d?\2|\d\d?([-/ ])[a-z]+\3)(\d\d)")
# What some systems write, and the same as others do. These are tried only on a value that cannot be read as it is.
_DIALECTS = [
    (re.compile(written), usual)
    for written, usual in (
        (r"([a-z]+ [a-z]+ \d\d?) (\d\d:\d\d:\d\d(?: \S+)?) (\d{4})", r"\1 \3 \2"),  # C and Java
        (r"(.+[\dz])\[[\w/+-]+\]", r"\1"),  # Java, with the zone's name after its offset
        (r"(.+\d)[- :](\d\d?)\.(\d\d)\.(\d\d(?:[ .].+)?)", r"\1 \2:\3:\4"),  # Oracle and Db2
        (r"(.+\d{4})[ :](\d\d?)\.(\d\d)", r"\1 \2:\3"),
        (r"(.+/\d{4}):(\d\d:.+)", r"\1 \2"),  # web servers
        (r"(.+ \d\d?:\d\d:\d\d):(\d{3} ?[ap]m)", r"\1.\2"),  # SQL Server
        (r"(.+)(?:gmt|utc)([+-])(\d(?::\d\d)?)", r"\1\g<2>0\3"),
        (r"(.+?)[t ]00?:00(?::00)? (\d\d?:\d\d.*)", r"\1 \2"),  # a date stored as midnight, and a column of times
    )
]

_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# Of seconds, milliseconds, microseconds and nanoseconds, since 2001.
_UNIX_DIGITS = (10, 13, 16, 19)


def are_zoned(shapes: Iterable[str], millennia: str) -> bool | None:
    """Whether times have offsets, from their shapes and first digits. None unless all are plain ISO 8601, and agree."""
    zoned = {match and bool(match[1]) for match in map(_ISO_SHAPE.fullmatch, shapes)}
    # A year in the first or last thousand may be out of range, which `read` will say.
    if len(zoned) != 1 or "0" in millennia or "9" in millennia:
        return None
    return zoned.pop()


class Times:
    def __init__(self, calendar: Calendar, column: Callable[[], Iterable[tuple[int, str]]], remarks: Remarks) -> None:
        """`column` reads every numbered value afresh, and is called only if the order of day and month is needed."""
        self.zone = calendar.zone
        self._order, self._settled_by = calendar.order, "'dates' says"
        self._column, self._remarks = column, remarks
        self._day = lru_cache(1 << 15)(self._read_day)
        self._clock = lru_cache(1 << 17)(self._read_clock)

    def read_iso(self, texts: Sequence[str]) -> list[datetime] | None:
        """Reads a column of times all at once, if all are plain ISO 8601 times."""
        lines, width = "\n".join([*texts, ""]), len(texts[0]) + 1
        shapes = lines.encode("ascii", "replace").translate(DIGITS_AS_ZEROS).decode()
        if shapes == shapes[:width] * len(texts):
            distinct, millennia = {shapes[: width - 1]}, lines[::width]
        else:
            distinct, millennia = set(shapes[:-1].split("\n")), min(texts)[:1] + max(texts)[:1]
        if (zoned := are_zoned(distinct, millennia)) is None:
            return None
        try:
            moments = list(map(datetime.fromisoformat, texts))
        except ValueError:
            return None
        if zoned:
            return moments
        return list(map(datetime.combine, moments, map(datetime.time, moments), repeat(self.zone)))

    def read(self, row: int, text: str) -> date:
        try:
            return self._read_any_dialect(text_key(text[:100]))
        except _Unsettled:
            cause = f"{quote(text)} does not say which is the day and which the month, nor does any other row"
            advice = "Give the workflow 'dates: day-first' or 'dates: month-first', or pass --dates."
        except ValueError:
            raise self._unreadable(text) from None
        raise self._remarks.fatal(cause, advice, row)

    def _read_any_dialect(self, key: str) -> date:
        try:
            return self._read_usual(key)
        except ValueError:
            for written, usual in _DIALECTS:
                if match := written.fullmatch(key):
                    return self._read_usual(match.expand(usual))
            raise

    def _read_usual(self, key: str) -> date:
        if parts := _DAY_AND_CLOCK.fullmatch(key):
            return datetime.combine(self._day(parts[1]), self._clock(parts[2]))
        if parts := _COMPACT.fullmatch(key):
            day = date.fromisoformat(parts[1])
            return datetime.combine(day, self._zoned(time.fromisoformat(parts[2].upper()))) if parts[2] else day
        if parts := _NUMBER.fullmatch(key):
            return self._from_number(parts[1], parts[2] or "")
        return self._day(key)

    def _unreadable(self, text: str) -> Fault:
        if self._order and (shown := _order_shown(text_key(text))) and shown != self._order:
            advice = "Write every date the same way, and check 'dates' or --dates."
            return Fault(f"{quote(text)} is {shown}, but {self._settled_by} {self._order}", advice)
        return Fault(f"{quote(text)} is not a date and time that can be read", "Write it as 2026-06-09 14:30:00+01:00.")

    def _read_day(self, key: str) -> date:
        if short := _SHORT_YEAR.fullmatch(key):
            self._remarks.note("Read a two-digit year as the date's last part, from 1969 to 2068.")
            key = f"{short[1]}{19 if int(short[4]) >= 69 else 20}{short[4]}"
        if not self._order and (parts := _YEAR_LAST.match(key)) and int(parts[1]) != int(parts[3]):
            self._settle_order()
        return Calendar(order=self._order or "day-first").read_date(key)

    def _settle_order(self) -> None:
        """Decides whether day or month comes first.

        The first value that can be read only one way decides. Any that disagrees is then a fault.
        """
        for row, text in self._column():
            if order := _order_shown(text_key(text)):
                self._order, self._settled_by = order, f"{quote(text)} in row {row} is"
                self._remarks.note(f"Read dates {order}, because {self._settled_by}.")
                return
        raise _Unsettled

    def _read_clock(self, key: str) -> time:
        if _ISO_CLOCK.fullmatch(key):
            return self._zoned(time.fromisoformat(key.upper()))
        # JavaScript writes "GMT+0100 (CET)", and Go adds the zone's name.
        key = re.sub(r"(?:gmt|utc)?([+-]\d\d(?::?\d\d)?)(?: [a-z]+| \(.*\))?$", r"\1", key)
        return self._zoned(Calendar().read_as_written(f"2000-01-01 {key}").timetz())

    def _zoned(self, clock: time) -> time:
        return clock if clock.tzinfo else clock.replace(tzinfo=self.zone)

    def _from_number(self, whole: str, fraction: str) -> date:
        if len(whole) == 5:
            self._remarks.note("Read numbers as spreadsheet dates, in days from 30 December 1899.")
            # A double holds a date to about a microsecond, and exports keep fewer digits still.
            seconds = round(float(f"0.{fraction}") * 86_400, 3 if len(fraction) > 8 else 0)
            moment = _SPREADSHEET_EPOCH + timedelta(int(whole), seconds)
            return moment.replace(tzinfo=self.zone) if fraction else moment.date()
        if len(whole) not in _UNIX_DIGITS:
            raise ValueError(whole)
        self._remarks.note("Read numbers as Unix times.")
        microseconds = int((whole + fraction).ljust(16, "0")[:16])
        return (_UNIX_EPOCH + timedelta(microseconds=microseconds)).astimezone(self.zone)


class _Unsettled(Exception):
    pass


def _order_shown(key: str) -> str | None:
    if parts := _YEAR_LAST.match(key):
        first, second = int(parts[1]), int(parts[3])
        if 1 <= second <= 12 < first <= 31:
            return "day-first"
        if 1 <= first <= 12 < second <= 31:
            return "month-first"
    return None
