"""Which cases an event belongs to, so that a case's history has its refused calls too."""

from __future__ import annotations

from collections.abc import Iterator

from gatekit.live.storage.journal import Entry
from gatekit.live.storage.world import StoredWorld
from gatekit.model.tables import LIFECYCLE_TABLES
from gatekit.model.tools import Tool

_TABLE_OF = {
    "condition_id": "conditions",
    "action_id": "actions",
    "document_id": "documents",
    "question_id": "questions",
}


def row_parameters(tool: Tool) -> Iterator[tuple[str, str]]:
    """Each parameter that an effect takes for a row's id, with that row's table."""
    for effect in tool.effects:
        given = effect.id.expression.text.strip() if effect.id and effect.id.expression else ""
        yield from ((name, effect.table) for name in tool.params if given == f"args.{name}")


def cases_in(event: Entry, world: StoredWorld) -> list[str]:
    """Those whose rows it changed, those that its arguments name, and those whose gate it ran into."""
    cases: dict[str | None, None] = {}
    for change in event["changes"]:
        table = change["table"]
        if table not in LIFECYCLE_TABLES and change["before"]:  # Only such a row can move to another case.
            cases[world.case_of(table, change["before"])] = None
        cases[world.case_of(table, change["after"])] = None
    tool = world.workflow.tools.get(event["tool"])
    if tool and not (tool.built_in and event["ok"] and tool.writes and cases):
        named = [("actions", violation["subject"]) for violation in event["violations"] if violation["rule"] == "gate"]
        for name, value in event["args"].items():
            if name == "case_id" or (name in tool.params and tool.params[name].name == "case"):
                named.append(("cases", value))
            elif name in _TABLE_OF:
                named.append((_TABLE_OF[name], value))
        if tool.effects:
            named += [(table, event["args"].get(name)) for name, table in row_parameters(tool)]
        for table, row_id in named:
            if isinstance(row_id, str) and (found := world.get(table, row_id)):
                cases[world.case_of(table, found)] = None
    return [case_id for case_id in cases if case_id]
