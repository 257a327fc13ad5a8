"""Which operands go together, and what comparing or combining them gives."""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from gatekit.model.dates import Calendar
from gatekit.model.expressions.lengths import DAYS, HOURS, LENGTHS, adder, whole
from gatekit.model.expressions.scope import Scope
from gatekit.model.matching import ORDERED_TYPES
from gatekit.model.numbers import as_number, conversion, exact
from gatekit.model.problems import Fault
from gatekit.model.text import reference_key, text_key
from gatekit.model.values import Type

BOOLEAN, NUMBER, TEXT = Type("boolean"), Type("number"), Type("text")

_FAMILIES = {
    **dict.fromkeys(("text", "id", "unit", "reference", "case"), "text"),
    **dict.fromkeys(("integer", "number", "quantity"), "number"),
    **dict.fromkeys(("date", "datetime"), "moment"),
    **dict.fromkeys(("days", "hours"), "duration"),
}
# Without quotes, 2026-10-15 is a subtraction and 15/10/2026 a division.
_BARE_DATE = re.compile(r"\d{4} [-/] \d\d? [-/] \d\d?|\d\d? [-/] \d\d? [-/] \d{4}")
_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_ARITHMETIC: dict[type, tuple[str, Callable[[Any, Any], Any]]] = {
    ast.Add: ("+", operator.add),
    ast.Sub: ("-", operator.sub),
    ast.Mult: ("*", operator.mul),
    ast.Div: ("/", operator.truediv),
}


@dataclass(frozen=True)
class Term:
    """A typed piece of an expression."""

    text: str
    type: Type
    run: Callable[[Scope], Any]
    literal: Any = None

    @property
    def family(self) -> str:
        return _FAMILIES.get(self.type.name, self.type.name)

    @property
    def is_length(self) -> bool:
        return self.type.name in LENGTHS

    def __str__(self) -> str:
        return f"{self.text} ({self.type})"

    def then(self, function: Callable[[Any], Any], result: Type | None = None) -> Term:
        """`function` of this term. Unknown stays unknown, and an error becomes unknown."""
        run = self.run

        def applied(scope: Scope) -> Any:
            value = run(scope)
            try:
                return None if value is None else function(value)
            except (ArithmeticError, ValueError):
                return None

        return Term(self.text, result or self.type, applied)


def constant(text: str, declared: Type, value: Any) -> Term:
    return Term(text, declared, lambda _: value, value)


def combine(left: Term, right: Term, function: Callable[[Any, Any], Any], result: Type, text: str) -> Term:
    run_left, run_right = left.run, right.run

    def combined(scope: Scope) -> Any:
        a, b = run_left(scope), run_right(scope)
        try:
            return None if a is None or b is None else function(a, b)
        except (ArithmeticError, ValueError):
            return None

    return Term(text, result, combined)


def junction(terms: list[Term], decisive: bool, text: str) -> Term:
    """`or` when `decisive` is True, and `and` when it is False, in three-valued logic."""
    runs = [term.run for term in terms]

    def joined(scope: Scope) -> bool | None:
        result: bool | None = not decisive
        for run in runs:
            value: bool | None = run(scope)
            if value is decisive:
                return decisive
            if value is None:
                result = None
        return result

    return Term(text, BOOLEAN, joined)


def fit(term: Term, target: Type, calendar: Calendar) -> Term:
    """`term` as a value of the type `target`, or a fault that says why it is not one."""
    wanted = _FAMILIES.get(target.name, target.name)
    if isinstance(term.literal, str) and (target.one_of or target.unit or wanted == "moment"):
        return constant(term.text, target, target.load(target.read(term.literal)))
    if target.name == "ids" and term.family == "text":
        return term.then(lambda one: [one], target)
    items = [each.of and (each.of.name, each.of.unit) for each in (term.type, target)]
    if term.family != wanted or items[0] != items[1]:
        raise Fault(f"type error: {term} is used as {target}", _advice(term.type, target, term))
    if term.type.unit and target.unit and term.type.unit != target.unit:
        factor = conversion(term.type.unit, target.unit)
        if factor is None:
            raise Fault(f"type error: {term} is used as {target}", "They measure different things.")
        return term.then(lambda amount: as_number(exact(amount) * factor), target)
    if wanted == "moment" and term.type.name != target.name:
        return term.then(calendar.day_of if target.name == "date" else calendar.instant, target)
    return term


def _advice(one: Type, other: Type, *terms: Term) -> str:
    families = {_FAMILIES.get(one.name), _FAMILIES.get(other.name)}
    if "moment" in families and any(_BARE_DATE.fullmatch(term.text) for term in terms):
        return "Put a date in quotes, as in '2026-10-15'."
    if "number" in families and ("moment" in families or {one.name, other.name} & LENGTHS):
        return "Write a length of time as days(n), working_days(n), weeks(n), months(n), years(n) or hours(n)."
    if {one.name, other.name} <= LENGTHS:
        return "Months and working days have no fixed length. Add each to a date in turn."
    if families == {"number", "text"}:
        return "Write numbers without quotes and text with them, or change the field's type."
    return "Use values of the same type."


def align(left: Term, right: Term, calendar: Calendar) -> tuple[Term, Term]:
    """Both sides in one type. A literal takes the other's, and a time meets a date as its day."""
    try:
        if left.literal is not None or (left.type.name, right.type.name) == ("datetime", "date"):
            return fit(left, right.type, calendar), right
        return left, fit(right, left.type, calendar)
    except Fault as fault:
        if not fault.cause.startswith("type error"):
            raise
        advice = fault.suggestion if left.family == right.family else _advice(left.type, right.type, left, right)
        raise Fault(f"type error: cannot compare or combine {left} with {right}", advice) from None


