"""Which cases an event concerns. Their histories hold it, refused or not, and a write raises their floors."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from gatekit.core.events import Event
from gatekit.core.world import View
from gatekit.model.workflow import Workflow


def cases_changed(workflow: Workflow, changes: Iterable[Mapping[str, Any]]) -> dict[str, None]:
    """In order. A row that moves from one case to another changes both."""
    cases: dict[str, None] = {}
    for change in changes:
        if column := workflow.tables[change["table"]].case_column:
            for row in (change["before"], change["after"]):
                if row and row[column]:
                    cases[row[column]] = None
    return cases


def cases_named(workflow: Workflow, view: View, event: Event) -> dict[str, None]:
    """Those that its arguments name, and those whose gate it came to."""
    tool = workflow.tools.get(event["tool"])
    if tool is None:
        return {}
    named = [(table, event["args"].get(name)) for name, table in tool.row_params]
    if tool.effects:
        named += [("actions", each["subject"]) for each in event["violations"] if each["rule"] == "gate"]
        named += [("actions", start["action"]) for start in event["starts"]]
    cases: dict[str, None] = {}
    for table, row_id in named:
        if isinstance(row_id, str) and (row := view.get(table, row_id)) and (case_id := workflow.case_of(table, row)):
            cases[case_id] = None
    return cases
