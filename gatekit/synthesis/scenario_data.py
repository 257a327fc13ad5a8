"""Parts of a scenario file's data, for the generator, capture and the route audit."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

Json = dict[str, Any]


def call(tool: str, /, **args: Any) -> Json:
    return {"tool": tool, "args": args}


def without_none(values: Mapping[str, Any]) -> Json:
    return {name: value for name, value in values.items() if value is not None}


def without_empty(values: Mapping[str, Any]) -> Json:
    """Zero and false go too, so this is for a file's keys and not for a field's values."""
    return {name: value for name, value in values.items() if value}
