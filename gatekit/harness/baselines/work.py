"""How a workflow's own tools start an action's work, and what an action waits for."""

from __future__ import annotations

import ast
import functools
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from gatekit.core.world import CaseFile
from gatekit.harness.baselines.calls import goals_of
from gatekit.model.expressions import Scope
from gatekit.model.tables import Record
from gatekit.model.tools import Effect, Tool, Value
from gatekit.model.units import rows_of
from gatekit.model.values import Fields
from gatekit.model.workflow import Work, Workflow
from gatekit.synthesis.solver import Goal


def argument_in(value: Value | None) -> str | None:
    """Its name, if the value is just one of the call's arguments."""
    match value and value.expression and value.expression.tree:
        case ast.Attribute(ast.Name("args"), name):
            return name
    return None


@dataclass(frozen=True, eq=False)
class Booking:
    """A tool that creates a row of an action's work, for the case that one of its arguments names."""

    workflow: Workflow
    tool: Tool
    effect: Effect
    work: Work

    def argument_for(self, field: str | None) -> str | None:
        return argument_in(self.effect.values.get(field or ""))

    def starts_at(self, scope: Scope) -> datetime | None:
        """When the work would happen, given the scope's arguments. None if its row would not say."""
        if not (value := self.effect.values.get(self.work.at or "")):
            return None
        when = value.expression.run(scope) if value.expression else value.type.load(value.literal)
        return None if when is None else self.workflow.calendar.instant(when)

    def implied(self, case_id: str, unit: str | None = None) -> dict[str, Any]:
        """The arguments that follow from the case and the action."""
        args: dict[str, Any] = {str(self.argument_for("case_id")): case_id}
        if name := self.argument_for(self.work.unit):
            args[name] = int(unit) if unit and self.tool.params[name].name == "integer" and unit.isdigit() else unit
        for field, test in self.work.where.tests:
            if (name := self.argument_for(field)) and test.operator in ("$eq", "$in"):
                args[name] = test.operand[0] if isinstance(test.operand, list) else test.operand
        return args

    @functools.cached_property
    def details(self) -> Fields:
        """The arguments that whoever asks for the work has to supply."""
        implied = self.implied("")
        wanted = {name: declared for name, declared in self.tool.params.items() if name not in implied}
        return {name: declared for name, declared in wanted.items() if not declared.optional}

    @functools.cached_property
    def goals(self) -> list[Goal]:
        """The tool's checks, and the rules that its call and its row must keep, in terms of `args`."""
        return goals_of(self.workflow, self.tool, [self.effect])


@functools.lru_cache(maxsize=256)
def bookings(workflow: Workflow, action: str, role: str) -> tuple[Booking, ...]:
    found = (
        Booking(workflow, tool, effect, work)
        for work in workflow.actions[action].work
        for tool in workflow.tools.values()
        for effect in tool.effects
        if role in tool.roles and (effect.verb, effect.table) == ("create", work.table)
    )
    return tuple(each for each in found if each.argument_for("case_id") and _can_be_work(each))


def _can_be_work(booking: Booking) -> bool:
    fixed = {name: value.literal for name, value in booking.effect.values.items() if value.expression is None}
    work = booking.work
    if work.unit and not booking.argument_for(work.unit):
        return False
    excepted = work.unless and all(name in fixed and test.holds(fixed[name]) for name, test in work.unless.tests)
    return not excepted and all(test.holds(fixed[name]) for name, test in work.where.tests if name in fixed)


def conditions_behind(workflow: Workflow, kind: str) -> list[str]:
    """The conditions that an action or condition waits for, each after its own. Earlier actions' are left out."""
    found: dict[str, None] = {}

    def visit(waiting: str) -> None:
        for member in workflow.requirements[waiting].kinds():
            if member in workflow.conditions and member not in found:
                visit(member)
                found[member] = None

    visit(kind)
    return list(found)


def rows_behind(workflow: Workflow, file: CaseFile, subject: Record) -> list[Record]:
    """The conditions of its case that a row waits for, each after its own. Earlier actions' are left out."""
    found: dict[str, Record] = {}
    entered = {subject["id"]}

    def visit(waiting: Record) -> None:
        after = workflow.requirements[waiting["kind"]].kinds() if waiting["kind"] else ()
        for kind in (*after, *relied_on_by(workflow, waiting)):
            for row in rows_for(workflow, file, waiting, kind) if kind in workflow.conditions else ():
                if row["id"] not in entered:
                    entered.add(row["id"])
                    visit(row)
                    found[row["id"]] = row

    visit(subject)
    for row in (file.conditions[key] for key in file.added):
        if row["id"] in subject.get("blocked_by", ()):
            visit(row)
            found[row["id"]] = row
    return list(found.values())


def relied_on_by(workflow: Workflow, row: Record) -> list[str]:
    """The kinds of condition whose evidence a row's checks read."""
    evidence = None if row["kind"] in workflow.actions else workflow.condition_of(row).evidence
    return sorted(evidence.relies_on) if evidence else []


def rows_for(workflow: Workflow, file: CaseFile, waiting: Record, kind: str) -> list[Record]:
    """The rows that a kind stands for: that of the waiting row's own unit, or else all."""
    own = workflow.per.get(waiting["kind"] or waiting.get("like") or "")
    if own and own == workflow.per.get(kind):
        return [file.row(kind, waiting["unit"])]
    return [file.row(*each) for each in rows_of(workflow, file.case, [kind])]
