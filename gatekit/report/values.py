"""Dates and other stored values, as a person writes them."""

from __future__ import annotations

from datetime import date, datetime
from typing import Any

from gatekit.model.values import Type
from gatekit.report.units import ranges


def day_text(stamp: str) -> str:
    day = date.fromisoformat(stamp[:10])
    return f"{day.day} {day:%b} {day.year}"


def moment_text(stamp: str) -> str:
    return f"{day_text(stamp)}, {datetime.fromisoformat(stamp):%H:%M}"


def value_text(value: Any, declared: Type) -> str:
    if value is None:
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if declared.of:
        return ranges(value_text(each, declared.of) for each in value) or "–"
    return {"date": day_text, "datetime": moment_text}.get(declared.name, declared.show)(value)
