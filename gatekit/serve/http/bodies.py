"""Reading a request's body: bounded in size and time, whatever its headers claim."""

from __future__ import annotations

import json
from typing import Any, NamedTuple

import anyio
from starlette.datastructures import UploadFile
from starlette.requests import Request
from starlette.types import Message, Receive

from gatekit.model.problems import quote
from gatekit.serve.http import limits
from gatekit.serve.http.replies import Refusal
from gatekit.serve.http.service import File


class Form(NamedTuple):
    values: dict[str, list[str]]
    files: list[File]

    def get(self, name: str) -> str:
        return self.values.get(name, [""])[0]


def bounded(request: Request, receive: Receive, most: int) -> Receive:
    """Bytes are counted as they arrive, since a chunked body states no length."""
    too_large = Refusal(413, f"The request is larger than the limit of {most:,} bytes.")
    stated = request.headers.get("content-length", "")
    if stated.isdecimal() and (len(stated) > 18 or int(stated) > most):
        raise too_large
    deadline, size = anyio.current_time() + limits.BODY_SECONDS, 0

    async def counting() -> Message:
        nonlocal size
        with anyio.CancelScope(deadline=deadline):
            message = await receive()
            size += len(message.get("body", b""))
            if size > most:
                raise too_large
            return message
        raise Refusal(408, f"The request took longer than the limit of {limits.BODY_SECONDS} s to arrive.")

    return counting


async def read_arguments(request: Request) -> dict[str, Any]:
    """A JSON object. No body stands for an empty one."""
    body = await request.body()
    try:
        args = json.loads(body, object_pairs_hook=_once_each) if body.strip() else {}
    except (ValueError, RecursionError) as error:
        raise Refusal(400, f"The body is not JSON: {error}. Send the arguments as a JSON object.") from None
    if not isinstance(args, dict):
        raise Refusal(400, "The body is not a JSON object. Send the arguments as names and values.")
    return args


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, value in pairs:
        if name in values:
            raise Refusal(400, f"{quote(name)} is given twice. Keep one.")
        values[name] = value
    return values


async def read_form(request: Request, *, files: int = 0) -> Form:
    form = Form({}, [])
    async with request.form(max_files=files, max_fields=limits.FORM_FIELDS, max_part_size=limits.BODY_BYTES) as parts:
        for name, part in parts.multi_items():
            if not isinstance(part, UploadFile):
                # A browser sends every line break as CRLF.
                form.values.setdefault(name, []).append(part.replace("\r\n", "\n"))
            elif part.filename or part.size:
                form.files.append((part.filename or "", await part.read()))
    return form
