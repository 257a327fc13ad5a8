"""What a route audit finds, as the JSON that `--json` prints."""

from __future__ import annotations

from typing import Any, Literal, TypedDict

from gatekit.audit.routes.codes import ERRORS, WARNINGS

# One step of a call list: `{tool, args, role, actor}` or `{wait}`.
WitnessStep = dict[str, Any]

NO_WITNESS = "No witness was found, which does not make it safe."


class Route(TypedDict):
    tool: str
    action: str
    gated: bool
    source: str


class RouteFinding(TypedDict):
    kind: str
    level: Literal["error", "warning"]
    tool: str | None
    role: str | None
    """The role that makes the call to `tool` in the witness."""
    subject: str
    rule: str | None
    message: str
    fix: str
    witness: list[WitnessStep]
    recorded: str | None
    """The violation in the event of the witness's last step, or what the engine then shows if it broke no rule."""
    source: str


class Trusted(TypedDict):
    """Something that rests on a role's word. It is no finding."""

    kind: str
    tool: str
    subject: str
    roles: list[str]
    message: str
    source: str


class Audit(TypedDict):
    routes: list[Route]
    findings: list[RouteFinding]
    trusted: list[Trusted]


def warning(source: object, kind: str, tool: str | None, subject: str, message: str, fix: str) -> RouteFinding:
    assert kind in ERRORS or kind in WARNINGS
    return {
        "kind": kind,
        "level": "warning",
        "tool": tool,
        "role": None,
        "subject": subject,
        "rule": None,
        "message": message,
        "fix": fix,
        "witness": [],
        "recorded": None,
        "source": str(source),
    }
