"""Dates and other stored values, as a person writes them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import date, datetime
from typing import Any

from gatekit.model.problems import MOST_NAMED
from gatekit.model.values import Type

_NUMBERED = re.compile(r"(\D*)([0-9]{1,9})")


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


def words(name: str) -> str:
    return name.replace("_", " ")


def singular(field: str) -> str:
    """What one of a list is called: `plots` gives `plot`. A name that is no regular plural stays as it is."""
    name = words(field)
    return re.sub(r"(?:(?<=ss)|(?<=x)|(?<=ch)|(?<=sh))es$|(?<=[^siu])s$", "", re.sub(r"(?<=\w\w)ies$", "y", name))


def ranges(units: Iterable[object]) -> str:
    """As in `1 to 40, 42, B1 to B9`. A long list ends with how many it leaves out."""
    runs: list[list[str]] = []
    for unit in map(str, units):
        if runs and _follows(runs[-1][-1], unit):
            runs[-1].append(unit)
        else:
            runs.append([unit])
    parts = [part for run in runs for part in ([run] if len(run) > 3 else [[unit] for unit in run])]
    named = ", ".join(part[0] if len(part) == 1 else f"{part[0]} to {part[-1]}" for part in parts[:MOST_NAMED])
    left_out = sum(map(len, parts[MOST_NAMED:]))
    return f"{named} and {left_out:,} more" if left_out else named


def _follows(earlier: str, later: str) -> bool:
    one, two = _NUMBERED.fullmatch(earlier), _NUMBERED.fullmatch(later)
    return bool(one and two and one[1] == two[1] and int(one[2]) + 1 == int(two[2]))
