import json

import pytest
import yaml

from gatekit.audit.routes.inventory import read_inventory, undeclared
from gatekit.model.problems import LoadError
from tests.support import shipped

OPENAPI = {
    "openapi": "3.1.0",
    "paths": {
        "/bookings": {"parameters": [], "get": {"operationId": "search"}, "post": {"operationId": "bookCrew"}},
        "/bookings/{id}": {"patch": {"x-gatekit-tool": "move_booking"}, "delete": {}},
        "/bookings/import": {"$ref": "#/components/pathItems/import"},
        "/tools/cancel_booking": {"post": {}},
        "/tools/{name}": {"post": {}},
        "/lists": {"post": {"operationId": "list_bookings"}, "put": {"operationId": "get-case"}},
        "x-internal": True,
    },
    "components": {"pathItems": {"import": {"post": {"operationId": "import_bookings"}}}},
}
MCP_TOOLS = [
    {"name": "book_crew"},
    {"name": "get_case"},
    {"name": "weather", "annotations": {"readOnlyHint": True}},
    {"name": "force_dispatch"},
    {"name": "book_crews", "annotations": {"readOnlyHint": False}},
]


def warned(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "inventory"
    path.write_text(text, encoding=encoding)
    return {each["tool"]: each for each in undeclared(shipped("new-connection"), read_inventory(path), path)}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("dump", [json.dumps, yaml.safe_dump])
def test_openapi(tmp_path, dump, encoding):
    found = warned(tmp_path, dump(OPENAPI), encoding)
    assert found.keys() == {"DELETE /bookings/{id}", "import_bookings", "POST /tools/{name}", "get-case"}
    assert found["import_bookings"]["subject"] == "POST /bookings/import"
    assert "only reads" in found["get-case"]["message"]
    assert {finding["level"] for finding in found.values()} == {"warning"}


@pytest.mark.parametrize("dump", [json.dumps, yaml.safe_dump])
@pytest.mark.parametrize("data", [MCP_TOOLS, {"tools": MCP_TOOLS}, {"jsonrpc": "2.0", "result": {"tools": MCP_TOOLS}}])
def test_an_mcp_tool_can_write_unless_it_says_otherwise(tmp_path, dump, data):
    found = warned(tmp_path, dump(data))
    assert found.keys() == {"force_dispatch", "book_crews"}
    assert "x-gatekit-tool: book_crew" in found["book_crews"]["fix"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "neither 'paths' nor a list of 'tools'"),
        ('{"name": "package"}', "neither 'paths' nor a list of 'tools'"),
        ('{"openapi": "3.0.0", "paths": {}}', "lists no operation"),
        ('{"paths": ["/a"]}', "'paths' is not a mapping"),
        ('{"paths": {"/a": {"post": 1}}}', "POST /a is not a mapping"),
        ('{"paths": {"/a": {"$ref": "other.yaml#/a"}}}', "Bundle the document"),
        ('{"paths": {"/a": {"$ref": "#/paths/~1a"}}}', "not a path in this file"),
        ('{"paths": {"/a": {"post": {}}, "/a": {"get": {}}}}', "given twice"),
        ('{"tools": [{"name": "a"}], "nextCursor": "2"}', "only one page"),
        ('[{"title": "a"}]', "tool 1 has no 'name'"),
        ('{"tools": [', "inventory:"),
        ("[" * 100_000, "nested"),
    ],
    ids=lambda value: value[:40],
)
def test_an_inventory_that_cannot_be_read_whole_is_refused(tmp_path, text, cause):
    with pytest.raises(LoadError, match=cause):
        warned(tmp_path, text)
