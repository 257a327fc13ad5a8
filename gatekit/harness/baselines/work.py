"""How a workflow's own tools start an action's work, and what an action waits for."""

from __future__ import annotations

import ast
import contextlib
import functools
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from gatekit.model.expressions import Scope
from gatekit.model.problems import Fault
from gatekit.model.requirements import Standing, decide
from gatekit.model.tools import Effect, Tool
from gatekit.model.values import Fields
from gatekit.model.workflow import Work, Workflow
from gatekit.synthesis.solver import Goal, goal


@dataclass(frozen=True, eq=False)
class Booking:
    """A tool that creates a row of an action's work, for the case that one of its arguments names."""

    workflow: Workflow
    tool: Tool
    effect: Effect
    work: Work

    def argument_for(self, field: str | None) -> str | None:
        value = self.effect.values.get(field or "")
        match value and value.expression and value.expression.tree:
            case ast.Attribute(ast.Name("args"), name):
                return name
        return None

    def starts_at(self, scope: Scope) -> datetime | None:
        """When the work would happen, given the scope's arguments. None if its row would not say."""
        if not (value := self.effect.values.get(self.work.at or "")):
            return None
        when = value.expression.run(scope) if value.expression else value.type.load(value.literal)
        return None if when is None else self.workflow.calendar.instant(when)

    def implied(self, case_id: str) -> dict[str, Any]:
        """The arguments that follow from the case and the action."""
        args = {str(self.argument_for("case_id")): case_id}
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
        texts = [check.that.text for check in self.tool.checks]
        for rule in self.workflow.rules:
            if not rule.soft and (rule.tool == self.tool.name or rule.table == self.effect.table):
                texts.append(ast.unparse(_RowAsArguments(self.effect).visit(ast.parse(rule.that.text, mode="eval"))))
        goals = []
        for text in texts:
            with contextlib.suppress(Fault):  # The engine has the last word on what cannot be put that way.
                goals.append(goal(self.workflow, text, tool=self.tool.name))
        return goals


class _RowAsArguments(ast.NodeTransformer):
    def __init__(self, effect: Effect) -> None:
        self._values = effect.values

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if isinstance(node.value, ast.Name) and node.value.id == "row" and (value := self._values.get(node.attr)):
            return value.expression.tree if value.expression else ast.Constant(value.literal)
        return self.generic_visit(node)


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


def still_needed(workflow: Workflow, kind: str, standing_of: Callable[[str], Standing]) -> set[str]:
    """What an action or condition still waits for, through `after` too. Nothing in a group that is met counts."""
    needed: set[str] = set()
    waiting = [kind]
    while waiting:
        for member, standing in decide(workflow.requirements[waiting.pop()], standing_of).unmet.items():
            if not isinstance(member, str):
                continue
            if member not in needed and member in workflow.conditions and standing is Standing.UNMET:
                waiting.append(member)
            needed.add(member)
    return needed
