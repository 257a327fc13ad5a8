"""Which of a case's rows must settle again. A change to one unit's rows has no bearing on another unit of that list."""

from __future__ import annotations

from collections.abc import Iterable

from gatekit.core.events import Change
from gatekit.core.rows import Row
from gatekit.core.world import CaseFile
from gatekit.model.tables import LIFECYCLE_TABLES
from gatekit.model.units import units_of
from gatekit.model.workflow import Workflow

# Each is a list's name, and a unit in it.
Units = set[tuple[str, str]]


def unit_of(workflow: Workflow, change: Change) -> tuple[str, str] | None:
    row = change["after"]
    field = workflow.per.get(row["kind"]) if change["table"] in ("conditions", "actions") else None
    return (field, row["unit"]) if field else None


def narrow(workflow: Workflow, changes: Iterable[Change]) -> dict[str, Units]:
    """The cases in which these changes are all to units' rows, each with those units."""
    units: dict[str, Units] = {}
    whole = set()
    for change in (change for change in changes if change["table"] in LIFECYCLE_TABLES):
        case_id = change["after"]["id" if change["table"] == "cases" else "case_id"]
        if unit := unit_of(workflow, change):
            units.setdefault(case_id, set()).add(unit)
        else:
            whole.add(case_id)
    return {case_id: each for case_id, each in units.items() if case_id not in whole}


def rows_to_settle(workflow: Workflow, file: CaseFile, table: str, units: Units | None) -> Iterable[Row]:
    """In declared order. Without `units`, all of them."""
    if units is None:
        return file.in_order(workflow, table)
    rows = []
    for kind in workflow.conditions if table == "conditions" else workflow.actions:
        if field := workflow.per.get(kind):
            changed = sorted(unit for name, unit in units if name == field)
            # Units of another list can wait for every unit of this one.
            if {name for name, _ in units} != {field}:
                changed = units_of(file.case, field)
            rows += [file.row(kind, unit) for unit in changed]
        else:
            rows.append(file.row(kind))
    return rows + [file.conditions[key] for key in file.added if table == "conditions"]
