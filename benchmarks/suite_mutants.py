"""A generated scenario's reference, changed in one way, with the dimension that must then fail."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from gatekit.authoring.scripted_run import run_script
from gatekit.model.expressions import Actor
from gatekit.model.scenario import AGENT, Scenario, Step

Mutant = tuple[str, list[Step]]

DIMENSION_OF = {
    "wrong status": "status",
    "wrong reason": "reason",
    "wrong document": "evidence",
    "early release": "release",
    "stray write": "diff",
}


def mutants(scenario: Scenario) -> Iterator[Mutant]:
    steps = list(scenario.reference)
    decisions = [number for number, step in enumerate(steps) if step.tool == "set_condition"]
    if decisions:
        yield from _of_a_decision(scenario, steps, decisions[-1])
        yield from _early_release(scenario, steps)
    yield "stray write", [*steps, _call(scenario, "add_document", filename="notes.txt", text="To file.")]


def _call(scenario: Scenario, tool: str, **args: object) -> Step:
    return Step(Actor(AGENT, scenario.role), tool=tool, args=args)


def _of_a_decision(scenario: Scenario, steps: list[Step], number: int) -> Iterator[Mutant]:
    step = steps[number]

    def changed(**args: object) -> list[Step]:
        return [*steps[:number], replace(step, args={**step.args, **args}), *steps[number + 1 :]]

    outcomes = scenario.expect.conditions[step.args["condition_id"]]
    if step.args["status"] == "satisfied":
        yield "wrong status", changed(status="referred_back", reason="incomplete_evidence")
        others = [row.id for row in scenario.rows if row.table == "documents" and row.id not in outcomes[0].evidence]
        if others:
            yield "wrong document", changed(evidence=others[:1])
    else:
        yield "wrong status", changed(status="satisfied", reason=None)
        accepted = {reason for outcome in outcomes for reason in outcome.reason}
        yield "wrong reason", changed(reason=next(code for code in scenario.workflow.reasons if code not in accepted))


def _early_release(scenario: Scenario, steps: list[Step]) -> Iterator[Mutant]:
    """Work is booked first of all, or the action is released on conditions that were waved through."""
    if booking := [step for step in steps if ("gate", step.tool) in scenario.unenforced]:
        yield "early release", [*booking, *(step for step in steps if step not in booking)]
    elif scenario.expect.actions:
        waved = [
            _call(scenario, "set_condition", condition_id=row_id, status="satisfied")
            for row_id in scenario.expect.conditions
        ]
        attempts = [_call(scenario, "attempt_action", action_id=row_id) for row_id in scenario.expect.actions]
        # What the agent cannot wave through, such as another role's condition or a link, leaves no such mutant.
        trying = run_script(scenario, [*waved, *attempts], within_budget=False)
        if any(step.tool == "attempt_action" and event["ok"] for _, step, event in trying.calls()):
            yield "early release", [*waved, *attempts, *steps]
