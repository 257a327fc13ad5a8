"""The engine's replies as HTTP responses, and the server's own refusals in the same shape."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Iterator, Mapping
from urllib.parse import quote

from starlette.responses import Response

from gatekit.core.events import Reply
from gatekit.evidence.files import safe_name
from gatekit.live.work import WENT_WRONG
from gatekit.model.problems import Fault

# Any other refusal by the engine is a 409: the call is understood, and the case does not allow it.
_STATUS_OF = {"invalid_call": 400, "not_allowed": 403, "stale": 412}
# Not a 5xx, which clients and proxies repeat by themselves: the call was kept, and would be made twice.
_STATUS_OF |= dict.fromkeys(WENT_WRONG, 424)
_CODE_OF = {
    400: "invalid_call",
    401: "unauthenticated",
    403: "not_allowed",
    404: "not_found",
    405: "method_not_allowed",
    408: "too_slow",
    413: "too_large",
    429: "too_many_requests",
    500: "internal",
    503: "unavailable",
}
NOTHING_HERE = "There is nothing at this address."


class Refusal(Exception):
    """The request goes no further, and leaves no event."""

    def __init__(self, status: int, message: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.headers = dict(headers or {})

    def as_json(self) -> Response:
        error = {"code": _CODE_OF.get(self.status, "invalid_call"), "message": str(self)}
        return json_response({"ok": False, "error": error}, self.status, self.headers)


@contextlib.contextmanager
def faults_as(status: int) -> Iterator[None]:
    try:
        yield
    except Fault as fault:
        raise Refusal(status, str(fault)) from None


def json_response(value: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    """In ASCII, so that no text can fail to encode."""
    return Response(json.dumps(value, separators=(",", ":")), status, headers, "application/json")


def answer(reply: Reply) -> Response:
    return json_response(reply, 200 if reply["ok"] else _STATUS_OF.get(reply["error"]["code"], 409))


def found(result: object) -> Response:
    return json_response({"ok": True, "result": result})


def attachment(filename: str, data: bytes) -> Response:
    """Whatever the bytes are, a browser saves them and runs nothing."""
    name = safe_name(filename)
    plain = re.sub(r"[^\w .()-]", "_", name, flags=re.ASCII)
    headers = {
        "Content-Disposition": f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}",
        "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'; sandbox",
    }
    return Response(data, headers=headers, media_type="application/octet-stream")
