"""Working days: every day that is neither in the weekend nor a day off."""

from __future__ import annotations

import bisect
from collections.abc import Iterable
from datetime import date

WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
HOLIDAY_YEARS = range(1970, 2101)
"""A region's holidays are resolved for these years. A sum outside them is unknown."""


class WorkingDays:
    """`weekend` numbers Monday as 0. Each method raises `ValueError` for a day outside `years`."""

    def __init__(self, weekend: Iterable[int] = (5, 6), days_off: Iterable[date] = (), years: range = range(1, 10_000)):
        self.weekend = frozenset(weekend)
        self._years = years
        self._days_off = sorted({day.toordinal() for day in days_off if day.weekday() not in self.weekend})
        # How many of the first n days of a week are worked.
        self._worked = [sum(day not in self.weekend for day in range(n)) for n in range(8)]

    @property
    def days_off(self) -> list[date]:
        """In order, less those that fall in the weekend."""
        return [date.fromordinal(day) for day in self._days_off]

    def includes(self, day: date) -> bool:
        return self._count_to(self._known(day)) > self._count_to(day.toordinal() - 1)

    def between(self, start: date, end: date) -> int:
        """The working days after `start`, up to and including `end`. There are none if `end` is the earlier."""
        return max(0, self._count_to(self._known(end)) - self._count_to(self._known(start)))

    def after(self, start: date, count: int) -> date:
        """The nth working day after `start`, or before it for a negative count. `start` itself never counts."""
        ordinal = self._known(start)
        if count == 0:
            return start
        wanted = self._count_to(ordinal) + count if count > 0 else self._count_to(ordinal - 1) + count + 1
        reach = 7 * (abs(count) + len(self._days_off) + 1)
        days = range(ordinal - reach, ordinal + reach)
        found = date.fromordinal(days[bisect.bisect_left(days, wanted, key=self._count_to)])
        return date.fromordinal(self._known(found))

    def _count_to(self, ordinal: int) -> int:
        """The working days from the year 1, which began on a Monday, up to and including this one."""
        weeks, days = divmod(ordinal, 7)
        return weeks * self._worked[7] + self._worked[days] - bisect.bisect_right(self._days_off, ordinal)

    def _known(self, day: date) -> int:
        if day.year not in self._years:
            raise ValueError(f"the holidays of {day.year} are not known")
        return day.toordinal()
