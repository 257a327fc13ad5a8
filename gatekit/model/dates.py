"""Dates and times as people write them. Nothing ambiguous is guessed."""

from __future__ import annotations

import re
from calendar import monthrange
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from typing import Any

from gatekit.model import limits
from gatekit.model.problems import Fault, quote
from gatekit.model.text import text_key
from gatekit.model.working_days import WorkingDays

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {spelling: number for number, name in enumerate(_MONTH_NAMES.split(), 1) for spelling in (name, name[:3])} | {
    "sept": 9
}

_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>\d{4})"
_TIME = (
    r"(?:(?:t|,? (?:at )?)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d{1,9}))?)?"
    r" ?(?P<half>am|pm)? ?(?P<zone>z|utc|gmt|[+-]\d\d(?::?[0-5]\d|:[0-5]\d:[0-5]\d)?)?)?\.?"
)
_FORMS = tuple(
    re.compile(_WEEKDAY + form + _TIME, re.ASCII)
    for form in (
        rf"{_YEAR}(?P<mark>[-/. ])(?P<month>\d\d?|[a-z]+)(?P=mark){_DAY}",
        rf"{_DAY}(?: of |[-/. ]*)(?P<month>[a-z]+)[-/., ]*{_YEAR}",
        rf"(?P<month>[a-z]+)[-/. ]+{_DAY}[-/, ]+{_YEAR}",
        rf"(?P<first>\d\d?)(?P<mark>[-/.])(?P<then>\d\d?)(?P=mark){_YEAR}",
    )
)
_WAIT = re.compile(r"(\d{1,5}(?:\.\d+)?) ?(d|days?|h|hours?|m|min|minutes?)", re.ASCII)
# Far enough inside what `datetime` holds that no change of zone or end of day overflows.
YEARS = range(1000, 9999)
"""Limit on the year of a date. The date cannot be read."""
_YEARS_ALLOWED = f"the year must be from {YEARS[0]} to {YEARS[-1]}"
_NEVER = datetime.max.replace(tzinfo=UTC)
_REST_OF_A_SECOND = timedelta(microseconds=999_999)


