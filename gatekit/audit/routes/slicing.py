"""The part of a workflow that a suspect call depends on. The search leaves the rest alone."""

from __future__ import annotations

import functools
from dataclasses import dataclass

from gatekit.audit.routes import effects
from gatekit.audit.routes.suspects import ON_CLOCKS, Suspect
from gatekit.audit.routes.ways import waited_for
from gatekit.model.clocks import Clock
from gatekit.model.expressions import Expression
from gatekit.model.tables import LIFECYCLE_TABLES
from gatekit.model.tools import Tool
from gatekit.model.workflow import Workflow

LARGE = 20
"""Limit on the conditions and actions behind a gate that a search opens freely. The gate is opened only at the start of
a witness."""
MOST_WATCHED = 12


@dataclass(frozen=True)
class Slice:
    tables: tuple[str, ...]
    helpers: tuple[Tool, ...]
    """The tools that write those tables, those that create rows first."""
    expressions: tuple[Expression, ...]
    conditions: tuple[str, ...]
    actions: tuple[str, ...]
    clocks: tuple[Clock, ...]

    @classmethod
    def of(cls, workflow: Workflow, suspect: Suspect) -> Slice:
        tools, tables = [workflow.tools[suspect.tool]], {}
        for tool in tools:
            for table in _tables_needed(workflow, tool):
                if table not in tables and table not in LIFECYCLE_TABLES:
                    tables[table] = [each for each in workflow.tools.values() if _reshapes(workflow, each, table)]
                    tools += [writer for writer in tables[table] if writer not in tools]
        helpers = {tool.name: tool for writers in tables.values() for tool in writers}.values()
        expressions = [each for tool in tools for each in effects.expressions_of(workflow, tool.name)]
        named = [suspect.subject, *(each for each in effects.constants(expressions) if isinstance(each, str))]
        started = (kind for tool in tools for kind in effects.actions_started(workflow, tool.name))
        actions = [*(kind for kind in named if kind in workflow.actions), *started]
        if suspect.tool == "complete_action" or (suspect.tool == "attempt_action" and not suspect.subject):
            actions += workflow.actions
        conditions = [kind for kind in named if kind in workflow.conditions]
        clocks = [name for each in expressions for name in sorted(each.clocks)]
        if suspect.operation in ON_CLOCKS:
            clocks.insert(0, suspect.subject)
        elif suspect.tool == "set_clock":
            clocks += workflow.clocks
        conditions += [kind for name in clocks for kind in sorted(workflow.clocks[name].kinds or ())]
        read = any(record == "conditions" for each in expressions for record, _ in each.reads)
        if read or (suspect.operation == "use" and "conditions" in effects.tables_written(workflow, tools[0])):
            writes = effects.writing(tools[0], "conditions")
            conditions += [k for k in workflow.conditions if all(effects.may_hold(each, "kind", k) for each in writes)]
        return cls(
            tuple(tables),
            tuple(sorted(helpers, key=lambda tool: not any(effect.verb == "create" for effect in tool.effects))),
            tuple(expressions),
            tuple(dict.fromkeys(conditions))[:MOST_WATCHED],
            tuple(dict.fromkeys(actions))[:MOST_WATCHED],
            tuple(workflow.clocks[name] for name in dict.fromkeys(clocks)),
        )

    def reads(self, *records: str) -> bool:
        return any(record in records for each in self.expressions for record, _ in each.reads)


@functools.lru_cache(maxsize=1024)
def is_large(workflow: Workflow, kind: str) -> bool:
    return len(waited_for(workflow, workflow.requirements[kind])) > LARGE


def _reshapes(workflow: Workflow, tool: Tool, table: str) -> bool:
    """Whether the tool adds to a table, or changes more in it than dates. The search does not tell dates apart."""
    if tool.built_in:
        return table in effects.tables_written(workflow, tool) and not effects.needs_a_document(tool)
    return any(
        effect.verb == "create" or any(not value.type.is_date for value in effect.values.values())
        for effect in effects.writing(tool, table)
    )


def _tables_needed(workflow: Workflow, tool: Tool) -> list[str]:
    found = [effect.table for effect in tool.effects if effect.verb in ("update", "get")]
    read = {record for each in effects.expressions_of(workflow, tool.name) for record, _ in each.reads}
    own = ["questions"] * (tool.name == "answer") + ["documents"] * effects.needs_a_document(tool)
    return [*found, *own, *(table for table in workflow.tables if table in read)]
