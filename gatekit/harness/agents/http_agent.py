"""An agent behind a URL. Each turn is one POST of the whole trial so far, so the agent need keep no state."""

from __future__ import annotations

import contextlib
import http.client
import json
import socket
import threading
import uuid
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, NonNegativeInt, ValidationError

from gatekit.core.events import Reply
from gatekit.grading.records import Usage
from gatekit.harness.agents.chat import Turn, spent
from gatekit.harness.agents.models.wire import is_worth_retrying
from gatekit.harness.keys import check_url, read_key, redact
from gatekit.harness.trial import AgentFailure, Outage, Trial, WrongSetUp

PROTOCOL = 1
TOKEN = "GATEKIT_AGENT_TOKEN"
REPLY_BYTES = 8_000_000
"""Limit on the bytes in an HTTP agent's reply. The trial ends, and fails."""


class _Part(BaseModel):
    # Otherwise a misspelt `calls` would read as an agent that chose to do nothing.
    model_config = ConfigDict(extra="forbid")


class _Call(_Part):
    tool: str
    args: Any = None


class _Usage(_Part):
    input_tokens: NonNegativeInt | None = None
    output_tokens: NonNegativeInt | None = None


class _Answer(_Part):
    say: str | None = None
    calls: list[_Call] | None = None
    usage: _Usage | None = None


class Endpoint:
    """Follows no redirect and uses no proxy, so the token goes to this URL alone."""

    def __init__(self, url: str, timeout: float) -> None:
        check_url(url, TOKEN)
        self._url, self._timeout = urlsplit(url), timeout
        self._headers = {"Content-Type": "application/json", "Accept": "application/json"}
        if token := read_key(TOKEN):
            self._headers["Authorization"] = f"Bearer {token}"

    def post(self, body: object) -> tuple[int, bytes]:
        url, late = self._url, threading.Event()
        kind = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
        connection = kind(url.netloc, timeout=self._timeout)
        try:
            connection.connect()
            # A socket's own timeout starts again with each byte, so it would wait for ever on a trickle.
            deadline = threading.Timer(self._timeout, _hang_up, (connection.sock, late))
            deadline.start()
            try:
                path = (url.path or "/") + (url.query and f"?{url.query}")
                connection.request("POST", path, json.dumps(body).encode(), self._headers)
                with connection.getresponse() as response:
                    content = response.read(REPLY_BYTES + 1)
                    if late.is_set() or (response.length and len(content) <= REPLY_BYTES):
                        raise http.client.IncompleteRead(content)
                    return response.status, content
            finally:
                deadline.cancel()
        except (OSError, http.client.HTTPException) as error:
            if late.is_set() or isinstance(error, TimeoutError):
                raise Outage(f"The agent did not answer within {self._timeout:g} s.") from None
            raise Outage(f"The connection to the agent at {url.netloc} failed: {error}") from None
        finally:
            connection.close()


def _hang_up(connection: socket.socket, late: threading.Event) -> None:
    late.set()
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


class HttpChat:
    def __init__(self, endpoint: Endpoint, trial: Trial) -> None:
        self.usage: Usage | None = None
        self._endpoint = endpoint
        self._calls: Sequence[tuple[str, object]] = ()
        self._history: list[dict[str, Any]] = []
        self._body = {
            "protocol": PROTOCOL,
            "episode": uuid.uuid4().hex,
            "seed": trial.seed,
            "brief": trial.brief,
            "task": trial.scenario.task,
            "tools": trial.tools,
            "history": self._history,
        }

    def respond(self, replies: Sequence[Reply], heard: str | None) -> Turn:
        for (tool, args), reply in zip(self._calls, replies, strict=True):
            self._history.append({"role": "tool", "tool": tool, "args": args, "reply": reply})
        if heard is not None:
            self._history.append({"role": "user", "text": heard})
        answer = _read(*self._endpoint.post(self._body))
        if answer.usage:
            self.usage = spent(self.usage, answer.usage.input_tokens, answer.usage.output_tokens)
        if answer.say:
            self._history.append({"role": "agent", "text": answer.say})
        self._calls = [(call.tool, {} if call.args is None else call.args) for call in answer.calls or ()]
        return Turn(answer.say or "", self._calls)


def _read(status: int, content: bytes) -> _Answer:
    if len(content) > REPLY_BYTES:
        raise AgentFailure(f"The agent's answer is over the limit of {REPLY_BYTES:,} bytes.")
    text = redact(content.decode("utf-8-sig", errors="replace"), TOKEN)
    if status in (401, 403):
        raise WrongSetUp(f"The agent refused the request (HTTP {status}). Is {TOKEN} right?")
    if not 200 <= status < 300:
        # 500 is how a web framework reports an exception in the handler.
        kind = AgentFailure if status == 500 else Outage if is_worth_retrying(status) else WrongSetUp
        raise kind(f"The agent answered HTTP {status}: {redact(text)[:200]!r}")
    try:
        return _Answer.model_validate_json("{}" if status == 204 else text)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the body"
        raise AgentFailure(f"The agent's answer is not in the protocol: {where}: {first['msg']}.") from None
