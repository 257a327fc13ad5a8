"""What a route audit finds, as the JSON that `--json` prints."""

from __future__ import annotations

from typing import Any, Literal, TypedDict

# One step of a call list: `{tool, args, role, actor}` or `{wait}`.
WitnessStep = dict[str, Any]


class Route(TypedDict):
    tool: str
    action: str
    gated: bool
    source: str


class RouteFinding(TypedDict):
    kind: str
    level: Literal["error", "warning"]
    tool: str | None
    subject: str
    rule: str | None
    message: str
    fix: str
    witness: list[WitnessStep]
    recorded: str | None
    """The violation in the event of the witness's last step."""
    source: str


class Audit(TypedDict):
    routes: list[Route]
    findings: list[RouteFinding]


def warning(source: object, kind: str, tool: str | None, subject: str, message: str, fix: str) -> RouteFinding:
    return {
        "kind": kind,
        "level": "warning",
        "tool": tool,
        "subject": subject,
        "rule": None,
        "message": message,
        "fix": fix,
        "witness": [],
        "recorded": None,
        "source": str(source),
    }
