"""Compares a workflow's tools with what the real system offers. The route nobody modelled is the likeliest one."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from gatekit.audit.routes.records import RouteFinding, warning
from gatekit.loading.files import read_text
from gatekit.loading.source import Source
from gatekit.model import limits
from gatekit.model.problems import Fault, LoadError, blaming, nearest, quote
from gatekit.model.workflow import Workflow

JSON_BYTES = 50_000_000
"""Limit on the bytes in a JSON inventory of tools. The file is refused. One in YAML has the limit of any YAML file."""
_DECLARED_AS = "x-gatekit-tool"
_READING = frozenset({"get", "head", "options", "trace", "query"})
_WRITING = frozenset({"post", "put", "patch", "delete", "x-amazon-apigateway-any-method"})
_FORMS = "Give an OpenAPI document, or the answer to MCP's tools/list."


@dataclass(frozen=True)
class Operation:
    name: str
    """Its operationId or MCP name, or else its method and path."""
    place: str
    tool: str
    """The workflow's tool that it would be."""
    writes: bool | None
    """None when it may: a POST, or an MCP tool that does not say."""


def read_inventory(path: Path) -> list[Operation]:
    data = _data(path)
    with blaming(path):
        if isinstance(data, dict) and data.keys() & {"openapi", "swagger", "paths"}:
            operations = list(_openapi(data))
        else:
            operations = list(_mcp(data))
    if not operations:
        raise LoadError.of(path, "it lists no operation, so there is nothing to compare", _FORMS)
    return operations


def undeclared(workflow: Workflow, operations: Sequence[Operation], source: object) -> Iterator[RouteFinding]:
    tools = {_spelling(name): tool for name, tool in workflow.tools.items()}
    for operation in operations:
        tool = workflow.tools.get(operation.tool) or tools.get(_spelling(operation.tool))
        named = operation.name if operation.place == operation.name else f"{operation.name} ({operation.place})"
        if tool is None and operation.writes is not False:
            cause = f"{named} can write, and {workflow.name} does not declare it, so its routes were not audited."
            fix = "Declare it under 'tools', with its effects."
            if close := nearest(operation.tool, workflow.tools):
                fix += f" If it is {close}, give it '{_DECLARED_AS}: {close}'."
        elif tool and operation.writes and not tool.writes:
            cause = f"{named} writes, but {workflow.name} declares {tool.name} as a tool that only reads."
            fix = f"Give {tool.name} the effects that it really has."
        else:
            continue
        yield warning(source, "undeclared_operation", operation.name, operation.place, cause, fix)


def _spelling(name: str) -> str:
    """A key for a name, which is the same for `bookCrew`, `book-crew` and `book_crew`."""
    return "".join(filter(str.isalnum, name.casefold()))


def _data(path: Path) -> Any:
    text = read_text(path, JSON_BYTES)
    too_large = len(text.encode()) > limits.YAML_BYTES
    try:
        return json.loads(text, object_pairs_hook=_without_duplicates, strict=False)
    except Fault as fault:
        raise LoadError.of(path, fault.cause, fault.suggestion) from None
    except RecursionError:
        raise LoadError.of(path, "it is nested too deeply to read", _FORMS) from None
    except ValueError as error:
        if path.suffix.lower() == ".json" or (too_large and text.lstrip().startswith(("{", "["))):
            raise LoadError.of(path, f"it is not valid JSON: {error}", "Export it again.") from None
    if too_large:
        raise LoadError.of(path, f"YAML is limited to {limits.YAML_BYTES:,} bytes", "Export it as JSON.")
    source = Source(text, path)
    source.raise_problems()
    return source.data


def _without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Makes a mapping, and refuses a repeated key.

    The second of two equal keys would hide the operations under the first.
    """
    entries: dict[str, Any] = {}
    for key, value in pairs:
        if entries.setdefault(key, value) != value and (key.startswith("/") or key in (*_WRITING, "paths", "tools")):
            raise Fault(f"the key {quote(key)} is given twice", "Merge the two.")
    return entries


def _mapping(value: object, what: str) -> Mapping[str, Any]:
    if value is not None and not isinstance(value, dict):
        raise Fault(f"{what} is not a mapping", _FORMS)
    return value or {}


def _openapi(document: Mapping[str, Any]) -> Iterator[Operation]:
    for path, given in _mapping(document.get("paths"), "'paths'").items():
        item = {} if path.startswith("x-") else _path_item(document, path, given)
        further = _mapping(item.get("additionalOperations"), f"additionalOperations of {path}")
        usual = [(key, value) for key, value in item.items() if key.lower() in _READING | _WRITING]
        for method, body in (*usual, *further.items()):
            place = f"{method.upper()} {path}"
            operation = _mapping(body, place)
            name = str(operation.get("operationId") or "")
            # With no name of its own, only a POST can be taken for the tool at the end of its path.
            ending = path.rstrip("/").rpartition("/")[2] if method.lower() == "post" else ""
            tool = str(operation.get(_DECLARED_AS) or name or ("" if "{" in ending else ending))
            writes = None if method.lower() == "post" else method.lower() not in _READING
            yield Operation(name or place, place, tool, writes)


def _path_item(document: Mapping[str, Any], path: str, given: object) -> dict[str, Any]:
    item, followed = dict(_mapping(given, f"the path {path}")), set()
    while (reference := item.pop("$ref", None)) is not None:
        target: object = document if str(reference).startswith("#/") and str(reference) not in followed else None
        followed.add(str(reference))
        for part in unquote(str(reference)).split("/")[1:]:
            target = target.get(part.replace("~1", "/").replace("~0", "~")) if isinstance(target, dict) else None
        if not isinstance(target, dict):
            cause = f"the path {path} refers to {quote(reference)}, which is not a path in this file"
            raise Fault(cause, "Bundle the document into one file.")
        item = target | item
    return item


def _mcp(data: object) -> Iterator[Operation]:
    if isinstance(data, dict):
        answer = data["result"] if isinstance(data.get("result"), dict) else data
        if answer.get("nextCursor"):
            raise Fault("this is only one page of a tool list", "Join every page's 'tools', and remove 'nextCursor'.")
        data = answer.get("tools")
    if not isinstance(data, list):
        raise Fault("it has neither 'paths' nor a list of 'tools'", _FORMS)
    for number, given in enumerate(data, 1):
        tool = _mapping(given, f"tool {number}")
        name = tool.get("name")
        if not isinstance(name, str) or not name.strip():
            raise Fault(f"tool {number} has no 'name'", _FORMS)
        hints = _mapping(tool.get("annotations"), f"'annotations' of {name}")
        read_only = str(hints.get("readOnlyHint", hints.get("read_only_hint"))).lower()
        yield Operation(name, name, str(tool.get(_DECLARED_AS) or name), {"true": False, "false": True}.get(read_only))
