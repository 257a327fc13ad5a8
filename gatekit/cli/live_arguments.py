"""A call's arguments as they are typed. Every value is text, and the engine reads it as its declared type."""

from __future__ import annotations

import json
from typing import Any

from gatekit.model.problems import LoadError, quote
from gatekit.model.tools import Tool


def read_arguments(tool: Tool | None, pairs: list[str], as_json: str | None) -> dict[str, Any]:
    args = {} if as_json is None else _json("--args", as_json, dict)
    types = {name: declared.name for name, declared in tool.params.items()} if tool else {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not (name and equals):
            raise LoadError.of(quote(pair), "an argument is NAME=VALUE", "Put quotes round one that has spaces.")
        outer, dot, inner = name.partition(".")
        if dot and isinstance(args.setdefault(outer, {}), dict):
            declared = tool.nested.get(outer, {}).get(inner) if tool else None
            (_append if declared and declared.of else _set)(args[outer], inner, value, name)
        elif types.get(name) in ("ids", "list"):
            _append(args, name, value, name)
        else:
            _set(args, outer, _json(name, value, dict) if types.get(name) == "mapping" else value, name)
    return args


def _append(values: dict[str, Any], name: str, value: str, shown: str) -> None:
    """One more item of a list, or with a JSON list, any number."""
    if not isinstance(values.setdefault(name, []), list):
        raise LoadError.of(shown, "the argument is given twice", "Keep one.")
    values[name] += _json(shown, value, list) if value.startswith("[") else [value]


def _set(values: dict[str, Any], name: str, value: object, shown: str) -> None:
    if name in values:
        raise LoadError.of(shown, "the argument is given twice", "Keep one.")
    values[name] = value


def _json(where: str, text: str, kind: type) -> Any:
    def once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for name, value in pairs:
            _set(values, name, value, f"{where}: {name}")
        return values

    cause = f"{quote(text)} is not a JSON {'object' if kind is dict else 'list'}"
    advice = f"Or write {where}.NAME=VALUE." if kind is dict and where != "--args" else "Or write NAME=VALUE for each."
    try:
        value = json.loads(text, object_pairs_hook=once_each)
    except LoadError:
        raise
    except (ValueError, RecursionError) as error:
        raise LoadError.of(where, f"{cause} ({error})", advice) from None
    if not isinstance(value, kind):
        raise LoadError.of(where, cause, advice)
    return value
