"""Well-formed calls that nobody wrote, for lint's probes and the generator's foils."""

from __future__ import annotations

from datetime import date, datetime
from random import Random
from typing import Any

from gatekit.core.world import View
from gatekit.model.expressions import Actor
from gatekit.model.scenario import AGENT, Step
from gatekit.model.tools import Tool
from gatekit.model.values import Type
from gatekit.model.workflow import Workflow
from gatekit.synthesis.samples import sample_value

_TABLE_NAMED_BY = {
    "document_id": "documents",
    "evidence": "documents",
    "condition_id": "conditions",
    "action_id": "actions",
    "blocks": "actions",
    "question_id": "questions",
}


def tables_named_by(name: str, declared: Type, tool: Tool | None = None) -> tuple[str, ...]:
    """The tables whose ids an argument, or else a column, holds."""
    if declared.name == "case":
        return ("cases",)
    if tool and tool.built_in and name == "subject_id":
        return ("cases", "conditions")
    effects = tool.effects if tool else ()
    by_id = (e.table for e in effects if e.id and e.id.expression and ("args", name) in e.id.expression.reads)
    table = next(by_id, _TABLE_NAMED_BY.get(name))
    return (table,) if table else ()


class Guesser:
    """Makes up the agent's calls, with ids and units from the world."""

    def __init__(self, workflow: Workflow, role: str, world: View, now: datetime, rng: Random | None = None) -> None:
        self._workflow, self._world, self._now, self._rng = workflow, world, now, rng or Random(0)
        self._agent = Actor(AGENT, role)

    def step(self, tool: Tool) -> Step:
        wanted = {name: each for name, each in tool.params.items() if not each.optional or name == "reason"}
        return Step(self._agent, tool=tool.name, args={name: self._value(tool, name, t) for name, t in wanted.items()})

    def any_step(self, tools: list[Tool]) -> Step:
        return self.step(self._rng.choices(tools, [1 if tool.writes else 3 for tool in tools])[0])

    def _value(self, tool: Tool, name: str, declared: Type) -> Any:
        if name in tool.nested:
            return {field: self._value(tool, field, each) for field, each in tool.nested[name].items()}
        if rows := [row for table in tables_named_by(name, declared, tool) for row in self._world.scan(table)]:
            return self._rng.choice(rows)["id"]
        if units := self._units(tool, name, declared):
            return self._rng.choice(units)
        if declared.is_date:
            day = declared.calendar.day_of(self._now).toordinal() + self._rng.randint(3, 12)
            return declared.read(date.fromordinal(min(day, date.max.toordinal() - 800)).isoformat())
        return sample_value(name, declared, self._now, self._rng)

    def _units(self, tool: Tool, name: str, declared: Type) -> list[Any]:
        """The units that the cases have, if the argument names one."""
        workflow = self._workflow
        lists = {*workflow.per.values()} if declared.name == "unit" else set()
        for effect in tool.effects:
            for work in workflow.work_by_table.get(effect.table, ()):
                value = effect.values.get(work.unit or "")
                if value and value.expression and ("args", name) in value.expression.reads:
                    lists.add(workflow.per[work.action])
        units = [unit for field in sorted(lists) for case in self._world.scan("cases") for unit in case[field]]
        return units if declared.name == "integer" else [*map(str, units)]
