"""The decisions that somebody could make on a condition, each filled in as it is likeliest to be wanted."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from gatekit.core.events import Error
from gatekit.live.reader import Reader
from gatekit.live.standing import Json
from gatekit.model.expressions import Actor
from gatekit.model.lifecycles import OPEN, REFERRED_BACK, SATISFIED, WAIVED, ByCall
from gatekit.serve.board.checks import CitableDocuments

SOME_NOTE = "A note."
"""Stands for what the officer would type, when a move is only tried."""


@dataclass(frozen=True)
class Decision:
    status: str
    ticked: list[str] | None
    """None if it cites no documents."""
    reason: str | None
    """None if it takes no reason, and empty if none suggests itself."""
    refusal: Error | None
    """What the engine would say to it now, as it is filled in."""
    is_due: bool
    """Whether it is the step that the condition waits for."""


def moves_of(by_call: ByCall, status: str, role: str) -> list[str]:
    return [dest for (source, dest), roles in by_call.items() if source == status and role in roles]


def decisions_on(reader: Reader, actor: Actor, condition: Json, citable: CitableDocuments) -> list[Decision]:
    """`condition` is as a case shows it. The engine is asked about each, and keeps nothing."""
    workflow, decisions = reader.workflow, []
    declared, is_cleared = workflow.condition_of(condition), condition["status"] in workflow.cleared
    for status in moves_of(declared.by_call, condition["status"], actor.role):
        if status == WAIVED == condition["status"]:
            continue
        ticked, reason = _filled_in(status, condition, citable, clears=status in workflow.cleared, stands=is_cleared)
        args: dict[str, Any] = {"condition_id": condition["id"], "status": status, "note": SOME_NOTE}
        args |= {"evidence": ticked} if ticked else {}
        args |= {"reason": reason or next(iter(workflow.reasons))} if status == REFERRED_BACK else {}
        refusal = reader.refusal(actor, "set_condition", args)
        is_due = refusal is None and status == awaited(condition, citable, is_cleared=is_cleared)
        decisions.append(Decision(status, ticked, reason, refusal, is_due))
    return decisions


def awaited(condition: Json, citable: CitableDocuments, *, is_cleared: bool) -> str | None:
    """The decision that the documents call for. None if it has been made, or must wait for another document."""
    decided_on = set(condition["referred"])
    if is_cleared:
        return None
    if not citable.needs_evidence:
        return None if condition["status"] == REFERRED_BACK else SATISFIED
    if citable.passing and not decided_on.issuperset(citable.passing):
        return SATISFIED if citable.are_enough else None
    failing = citable.failing
    if failing is None or citable.passing or failing.awaits_other_evidence:
        return None
    return None if failing.row["id"] in (*decided_on, *condition["evidence"]) else REFERRED_BACK


def _filled_in(
    status: str, condition: Json, citable: CitableDocuments, *, clears: bool, stands: bool
) -> tuple[list[str] | None, str | None]:
    cited = list(condition["evidence"])
    if status in (WAIVED, OPEN):
        return None, None
    if clears:
        return cited if cited and (stands or not citable.needs_evidence) else citable.passing, None
    if status == REFERRED_BACK and citable.failing:
        return [citable.failing.row["id"]], citable.failing.reasons[0]
    return cited if status == REFERRED_BACK else cited or citable.passing, ""
