"""What the providers share: making a request, and deciding whose fault its failure is."""

from __future__ import annotations

import contextlib
import email.utils
import json
import re
import time
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any, TypeVar

from pydantic import BaseModel

from gatekit.harness.keys import redact
from gatekit.harness.trial import AgentFailure, Outage, WrongSetUp

Shape = TypeVar("Shape", bound=BaseModel)

RETRIES = 2
"""Limit on the retries of a request to a model. The failure counts as an outage of the provider."""
OUTGREW = "The conversation outgrew the model's context"

# As OpenAI, Anthropic, vLLM and llama.cpp put it.
_OVERLONG = re.compile(r"context[ _](length|window|size|limit)|(prompt|input) is too long|maximum model length", re.I)
_NEEDS_RESPONSES = re.compile(r"(use|only \w+ in) /?v1/responses", re.I)


def client_options(sdk: ModuleType, key: str, base_url: str | None, timeout: float) -> dict[str, Any]:
    """The SDK retries, but never waits longer than `timeout` to do so. Left to itself, it may wait for days."""

    def bound_the_wait(response: Any) -> None:
        if _wait_asked_for(response.headers) > timeout:
            response.headers["x-should-retry"] = "false"

    http = sdk.DefaultHttpxClient(event_hooks={"response": [bound_the_wait]})
    return {"api_key": key, "base_url": base_url, "timeout": timeout, "max_retries": RETRIES, "http_client": http}


def _wait_asked_for(headers: Mapping[str, str]) -> float:
    """In seconds. `Retry-After` is a number of them, or a date."""
    waits = [0.0]
    for name, seconds in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with contextlib.suppress(KeyError, ValueError):
            waits.append(float(headers[name]) * seconds)
    with contextlib.suppress(ValueError, OverflowError):
        if date := email.utils.parsedate_tz(headers.get("retry-after")):
            waits.append(email.utils.mktime_tz(date) - time.time())
    return max(waits)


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
        kind = WrongSetUp if start.lstrip().startswith("<") else Outage  # A web page, so the wrong URL.
        raise kind(f"The provider's reply is incomplete, or is not in its format. It begins: {start!r}") from None


def is_worth_retrying(status: int) -> bool:
    return status in (408, 409, 429) or status >= 500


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
        return WrongSetUp(f"The provider refused the key, or its right to this model (HTTP {status}).")
    said = said.removeprefix(f"Error code: {status} - ")[:500]
    with_codes = f"{said} {getattr(error, 'body', '')}"
    if status == 413 or (status in (400, 422) and _OVERLONG.search(with_codes)):
        # Not an outage, since leaving out the trials in which an agent wanders would raise its rates.
        return AgentFailure(f"{OUTGREW} (HTTP {status}): {said}")
    if not is_worth_retrying(status):
        advice = " Name the model as openai-responses:MODEL." if _NEEDS_RESPONSES.search(said) else ""
        return WrongSetUp(f"The provider answered HTTP {status}: {said}{advice}")
    wait = _wait_asked_for(getattr(getattr(error, "response", None), "headers", {}))
    asked = f", and asked for a wait of {wait:,.0f} s" if wait >= 1 else ""
    kind = WrongSetUp if "insufficient_quota" in with_codes else Outage
    return kind(f"The provider answered HTTP {status}{asked}: {said}")


def failure_in_a_reply(said: str) -> Outage | AgentFailure:
    """For a failure that came with HTTP 200."""
    if _OVERLONG.search(said):
        return AgentFailure(f"{OUTGREW}: {said[:500]}")
    return Outage(f"The provider could not finish its reply: {said[:500]}")
