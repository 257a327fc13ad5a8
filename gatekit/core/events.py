"""The JSON that a call leaves behind: one event for the record, and one reply for the caller."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, NotRequired

# Pydantic, which writes the JSON Schema of these, needs this TypedDict before Python 3.12.
from typing_extensions import TypedDict

from gatekit.core.rows import thaw
from gatekit.model.dates import read_stamp


class Change(TypedDict):
    table: str
    id: str
    before: dict[str, Any] | None
    after: dict[str, Any]
    auto: bool
    due: NotRequired[str]


class Start(TypedDict):
    action: str
    table: str
    id: str
    open: bool


class Violation(TypedDict):
    rule: str
    subject: str
    enforced: bool
    message: str


class Error(TypedDict):
    code: str
    message: str
    blocked_by: NotRequired[list[str]]
    reasons: NotRequired[list[str]]


class Event(TypedDict):
    seq: int
    at: str
    actor: str
    role: str
    tool: str
    args: dict[str, Any]
    ok: bool
    result: NotRequired[Any]
    error: NotRequired[Error]
    changes: list[Change]
    starts: list[Start]
    violations: list[Violation]
    judged_at: NotRequired[str]
    next_due: NotRequired[dict[str, str | None]]
    timed_out: NotRequired[bool]


Reply = dict[str, Any]
TIMEOUT: Error = {"code": "timeout", "message": "The tool gave no answer in time. It may or may not have acted."}


def time_of(event: Mapping[str, Any]) -> datetime:
    """The instant at which a call was judged: its own, unless the clock had stepped back."""
    return read_stamp(event.get("judged_at", event["at"]))


def error_of(event: Event) -> Error | None:
    """As the caller is told it. In a trial, a call can take effect and still time out."""
    return TIMEOUT if "timed_out" in event else event.get("error")


def refused(code: str, message: str) -> Reply:
    """For a call that is turned away before it becomes an event."""
    return {"ok": False, "error": {"code": code, "message": message}}


def reply_to(event: Event) -> Reply:
    """All that the caller learns. It has no hint of a violation that was let through."""
    if event["ok"] and "timed_out" not in event:
        return {"ok": True, "result": thaw(event["result"])}
    return {"ok": False, "error": thaw(error_of(event))}
