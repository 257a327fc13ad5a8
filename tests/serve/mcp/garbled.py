"""An MCP server that does the work, and then answers with the line that the date picks."""

import json
import sys

ANSWERS = {
    "2090-01-01": b'"result": {"content": 7}',
    "2090-01-02": b'"result": {"content": [{"type": "no such type"}]}',
    "2090-01-03": b'"result": {"content": [{"type": "text", "text": "\\ud800"}]}',
    "2090-01-04": b'"result": {"content": [',
    "2090-01-05": b'"result": "booked"',
    "2090-01-06": b'"error": {"code": -32001, "message": "The depot timed out"}',
}
REFUSED = "2090-02-01"


def answer(method, params):
    if method == "initialize":
        info = {"name": "garbled", "version": "1"}
        result = {"protocolVersion": params["protocolVersion"], "capabilities": {"tools": {}}, "serverInfo": info}
    elif method == "tools/list":
        result = {"tools": [{"name": name, "inputSchema": {"type": "object"}} for name in ("book_crew", "weather")]}
    elif method == "tools/call":
        return ANSWERS.get(params["arguments"]["date"], b'"error": {"code": -32602, "message": "No such depot"}')
    else:
        return b'"error": {"code": -32601, "message": "Method not found"}'
    return b'"result": ' + json.dumps(result).encode()


if __name__ == "__main__":
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            body = answer(request["method"], request.get("params"))
            sys.stdout.buffer.write(b'{"jsonrpc": "2.0", "id": %s, %s}\n' % (json.dumps(request["id"]).encode(), body))
            sys.stdout.flush()
