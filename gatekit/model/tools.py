"""Tools: who may call each one, with what, and the effects of those that a workflow declares."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from gatekit.model.expressions import Expression
from gatekit.model.matching import Pattern
from gatekit.model.parameter_words import as_words, built_in_words, fallback_words
from gatekit.model.tables import Index
from gatekit.model.values import Fields, Type, object_schema

TABLE_OF = {
    "case_id": "cases",
    "condition_id": "conditions",
    "action_id": "actions",
    "document_id": "documents",
    "question_id": "questions",
}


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
    alternatives: Mapping[str, Mapping[str, Fields]] = field(default_factory=dict)
    """For a mapping whose fields depend on another argument, its fields for each value of that one."""
    case_params: tuple[str, ...] = field(init=False)
    """The parameters that must name a case."""

    def __post_init__(self) -> None:
        names = tuple(name for name, declared in self.params.items() if declared.name == "case")
        object.__setattr__(self, "case_params", names)

    @cached_property
    def row_params(self) -> tuple[tuple[str, str], ...]:
        """Each parameter that may hold a row's id, with that row's table."""
        named = [(name, TABLE_OF[name]) for name in self.params if name in TABLE_OF]
        if self.built_in and "subject_id" in self.params:
            named += [("subject_id", "cases"), ("subject_id", "conditions")]
        return tuple(dict.fromkeys([*named, *((name, "cases") for name in self.case_params), *self.effect_ids]))

    @cached_property
    def effect_ids(self) -> tuple[tuple[str, str], ...]:
        """Each parameter that an effect takes for a row's id, with that row's table."""
        given = [(each.id.expression.text, each.table) for each in self.effects if each.id and each.id.expression]
        return tuple((name, table) for text, table in given for name in self.params if text == f"args.{name}")

    def offer(self) -> dict[str, Any]:
        """As an agent sees it. The tool and each of its parameters have a description."""
        schema = _described_schema(self.params, self.name if self.built_in else "")
        for name, fields in self.nested.items():
            schema["properties"][name] |= _described_schema(fields)
        for name, choices in self.alternatives.items():
            shapes = [{"title": title, **_described_schema(fields)} for title, fields in choices.items()]
            schema["properties"][name] |= {"anyOf": shapes} if shapes else {}
        description = self.description if self.description.strip() else f"{as_words(self.name)}."
        return {"name": self.name, "description": description, "input_schema": schema}


def _described_schema(fields: Fields, built_in_tool: str = "") -> dict[str, Any]:
    def described(name: str, declared: Type) -> Type:
        if declared.description.strip():
            return declared
        return replace(declared, description=built_in_words(built_in_tool, name) or fallback_words(name, declared))

    return object_schema({name: described(name, declared) for name, declared in fields.items()})


def case_parameter(params: Fields) -> str | None:
    """The parameter that says which case a call is about, if just one does."""
    for name in ("case_id", "condition_id", "action_id"):
        if name in params:
            return name
    if "subject_id" in params and params["subject_id"].name == "id":  # Only set_clock's is of this type.
        return "subject_id"
    cases = [name for name, declared in params.items() if declared.name == "case"]
    return cases[0] if len(cases) == 1 else None
