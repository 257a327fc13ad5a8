"""Units: the plots, phases or other parts of a case that each have conditions and actions of their own.

The case lists them in a field. A row holds its unit as text, spelt as it is in that list.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from gatekit.model.problems import Fault, quote
from gatekit.model.tables import Record
from gatekit.model.values import Type
from gatekit.model.workflow import Workflow


def units_of(case: Record, field: str) -> list[str]:
    return [str(unit) for unit in case.get(field) or ()]


def row_key(kind: str, unit: str | None) -> str:
    """What follows the case's id in a row's usual id. A case's file holds the row under it too."""
    return kind if unit is None else f"{kind}:{unit}"


def rows_of(workflow: Workflow, case: Record, kinds: Iterable[str]) -> Iterator[tuple[str, str | None]]:
    """The kind and unit of each row that a case has of these kinds, in order."""
    for kind in kinds:
        if field := workflow.per.get(kind):
            yield from ((kind, unit) for unit in units_of(case, field))
        else:
            yield kind, None


def find_unit(workflow: Workflow, case: Record, field: str, given: object) -> str | None:
    """The case's own spelling of a unit. None if it has no such unit."""
    units, item = case.get(field) or (), item_type(workflow, field)
    if given is None or given in units:
        return None if given is None else str(given)
    try:
        key = item.key(item.read(str(given)))
    except Fault:
        return None
    return next((str(unit) for unit in units if item.key(unit) == key), None)


def need_unit(workflow: Workflow, case: Record, field: str, given: object) -> str:
    if (unit := find_unit(workflow, case, field, given)) is None:
        units = units_of(case, field)
        some = ", ".join(units[:10]) + ", ..." * (len(units) > 10)
        cause = "no unit is given" if given is None else f"{case['id']} has no {quote(str(given))} in {field}"
        raise Fault(cause, f"Give one of its {field}: {some}.")
    return unit


def check_units(workflow: Workflow, field: str, units: Iterable[object] | None) -> None:
    item, seen = item_type(workflow, field), set()
    for unit in units or ():
        try:
            Type("id").read(str(unit))
        except Fault:
            advice = "A unit is short, visible text with no space at either end."
            raise Fault(f"{field}: {quote(unit)} cannot be a unit", advice) from None
        if (key := item.key(unit)) in seen:
            raise Fault(f"{field}: {quote(unit)} is listed twice", "List each unit once.")
        seen.add(key)
    if not seen:
        raise Fault(f"{field}: the list is empty", "A case needs at least one unit.")


def item_type(workflow: Workflow, field: str) -> Type:
    item = workflow.case.fields[field].of
    assert item is not None
    return item
