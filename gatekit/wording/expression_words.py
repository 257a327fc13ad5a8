"""A workflow's expressions in plain words, for people who will never see its file."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from itertools import pairwise

from gatekit.model.expressions.lengths import MAKERS
from gatekit.model.problems import listed
from gatekit.model.workflow import DocumentKind, Workflow
from gatekit.wording.values import words

# Each comparison: of amounts, and of days or times.
_RELATIONS: dict[type[ast.cmpop], tuple[str, str]] = {
    ast.Eq: ("", ""),
    ast.NotEq: ("other than ", "other than "),
    ast.Lt: ("less than ", "before "),
    ast.LtE: ("at most ", "no later than "),
    ast.Gt: ("more than ", "after "),
    ast.GtE: ("at least ", "no earlier than "),
    ast.In: ("among ", "among "),
    ast.NotIn: ("absent from ", "absent from "),
}
_MIRRORED: dict[type[ast.cmpop], type[ast.cmpop]] = {ast.Eq: ast.Eq, ast.NotEq: ast.NotEq}
_MIRRORED |= {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE}
_NEGATED: dict[type[ast.cmpop], type[ast.cmpop]] = {ast.Eq: ast.NotEq, ast.Lt: ast.GtE, ast.Gt: ast.LtE}
_NEGATED |= {ast.In: ast.NotIn}
_NEGATED |= {negated: plain for plain, negated in _NEGATED.items()}
_SUMS = {ast.Add: "plus", ast.Sub: "minus", ast.Mult: "times", ast.Div: "divided by"}
_OF_A_CLOCK = {"due": "due date", "started": "start"}

Value = tuple[str, bool]
"""As it is shown, and whether it is a day or a time."""


def sentence(text: str) -> str:
    first = text[:1] if re.match(r"\S+\.\w", text) else text[:1].upper()  # A file's name stays as it is.
    return f"{first}{text[1:]}{'' if text.endswith(('.', '?', '!')) else '.'}"


def fact_label(kind: DocumentKind | None, name: str) -> str:
    """What the document itself calls it."""
    labels = kind.labels.get(name) if kind else None
    return labels[0] if labels else words(name).capitalize()


def simplified(node: ast.expr, *, negate: bool = False) -> ast.expr:
    """The same test, with each `not` moved inwards, no chain of comparisons, and a document's fact on the left."""
    match node:
        case ast.UnaryOp(ast.Not(), inner):
            return simplified(inner, negate=not negate)
        case ast.BoolOp(op, parts):
            joined = ast.And() if isinstance(op, ast.And) != negate else ast.Or()
            return ast.BoolOp(joined, [simplified(part, negate=negate) for part in parts])
        case ast.Compare(left, [op], [right]):
            relation = _NEGATED[type(op)] if negate else type(op)
            if relation in _MIRRORED and _is_given(right) and not _is_given(left):
                left, relation, right = right, _MIRRORED[relation], left
            return ast.Compare(left, [relation()], [right])
        case ast.Compare(first, ops, rest):
            pairs = zip(ops, pairwise([first, *rest]), strict=True)
            return simplified(ast.BoolOp(ast.And(), [ast.Compare(a, [op], [b]) for op, (a, b) in pairs]), negate=negate)
    return ast.UnaryOp(ast.Not(), node) if negate else node


def _is_given(node: ast.expr) -> bool:
    return any(isinstance(part, ast.Name) and part.id in ("doc", "args", "row") for part in ast.walk(node))


def _is_moment(node: ast.expr) -> bool:
    """Whether it is plainly one: the present, or a length of time from something."""
    match node:
        case ast.Name("today" | "now"):
            return True
        case ast.BinOp(_, ast.Add() | ast.Sub(), ast.Call(ast.Name(function))):
            return function in MAKERS
    return False


