"""Lengths of time. Days and hours are `timedelta`s. Months and working days are whole numbers, and mix with nothing."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from datetime import date, timedelta
from typing import Any

from gatekit.model.dates import Calendar
from gatekit.model.values import Type

# A date plus hours has a time. A date plus any other length is a date.
DAYS, HOURS, MONTHS, WORKING_DAYS = Type("days"), Type("hours"), Type("months"), Type("working days")
LENGTHS = frozenset(each.name for each in (DAYS, HOURS, MONTHS, WORKING_DAYS))


def whole(number: float) -> int:
    if number != int(number):
        raise ValueError("only whole months and working days can be counted")
    return int(number)


# Each function that makes a length: the unit of a quantity that it takes, what it does, and what it gives.
MAKERS: Mapping[str, tuple[str, Callable[[Any], Any], Type]] = {
    "hours": ("hours", timedelta(hours=1).__mul__, HOURS),
    "days": ("days", timedelta(days=1).__mul__, DAYS),
    "weeks": ("weeks", timedelta(weeks=1).__mul__, DAYS),
    "months": ("months", whole, MONTHS),
    "years": ("years", lambda years: whole(years * 12), MONTHS),
    "working_days": ("days", whole, WORKING_DAYS),
}


def is_whole(maker: str, amount: float) -> bool:
    """False for a part of a month or of a working day, which cannot be counted."""
    _, make, result = MAKERS[maker]
    try:
        return result in (DAYS, HOURS) or make(amount) is not None
    except (ArithmeticError, ValueError):
        return False


def adder(calendar: Calendar, length: Type) -> Callable[[date, Any], Any]:
    """What adds a length of this type, which may be negative, to a date or time."""
    adders: dict[str, Callable[[Any, Any], Any]] = {
        HOURS.name: lambda moment, hours: calendar.instant(moment) + hours,
        DAYS.name: calendar.add_days,
        MONTHS.name: calendar.add_months,
        WORKING_DAYS.name: calendar.add_working_days,
    }
    return adders[length.name]
