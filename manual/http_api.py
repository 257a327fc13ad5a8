"""The server's routes, from its OpenAPI document."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from fastapi.routing import iter_route_contexts

from gatekit.loading.paths import load_workflow
from gatekit.serve.http import openapi
from gatekit.serve.http.app import make_app
from gatekit.serve.http.service import Service
from manual.markdown import described, link, table
from manual.schema_words import Schema, properties_table, type_words
from manual.tools import WORKFLOW

_CALL = f"{openapi.PREFIX}/tools/{{tool}}"
_OUTSIDE_THE_DOCUMENT = (_CALL, "/metrics", "/openapi.json")


def page() -> Iterator[str]:
    workflow = load_workflow(WORKFLOW)
    with tempfile.TemporaryDirectory() as folder, Service(workflow, Path(folder, "cases.db"), rate=1) as service:
        routes = make_app(service).routes
    document = openapi.document(workflow, routes)
    operations: dict[str, Schema] = {}
    for route in iter_route_contexts(routes):
        if route.path in _OUTSIDE_THE_DOCUMENT:
            # The document has one operation for each tool, and all take the same headers.
            headers = document["paths"][_CALL.format(tool="ask")]["post"]["parameters"] if route.path == _CALL else []
            operation = {"description": route.endpoint.__doc__, "parameters": headers}
            operations |= {f"{method} {route.path}": operation for method in route.methods or ()}
    for path, methods in document["paths"].items():
        if not path.startswith(_CALL.format(tool="")):
            operations |= {f"{method.upper()} {path}": operation for method, operation in methods.items()}
    operations = dict(sorted(operations.items(), key=lambda each: openapi.PREFIX not in each[0]))

    yield "# HTTP API"
    yield (
        "`gatekit serve` answers on these routes. Send a token from `gatekit token make` in the header "
        "`Authorization: Bearer TOKEN`. The token fixes the actor and the role. Under "
        f'`{openapi.PREFIX}`, a JSON reply is `{{"ok": true, "result": ...}}` or `{{"ok": false, "error": ...}}`.'
    )
    for name, operation in operations.items():
        yield f"## `{name}`"
        yield described(f"The route {name}", operation.get("description"))
        if operation.get("security") == []:
            yield "It needs no token."
        yield from _inputs(name, operation)
        reply = operation.get("responses", {}).get("200", {}).get("content", {}).get("application/json", {})
        if result := reply.get("schema", {}).get("properties", {}).get("result"):
            yield f"Result: {type_words(result, link)}."
    yield "## Refusals"
    yield f"The `error` of a refusal is an {link('Error')}, and its `code` goes with the status."
    refusals = document["components"]["responses"].items()
    yield table(
        ("Status", "Codes and meaning"), ((status, described(status, each["description"])) for status, each in refusals)
    )
    yield "## Objects"
    yield "A key with a `?` may be absent. `/openapi.json` adds the nested keys, and says which values may be null."
    for name, schema in document["components"]["schemas"].items():
        yield f"### {name}"
        if "properties" not in schema:
            yield f"One of {type_words(schema)}."
            continue
        keys = ((key + "?" * (key not in schema["required"]), each) for key, each in schema["properties"].items())
        rows = ((f"`{key}`", type_words(each, link), each.get("description", "")) for key, each in keys)
        yield table(("Key", "Type", "Note"), rows)


def _inputs(route: str, operation: Schema) -> Iterator[str]:
    for place, heading in {"query": "Query parameter", "header": "Header"}.items():
        given = [each for each in operation.get("parameters", ()) if each["in"] == place]
        properties = {each["name"]: each["schema"] | {"description": each.get("description")} for each in given}
        required = [each["name"] for each in given if each.get("required")]
        yield properties_table(heading, route, {"properties": properties, "required": required}, link)
    for content in operation.get("requestBody", {}).get("content", {}).values():
        yield properties_table("Form field", route, content["schema"])
