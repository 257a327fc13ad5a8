"""Puts cases right after a write was made with a clock that was set in the future."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from gatekit.core.arguments import snapshot
from gatekit.core.call import Call
from gatekit.core.concerned import cases_changed
from gatekit.core.dependants import changed_keys, watches_of
from gatekit.core.due import changed_due
from gatekit.core.events import Change, time_of
from gatekit.core.rows import Row, freeze
from gatekit.core.settling import settle, settle_changes
from gatekit.core.subject import NO_FIELDS
from gatekit.live.engine import Clock, time_source
from gatekit.live.standing import Json
from gatekit.live.storage.store import Location, Store
from gatekit.live.storage.times import FLOOR_LIFTED, TIME_PASSED, Times
from gatekit.live.storage.world import StoredWorld
from gatekit.model.clocks import no_later_than
from gatekit.model.dates import read_stamp
from gatekit.model.expressions import Actor
from gatekit.model.lifecycles import APPROVED, NOT_APPLICABLE
from gatekit.model.problems import Fault
from gatekit.model.tables import CLOCKS_MARK, MOVING_FIELDS, Record
from gatekit.model.values import Type


def lift_floors(db: Location, cases: Sequence[str], actor: Actor, note: str, *, clock: Clock | None = None) -> Json:
    """Brings the floor of each case down to now: of these and those linked to them, or else of all that need it.

    Raises `Fault` for an unknown case or a blank note.
    """
    if fault := snapshot({"note": note})[1]:
        raise fault
    if not note.strip():
        raise Fault("lifting a floor needs a note", "Say what was wrong with the clock.")
    with contextlib.closing(Store(db)) as store, store.writing:
        world, workflow = store.world, store.world.workflow
        now = time_source(workflow, clock)()
        call = Call(world, workflow, now, actor)
        named = {call.need("cases", Type("id").read(case_id))["id"] for case_id in cases}
        ahead = world.floors_after(now)
        wanted = _linked(world, named, both_ways=True) if named else set(ahead)
        lifted = [case_id for case_id in ahead if case_id in wanted]
        if not lifted:
            return {"lifted": [], "moved": []}
        history, affected = _History(store, now), _linked(world, lifted, both_ways=False)
        for case_id in lifted:
            world.set_times(case_id, Times(now, world.due(case_id)))
        for case_id in sorted(affected):
            file = call.draft.case_file(case_id)
            rows = [("cases", file.case), *(("conditions", row) for row in file.conditions.values())]
            for table, row in rows:
                if (put_right := history.put_right(table, row)) != row:
                    call.draft.plan(table, row, put_right)
        planned = [*call.draft.planned.values()]
        settle_changes(call.draft, planned)
        settle(call.draft, dict.fromkeys(affected, NO_FIELDS))
        changes = call.before.settled + planned + call.draft.settled
        result = {"lifted": lifted, "moved": _moved(changes)}
        event: Any = {"seq": world.seq + 1, "at": call.draft.at, "actor": actor.id, "role": actor.role}
        event |= {"tool": FLOOR_LIFTED, "args": {"cases": lifted, "note": note}, "ok": True}
        event |= {"result": result | {"all": lifted == ahead}}
        event |= {"changes": changes, "starts": [], "violations": [], "next_due": changed_due(world, call.draft)}
        world.commit(event, [*(dict.fromkeys(lifted) | cases_changed(workflow, changes))], now)
        store.append(event)
    return result


def _linked(world: StoredWorld, cases: Iterable[str], *, both_ways: bool) -> set[str]:
    """These cases and all that read them, however indirectly. With `both_ways`, all that they read as well."""
    watches = [watch for each in watches_of(world.workflow).values() for watch in each if watch.can_move]
    found, followed = set(cases), set()
    waiting = [*found]
    while waiting:
        file, others = world.case_file(waiting.pop()), set[str]()
        for watch in watches:
            for key in {key for row in file.rows(watch.table) for key in watch.rows.keys(row)}:
                if (watch, key) not in followed:
                    followed.add((watch, key))
                    others.update(watch.readers(world, key))
            if both_ways and watch.is_keyed:
                others.update(watch.cases_read(world, file))
        waiting += others - found
        found |= others
    return found


class _History:
    """What has happened since the first write that is dated after now, and how much of it can be taken back.

    When in doubt the gate stays shut. A move by itself towards an open gate is always taken back, and is made again
    if its cause holds. Any other is taken back only if time alone made it, and nothing that it rests on was written.
    """

    def __init__(self, store: Store, now: datetime) -> None:
        self._workflow, self._now = store.world.workflow, now
        # For each row, the moves by itself that it ends with, oldest first, and whether time alone made each.
        self._moves: dict[str, list[tuple[Json, bool]]] = {}
        self._disturbed: set[str] = set()
        self._amended: dict[str, set[str]] = {}
        is_wrong = False
        for event in store.journal.events():
            if event["tool"] == FLOOR_LIFTED and event["ok"] and event["result"]["all"]:
                self._moves, self._disturbed, self._amended, is_wrong = {}, set(), {}, False
            elif is_wrong := is_wrong or (time_of(event) > now and bool(event["changes"])):
                for change in event["changes"]:
                    self._note(store.world, event, change)

    def _note(self, world: StoredWorld, event: Json, change: Json) -> None:
        table, before, after = change["table"], change["before"], change["after"]
        by_time = "due" in change and (read_stamp(change["due"]) < time_of(event) or event["tool"] == TIME_PASSED)
        if after and table in self._workflow.tables and not by_time:
            for watch, key in changed_keys(self._workflow, table, before, after):
                self._disturbed.update(watch.readers(world, key))
        if table not in ("cases", "conditions") or not before or not after:
            return
        if change["auto"]:
            if before["status"] != after["status"]:
                self._moves.setdefault(change["id"], []).append((change, by_time))
        elif table == "conditions" or before["status"] != after["status"]:
            self._moves.pop(change["id"], None)
        else:
            self._amended.setdefault(change["id"], set()).update(
                name for name in after if before.get(name) != after[name]
            )

    def put_right(self, table: str, row: Row) -> Row:
        was: Record = row
        for change, by_time in reversed(self._moves.get(row["id"], ())):
            dest = change["after"]["status"]
            opens = dest == APPROVED if table == "cases" else dest in self._workflow.cleared
            if dest == NOT_APPLICABLE and (applies_if := self._workflow.condition_of(row).applies_if):
                opens = bool(applies_if.turns or applies_if.lookups)  # Otherwise the case's own fields lifted it.
            too_soon = by_time and read_stamp(change["due"]) > self._now and not self._may_hide_a_write(table, row)
            if dest != was["status"] or not (opens or too_soon):
                break
            was = change["before"]
        values = {name: was[name] for name in (*MOVING_FIELDS[table], "since")}
        if read_stamp(values["since"]) > self._now:
            values["since"] = self._workflow.calendar.stamp(self._now)
        if CLOCKS_MARK in row:
            today = self._workflow.calendar.day_of(self._now)
            kept = was.get(CLOCKS_MARK, {})
            values[CLOCKS_MARK] = freeze({name: no_later_than(each, today) for name, each in kept.items()})
        return Row({**row, **values})

    def _may_hide_a_write(self, table: str, row: Row) -> bool:
        """A row that has expired does not notice a write that would have reopened it."""
        workflow, case_id = self._workflow, row["id" if table == "cases" else "case_id"]
        kind = workflow.case if table == "cases" else workflow.condition_of(row)
        expressions = [expression for owner, expression in workflow.settled_by if owner is kind]
        # A clock's dates are worked out from fields too.
        clocks = [workflow.clocks[name] for expression in expressions for name in expression.clocks]
        expressions += [each for clock in clocks for each in (clock.allow, clock.start) if each]
        amended = self._amended.get(case_id, set())
        return any(
            (each.lookups and case_id in self._disturbed) or amended & each.fields_of("case") for each in expressions
        )


def _moved(changes: Sequence[Change]) -> list[Json]:
    """Each row that ends in another status than it had."""
    moved: dict[str, Json] = {}
    for change in changes:
        was = {"id": change["id"], "before": change["before"] and change["before"]["status"]}
        moved.setdefault(change["id"], was)["after"] = change["after"]["status"]
    return [each for each in moved.values() if each["before"] != each["after"]]
