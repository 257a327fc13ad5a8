"""A case narrowed to one of its units, such as one plot of a site."""

from __future__ import annotations

from gatekit.live.standing import Json
from gatekit.model.problems import Fault
from gatekit.model.tables import Record
from gatekit.model.units import find_unit, need_unit
from gatekit.model.workflow import Workflow

Unit = tuple[str, str]
"""A list field of the case, and one unit in it."""
_BY_UNIT = ("conditions", "actions", "at_risk", "expiries")


def choose_unit(workflow: Workflow, case: Json, given: str, field: str | None = None) -> Unit:
    """The unit that was `given`, in `field` or else the first list that has it. It may be given as `FIELD=UNIT`.

    Raises `Fault`.
    """
    lists, record = list(dict.fromkeys(workflow.per.values())), _record(case)
    if not lists:
        raise Fault("this workflow has no units", "Ask for the whole case.")
    if field is None:
        field = next((each for each in lists if find_unit(workflow, record, each, given)), None)
    if field is None and given.partition("=")[0] in lists:
        field, _, given = given.partition("=")
    if (field := field or lists[0]) not in lists:
        raise Fault.unknown("list of units", field, lists)
    return field, need_unit(workflow, record, field, given)


def unit_of(workflow: Workflow, row: Record) -> Unit | None:
    """The unit that a condition or action is for, if any."""
    field = workflow.per.get(row["kind"] or row.get("like") or "")
    return (field, row["unit"]) if field and row.get("unit") else None


def narrowed(workflow: Workflow, case: Json, unit: Unit) -> Json:
    """A case as `Reader.at_case` gives it, with only one unit's conditions, actions, clocks and work."""
    own = {name: [row for row in case[name] if unit_of(workflow, row) == unit] for name in _BY_UNIT}
    ids, record = {row["id"] for row in own["conditions"]}, _record(case)
    rows = {}
    for table, works in workflow.work_by_table.items():
        columns = {work.unit for work in works if work.unit and workflow.per.get(work.action) == unit[0]}
        rows[table] = [
            row
            for row in case["rows"].get(table, ())
            if any(find_unit(workflow, record, unit[0], row.get(column)) == unit[1] for column in columns)
        ]
    waits_for = {each for action in own["actions"] + own["at_risk"] for each in action["blocked_by"]}
    return {
        **case,
        **own,
        "rows": rows,
        "clocks": [each for each in case["clocks"] if each["subject"] in ids],
        "blocked_by": [each for each in case["blocked_by"] if each["id"] in waits_for],
    }


def _record(case: Json) -> Record:
    return {**case["fields"], "id": case["id"]}
