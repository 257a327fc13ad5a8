"""Checks that no call can pass, shown by trying every value that they can tell apart."""

from __future__ import annotations

import ast
import contextlib
import itertools
import math
from collections.abc import Iterable
from typing import Any

from gatekit.audit.routes import effects
from gatekit.model.expressions import Actor, Expression, Rows, Scope
from gatekit.model.expressions.syntax import syntax_tree
from gatekit.model.problems import Fault
from gatekit.model.tools import Tool
from gatekit.model.values import Type
from gatekit.model.workflow import Workflow
from gatekit.synthesis.solver import goal

_MOST_TRIES = 2_000
# The types whose values fall into a few classes when they are only compared with constants.
_COMPARED = ("text", "reference", "integer", "number", "quantity", "date")

# A record and one of its fields, such as ("args", "size").
Read = tuple[str, str]


def contradiction(workflow: Workflow, tool: Tool, role: str, texts: Iterable[str]) -> list[str]:
    """Parts of these tests that cannot all be true when the role calls the tool. Empty unless that is certain."""
    parts: list[Expression] = []
    for node in (part for text in texts for part in effects.conjuncts(syntax_tree(text))):
        if _differs_from_itself(node):
            return [ast.unparse(node)]
        with contextlib.suppress(Fault):  # It reads a part of a row that the arguments do not settle.
            parts.append(goal(workflow, ast.unparse(node), tool=tool.name).that)
    fields = {("args", name): each for name, each in tool.params.items()}
    fields |= {("case", name): each for name, each in workflow.tables["cases"].fields.items()}
    parts = [part for part in parts if _can_be_tried(part, fields)]
    sharing = ([part for part in parts if read in part.reads] for read in fields)
    for group in (*([part] for part in parts), *(each for each in sharing if len(each) > 1), parts):
        if group and _never_true(group, fields, role):
            return [part.text for part in group]
    return []


def _differs_from_itself(node: ast.expr) -> bool:
    match node:
        case ast.Compare(left, [ast.NotEq() | ast.Lt() | ast.Gt()], [right]):
            return ast.dump(left) == ast.dump(right)
    return False


def _can_be_tried(part: Expression, fields: dict[Read, Type]) -> bool:
    reads = part.reads - {("actor", "role")}
    if effects.mentions(part, "now", "today", "called", "unit") or part.clocks or part.lookups or reads - fields.keys():
        return False
    endless = {read for read in reads if not effects.choices_of(fields[read])}
    compared: set[int] = set()
    for node in ast.walk(part.tree):
        if (
            isinstance(node, ast.Compare)
            and len(named := [x for x in (node.left, *node.comparators) if not _is_literal(x)]) == 1
        ):
            searched = named[0] is not node.left and any(isinstance(op, ast.In | ast.NotIn) for op in node.ops)
            in_text = isinstance(node.ops[0], ast.In | ast.NotIn) and isinstance(node.comparators[0], ast.Constant)
            compared.update([] if searched or in_text else [id(named[0])])
    uses = [
        node
        for node in ast.walk(part.tree)
        if isinstance(node, ast.Attribute) and (ast.unparse(node.value), node.attr) in endless
    ]
    return all(fields[read].name in _COMPARED for read in endless) and all(id(node) in compared for node in uses)


def _is_literal(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) or (
        isinstance(node, ast.List | ast.Tuple) and all(map(_is_literal, node.elts))
    )


def _never_true(parts: list[Expression], fields: dict[Read, Type], role: str) -> bool:
    reads = sorted({read for part in parts for read in part.reads if read in fields})
    choices = [_values(fields[read], [part for part in parts if read in part.reads]) for read in reads]
    if math.prod(map(len, choices)) > _MOST_TRIES:
        return False
    for values in itertools.product(*choices):
        records: dict[str, dict[str, Any]] = {"args": {}, "case": {}}
        for (record, name), value in zip(reads, values, strict=True):
            records[record][name] = value
        scope = Scope(Rows(), effects.ANY_TIME, records["case"], args=records["args"], actor=Actor(role, role))
        if all(part.run(scope) is True for part in parts):
            return False
    return True


def _values(declared: Type, parts: list[Expression]) -> list[Any]:
    if choices := effects.choices_of(declared):
        return effects.readable(declared, [*choices, None])
    written = effects.constants(parts)
    # An integer may be compared with a fraction.
    whole = [math.floor(each) for each in written if isinstance(each, float) and math.isfinite(each)]
    known = effects.with_neighbours(declared, effects.readable(declared, [*written, *whole]))
    other = "x".join(["other", *map(str, written)])
    return effects.readable(declared, [*known, other, 0, "2026-01-01", None])
