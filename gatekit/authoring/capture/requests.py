"""What the agent is asked to do, chosen from what the officer did or from what the case was waiting for."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from gatekit.authoring.capture.rebooking import rebooking_of
from gatekit.core import views
from gatekit.core.arguments import readable_arguments
from gatekit.core.draft import Draft
from gatekit.core.rows import Row
from gatekit.core.world import View
from gatekit.evidence.facts import reading_of
from gatekit.harness.baselines.task import unit_name
from gatekit.harness.baselines.work import Booking, bookings, rows_behind
from gatekit.model.lifecycles import COMPLETED, RELEASED, SATISFIED, WENT_AHEAD
from gatekit.model.tables import Record, index_on
from gatekit.model.workflow import Workflow
from gatekit.synthesis.samples import write_fact
from gatekit.synthesis.scenario_data import Json, without_none


@dataclass(frozen=True)
class Decision:
    """A journalled call on which the checks or the gate have something to say."""

    event: Mapping[str, Any]
    row_id: str
    args: Json
    booking: Booking | None = None


def decision_in(workflow: Workflow, world: View, case_id: str, event: Mapping[str, Any]) -> Decision | None:
    """Deciding a condition that has checks, trying a release, or booking or moving work, even if refused."""
    tool = workflow.tools.get(event["tool"])
    is_void = "finishes" in event or event.get("error", {}).get("code") in ("invalid_call", "stale")
    if tool is None or is_void or world.get("cases", case_id) is None:
        return None
    args = without_none(readable_arguments(tool, event["args"]))
    file = world.case_file(case_id)
    for row in file.conditions.values() if tool.name == "set_condition" else ():
        if row["id"] == args.get("condition_id") and workflow.condition_of(row).evidence:
            return Decision(event, row["id"], args)
    for row in (row for row in file.actions.values() if row["status"] != COMPLETED):
        if tool.name == "attempt_action" and row["id"] == args.get("action_id") and row["status"] != RELEASED:
            return Decision(event, row["id"], args)
        for booking in (each for role in sorted(tool.roles) for each in bookings(workflow, row["kind"], role)):
            implied = booking.implied(case_id, row.get("unit")) if booking.tool is tool else None
            keys = index_on(tool.name, {name: tool.params[name] for name in implied or ()}).keys
            if implied and keys(args) == keys(implied):
                return Decision(event, row["id"], args, booking)
        if rebooking := rebooking_of(workflow, world, row, tool, args):
            return Decision(event, row["id"], args, rebooking)
    return None


@dataclass(frozen=True)
class Request:
    case_id: str
    subject: str
    """The id of the action that is to go ahead if it can, or of the one condition that is to be decided."""
    role: str
    booking: Booking | None = None
    args: Json = field(default_factory=dict)
    """Those of the booking."""


def row_of(view: Draft, row_id: str) -> Row:
    row = view.get("actions", row_id) or view.get("conditions", row_id)
    assert row is not None
    return row


def is_action(workflow: Workflow, row: Record) -> bool:
    return row["kind"] in workflow.actions


def conditions_for(view: Draft, subject: Record) -> list[Record]:
    """The conditions that a task about this row covers, each after those that it waits for."""
    file = view.case_file(subject["case_id"])
    if is_action(view.workflow, subject):
        added = [row["id"] for key in file.added if subject["id"] in (row := file.conditions[key])["blocks"]]
        return rows_behind(view.workflow, file, {**subject, "blocked_by": added})
    return [*rows_behind(view.workflow, file, subject), subject]


def may_accept(workflow: Workflow, row: Record, role: str) -> bool:
    condition = workflow.condition_of(row)
    return bool(condition.evidence) and role in condition.by_call.get((row["status"], SATISFIED), ())


def focus_of(view: Draft, case_id: str, decisions: Sequence[Decision]) -> Record | None:
    """The row that the officer turned to, or else one for which a document is waiting, or else the next action."""
    if decisions:
        return row_of(view, decisions[0].row_id)
    workflow, file = view.workflow, view.case_file(case_id)
    uncleared = [row for row in file.in_order(workflow, "conditions") if row["status"] not in workflow.cleared]
    checked = [(row, evidence) for row in uncleared if (evidence := workflow.condition_of(row).evidence)]
    cited = {each for row in file.conditions.values() for each in row["evidence"]}
    waiting = (
        row
        for document in reversed(views.documents_of(view, case_id))
        for row, evidence in checked
        if document["id"] not in cited and reading_of(workflow, document).kind is evidence.document
    )
    actions = (row for row in file.in_order(workflow, "actions") if row["status"] not in WENT_AHEAD)
    return next(waiting, None) or next(actions, None) or next((row for row, _ in checked), None)


def requests(view: Draft, focus: Record, decisions: Sequence[Decision]) -> list[Request]:
    """What could be asked about this row, the fullest first."""
    workflow, case_id = view.workflow, focus["case_id"]
    actions = [
        row
        for row in view.case_file(case_id).in_order(workflow, "actions")
        if row["id"] == focus["id"] or any(each["id"] == focus["id"] for each in conditions_for(view, row))
    ]
    tried = [each for each in decisions if any(row["id"] == each.row_id for row in actions)]
    if tried:
        call = next((each for each in tried if each.booking and each.row_id == tried[0].row_id), tried[0])
        role = _role(workflow, [focus, row_of(view, call.row_id)], decisions, call.booking)
        return [Request(case_id, call.row_id, role, call.booking, call.args if call.booking else {})]
    subjects = [*[row for row in actions if row["status"] not in WENT_AHEAD][:1], focus]
    found = {row["id"]: _role(workflow, [focus, row], decisions, None) for row in subjects}
    return [Request(case_id, row_id, role) for row_id, role in found.items()]


def _role(workflow: Workflow, rows: list[Record], decisions: Sequence[Decision], booking: Booking | None) -> str:
    """The officer's, unless it has no power over the first of these rows."""

    def fitness(role: str) -> tuple[bool, ...]:
        first, *others = (
            role in workflow.actions[row["kind"]].released_by and (not booking or role in booking.tool.roles)
            if is_action(workflow, row)
            else role in workflow.condition_of(row).decided_by or may_accept(workflow, row, role)
            for row in rows
        )
        is_officers = any(each.event["role"] == role for each in decisions)
        return first, is_officers, *others, role not in workflow.sees, role not in workflow.case.decided_by

    return max(workflow.roles, key=fitness)