def _keyed(term: Term, key: Callable[[Any], Any]) -> Term:
    return term.then(key) if term.literal is None else constant(term.text, term.type, key(term.literal))


def _text_key(one: Type, other: Type) -> Callable[[str], str]:
    return reference_key if {one.name, other.name} & {"reference", "case"} else text_key


def choose(test: Term, yes: Term, no: Term, calendar: Calendar, text: str) -> Term:
    """`yes if test else no`, which is unknown if the test is."""
    yes, no = align(yes, no, calendar)
    run_test, run_yes, run_no = test.run, yes.run, no.run

    def chosen(scope: Scope) -> Any:
        holds = run_test(scope)
        return None if holds is None else run_yes(scope) if holds else run_no(scope)

    return Term(
        text, HOURS if no.type is HOURS else replace(yes.type, one_of=()) if yes.type.one_of else yes.type, chosen
    )


def extreme(pick: Callable[[Any, Any], Any], left: Term, right: Term, calendar: Calendar, text: str) -> Term:
    """`min` or `max`."""
    compare(left, ast.Lt(), right, calendar, text)  # For its faults.
    left, right = align(left, right, calendar)
    return combine(left, right, pick, HOURS if right.type is HOURS else left.type, text)


def compare(left: Term, op: ast.cmpop, right: Term, calendar: Calendar, text: str) -> Term:
    if type(op) not in _COMPARISONS:
        raise Fault("'is' is not supported", "Use ==, or present(x) to ask whether a value is there.")
    left, right = align(left, right, calendar)
    names = {left.type.name, right.type.name}
    if not isinstance(op, ast.Eq | ast.NotEq) and not names <= ORDERED_TYPES | LENGTHS:
        raise Fault(f"type error: {left} and {right} have no order", "Use == or in.")
    key: Callable[[Any], Any] | None = None
    if left.family == "text":
        key = _text_key(left.type, right.type)
    elif left.family == "ids":
        key = frozenset
    elif left.family == "list":
        key = left.type.key
    if key:
        left, right = _keyed(left, key), _keyed(right, key)
    return combine(left, right, _COMPARISONS[type(op)], BOOLEAN, text)


def contains(item: Term, within: Term, calendar: Calendar, text: str) -> Term:
    if of := within.type.of:
        item = fit(item, of, calendar)
        key = _text_key(item.type, of) if item.family == "text" else None
        items = within.then(lambda stored: [key(each) if key else of.load(each) for each in stored])
        return combine(items, _keyed(item, key) if key else item, operator.contains, BOOLEAN, text)
    if item.family == "text" and within.family == "ids":
        return combine(within, item, operator.contains, BOOLEAN, text)
    if item.family == within.family == "text":
        return combine(_keyed(within, text_key), _keyed(item, text_key), operator.contains, BOOLEAN, text)
    raise Fault(f"type error: cannot look for {item} in {within}", "Put a list after 'in', as in x in [1, 2].")


def calculate(left: Term, op: ast.operator, right: Term, calendar: Calendar, text: str) -> Term:
    if type(op) not in _ARITHMETIC:
        raise Fault(f"the operator in {text!r} is not supported", "Use + - * /, and the words and, or, not.")
    sign, function = _ARITHMETIC[type(op)]
    if (sign == "+" and left.is_length and right.family == "moment") or (sign == "*" and right.is_length):
        left, right = right, left
    if left.family == "moment" and sign in "+-" and right.is_length:
        result = Type("datetime", calendar=calendar) if right.type is HOURS else left.type
        return combine(
            left, right if sign == "+" else right.then(operator.neg), adder(calendar, right.type), result, text
        )
    if (
        left.is_length
        and left.family != "duration"
        and (sign, right.family) in (("+", left.family), ("-", left.family), ("*", "number"))
    ):
        return combine(left, right, lambda a, b: whole(function(a, b)), left.type, text)
    match left.family, sign, right.family:
        case "number", _, "number":
            return _calculate_numbers(left, sign, function, right, calendar, text)
        case "moment", "-", "moment":
            left, right = align(left, right, calendar)
            return combine(left, right, function, DAYS if left.type.name == "date" else HOURS, text)
        case "duration", "+" | "-", "duration":
            return combine(left, right, function, DAYS if left.type is right.type is DAYS else HOURS, text)
        case "duration", "*" | "/", "number":
            return combine(left, right, function, left.type, text)
        case "duration", "/", "duration":
            return combine(left, right, function, NUMBER, text)
    raise Fault(f"type error: cannot work out {left} {sign} {right}", _advice(left.type, right.type))


def _calculate_numbers(
    left: Term, sign: str, function: Callable[[Any, Any], Any], right: Term, calendar: Calendar, text: str
) -> Term:
    unit = left.type.unit or right.type.unit
    if left.type.unit and right.type.unit:
        if sign in "+-" or (sign == "/" and conversion(right.type.unit, unit)):
            left, right = align(left, right, calendar)
        unit = unit if sign in "+-" else ""
    elif sign == "/":
        unit = left.type.unit
    result = replace(NUMBER, name="quantity", unit=unit) if unit else NUMBER
    # In decimal, so that 600 * 1.1 is 660 and a value on the limit passes.
    return combine(left, right, lambda a, b: as_number(function(exact(a), exact(b))), result, text)
