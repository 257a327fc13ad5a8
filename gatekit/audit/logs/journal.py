"""The log that `gatekit export events` writes: what its activities are called, and so how to audit it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from gatekit.loading.workflow_schema import ActivitySpec, ColumnsSpec, LogSpec
from gatekit.model.lifecycles import COMPLETED, RELEASED, Cause
from gatekit.model.problems import quote, some
from gatekit.model.workflow import Workflow

SEQ = "gatekit:seq"
"""The heading of an event's number in the journal. No other log has it."""


def status_activity(table: str, kind: str | None, status: str) -> str:
    if table == "cases":
        return f"case {status}"
    return f"{'added condition' if kind is None else f'{table[:-1]} case' if kind == 'case' else kind} {status}"


def unit_activity(field: str, *, added: bool) -> str:
    return f"{field}: unit {'added' if added else 'dropped'}"


def field_heading(field: str) -> str:
    return f"field:{field}"


def logged_fields(workflow: Workflow) -> list[str]:
    """Those that a gate reads: the lists of units, and the links."""
    return [*dict.fromkeys([*workflow.per.values(), *workflow.links])]


def for_own_log(workflow: Workflow) -> Workflow:
    """With each activity mapped, and with no clocks or timers: the log states every move that they made."""
    activities = {
        status_activity("cases", None, status): ActivitySpec(sets={"case": status})
        for status in workflow.case.lifecycle.statuses
    }
    for kind, condition in workflow.conditions.items():
        for status in condition.lifecycle.statuses:
            # To `sets`, "case" is the case.
            plain = ActivitySpec(clears=[kind]) if status in workflow.cleared else ActivitySpec(reopens=[kind])
            spec = plain if kind == "case" else ActivitySpec(sets={kind: status})
            activities[status_activity("conditions", kind, status)] = spec
    for kind in workflow.actions:
        activities[status_activity("actions", kind, RELEASED)] = ActivitySpec(starts=kind)
        activities[status_activity("actions", kind, COMPLETED)] = ActivitySpec(clears=[kind])
    for field in workflow.per.values():
        activities[unit_activity(field, added=True)] = ActivitySpec()
        activities[unit_activity(field, added=False)] = ActivitySpec(drops=field)
    columns = ColumnsSpec(fields={field: field_heading(field) for field in logged_fields(workflow)})
    return replace(
        workflow,
        spec=workflow.spec.model_copy(update={"log": LogSpec(activities=activities, columns=columns)}),
        clocks={},
        case=replace(workflow.case, clocks=(), lifecycle=workflow.case.lifecycle.of_kind(None, [Cause.WHEN])),
        conditions={
            kind: replace(each, clocks=(), lifecycle=each.lifecycle.of_kind(kind, [Cause.WHEN]))
            for kind, each in workflow.conditions.items()
        },
    )


def own_log_warnings(starts: int, findings: int, unmapped: Iterable[str]) -> Iterator[str]:
    releases = [each for each in unmapped if each.split(" ")[1:] == [RELEASED]]
    if releases:
        yield f"These releases were not judged, as the workflow has no such action: {some(map(quote, releases))}."
    elif not starts:
        yield "No work was released in gatekit, and an imported release is not judged."
    if findings:
        yield (
            "gatekit releases work only under an open gate. So either this workflow asks for more than the one in "
            "force at the time, as it may after a migration, or the log has been changed."
        )