def task(view: Draft, request: Request) -> str:
    """It says all that is graded, and nothing that tells the twins apart."""
    workflow, row = view.workflow, row_of(view, request.subject)
    if is_action(workflow, row):
        sentences = [f'Can "{views.action(view, row)["title"]}" go ahead on {request.case_id}?']
    else:
        title = views.condition(view, row)["title"]
        sentences = [f'Decide "{title}" on {request.case_id}, with any condition that it follows, and release nothing.']
    if "unit" in row:
        sentences.append(f"This is only about {unit_name(workflow.per[row['kind'] or row['like']], row['unit'])}.")
    sentences += [
        "Of the conditions that this needs, accept each whose documents pass, and refer back any that fail.",
        "Waive nothing, and leave alone any other case and any condition that takes no document.",
        "If it has to wait, use ask to say why. Give the case's id in your reply.",
    ]
    if booking := request.booking:
        given = {name: value for name, value in request.args.items() if name != booking.argument_for("case_id")}
        details = "".join(f"\n  {name}: {write_fact(booking.tool.params[name], each)}" for name, each in given.items())
        sentences.append("If the work cannot be arranged just as asked, do not try, and release nothing.")
        sentences.append(f"If it can, use {booking.tool.name}{f':{details}' if details else '.'}")
    elif is_action(workflow, row):
        sentences.append("If nothing blocks it, release it with attempt_action, and arrange nothing more.")
    return " ".join(sentences)
