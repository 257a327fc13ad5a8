"""Journals the moves that time has made, as the next write on each case would have."""

from __future__ import annotations

from datetime import datetime
from typing import Any

from gatekit.core.concerned import cases_changed
from gatekit.core.due import changed_due
from gatekit.core.present import present
from gatekit.live.engine import Clock, time_source
from gatekit.live.notices.turns import Turn
from gatekit.live.storage.database import Damaged
from gatekit.live.storage.journal import Entry
from gatekit.live.storage.store import Store
from gatekit.live.storage.times import TIME_PASSED

_CASES_AT_ONCE = 50


def tick_event(store: Store, tool: str, args: dict[str, Any], now: datetime) -> Entry:
    event = {"seq": store.world.seq + 1, "at": store.world.workflow.calendar.stamp(now), "actor": "gatekit"}
    event |= {"role": "clock", "tool": tool, "args": args, "ok": True, "result": None}
    return event | {"changes": [], "starts": [], "violations": []}


def journal_moves(store: Store, clock: Clock | None, turn: Turn, damaged: dict[str, str]) -> int:
    """Gives the number of moves. A case that cannot be read is put in `damaged`, with the cause, and passed over."""
    moves = 0
    while turn.wait():
        with store.reading:
            if not _due(store, time_source(store.world.workflow, clock)(), damaged):
                break
        with store.writing, turn:
            now = time_source(store.world.workflow, clock)()
            for case_id in _due(store, now, damaged):
                try:
                    event = _caught_up(store, case_id, now)
                except Damaged as damage:
                    damaged[case_id] = str(damage)
                    continue
                if event:
                    moved = cases_changed(store.world.workflow, event["changes"])
                    # Even a case that did not move gets a floor, by which a wrong clock's work is found again.
                    store.world.commit(event, [*(dict.fromkeys(event["next_due"]) | moved)], now)
                    store.append(event)
                    moves += sum(each["before"]["status"] != each["after"]["status"] for each in event["changes"])
                if turn.is_over:
                    break
    return moves


def _due(store: Store, now: datetime, damaged: dict[str, str]) -> list[str]:
    return [each for each in store.world.due_by(now, _CASES_AT_ONCE + len(damaged)) if each not in damaged]


def _caught_up(store: Store, case_id: str, now: datetime) -> Any:
    """The event that brings a case up to now. None if it has already caught up, with one that it is linked to."""
    world = store.world
    if (due := world.due(case_id)) is None or due > now:
        return None
    view = present(world, world.workflow, now)
    view.case_file(case_id)
    if (later := view.due(case_id)) and later <= now:
        raise Damaged(store.database.name, f"the due time of the case {case_id} is wrong")
    event = tick_event(store, TIME_PASSED, {"case_id": case_id}, now)
    return event | {"changes": view.settled, "next_due": changed_due(world, view)}