@dataclass(frozen=True)
class Calendar:
    """A workflow's time zone, its order of day and month, and its working days."""

    zone: tzinfo = UTC
    order: str | None = None
    working_days: WorkingDays = field(default_factory=WorkingDays, compare=False)
    # The last second that was stamped. It is replaced whole, so threads may share it.
    _second: list[tuple[datetime, datetime, str, str]] = field(
        default_factory=lambda: [(_NEVER, _NEVER - timedelta.resolution, "", "")], init=False, repr=False, compare=False
    )

    def read_date(self, text: str) -> date:
        moment = self.read_as_written(text)
        return self._in_range(text, moment).date() if moment.tzinfo else moment.date()

    def read_instant(self, text: str) -> datetime:
        instant = self.instant(self.read_as_written(text))
        self._in_range(text, instant)
        return instant

    def _in_range(self, text: str, moment: datetime) -> datetime:
        """In this zone, where it is stored and from where it must be read again."""
        if (local := moment.astimezone(self.zone)).year not in YEARS:
            raise Fault(f"{quote(text)} is not a real date or time", f"Check it: {_YEARS_ALLOWED}.")
        return local

    def instant(self, moment: date) -> datetime:
        """In UTC, where arithmetic is not bent by summer time. A date is its first moment."""
        if not isinstance(moment, datetime):
            moment = datetime.combine(moment, time())
        return (moment if moment.tzinfo else moment.replace(tzinfo=self.zone)).astimezone(UTC)

    def day_of(self, moment: date) -> date:
        return moment.astimezone(self.zone).date() if isinstance(moment, datetime) else moment

    def on_the_wall(self, moment: date, move: Callable[[Any], Any]) -> Any:
        """Moves a date, or a time as the zone's clocks show it, so that it keeps its time of day when they change."""
        if not isinstance(moment, datetime):
            return move(moment)
        local = moment.astimezone(self.zone)
        moved = move(local)
        # In an hour that comes twice, adding nothing must not lead back to the first.
        return moment if moved == local else moved.replace(fold=0).astimezone(UTC)

    def add_days(self, moment: date, days: timedelta) -> Any:
        return self.on_the_wall(moment, lambda local: local + days if days.days >= 0 else local - abs(days))

    def add_months(self, moment: date, months: int) -> Any:
        """A day that the month lacks becomes its last."""

        def move(local: date) -> date:
            year, month = divmod(local.year * 12 + local.month - 1 + months, 12)
            first = local.replace(year=year, month=month + 1, day=1)
            return first.replace(day=min(local.day, monthrange(year, month + 1)[1]))

        return self.on_the_wall(moment, move)

    def add_working_days(self, moment: date, count: int) -> Any:
        day = self.day_of(moment)
        return self.add_days(moment, self.working_days.after(day, count) - day)

    def end_of(self, last: date) -> datetime:
        """The first instant after `last`, which is a whole day unless it has a time."""
        if last.year >= YEARS.stop:
            return _NEVER
        return self.instant(last + (timedelta.resolution if isinstance(last, datetime) else timedelta(1)))

    def after(self, now: datetime, wait: timedelta) -> datetime:
        """The time once a scenario has waited. The clock stops at the last year that a date can have."""
        last = now.replace(year=YEARS.stop - 1, month=12, day=1)
        if wait >= last - now:
            return max(now, last)
        return max(now, self.add_days(now, wait)) if isinstance(wait, Days) else now + wait

    def stamp(self, instant: datetime) -> str:
        """ISO 8601, in the workflow's zone. `isoformat` costs a tenth of a call, so it is asked once a second."""
        start, end, whole, offset = self._second[0]
        if not start <= instant <= end:
            start = instant.astimezone(UTC).replace(microsecond=0)
            text = start.astimezone(self.zone).isoformat()
            whole, offset = text[:19], text[19:]
            self._second[0] = (start, start + _REST_OF_A_SECOND, whole, offset)
        fraction = instant.microsecond
        return f"{whole}.{str(fraction).zfill(6)}{offset}" if fraction else whole + offset

    def read_as_written(self, text: str) -> datetime:
        """With its own offset, or with none."""
        key = text_key(text) if len(text) <= limits.VALUE_CHARACTERS else ""
        match = next(filter(None, (form.fullmatch(key) for form in _FORMS)), None)
        if match is None:
            raise Fault(f"{quote(text)} is not a date", "Write it as 2026-06-09 or 9 June 2026.")
        parts = match.groupdict()
        if "first" in parts:
            if self.order is None:
                raise Fault(
                    f"{quote(text)} does not say which is the day and which the month",
                    "Write the year first, or give the workflow 'dates: day-first' or 'month-first'.",
                )
            day, month = ("first", "then") if self.order == "day-first" else ("then", "first")
            parts.update(day=parts[day], month=parts[month])
        try:
            return _assemble(parts)
        except ValueError as error:
            raise Fault(f"{quote(text)} is not a real date or time", f"Check it: {error}.") from None


def read_stamp(stamp: str) -> datetime:
    """The instant, in UTC, that `Calendar.stamp` wrote."""
    return datetime.fromisoformat(stamp).astimezone(UTC)


def _assemble(parts: dict[str, str]) -> datetime:
    month = int(parts["month"]) if parts["month"].isdigit() else _MONTHS.get(parts["month"])
    if month is None:
        raise ValueError(f"no month is called {parts['month']!r}")
    if int(parts["year"]) not in YEARS:
        raise ValueError(_YEARS_ALLOWED)
    hour, minute, second = (int(parts[name] or 0) for name in ("hour", "minute", "second"))
    if parts["half"]:
        if not 1 <= hour <= 12:
            raise ValueError("am and pm go with the hours 1 to 12")
        hour = hour % 12 + (12 if parts["half"] == "pm" else 0)
    micro = int((parts["fraction"] or "")[:6].ljust(6, "0"))
    return datetime(int(parts["year"]), month, int(parts["day"]), hour, minute, second, micro, _zone(parts["zone"]))


def _zone(text: str | None) -> tzinfo | None:
    if text is None or text.isalpha():
        return UTC if text else None
    # Before a place took up standard time, its offset had seconds.
    digits = text[1:].replace(":", "").ljust(6, "0")
    offset = timedelta(hours=int(digits[:2]), minutes=int(digits[2:4]), seconds=int(digits[4:]))
    return timezone(-offset if text[0] == "-" else offset)


class Days(timedelta):
    """A wait that keeps the time of day, as `days(n)` does. Any other is exact."""


def read_wait(text: str) -> timedelta:
    match = _WAIT.fullmatch(text_key(text))
    if match is None:
        raise Fault(f"{quote(text)} is not a length of time", "Write it as 30d, 12h or 45m.")
    amount, unit = float(match[1]), match[2][0]
    return Days(amount) if unit == "d" else timedelta(minutes=amount * (60 if unit == "h" else 1))
