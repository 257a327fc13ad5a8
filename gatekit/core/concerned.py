"""Which cases an event concerns. Their histories hold it, refused or not, and a write raises their floors."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from gatekit.core.call import Call
from gatekit.core.events import Event
from gatekit.core.sight import is_shown
from gatekit.model.tools import Tool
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


def cases_touched(call: Call, tool: Tool, event: Event) -> dict[str, None]:
    """Those whose rows a call writes, those that its arguments name, and those whose gate it came to."""
    planned = call.draft.cases
    # A built-in tool names only the rows that it would write. But a case that was refused does not exist.
    if planned and tool.built_in and (event["ok"] or tool.name != "open_case"):
        return planned
    cases = planned if event["ok"] else {}
    for name, table in tool.row_params:
        _add(cases, call, table, event["args"].get(name))
    if tool.effects:
        gates = [each["subject"] for each in event["violations"] if each["rule"] == "gate"]
        for action_id in (*gates, *(start["action"] for start in event["starts"])):
            _add(cases, call, "actions", action_id)
    return cases


def _add(cases: dict[str, None], call: Call, table: str, row_id: object) -> None:
    row = call.draft.base.get(table, row_id) if isinstance(row_id, str) else None
    if row and is_shown(call.draft, table, row) and (case_id := call.workflow.case_of(table, row)):
        cases[case_id] = None


def is_of_case(change: Mapping[str, Any], case_id: str) -> bool:
    """Under whichever workflow made the change."""
    column = "id" if change["table"] == "cases" else "case_id"
    return any(row and row.get(column) == case_id for row in (change["before"], change["after"]))
