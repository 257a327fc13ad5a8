"""What the providers share: making a request, and deciding whose fault its failure is."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from typing import Any, TypeVar

from pydantic import BaseModel

from gatekit.harness.keys import redact
from gatekit.harness.trial import AgentFailure, Outage

Shape = TypeVar("Shape", bound=BaseModel)

RETRIES = 2
# A provider refuses a conversation that does not open with the user's words.
NO_TASK = "Begin."
CUT_OFF = "The model's reply was cut off at its limit of tokens."

# As OpenAI, Anthropic, vLLM and llama.cpp put it.
_OVERLONG = re.compile(r"context[ _](length|window|size|limit)|(prompt|input) is too long|maximum model length", re.I)


def request(send: Callable[[], Any], shape: type[Shape], key_name: str) -> Shape:
    """Makes a request, and parses its reply.

    The SDKs believe whatever comes back, so the raw body is checked against `shape` here.
    """
    try:
        body = send().http_response.read()
    except Exception as error:
        raise classify_failure(error) or Outage(f"The request failed: {type(error).__name__}: {error}") from None
    try:
        # Written out again, since JSON can spell a lone surrogate that could never be sent back.
        text = json.dumps(json.loads(body), ensure_ascii=False).encode(errors="replace").decode()
        return shape.model_validate(json.loads(redact(text, key_name)))
    except (ValueError, RecursionError):
        start = redact(body.decode(errors="replace"))[:200]
        raise Outage(f"The provider's reply is incomplete, or is not in its format. It begins: {start!r}") from None


def classify_failure(error: BaseException) -> Outage | AgentFailure | None:
    """Says whether an error is an outage or the agent's fault, for an exception of either SDK.

    They are told by name, so that neither has to be installed.
    """
    kinds = {kind.__name__ for kind in type(error).__mro__ if kind.__module__.split(".")[0] in ("openai", "anthropic")}
    if "APITimeoutError" in kinds:
        return Outage("The provider did not answer in time.")
    if "APIConnectionError" in kinds:
        return Outage(f"The connection to the provider failed: {error.__cause__ or error}")
    if "APIStatusError" not in kinds:
        return None
    status, said = getattr(error, "status_code", 0), redact(str(error))
    if status in (401, 403):  # Its message may quote a part of the key.
        return Outage(f"The provider refused the key, or its right to this model (HTTP {status}).")
    said = said.removeprefix(f"Error code: {status} - ")[:500]
    if status == 413 or (status in (400, 422) and _OVERLONG.search(f"{said} {getattr(error, 'body', '')}")):
        return AgentFailure(f"The conversation outgrew the model's context (HTTP {status}): {said}")
    return Outage(f"The provider answered HTTP {status}: {said}")


def read_arguments(given: object) -> object:
    """Parses a tool call's arguments.

    Text that is not JSON stays text. Servers send nothing at all for a tool that has no parameters.
    """
    if not isinstance(given, str):
        return {} if given is None else given
    try:
        return json.loads(given.strip() or "{}")
    except (ValueError, RecursionError):
        return given


def arguments_sent_back(args: object) -> object:
    """A call's arguments as the history repeats them.

    A history must be strict JSON, with a mapping for each call. The reply has said what was wrong with these.
    """
    try:
        json.dumps(args, allow_nan=False)
    except (ValueError, RecursionError):
        return {}
    return args if isinstance(args, dict) else {}


def name_sent_back(name: str) -> str:
    """A tool's name as the history repeats it.

    A provider refuses a history that holds an ill-formed tool name, even one that its model wrote.
    """
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)[:64] or "_"
