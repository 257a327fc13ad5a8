"""Checks how a workflow maps another system's event log."""

from __future__ import annotations

from gatekit.loading.source import Place
from gatekit.loading.workflow_schema import ActivitySpec
from gatekit.model.problems import quote
from gatekit.model.text import text_key
from gatekit.model.workflow import Case, Condition, Workflow


def check_log(place: Place, workflow: Workflow) -> None:
    log, seen = workflow.spec.log, dict[str, str]()
    for name, activity in log.activities.items():
        here = place / "activities" / name
        if seen.setdefault(text_key(name), name) != name:
            here.report(f"{quote(name)} is the same activity as {quote(seen[text_key(name)])}", "Merge them.")
        if not any(activity.model_dump(exclude={"precision"}).values()):
            advice = "Give it 'clears', 'reopens', 'starts', 'sets', 'extends' or 'drops'."
            here.report(f"the activity {quote(name)} does nothing", advice)
        _check_effects(here, workflow, activity)
        _check_statuses_and_clocks(here, workflow, activity)
    for field in log.columns.fields:
        here = place / "columns" / "fields" / field
        known = here.known("case field", field, workflow.spec.case.fields)
        if known and workflow.spec.case.fields[field].type == "list" and field not in workflow.per.values():
            here.report(f"a column cannot give the list {field!r}, as nothing is 'per' it", "Remove it.")


def _check_effects(place: Place, workflow: Workflow, activity: ActivitySpec) -> None:
    (place / "clears").all_known("condition", activity.clears, workflow.conditions)
    (place / "reopens").all_known("condition", activity.reopens, workflow.conditions)
    if activity.starts:
        (place / "starts").known("action", activity.starts, workflow.actions)
    if activity.drops:
        (place / "drops").known("list of units", activity.drops, dict.fromkeys(workflow.per.values()))
    if both := [kind for kind in activity.clears if kind in activity.reopens]:
        place.report(f"the activity both clears and reopens {both[0]!r}", "Keep one.")
    if both := [kind for kind in (*activity.clears, *activity.reopens) if kind in activity.sets]:
        place.report(f"the activity both sets {both[0]!r} and clears or reopens it", "Keep one.")


def _check_statuses_and_clocks(place: Place, workflow: Workflow, activity: ActivitySpec) -> None:
    owners: dict[str, Case | Condition] = {**workflow.conditions, "case": workflow.case}
    for kind, status in activity.sets.items():
        if (here := place / "sets" / kind).known("condition", kind, owners):
            here.known(f"{'case' if kind == 'case' else 'condition'} status", status, owners[kind].lifecycle.statuses)
    for kind, clock in activity.extends.items():
        here = place / "extends" / kind
        known = here.known("condition", kind, owners) and here.known("clock", clock, workflow.clocks)
        if known and workflow.clocks[clock] not in owners[kind].clocks:
            here.report(f"{clock!r} is not a clock of {kind!r}", "Name what the clock is 'of'.")
    if activity.extends and not workflow.spec.log.columns.due:
        (place / "extends").report("no column gives the agreed date", "Name it, as log.columns: {due: HEADING}.")
