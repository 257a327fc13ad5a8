"""The names that providers accept for tools and their parameters."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from gatekit.model.problems import quote
from gatekit.model.tools import Tool

RENAME = "Rename it with the letters a to z, digits, _ and -."
_NOT_IN_A_TOOL = re.compile(r"[^A-Za-z0-9_-]")
_NOT_IN_A_PARAMETER = {"anthropic": re.compile(r"[^A-Za-z0-9_.-]")}
_LONGEST = 64


def rejected_names(provider: str | None, tools: Iterable[Tool]) -> Iterator[str]:
    """Each name that this provider's own service would refuse, in words. No workflow has one that is too long."""
    not_in_a_parameter = _NOT_IN_A_PARAMETER.get(provider or "")
    for tool in tools:
        if _NOT_IN_A_TOOL.search(tool.name):
            yield f"the tool name {quote(tool.name)}"
        if not_in_a_parameter:
            yield from (
                f"the parameter {quote(name)} of {tool.name}" for name in filter(not_in_a_parameter.search, tool.params)
            )


def acceptable_name(name: str) -> str:
    return _NOT_IN_A_TOOL.sub("_", name)[:_LONGEST] or "_"
