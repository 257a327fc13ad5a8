"""Where a case stands: what blocks it, what will expire, and what work is at risk. The gate gives every answer."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from gatekit.core import gate, views
from gatekit.core.draft import Draft
from gatekit.core.reviews import evidence_ends
from gatekit.core.rows import Row
from gatekit.core.sight import shown as shown_row
from gatekit.core.world import CaseFile
from gatekit.live.storage.journal import UNFINISHED
from gatekit.live.storage.store import Store
from gatekit.live.storage.world import StoredWorld
from gatekit.model.lifecycles import APPROVED, CLOSED, COMPLETED, HALTED
from gatekit.model.tables import OWNER_MARK, Record
from gatekit.model.units import find_unit
from gatekit.model.workflow import Workflow

Json = dict[str, Any]

NO_LINK = "A linked case"
"""The title of a blocker that stands for a link which is empty."""
HIDDEN = "hidden"
"""The status of a blocker that is a linked case which the caller may not see."""
_NAMING = ("id", "kind", "title", "unit", "like")


def standing(view: Draft, world: StoredWorld, case_id: str) -> Json:
    file = view.case_file(case_id)
    actions = [views.action(view, row) for row in file.in_order(view.workflow, "actions")]
    waits_for = dict.fromkeys(row_id for action in actions for row_id in action["blocked_by"])
    return {
        **views.case_summary(view, file.case),
        "owner": file.case.get(OWNER_MARK),
        "actions": actions,
        "blocked_by": [blocker(view, case_id, row_id) for row_id in waits_for],
        "expiries": sorted(_expiries(view, file), key=lambda expiry: expiry["days_left"]),
        "clocks": views.clocks(view, file),
        "at_risk": list(_at_risk(view, world, file)),
    }


def blocker(view: Draft, case_id: str, row_id: str) -> Json:
    """Describes a row that blocks a case's work. It may be a linked case's."""
    for table, show in (("conditions", views.condition), ("actions", views.action)):
        if row := view.get(table, row_id):
            shown = show(view, row)
            about = {name: shown.get(name) for name in ("kind", "title", "status", "reason")}
            about |= {"like": row["like"]} if "like" in row else {}
            return {"id": row_id, "table": table, "case_id": row["case_id"], "unit": row.get("unit"), **about}
    status = case["status"] if (case := shown_row(view, "cases", row_id)) else HIDDEN
    # The gate names a case whose approval is not in doubt only for want of a link.
    lacks_link = status in (APPROVED, HIDDEN) or (status == CLOSED and row_id != case_id)
    about = {"kind": None, "title": NO_LINK if lacks_link else "Approval", "status": status, "reason": None}
    return {"id": row_id, "table": "cases", "case_id": row_id, "unit": None, **about}


def still_needed(workflow: Workflow, file: CaseFile) -> Iterator[Row]:
    """The conditions whose evidence still matters: all but those that were only for work which is now completed."""
    to_do = [action for action in file.actions.values() if action["status"] != COMPLETED]
    if file.actions and not to_do:
        return
    for_work = {kind for action in workflow.actions.values() for kind in action.requires.kinds()}
    for_others = {kind for path in workflow.link_paths for kind in path[-1].needs.kinds()}
    for each in workflow.conditions.values():
        for_others.update(each.after.kinds(), each.evidence.relies_on if each.evidence else ())
    # A unit's action needs only that unit's row of a kind from the same list.
    wanted = {
        (kind, action.get("unit") if workflow.per.get(kind) == workflow.per.get(action["kind"]) else None)
        for action in to_do
        for kind in workflow.actions[action["kind"]].requires.kinds()
    }
    for row in file.conditions.values():
        if row["kind"] not in for_work - for_others or wanted & {(row["kind"], None), (row["kind"], row.get("unit"))}:
            yield row


def _expiries(view: Draft, file: CaseFile) -> Iterator[Json]:
    """When each satisfied condition's evidence runs out, while it is still needed."""
    calendar = view.workflow.calendar
    for row in still_needed(view.workflow, file):
        if ends := evidence_ends(view, row):
            last_day = calendar.day_of(ends - timedelta.resolution) if ends.year < 9999 else None
            if last_day:
                shown = {name: value for name, value in views.condition(view, row).items() if name in _NAMING}
                days_left = (last_day - calendar.day_of(view.now)).days
                yield shown | {"valid_until": last_day.isoformat(), "days_left": days_left}


def _at_risk(view: Draft, world: StoredWorld, file: CaseFile) -> Iterator[Json]:
    """Work that began under an open gate, and that the gate would not let begin now."""
    starts = [
        start
        for table in view.workflow.work_by_table
        for row in world.rows_of_case(table, file.case["id"])
        for start in gate.work_in(view.workflow, table, row)
    ]
    by_action: dict[str, list[gate.WorkStart]] = {}
    for start in starts:
        by_action.setdefault(gate.action_of(view, start)["id"], []).append(start)
    for action in file.in_order(view.workflow, "actions"):
        if action["status"] == COMPLETED:
            continue
        held = [(start, gate.start_blocked_by(start, view, view)) for start in by_action.get(action["id"], ())]
        work = [{"table": s.table, "id": s.row["id"], "row": s.row} for s, blockers in held if blockers]
        if work or (action["status"] == HALTED and not _was_called_off(view, world, file, action)):
            blockers = gate.blocked_by(view.workflow, view, action) + [each for _, ids in held for each in ids]
            shown = views.action(view, action)
            yield {**shown, "blocked_by": list(dict.fromkeys(blockers)), "work": work}


def _was_called_off(view: Draft, world: StoredWorld, file: CaseFile, action: Record) -> bool:
    """For an action with no row that is work: its case has ended, and it had rows, such as a cancelled booking."""
    workflow = view.workflow
    if file.case["status"] not in workflow.case.lifecycle.ended:
        return False
    kind = workflow.actions[action["kind"]]
    units = [
        gate.start_of(workflow, work, row).unit
        for work in kind.work
        for row in world.rows_of_case(work.table, file.case["id"])
        if work.where.decides(row) is not False
    ]
    return any(not kind.per or find_unit(workflow, file.case, kind.per, unit) == action["unit"] for unit in units)


def unfinished_by_case(store: Store) -> dict[str, list[Json]]:
    """The events whose bound work has not reported back, in brief."""
    by_case: dict[str, list[Json]] = {}
    for event in store.marked(UNFINISHED):
        for case_id in event["cases"]:
            brief = {name: event[name] for name in ("seq", "at", "actor", "tool", "args")}
            by_case.setdefault(case_id, []).append(brief)
    return by_case
