"""Plans the opening and amending of a case, with the rows for its units and the checks on its links."""

from __future__ import annotations

from typing import Any

from gatekit.core import gate
from gatekit.core.call import Call
from gatekit.core.rows import NO_ITEMS, Items, Row
from gatekit.model.lifecycles import BLOCKED, COMPLETED, HALTED, OPEN, RELEASED, SUBMITTED
from gatekit.model.problems import Fault, listed, quote
from gatekit.model.tables import APPROVED_MARK, CASES_BY_REFERENCE, DROPPED_MARK, STARTED_MARK, Record
from gatekit.model.text import reference_key
from gatekit.model.units import check_units, find_unit, item_type, need_unit, row_key, units_of
from gatekit.model.values import Type


def open_case(call: Call, case_id: str, fields: Record, ids: Record) -> None:
    workflow = call.workflow
    if not (key := reference_key(case_id)):
        raise Fault(f"{quote(case_id)} is not a case id", "A case id has letters or digits.")
    if same := call.draft.find(CASES_BY_REFERENCE, (key,)):
        cause = f"the case {quote(same[0]['id'])} already has that reference"
        raise Fault(cause, "Choose an id that differs in a letter or digit.")
    for field in dict.fromkeys(workflow.per.values()) if workflow.per else ():
        check_units(workflow, field, fields.get(field))
    case = call.create("cases", {"status": SUBMITTED.text, **fields, "since": call.draft.at}, case_id)
    for table, kinds in (("conditions", workflow.conditions), ("actions", workflow.actions)):
        for kind in kinds:
            if kind in workflow.per:
                for unit in units_of(case, workflow.per[kind]):
                    _add_unit_row(call, table, case_id, kind, unit)
            else:
                call.create(table, new_row(table, case_id, kind, call.draft.at), ids.get(kind) or f"{case_id}:{kind}")


def new_row(table: str, case_id: str, kind: str | None, at: str) -> dict[str, Any]:
    """The columns of a new condition or action, apart from its id."""
    if table == "actions":
        return {"case_id": case_id, "kind": kind, "status": BLOCKED.text}
    return {
        "case_id": case_id,
        "kind": kind,
        "status": OPEN.text,
        "reason": None,
        "evidence": NO_ITEMS,
        "note": None,
        "since": at,
    }


def _add_unit_row(call: Call, table: str, case_id: str, kind: str, unit: str) -> None:
    row_id = Type("id").read(f"{case_id}:{row_key(kind, unit)}")
    values = new_row(table, case_id, kind, call.draft.at) | {"unit": unit}
    if (dropped := call.draft.get(table, row_id)) and DROPPED_MARK in dropped and dropped["case_id"] == case_id:
        call.draft.plan(table, dropped, Row(id=row_id, **values))  # A unit that comes back starts afresh.
    else:
        call.create(table, values, row_id)


def amend_case(call: Call, case: Row, values: Record, *, dropping: bool = False) -> Row:
    """Every change to a case's fields comes this way. Only `dropping` may take a unit from one that was approved."""
    workflow, values = call.workflow, dict(values)
    lists = [field for field in dict.fromkeys(workflow.per.values()) if field in values]
    for field in lists:
        check_units(workflow, field, values[field])
        # A unit that is there already keeps its spelling, which is in its rows' ids.
        key = item_type(workflow, field).key
        known = {key(unit): unit for unit in case.get(field) or ()}
        values[field] = Items(known.get(key(unit), unit) for unit in values[field])
    if changed := [link for link in workflow.links if values.get(link) not in (None, case.get(link))]:
        _check_no_cycle(call, case["id"], [values[link] for link in changed])
    amended = call.update("cases", case, values)
    for field in lists:
        old, new = (dict.fromkeys(units_of(each, field)) for each in (case, amended))
        if (gone := [unit for unit in old if unit not in new]) and APPROVED_MARK in case and not dropping:
            cause = f"{case['id']} has been approved, so an amendment cannot remove {listed(gone[:10])} from {field}"
            raise Fault(cause, "Give the whole list with any new units, or use drop_unit.")
        _change_units(call, case["id"], field, [unit for unit in new if unit not in old], gone)
    return amended


def _change_units(call: Call, case_id: str, field: str, added: list[str], gone: list[str]) -> None:
    for kind in (kind for kind, per in call.workflow.per.items() if per == field):
        table = "actions" if kind in call.workflow.actions else "conditions"
        for unit in gone:
            # Rows are never deleted. This one leaves the case's file, and no status test matches it again.
            call.update(table, call.draft.case_file(case_id).row(kind, unit), {"status": "dropped", DROPPED_MARK: True})
        for unit in added:
            _add_unit_row(call, table, case_id, kind, unit)


def drop_unit(call: Call, case: Row, field: str, given: str) -> None:
    workflow, file = call.workflow, call.draft.case_file(case["id"])
    unit = need_unit(workflow, case, field, given)
    for action in (action for action in workflow.actions.values() if action.per == field):
        row = file.row(action.kind, unit)
        started = [row["id"]] if row["status"] in (RELEASED, HALTED, COMPLETED) or STARTED_MARK in row else []
        for work in action.work:
            assert work.by_case is not None
            rows = call.draft.find(work.by_case, work.by_case.keys({"case_id": case["id"]})[0])
            starts = (gate.start_of(workflow, work, each) for each in rows if work.claims(each))
            started += [each.row["id"] for each in starts if find_unit(workflow, case, field, each.unit) == unit]
        if started:
            raise Fault(
                f"work has started on {quote(unit)}: see {listed(started)}", "Only a unit with none can be dropped."
            )
    amend_case(call, case, {field: [each for each in case[field] if str(each) != unit]}, dropping=True)


def _check_no_cycle(call: Call, case_id: str, linked: list[str]) -> None:
    came_from = dict.fromkeys(linked, case_id)
    waiting = [*came_from]
    while waiting and case_id not in came_from:
        case = call.row("cases", here := waiting.pop())
        for onward in filter(None, (case.get(link) for link in call.workflow.links)):
            if onward not in came_from:
                came_from[onward] = here
                waiting.append(onward)
    if case_id in came_from:
        cycle = [case_id, came_from[case_id]]
        while cycle[-1] != case_id:
            cycle.append(came_from[cycle[-1]])
        shown = " -> ".join(cycle[::-1] if len(cycle) <= 10 else [*cycle[:-6:-1], "...", case_id])
        raise Fault(f"the link would make a case wait for itself: {shown}", "Link it to another case.")