class Wording:
    """`value_of` gives a term's value, or None where there is none to show. `unit` is what one unit is called."""

    def __init__(
        self,
        workflow: Workflow,
        document: DocumentKind | None = None,
        unit: str = "unit",
        value_of: Callable[[ast.expr], Value | None] = lambda _: None,
    ) -> None:
        self._workflow, self._document, self._unit, self._value_of = workflow, document, unit, value_of

    def test(self, node: ast.expr, verb: str = "must be") -> str:
        """What a `simplified` test asks, with the values in brackets."""
        match node:
            case ast.BoolOp(ast.And(), parts):
                return listed(self.test(part, verb) for part in parts)
            case ast.BoolOp(_, parts):
                return f"either {', or '.join(self.test(part, verb) for part in parts)}"
            case ast.Compare(ast.Constant() as part, [ast.In() | ast.NotIn() as op], [ast.Attribute() as whole]):
                having = "with" if isinstance(op, ast.In) else "without"
                return f"{self.valued(whole)} {verb} one {having} {self.name(part)} in it"
            case ast.Compare(left):
                return f"{self.valued(left)} {verb} {self.wanted(node)}"
            case ast.Call(ast.Name("present"), [inner]):
                return f"{self.valued(inner)} {verb} given"
            case ast.UnaryOp(ast.Not(), ast.Call(ast.Name("present"), [inner])):
                return f"{self.valued(inner)} {verb} left out"
            case ast.UnaryOp(ast.Not(), inner):
                return f"{self.valued(inner)} {verb} no"
        return f"{self.valued(node)} {verb} yes"

    def wanted(self, node: ast.Compare) -> str:
        """What a comparison asks of its left side."""
        op, right = type(node.ops[0]), node.comparators[0]
        if isinstance(right, ast.List | ast.Tuple | ast.Set):
            options = [self.valued(each) for each in right.elts]
            return listed(options, "or") if op is ast.In else f"other than {listed(options)}"
        values = [value for side in (node.left, right) if (value := self._value_of(side))]
        is_time = any(value[1] for value in values) if values else any(map(self._is_a_time, (node.left, right)))
        return _RELATIONS[op][is_time] + self.valued(right)

    def _is_a_time(self, node: ast.expr) -> bool:
        match node:
            case ast.Attribute(ast.Name("doc"), field) if self._document:
                return self._document.fields[field].is_date
        return _is_moment(node)

    def valued(self, node: ast.expr) -> str:
        value = self._value_of(node)
        return f"{self.name(node)} ({value[0]})" if value else self.name(node)

    def name(self, node: ast.expr) -> str:
        match node:
            case ast.Constant(bool() as truth):
                return "yes" if truth else "no"
            case ast.Constant(value):
                return words(str(value))
            case ast.Name(name):
                known = {"unit": f"this {self._unit}", "true": "yes", "false": "no", "since": "its last change"}
                return known.get(name, words(name))
            case ast.Attribute(owner, field):
                return self._field(owner, field)
            case ast.BinOp(left, op, right):
                return f"{self._operand(left)} {_SUMS[type(op)]} {self._operand(right)}"
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, inner):
                return "-" * isinstance(sign, ast.USub) + self._operand(inner)
            case ast.IfExp(test, body, other):
                return f"{self.name(body)} if {self.test(simplified(test), 'is')}, or else {self.name(other)}"
            case ast.Call(ast.Name(function)) if function != "present":
                return self._call(function, node)
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return listed(map(self.name, items))
            case ast.Subscript(ast.Name(table), key):
                return f"the entry in {words(table)} for {self.name(key)}"
        return f"whether {self.test(simplified(node), 'is')}"

    def _operand(self, node: ast.expr) -> str:
        return f"({self.name(node)})" if isinstance(node, ast.BinOp | ast.IfExp) else self.name(node)

    def _field(self, owner: ast.expr, field: str) -> str:
        match owner:
            case ast.Name("doc"):
                return f"“{fact_label(self._document, field)}”"
            case ast.Name("case"):
                return f"the case’s {'reference' if field == 'id' else words(field)}"
            case ast.Name("actor"):
                return "your name" if field == "id" else "your role"
            case ast.Name("args" | "row"):
                return f"the {words(field)}"
            case ast.Attribute(ast.Name("clocks"), clock):
                return f"the {words(clock)} clock’s {_OF_A_CLOCK.get(field, f'being {field}')}"
            case ast.Attribute(ast.Name("evidence"), kind):
                other = self._workflow.conditions[kind]
                return f"“{fact_label(other.evidence.document if other.evidence else None, field)}” of {other.title}"
        return f"the {words(field)} of {self.name(owner)}"

    def _call(self, function: str, node: ast.Call) -> str:
        given = [self.name(each) for each in node.args]
        where = listed(f"{words(each.arg or '')} is {self.name(each.value)}" for each in node.keywords)
        where = where and f" whose {where}"
        if function in MAKERS:
            return f"{self._operand(node.args[0])} {words(function).removesuffix('s' * (given == ['1']))}"
        return {
            "abs": f"the size of {self._operand(node.args[0])}",
            "min": f"the lesser of {listed(given)}",
            "max": f"the greater of {listed(given)}",
            "count": f"the number of {given[0]}{where}",
            "latest": f"the latest of the {given[0]}{where}",
            "called": f"your earlier use of {given[0]}{where}",
            "working_days_between": f"the working days between {listed(given)}",
        }.get(function, f"{words(function)} of {listed(given)}")
