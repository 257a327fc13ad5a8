"""The tone of each status, and the colours of each tone, for the terminal, diagrams, the report and the board."""

from __future__ import annotations

from typing import Literal, NamedTuple

from gatekit.model.lifecycles import ActionStatus, CaseStatus, ConditionStatus
from gatekit.model.workflow import Workflow

Tone = Literal["plain", "action", "good", "warn", "bad"]


class Colours(NamedTuple):
    fill: str
    line: str
    text: str
    """Dark enough to read on `fill`."""
    terminal: str


COLOURS: dict[Tone, Colours] = {
    "plain": Colours("#f6f8fa", "#57606a", "#57606a", ""),
    "action": Colours("#ddecff", "#0a56b3", "#0a56b3", "cyan"),
    "good": Colours("#dcf5e3", "#1a7f37", "#116329", "green"),
    "warn": Colours("#fff3cd", "#8a6100", "#7a5500", "yellow"),
    "bad": Colours("#ffe3e3", "#cf222e", "#b3202c", "red"),
}

_TONES: dict[str, Tone] = {
    CaseStatus.APPROVED: "good",
    CaseStatus.SUSPENDED: "bad",
    CaseStatus.REFUSED: "bad",
    CaseStatus.WITHDRAWN: "plain",
    CaseStatus.CLOSED: "plain",
    ConditionStatus.REFERRED_BACK: "bad",
    ConditionStatus.EXPIRED: "bad",
    ConditionStatus.NOT_APPLICABLE: "plain",
    ActionStatus.BLOCKED: "plain",
    ActionStatus.READY: "action",
    ActionStatus.RELEASED: "good",
    ActionStatus.HALTED: "bad",
    ActionStatus.COMPLETED: "good",
}


def tone(workflow: Workflow, status: str) -> Tone:
    """The tone of any status, a workflow's own included. One that is not listed is cleared, or is waiting."""
    return _TONES.get(status, "good" if status in workflow.cleared else "warn")


def tone_rules(**selectors: str) -> str:
    """CSS that sets `--fill` and `--tone`, for each tone that is given a selector."""
    return "".join(
        f"{selectors[name]} {{ --fill: {colours.fill}; --tone: {colours.text}; }}\n"
        for name, colours in COLOURS.items()
        if name in selectors
    )
