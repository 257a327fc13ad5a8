"""Patterns over rows and arguments: plain values, or operators such as `$gte` and `$in`."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from gatekit.model.problems import Fault, quote
from gatekit.model.tables import Record
from gatekit.model.text import text_key
from gatekit.model.values import Type, as_list

_ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    "$gt": operator.gt,
    "$gte": operator.ge,
    "$lt": operator.lt,
    "$lte": operator.le,
}
_WORDS = {
    "$eq": "is",
    "$ne": "is not",
    "$in": "is one of",
    "$nin": "is none of",
    "$gt": "is above",
    "$gte": "is at least",
    "$lt": "is below",
    "$lte": "is at most",
    "$exists": "is",
    "$contains": "contains",
}
ORDERED_TYPES = frozenset({"integer", "number", "quantity", "date", "datetime"})


@dataclass(frozen=True)
class Test:
    """One comparison of a stored value with a stored operand."""

    type: Type
    operator: str
    operand: Any

    def holds(self, value: Any) -> bool:
        key, operand = self.type.key, self.operand
        if self.operator in ("$eq", "$ne"):
            return (key(value) == key(operand)) == (self.operator == "$eq")
        if self.operator in ("$in", "$nin"):
            return (key(value) in map(key, operand)) == (self.operator == "$in")
        if self.operator == "$exists":
            return bool(is_present(value) == operand)
        if value is None:
            return False
        if self.operator == "$contains":
            if isinstance(value, list):
                item_key = self.type.of.key if self.type.of else str
                return set(map(item_key, operand)) <= set(map(item_key, value))
            return text_key(operand) in text_key(value)
        return _ORDERS[self.operator](self.type.load(value), self.type.load(operand))

    @property
    def asks_if_missing(self) -> bool:
        return self.operator == "$exists" or None in as_list(self.operand)

    def __str__(self) -> str:
        if self.operator == "$exists":
            return "is given" if self.operand else "is missing"
        operands = as_list(self.operand)
        return f"{_WORDS[self.operator]} {', '.join(map(self.type.show, operands))}"


@dataclass(frozen=True)
class Pattern:
    """Tests on fields, all of which must hold."""

    tests: tuple[tuple[str, Test], ...] = ()

    def matches(self, row: Record) -> bool:
        return all(test.holds(row.get(name)) for name, test in self.tests)

    def decides(self, row: Record) -> bool | None:
        """As `matches`, but unknown where it turns on a value that the row lacks."""
        result: bool | None = True
        for name, test in self.tests:
            if row.get(name) is None and not test.asks_if_missing:
                result = None
            elif not test.holds(row.get(name)):
                return False
        return result

    def __bool__(self) -> bool:
        return bool(self.tests)

    def __str__(self) -> str:
        return self._words

    @cached_property
    def _words(self) -> str:
        return " and ".join(f"{name} {test}" for name, test in self.tests)


def is_present(value: Any) -> bool:
    if isinstance(value, str):
        return bool(value.strip())
    return value is not None and value != []


def comparisons(declared: Type, written: Any) -> list[tuple[str, Any]]:
    """The operators and unread operands in what was written for one field."""
    if not isinstance(written, Mapping):
        return [("$in" if isinstance(written, list) and declared.name not in ("ids", "list") else "$eq", written)]
    if not written:
        raise Fault("{} compares with nothing", "Give a value, or an operator such as {$gte: 1}.")
    for name in written:
        if name not in _WORDS:
            raise Fault.unknown("operator", name, _WORDS)
        if name in _ORDERS and declared.name not in ORDERED_TYPES:
            raise Fault(f"{name} cannot order values of type {declared}", "Use $eq, $in or $contains.")
        if name == "$contains" and declared.name not in ("text", "reference", "case", "id", "ids", "list"):
            raise Fault(f"$contains cannot look inside a value of type {declared}", "Use $eq or $in.")
    return list(written.items())


def compile_test(declared: Type, name: str, written: Any) -> Test:
    if name in ("$in", "$nin"):
        if not isinstance(written, list) or not written:
            raise Fault(f"a list of values is needed, not {quote(written)}", "Write [a, b].")
        return Test(declared, name, [None if item is None else declared.read(item) for item in written])
    if name == "$exists":
        return Test(declared, name, Type("boolean").read(written))
    if written is None and name in ("$eq", "$ne"):
        return Test(declared, name, None)
    reader = replace(declared, one_of=()) if name == "$contains" else declared
    return Test(declared, name, reader.read(written))


def compile_tests(declared: Type, written: Any) -> list[Test]:
    return [compile_test(declared, name, operand) for name, operand in comparisons(declared, written)]
