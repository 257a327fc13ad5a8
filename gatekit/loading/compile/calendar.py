"""Compiles a workflow's time zone and working days."""

from __future__ import annotations

import functools
import warnings
import zoneinfo
from dataclasses import replace
from datetime import UTC, date, tzinfo

from gatekit.loading.source import Place
from gatekit.loading.workflow_schema import WorkflowSpec
from gatekit.model.dates import Calendar
from gatekit.model.problems import Fault, nearest, quote
from gatekit.model.text import text_key
from gatekit.model.working_days import HOLIDAY_YEARS, WEEKDAYS, WorkingDays

Holidays = frozenset[date]
_FULL_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


def compile_calendar(top: Place, spec: WorkflowSpec, stored: Holidays | None) -> tuple[Calendar, Holidays | None]:
    """With the holidays of the region that it names, if any. `stored` ones are used in place of the package's."""
    calendar, place = Calendar(_zone(top / "timezone", spec.timezone), spec.dates), top / "calendar"
    written, holidays = spec.calendar.holidays, None
    days_off = _dates(place / "closed", spec.calendar.closed, calendar)
    if len(written) == 1 and len(written[0].split()) == 1 and written[0][0].isalpha():
        with (place / "holidays").catching():
            holidays = _holidays_of(written[0]) if stored is None else stored
    else:
        days_off += _dates(place / "holidays", written, calendar)
    weekend = _weekend(place / "weekend", spec.calendar.weekend)
    working = (
        WorkingDays(weekend, days_off)
        if holidays is None
        else WorkingDays(weekend, [*days_off, *holidays], HOLIDAY_YEARS)
    )
    return replace(calendar, working_days=working), holidays


def _zone(place: Place, name: str) -> tzinfo:
    try:
        return UTC if name == "UTC" else zoneinfo.ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        close = nearest(name, sorted(zoneinfo.available_timezones()))
        advice = f"Did you mean {close!r}?" if close else "Use a name such as Europe/London."
        place.report(f"unknown time zone {quote(name)}", advice)
        return UTC


def _dates(place: Place, written: list[str], calendar: Calendar) -> list[date]:
    days = []
    for n, text in enumerate(written):
        with (place / n).catching():
            days.append(calendar.read_date(text))
    return days


def _weekend(place: Place, written: list[str]) -> set[int]:
    numbers = {name: n for names in (WEEKDAYS, _FULL_NAMES) for n, name in enumerate(names)}
    weekend = set()
    for n, name in enumerate(written):
        if text_key(name) in numbers:
            weekend.add(numbers[text_key(name)])
        else:
            (place / n).fault(Fault.unknown("day of the week", name, WEEKDAYS))
    if len(weekend) == len(WEEKDAYS):
        place.report("every day is in the weekend, so no day is worked", "Leave at least one out.")
        return set()
    return weekend


@functools.lru_cache(maxsize=16)
def _holidays_of(region: str) -> Holidays:
    import holidays  # Slow to import, and most workflows name no region.

    country, _, part = region.partition("-")
    known = holidays.list_supported_countries()
    if country.upper() not in known:
        raise Fault(
            f"unknown country {quote(country)}", "Give its ISO 3166 code, as in GB-ENG or FR, or a list of dates."
        )
    parts = {each.upper(): each for each in known[country.upper()]}
    if "-" in region and part.upper() not in parts:
        raise Fault.unknown(f"subdivision of {country.upper()}", part, parts.values())
    with warnings.catch_warnings(action="ignore"):
        return frozenset(holidays.country_holidays(country.upper(), parts.get(part.upper()), HOLIDAY_YEARS))
