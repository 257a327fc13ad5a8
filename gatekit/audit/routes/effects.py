"""What a tool can write and what it depends on, read from its declaration without running it."""

from __future__ import annotations

import ast
import contextlib
import functools
import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from random import Random
from typing import Any

from gatekit.model.expressions import Expression
from gatekit.model.expressions.syntax import syntax_tree
from gatekit.model.matching import ORDERED_TYPES, Pattern, Test
from gatekit.model.problems import Fault
from gatekit.model.tables import BUILT_IN_TABLES, Record
from gatekit.model.tools import Effect, Tool, Value
from gatekit.model.values import Type, as_list
from gatekit.model.workflow import Rule, Work, Workflow
from gatekit.synthesis.samples import sample_value
from gatekit.synthesis.solver import Scale

# Past this many kinds of row, a tool is taken to be able to write any.
_MOST_ROWS = 20_000
ANY_TIME = datetime(2026, 1, 1, tzinfo=UTC)

_BUILT_IN_WRITES = {
    "add_document": ("documents",),
    "add_case_note": ("notes",),
    "ask": ("questions",),
    "answer": ("questions",),
    "open_case": ("cases", "conditions", "actions"),
    "set_case": ("cases",),
    "amend_case": ("cases",),
    "add_condition": ("conditions",),
    "set_condition": ("conditions",),
    "attempt_action": ("actions",),
    "complete_action": ("actions",),
    "set_clock": ("cases", "conditions"),
    "drop_unit": ("cases", "conditions", "actions"),
    "attest": ("documents",),
    "move_document": ("documents", "conditions"),
    "withdraw_document": ("documents", "conditions"),
    "assign_case": (),  # The engine puts no rule on a table to it.
}


def writing(tool: Tool, table: str | None = None) -> list[Effect]:
    return [each for each in tool.effects if each.verb in ("create", "update") and table in (None, each.table)]


def tables_written(workflow: Workflow, tool: Tool) -> list[str]:
    tables = [*_BUILT_IN_WRITES.get(tool.name, ())] if tool.built_in else [effect.table for effect in writing(tool)]
    releases = ["actions"] if any(table in workflow.work_by_table for table in tables) else []
    return list(dict.fromkeys(tables + releases))


def needs_a_document(tool: Tool) -> bool:
    """Whether it is a built-in tool that works on a document that is already filed."""
    return tool.built_in and tool.name in ("read_document", "attest", "move_document", "withdraw_document")


def fields_amended(workflow: Workflow, tool: Tool) -> list[str]:
    if tool.name == "amend_case":
        return list(workflow.case.fields)
    return list(dict.fromkeys(name for effect in writing(tool, "cases") for name in effect.values))


def rules_on(workflow: Workflow, tool: Tool) -> list[Rule]:
    tables = tables_written(workflow, tool)
    return [rule for rule in workflow.rules if not rule.soft and (rule.tool == tool.name or rule.table in tables)]


def values_of(effect: Effect) -> list[tuple[str, Value]]:
    """Each field that the effect looks for or writes, with its value."""
    wanted = [(name, value) for name, _, value in effect.where.computed] if effect.where else []
    return [*([("id", effect.id)] if effect.id else []), *wanted, *effect.values.items()]


def asked_of(effect: Effect, field: str) -> list[Test]:
    """The fixed tests that the effect's `where` puts to a field."""
    return [test for name, test in (effect.where.fixed.tests if effect.where else ()) if name == field]


def may_hold(effect: Effect, field: str, value: Any) -> bool:
    """Whether an update could find a row with this value."""
    return all(test.holds(value) for test in asked_of(effect, field))


def filters_of(works: Iterable[Work]) -> list[Pattern]:
    return [each for work in works for each in (work.where, work.unless)]


@functools.lru_cache(maxsize=1024)
def expressions_of(workflow: Workflow, name: str) -> list[Expression]:
    """Everything that is worked out in a call to this tool."""
    tool = workflow.tools[name]
    values = (value.expression for effect in tool.effects for _, value in values_of(effect))
    return [*(c.that for c in tool.checks), *(rule.that for rule in rules_on(workflow, tool)), *filter(None, values)]


def constants(expressions: Iterable[Expression]) -> list[Any]:
    nodes = (node for expression in expressions for node in ast.walk(expression.tree))
    return list(dict.fromkeys(node.value for node in nodes if isinstance(node, ast.Constant)))


def mentions(expression: Expression, *names: str) -> bool:
    """Whether it uses one of these names, such as `unit` or `called`."""
    return any(isinstance(node, ast.Name) and node.id in names for node in ast.walk(expression.tree))


def conjuncts(node: ast.expr) -> list[ast.expr]:
    """The parts of an expression that must each be true."""
    if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.And):
        return [part for value in node.values for part in conjuncts(value)]
    return [node]


def readable(declared: Type, values: Iterable[Any]) -> list[Any]:
    """Those that are values of the type, once each."""
    stored = {}
    for value in values:
        with contextlib.suppress(Fault):
            read = None if value is None else declared.read(value)
            if read is not None or declared.optional:
                stored[repr(read)] = read
    return list(stored.values())


def choices_of(declared: Type) -> Sequence[Any]:
    """Every value of a type that has only a few. Empty for any other."""
    return declared.one_of or (True, False) * (declared.name == "boolean")


def with_neighbours(declared: Type, values: Iterable[Any]) -> list[Any]:
    known = [value for value in values if value is not None]
    if declared.name not in ORDERED_TYPES:
        return known
    scale = Scale.of(declared, known)
    near = [*known, *(scale.value(scale.count(value) + step) for value in known for step in (1, -1))]
    if declared.name in ("number", "quantity"):
        near += [(low + high) / 2 for low, high in itertools.pairwise(sorted(known))]
    return [value for value in near if value is not None]


