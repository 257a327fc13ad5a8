"""Compiles the tools that a workflow declares."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from typing import Any

from gatekit.loading.compile.context import Context, predicate
from gatekit.loading.source import Place
from gatekit.loading.workflow_schema import EffectSpec
from gatekit.model.expressions import Names, compile_expression
from gatekit.model.matching import Pattern, Test, comparisons, compile_test
from gatekit.model.problems import Fault, listed
from gatekit.model.tables import BUILT_IN_TABLES, Table
from gatekit.model.tools import Effect, Filter, Tool, ToolCheck, Value, case_parameter
from gatekit.model.values import Fields, Type

# For each verb, the sets of other keys that it may have.
_SHAPES: dict[str, tuple[list[set[str]], str]] = {
    "create": ([set(), {"values"}], "'values'"),
    "update": ([{"id", "set"}, {"where", "set"}], "'set', and either 'id' or 'where'"),
    "get": ([{"id"}], "'id'"),
    "list": ([set(), {"where"}], "'where', or nothing"),
}


def call_names(context: Context, tool: str, row: Fields | None = None) -> Names:
    params = context.vocabulary.params[tool]
    about = case_parameter(params)
    return context.vocabulary.names(
        case=bool(about), args=params, row=row, actor=True, condition=about in ("condition_id", "subject_id")
    )


def compile_tool(context: Context, name: str) -> Tool:
    place, spec = context.top / "tools" / name, context.spec.tools[name]
    checks = [
        ToolCheck(that, check.message or f"This must be true: {that}.")
        for n, check in enumerate(spec.checks)
        if (that := predicate(place / "checks" / n / "that", check.that, call_names(context, name)))
    ]
    effects = [
        effect for n, each in enumerate(spec.effects) if (effect := _effect(context, place / "effects" / n, name, each))
    ]
    return Tool(
        name,
        spec.description,
        context.vocabulary.params[name],
        context.roles(place / "roles", spec.roles),
        writes=any(effect.verb in ("create", "update") for effect in effects),
        checks=tuple(checks),
        effects=tuple(effects),
    )


def _effect(context: Context, place: Place, tool: str, spec: EffectSpec) -> Effect | None:
    given = spec.model_dump(by_alias=True, exclude_none=True)
    verbs = [verb for verb in _SHAPES if verb in given]
    if len(verbs) != 1:
        place.report("an effect does exactly one thing", f"Give it one of {listed(_SHAPES, 'or')}.")
        return None
    verb = verbs[0]
    shapes, wanted = _SHAPES[verb]
    if given.keys() - {verb} not in shapes:
        place.report(f"this {verb} has the wrong keys", f"It takes {wanted}.")
        return None
    if not (place / verb).known("table", given[verb], context.vocabulary.tables):
        return None
    table, names = context.vocabulary.tables[given[verb]], call_names(context, tool)
    row_id = where = None
    if spec.id is not None:
        with (place / "id").catching():
            row_id = _value(spec.id, table.fields["id"], names)
    elif verb != "create":
        where = _filter(place / "where", spec.where or {}, table, names)
    values: dict[str, Value] = {}
    if verb == "create":
        values = _written(place, verb, "values", spec.values or {}, table, names)
    elif verb == "update":
        values = _written(place, verb, "set", spec.set or {}, table, call_names(context, tool, table.fields))
    return Effect(verb, table.name, row_id, where, values)


def _writable(verb: str, table: Table) -> Fields | None:
    if table.name not in BUILT_IN_TABLES:
        return table.own_fields
    if (verb, table.name) == ("update", "cases"):
        return {name: declared for name, declared in table.own_fields.items() if name != "status"}
    if (verb, table.name) == ("update", "conditions"):
        return {name: table.fields[name] for name in ("status", "evidence", "reason", "note")}
    return None


def _written(
    place: Place, verb: str, key: str, written: Mapping[str, Any], table: Table, names: Names
) -> dict[str, Value]:
    fields = _writable(verb, table)
    if fields is None:
        advice = "Of the built-in data, it may only update a case's fields or a condition's decision."
        (place / verb).report(f"an effect may not {verb} {table.name}", advice)
        return {}
    values = {}
    for name, value in written.items():
        with (place / key / name).catching():
            if name in table.fields and name not in fields:
                raise Fault(f"an effect may not set the {name} of {table.name}", "Remove it.")
            if name not in fields:
                raise Fault.unknown("field", name, fields)
            values[name] = _value(value, fields[name], names)
    # A misspelt field has been reported, and is probably the missing one.
    if verb == "create" and written.keys() <= fields.keys():
        for name, declared in fields.items():
            if name not in written and not declared.optional:
                (place / key).report(f"no value for {name!r}", "Give it one, or mark the field 'optional: true'.")
    return values


def _is_expression(written: Any) -> bool:
    return isinstance(written, str) and written.startswith("=")


def _value(written: Any, declared: Type, names: Names) -> Value:
    if declared.name == "ids" and isinstance(written, list) and any(map(_is_expression, written)):
        written = f"=[{', '.join(item[1:] if _is_expression(item) else repr(item) for item in written)}]"
    if not _is_expression(written):
        if isinstance(written, str) and written.startswith("args.") and written[5:] in names.records["args"]:
            raise Fault(f"{written!r} would be written as those very words", f"Did you mean '={written}'?")
        return Value(declared, None if written is None and declared.optional else declared.read(written))
    compiled = compile_expression(written[1:], names, declared)
    match compiled.tree:
        case ast.Attribute(ast.Name("args"), argument) if names.records["args"][argument].optional:
            return Value(declared, expression=compiled, argument=argument)
    return Value(declared, expression=compiled)


def _filter(place: Place, written: Mapping[str, Any], table: Table, names: Names) -> Filter:
    fixed: list[tuple[str, Test]] = []
    computed: list[tuple[str, str, Value]] = []
    indexed: dict[str, Value] = {}
    for name, given in written.items():
        if not (place / name).known("field", name, table.fields):
            continue
        declared = table.fields[name]
        with (place / name).catching():
            for operator, operand in comparisons(declared, given):
                if isinstance(operand, list) and any(map(_is_expression, operand)):
                    raise Fault("a list in 'where' cannot hold an expression", "Use one effect for each.")
                if not _is_expression(operand):
                    fixed.append((name, test := compile_test(declared, operator, operand)))
                    value = Value(declared, test.operand)
                elif operator in ("$in", "$nin", "$exists"):
                    raise Fault(f"{operator} cannot take an expression", "Use $eq or $ne.")
                else:
                    computed.append((name, operator, value := _value(operand, declared, names)))
                if operator == "$eq" and declared.name not in ("ids", "list") and value.argument is None:
                    indexed[name] = value
    index = names.vocabulary.index(table.name, indexed)
    return Filter(Pattern(tuple(fixed)), tuple(computed), index, tuple(indexed[name] for name in index.fields))
