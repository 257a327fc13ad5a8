"""A tool as a Python method, for `transformers`, which reads a tool's schema from its signature and docstring."""

from __future__ import annotations

import functools
import json
import operator
import re
from collections.abc import Callable, Mapping
from inspect import Parameter, Signature
from types import GenericAlias
from typing import Any, Literal

_TYPES = {"string": str, "integer": int, "number": float, "boolean": bool, "array": list, "object": dict}
_HEADING = re.compile(r"(Args|Returns|Raises|\((?i:choices)):")


def tool_method(offer: Mapping[str, Any], call: Callable[[Any, str, dict[str, Any]], str]) -> Callable[..., str]:
    """The method passes `call` its object, the tool's name and any arguments at all, for the engine to judge."""

    def method(owner: object, /, **args: Any) -> str:
        return call(owner, offer["name"], args)

    schemas, required = offer["input_schema"]["properties"], offer["input_schema"].get("required", ())
    hints = {name: _hint(schema) for name, schema in schemas.items()}
    # Only a positional parameter may have a name such as `from`.
    parameters = [
        Parameter(
            name, Parameter.POSITIONAL_ONLY, annotation=hint, default=Parameter.empty if name in required else None
        )
        for name, hint in sorted(hints.items(), key=lambda each: each[0] not in required)
    ]
    vars(method)["__signature__"] = Signature([Parameter("_owner", Parameter.POSITIONAL_ONLY), *parameters])
    method.__name__ = method.__qualname__ = offer["name"]
    method.__annotations__ = hints
    lines = [f"    {name}: {_one_line(_described(name, schema))}" for name, schema in schemas.items()]
    method.__doc__ = "\n".join([_one_line(offer["description"] or offer["name"]), "", "Args:", *lines])
    return method


def _hint(schema: Mapping[str, Any]) -> Any:
    if schema.get("enum"):
        return Literal[tuple(schema["enum"])]
    if "items" in schema:
        return GenericAlias(list, _hint(schema["items"]))
    kinds = schema.get("type", list(_TYPES))
    return _TYPES[kinds] if isinstance(kinds, str) else functools.reduce(operator.or_, map(_TYPES.__getitem__, kinds))


def _described(name: str, schema: Mapping[str, Any]) -> str:
    """With what a type hint cannot say, such as a format or a mapping's fields."""
    description = schema.get("description") or name
    return f"{description} Schema: {json.dumps(rest)}" if (rest := _beyond_hint(schema)) else description


def _beyond_hint(schema: Mapping[str, Any]) -> dict[str, Any]:
    rest = {key: value for key, value in schema.items() if key not in ("type", "enum", "items", "description")}
    return rest | {"items": items} if "items" in schema and (items := _beyond_hint(schema["items"])) else rest


def _one_line(text: str) -> str:
    """A line break or a heading would end the text early."""
    return _HEADING.sub(r"\1 :", " ".join(text.split()))


def say_offer(taken: set[str]) -> dict[str, Any]:
    """For a loop that passes on calls and no words. `taken` has the names of the other tools."""
    name = "say"
    while name in taken:
        name += "_to_user"
    return {
        "name": name,
        "description": "Say something to the user and hear their answer, which is null once they have no more to say.",
        "input_schema": {
            "properties": {"text": {"type": "string", "description": "Your words."}},
            "required": ["text"],
        },
    }