@functools.lru_cache(maxsize=4096)
def operands(workflow: Workflow, table: str, field: str) -> list[Any]:
    """What the filters of `work` and of effects compare a field with."""
    patterns = filters_of(workflow.work_by_table.get(table, ()))
    effects = (effect for tool in workflow.tools.values() for effect in tool.effects if effect.table == table)
    patterns += [effect.where.fixed for effect in effects if effect.where]
    tests = [test for pattern in patterns for name, test in pattern.tests if name == field]
    lists = (as_list(t.operand) for t in tests if t.operator != "$exists")
    found = [operand for each in lists for operand in each]
    words = list(dict.fromkeys(str(test.operand) for test in tests if test.operator == "$contains"))
    for size in {1, 2, 3, len(words)} - {0}:
        found += [" ".join([*some, "other"]) for some in itertools.combinations(words, size)]
    return found or [None] * bool(tests)


def telling_values(workflow: Workflow, table: str, field: str) -> list[Any]:
    """At least one value from each class that the workflow's filters can tell apart."""
    declared = workflow.tables[table].fields[field]
    if choices := choices_of(declared):
        return readable(declared, [*choices, None])
    other = [sample_value(field, declared, ANY_TIME, Random(0)), *(["other", ""] * (declared.name == "text"))]
    return readable(declared, [*with_neighbours(declared, operands(workflow, table, field)), *other, None])


@functools.lru_cache(maxsize=4096)
def checked_values(workflow: Workflow, table: str, field: str) -> list[Any]:
    """Values to put in a field, so that a later call's checks on the row might pass."""
    declared = workflow.tables[table].fields[field]
    readers = [
        each for name in workflow.tools for each in expressions_of(workflow, name) if field in each.fields_of(table)
    ]
    if not readers or table in BUILT_IN_TABLES:
        return []
    # For a comparison with something that is not a constant.
    extremes = (0, 1_000_000) if declared.name in ("integer", "number", "quantity") else ()
    return [*with_neighbours(declared, readable(declared, constants(readers))), *extremes]


def possible_values(workflow: Workflow, tool: Tool, table: str, field: str, value: Value) -> list[Any]:
    if value.expression is None:
        return [value.literal]
    match value.expression.tree:
        case ast.Attribute(ast.Name("args"), name) if tool.params[name].one_of:
            return readable(value.type, [*tool.params[name].one_of, *([None] if value.argument else [])])
        case ast.Attribute(ast.Name("args"), name) if not value.argument and value.type.name != "text":
            return [each for each in telling_values(workflow, table, field) if each is not None]
        case ast.Constant(constant):
            return readable(value.type, [constant])
    return telling_values(workflow, table, field)


def rows_written(
    workflow: Workflow, tool: Tool, effect: Effect, patterns: Iterable[Pattern], held: Mapping[str, list[Any]] = {}
) -> Iterator[Record] | None:
    """One of each kind of row that the effect can leave, as far as `patterns` look. None if there are too many.

    A field that an update leaves alone may hold what `held` says, or else anything.
    """
    choices: dict[str, list[Any]] = {}
    for field in dict.fromkeys(name for pattern in patterns for name, _ in pattern.tests):
        value = effect.values.get(field)
        choices[field] = possible_values(workflow, tool, effect.table, field, value) if value else []
        if value is None and effect.verb == "create" and field != "id":
            choices[field] = [None]
        elif value is None or (value.argument and effect.verb == "update"):
            before = held[field] if field in held else telling_values(workflow, effect.table, field)
            given = [each for each in choices[field] if each is not None]
            choices[field] = given + [each for each in before if may_hold(effect, field, each)]
    if math.prod(map(len, choices.values())) > _MOST_ROWS:
        return None
    return (dict(zip(choices, values, strict=True)) for values in itertools.product(*choices.values()))


@functools.lru_cache(maxsize=1024)
def actions_started(workflow: Workflow, name: str) -> list[str]:
    """The actions whose work this tool can write."""
    tool, started = workflow.tools[name], []
    for effect in writing(tool):
        for work in workflow.work_by_table.get(effect.table, ()):
            rows = rows_written(workflow, tool, effect, (work.where, work.unless))
            if rows is None or any(map(work.claims, rows)):
                started.append(work.action)
    return [kind for kind in workflow.actions if kind in started]


def statuses_set(workflow: Workflow, tool: Tool, kind: str) -> set[str]:
    """The statuses that the tool can decide on for one kind of condition."""
    if tool.name == "set_condition":
        return set(workflow.lifecycles["condition"].statuses)
    statuses: set[str] = set()
    for effect in writing(tool, "conditions"):
        if may_hold(effect, "kind", kind):
            status = effect.values.get("status")
            if status:
                statuses.update(filter(None, possible_values(workflow, tool, "conditions", "status", status)))
            if "evidence" in effect.values and (status is None or status.argument):
                statuses |= workflow.cleared  # New evidence under a cleared condition is a new decision.
    return statuses


def in_arguments(rule: Rule, effect: Effect) -> str:
    """A rule about a row, with each `row.field` replaced by what the effect puts there."""

    class Earlier(ast.NodeTransformer):
        def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
            if ast.unparse(node.value) != "row" or effect.id is None:
                return self.generic_visit(node)
            return syntax_tree(f"{effect.table}[{effect.id.expression or repr(effect.id.literal)}].{node.attr}")

    class Written(Earlier):
        def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
            if ast.unparse(node.value) != "row" or (value := effect.values.get(node.attr)) is None:
                return super().visit_Attribute(node)
            written: ast.AST = Earlier().visit(syntax_tree(str(value.expression or repr(value.literal))))
            return written

    return ast.unparse(Written().visit(syntax_tree(rule.that.text)))
