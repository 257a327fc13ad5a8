"""What a call to one of the workflow's own tools has to meet, in terms of its arguments."""

from __future__ import annotations

import ast
import contextlib
import functools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from gatekit.model.expressions import Expression
from gatekit.model.expressions.syntax import syntax_tree
from gatekit.model.problems import Fault
from gatekit.model.tools import Effect, Tool, case_parameter
from gatekit.model.values import Fields
from gatekit.model.workflow import Workflow
from gatekit.synthesis.solver import Goal, goal


def calls_function(expression: Expression, *names: str) -> bool:
    called = (node.func for node in ast.walk(expression.tree) if isinstance(node, ast.Call))
    return any(isinstance(each, ast.Name) and each.id in names for each in called)


def counts_working_days(expression: Expression) -> bool:
    return calls_function(expression, "working_days", "working_days_between")


def is_a_deadline(expression: Expression) -> bool:
    return bool(expression.clocks) or counts_working_days(expression)


def goals_of(workflow: Workflow, tool: Tool, effects: Iterable[Effect]) -> list[Goal]:
    """The tool's checks, and the rules that its call and these effects' rows must keep."""
    texts, created = [check.that.text for check in tool.checks], list(effects)
    for rule in (rule for rule in workflow.rules if not rule.soft):
        texts += [rule.that.text] * (rule.tool == tool.name)
        for effect in (each for each in created if rule.table == each.table):
            texts.append(ast.unparse(_RowAsArguments(effect).visit(syntax_tree(rule.that.text))))
    goals = []
    for text in texts:
        with contextlib.suppress(Fault):  # The engine has the last word on what cannot be put that way.
            goals.append(goal(workflow, text, tool=tool.name))
    return goals


class _RowAsArguments(ast.NodeTransformer):
    def __init__(self, effect: Effect) -> None:
        self._values = effect.values

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if isinstance(node.value, ast.Name) and node.value.id == "row" and (value := self._values.get(node.attr)):
            return value.expression.tree if value.expression else ast.Constant(value.literal)
        return self.generic_visit(node)


@dataclass(frozen=True, eq=False)
class TimedTool:
    """A tool that starts no work, and that a clock or a count of working days allows or forbids."""

    tool: Tool
    about: str
    """The argument that names its case or condition."""
    goals: list[Goal]

    @property
    def details(self) -> Fields:
        """The arguments that whoever asks for it has to supply."""
        return {name: each for name, each in self.tool.params.items() if name != self.about and not each.optional}

    def implied(self, row_id: str) -> dict[str, Any]:
        return {self.about: row_id}


@functools.lru_cache(maxsize=64)
def timed_tools(workflow: Workflow) -> tuple[TimedTool, ...]:
    found = []
    for tool in (each for each in workflow.tools.values() if each.writes and not each.built_in):
        about = case_parameter(tool.params)
        if about and about != "action_id" and not any(each.table in workflow.work_by_table for each in tool.effects):
            goals = goals_of(workflow, tool, (each for each in tool.effects if each.verb == "create"))
            found += [TimedTool(tool, about, goals)] * any(is_a_deadline(each.that) for each in goals)
    return tuple(found)
