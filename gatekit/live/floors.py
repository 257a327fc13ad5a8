"""Puts cases right after a write was made with a clock that was set in the future."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from gatekit.core.arguments import snapshot
from gatekit.core.call import Call
from gatekit.core.concerned import cases_changed
from gatekit.core.due import changed_due
from gatekit.core.events import Change
from gatekit.core.rows import Row, freeze
from gatekit.core.settling import settle, settle_changes
from gatekit.core.subject import NO_FIELDS
from gatekit.live.engine import Clock, time_source
from gatekit.live.storage.store import Location, Store
from gatekit.live.storage.times import FLOOR_LIFTED, Times
from gatekit.model.dates import read_stamp
from gatekit.model.expressions import Actor
from gatekit.model.lifecycles import Cause
from gatekit.model.problems import Fault
from gatekit.model.tables import MOVING_FIELDS
from gatekit.model.values import Type
from gatekit.model.workflow import Workflow

Json = dict[str, Any]
_PAGE = 500


def lift_floors(db: Location, cases: Sequence[str], actor: Actor, note: str, *, clock: Clock | None = None) -> Json:
    """Brings the floor of each case down to now: of these, or else of all whose floor is later than that.

    Timed moves that were made before they were due are taken back, and a status that was dated in the future is dated
    now. People's decisions stand. Raises `Fault` for an unknown case or a blank note.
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
        lifted = [case_id for case_id in world.floors_after(now) if not named or case_id in named]
        if not lifted:
            return {"lifted": [], "moved": []}
        for case_id in lifted:
            world.set_times(case_id, Times(now, world.due(case_id)))
            for table, row, put_right in _put_right(store, case_id, now):
                call.draft.plan(table, row, put_right)
        planned = [*call.draft.planned.values()]
        settle_changes(call.draft, planned)
        settle(call.draft, dict.fromkeys(lifted, NO_FIELDS))
        changes = call.before.settled + planned + call.draft.settled
        result = {"lifted": lifted, "moved": _moved(changes)}
        event: Any = {"seq": world.seq + 1, "at": call.draft.at, "actor": actor.id, "role": actor.role}
        event |= {"tool": FLOOR_LIFTED, "args": {"cases": lifted, "note": note}, "ok": True, "result": result}
        event |= {"changes": changes, "starts": [], "violations": [], "next_due": changed_due(world, call.draft)}
        world.commit(event, [*(dict.fromkeys(lifted) | cases_changed(workflow, changes))], now)
        store.append(event)
    return result


def _put_right(store: Store, case_id: str, now: datetime) -> Iterator[tuple[str, Row, Row]]:
    workflow, file = store.world.workflow, store.world.case_file(case_id)
    # For each row, what it was before the timed moves that it ends with, if they came too soon.
    earlier: dict[str, Row] = {}
    after = 0
    while events := store.journal.page_of_case(case_id, after, _PAGE):
        after = events[-1]["seq"]
        for change in (
            each for event in events for each in event["changes"] if each["table"] in ("cases", "conditions")
        ):
            if _came_too_soon(workflow, change, now):
                earlier.setdefault(change["id"], freeze(change["before"]))
            elif not (change["table"] == "cases" and change["before"] and _keeps_status(change)):
                earlier.pop(change["id"], None)
    for table in ("cases", "conditions"):
        for row in file.rows(table):
            was = earlier.get(row["id"], row)
            values = {name: was[name] for name in (*MOVING_FIELDS[table], "since")}
            if read_stamp(values["since"]) > now:
                values["since"] = workflow.calendar.stamp(now)
            if (put_right := Row({**row, **values})) != row:
                yield table, row, put_right


def _keeps_status(change: Json) -> bool:
    return bool(change["after"] and change["before"]["status"] == change["after"]["status"])


def _came_too_soon(workflow: Workflow, change: Json, now: datetime) -> bool:
    """Whether it is a move that time may have caused, and is dated after now."""
    if not change["auto"] or read_stamp(change["after"]["since"]) <= now:
        return False
    before, dest = change["before"], change["after"]["status"]
    kind = workflow.case if change["table"] == "cases" else workflow.condition_of(before)
    for move in (move for move in kind.lifecycle.by_itself.get(before["status"], ()) if move.dest == dest):
        cause = move.when or (
            getattr(kind, "applies_if", None) if move.cause in (Cause.APPLIES, Cause.DOES_NOT_APPLY) else None
        )
        if move.cause in (Cause.EVIDENCE_EXPIRES, Cause.EVIDENCE_FAILS) or (cause and cause.turns):
            return True
    return False


def _moved(changes: Sequence[Change]) -> list[Json]:
    """Each row that ends in another status than it had."""
    moved: dict[str, Json] = {}
    for change in changes:
        was = {"id": change["id"], "before": change["before"] and change["before"]["status"]}
        moved.setdefault(change["id"], was)["after"] = change["after"]["status"]
    return [each for each in moved.values() if each["before"] != each["after"]]
