"""The rows of a workflow's own tables, such as bookings, in words."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from gatekit.model.tables import Record
from gatekit.model.workflow import Workflow
from gatekit.serve.board.rendering import label
from gatekit.wording.values import singular, value_text, words


def row_name(table: str, row_id: str) -> str:
    """`crew_bookings-2` is `Crew booking 2`."""
    return f"{label(singular(table))} {row_id.removeprefix(f'{table}-')}"


def field_value(workflow: Workflow, table: str, row: Record, name: str, titles: Mapping[str, str]) -> str:
    """One that is the id of another row is shown as that row's title."""
    declared = workflow.tables[table].fields[name]
    if row.get(name) is None:
        return "none"
    if name.endswith("_id") and str(row[name]) in titles:
        return titles[str(row[name])]
    return words(row[name]) if declared.one_of else value_text(row[name], declared)


def row_values(
    workflow: Workflow, table: str, row: Record, titles: Mapping[str, str], only: Iterable[str] | None = None
) -> str:
    """As in `date 1 Jul 2026, status booked`."""
    names = [name for name in workflow.tables[table].own_fields if name != "case_id"] if only is None else only
    return ", ".join(
        f"{words(name.removesuffix('_id'))} {field_value(workflow, table, row, name, titles)}"
        for name in names
        if row.get(name) is not None
    )


def is_work(workflow: Workflow, table: str, row: Record) -> bool:
    return any(work.claims(row) for work in workflow.work_by_table.get(table, ()))


def out_of_work(workflow: Workflow, table: str, row: Record) -> str:
    """What keeps a row of a table of work from being any, such as `cancelled`. Empty for any other row."""
    if table not in workflow.work_by_table or is_work(workflow, table, row):
        return ""
    excepted = [work.unless for work in workflow.work_by_table[table] if work.unless and work.unless.decides(row)]
    names = [name for name, _ in excepted[0].tests] if excepted else deciding_fields(workflow, table)
    if names == ["status"]:
        return field_value(workflow, table, row, "status", {})
    return f"not work ({row_values(workflow, table, row, {}, names) or 'by what it lacks'})"


def deciding_fields(workflow: Workflow, table: str) -> list[str]:
    """Those that say whether a row is work."""
    patterns = (each for work in workflow.work_by_table.get(table, ()) for each in (work.where, work.unless))
    return [*dict.fromkeys(name for pattern in patterns for name, _ in pattern.tests)]
