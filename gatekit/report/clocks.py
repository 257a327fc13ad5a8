"""Clocks in words: how one stands, and what a change to a row did to its clocks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from gatekit.model.clocks import ClockState
from gatekit.model.tables import CLOCKS_MARK, Record
from gatekit.report.tones import Tone


def clock_state(clock: Record) -> str:
    """Of a clock as `get_case` lists it."""
    if clock["started"] is None:
        return "not started"
    if not clock["overdue"]:
        return str(clock["state"])
    return "overdue" if clock["state"] == ClockState.RUNNING else f"{clock['state']}, overdue"


def clock_tone(clock: Record) -> Tone:
    if clock["state"] == ClockState.STOPPED:
        return "plain"
    return "bad" if clock["overdue"] else "warn" if clock["state"] == ClockState.PAUSED else "action"


def earliest(clocks: Iterable[Record]) -> list[tuple[Record, int]]:
    """Of the clocks that have a date to meet: for each name and state, the first due and how many there are."""
    live = [each for each in clocks if each["state"] != ClockState.STOPPED and each["due"]]
    sizes = Counter((each["clock"], clock_state(each)) for each in live)
    first: dict[tuple[str, str], Record] = {}
    for each in sorted(live, key=lambda each: each["due"]):
        first.setdefault((each["clock"], clock_state(each)), each)
    return [(each, sizes[key]) for key, each in first.items()]


def clock_changes(before: Record | None, after: Record) -> Iterator[tuple[str, str]]:
    """Each clock's name, with what happened to it, such as `paused`."""
    for name, new in after.get(CLOCKS_MARK, {}).items():
        old = (before or {}).get(CLOCKS_MARK, {}).get(name)
        if new == old:
            continue
        if old is None or "stopped" in old or old["first_ran"] != new["first_ran"]:
            yield name, "started" if old is None else "started afresh"
            old = {}
        if "agreed" in new and new["agreed"] != old.get("agreed"):
            yield name, f"extended to {new['agreed']['due']}"
        if "stopped" in new:
            yield name, "stopped"
        elif ("paused" in new) != ("paused" in old):
            yield name, "paused" if "paused" in new else "resumed"
