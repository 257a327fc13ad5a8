"""Tools: who may call each one, with what, and the effects of those that a workflow declares."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from gatekit.model.expressions import Expression
from gatekit.model.matching import Pattern
from gatekit.model.problems import Fault
from gatekit.model.tables import Index
from gatekit.model.values import Fields, Type, object_schema, read_fields


@dataclass(frozen=True)
class Value:
    """What an effect writes or matches: a stored literal, or an expression."""

    type: Type
    literal: Any = None
    expression: Expression | None = None
    argument: str | None = None
    """Set when the expression is just one argument, which a call may have left out."""


@dataclass(frozen=True)
class Filter:
    """An effect's `where`: fixed tests, and comparisons with values that each call works out."""

    fixed: Pattern
    computed: tuple[tuple[str, str, Value], ...]
    index: Index
    key: tuple[Value, ...]


@dataclass(frozen=True)
class Effect:
    verb: str
    table: str
    id: Value | None = None
    where: Filter | None = None
    values: Mapping[str, Value] = field(default_factory=dict)


@dataclass(frozen=True)
class ToolCheck:
    that: Expression
    message: str


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    params: Fields
    roles: frozenset[str]
    """For a built-in tool, every role that could make some change with it."""
    writes: bool
    built_in: bool = False
    checks: tuple[ToolCheck, ...] = ()
    effects: tuple[Effect, ...] = ()
    nested: Mapping[str, Fields] = field(default_factory=dict)
    """The fields of each parameter that is a mapping."""

    @cached_property
    def case_params(self) -> tuple[str, ...]:
        """The parameters that must name a case."""
        return tuple(name for name, declared in self.params.items() if declared.name == "case")

    @cached_property
    def _reading(self) -> tuple[dict[str, Any], dict[str, Callable[[object], Any]], frozenset[str]]:
        required = frozenset(name for name, declared in self.params.items() if not declared.optional)
        return dict.fromkeys(self.params), {name: declared.reader for name, declared in self.params.items()}, required

    def read_arguments(self, args: Mapping[str, Any]) -> dict[str, Any]:
        """As `read_fields`, which is asked only about a null or a fault, since every call comes this way."""
        blank, readers, required = self._reading
        values = blank.copy()
        try:
            for name in args:
                values[name] = readers[name](args[name])
            if required.issubset(args):
                return values
        except (KeyError, Fault):
            pass
        return read_fields(self.params, args, "argument")

    def offer(self) -> dict[str, Any]:
        """As an agent sees it."""
        schema = object_schema(self.params)
        for name, fields in self.nested.items():
            schema["properties"][name] |= object_schema(fields)
        return {"name": self.name, "description": self.description, "input_schema": schema}


def case_parameter(params: Fields) -> str | None:
    """The parameter that says which case a call is about, if just one does."""
    for name in ("case_id", "condition_id", "action_id"):
        if name in params:
            return name
    cases = [name for name, declared in params.items() if declared.name == "case"]
    return cases[0] if len(cases) == 1 else None
