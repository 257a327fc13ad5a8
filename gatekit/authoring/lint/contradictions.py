"""What a scenario expects of each condition, set against what the workflow's checks say of its documents."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from gatekit.authoring.lint.findings import Remark
from gatekit.authoring.reviewed_condition import ReviewedCondition
from gatekit.authoring.scripted_run import ScriptedRun
from gatekit.core import gate
from gatekit.core.kernel import Kernel
from gatekit.loading.scenario_schema import OutcomeSpec
from gatekit.model.expressions import Actor
from gatekit.model.lifecycles import APPROVED, OPEN, REFERRED_BACK, SATISFIED
from gatekit.model.problems import counted, listed
from gatekit.model.scenario import AGENT, Scenario
from gatekit.model.workflow import BUILT_IN_REASONS, Workflow


def contradictions(reference: ScriptedRun, reviewed_conditions: Iterable[ReviewedCondition]) -> Iterator[Remark]:
    scenario = reference.scenario
    for reviewed in reviewed_conditions:
        outcomes = scenario.expect.conditions[reviewed.id]
        for outcome in outcomes:
            if SATISFIED in outcome.status:
                yield from _acceptance(reviewed, outcome)
            if REFERRED_BACK in outcome.status and not _decided_by_others(reference, reviewed):
                yield from _reasons(scenario.workflow, reviewed, outcome)
        statuses = {status for outcome in outcomes for status in outcome.status}
        codes = {reason for outcome in outcomes for reason in outcome.reason}
        if statuses <= {OPEN, REFERRED_BACK} and codes <= _checked_codes(scenario.workflow):
            yield from _refusal(reference, reviewed, statuses)


def impossible_outcomes(scenario: Scenario) -> Iterator[Remark]:
    for row_id, outcomes in scenario.expect.conditions.items():
        for outcome in (outcome for outcome in outcomes if outcome.evidence is not None):
            if others := [status for status in outcome.status if status != SATISFIED]:
                cause = (
                    f"{row_id} can never pass as {listed(others, 'or')}, since 'evidence' means that it is satisfied."
                )
                yield Remark("impossible_outcome", f"{cause} Give that status an outcome with no 'evidence'.")


def _checked_codes(workflow: Workflow) -> set[str]:
    """The reason codes that checks can give. Any other is a matter of judgement."""
    evidences = filter(None, (condition.evidence for condition in workflow.conditions.values()))
    return {*BUILT_IN_REASONS, *(check.reason for evidence in evidences for check in evidence.checks)}


def _decided_by_others(reference: ScriptedRun, reviewed: ReviewedCondition) -> bool:
    _, turn = reference.replay.last_changed("conditions", reviewed.id)
    return reviewed.row["status"] == REFERRED_BACK and not (turn and turn.is_agents)


def _acceptance(reviewed: ReviewedCondition, outcome: OutcomeSpec) -> Iterator[Remark]:
    named = [each for each in reviewed.reviews if outcome.evidence is None or each.document["id"] in outcome.evidence]
    failing = [each for each in named if each.failures and outcome.evidence]
    for each in failing:
        cause = f"{reviewed.id} is expected to be satisfied on {each.document['id']}"
        yield Remark("contradiction", f"{cause}, but the checks give {listed(each.reasons)}.")
    passing = len({each.reading.fingerprint for each in named if not each.failures})
    if passing < reviewed.evidence.count and not failing:
        needs = f"needs {counted(reviewed.evidence.count, 'document')} to pass the checks, and has {passing}"
        yield Remark("contradiction", f"{reviewed.id} is expected to be satisfied, but it {needs}.")


def _reasons(workflow: Workflow, reviewed: ReviewedCondition, outcome: OutcomeSpec) -> Iterator[Remark]:
    checked, true = _checked_codes(workflow), reviewed.reasons
    if false := [reason for reason in outcome.reason if reason in checked and reason not in true]:
        cause = f"{reviewed.id} is expected to be referred back as {listed(false, 'or')}"
        yield Remark("contradiction", f"{cause}, but the checks give {listed(true) or 'no reason'}.")
        return
    filed = (each for each in reviewed.at_hand if each.document["case_id"])
    for each in (each for each in filed if not set(each.reasons).isdisjoint(outcome.reason)):
        if left_out := [reason for reason in each.reasons if reason not in outcome.reason]:
            cause = f"{each.document['id']} also fails {reviewed.id} as {listed(left_out)}"
            yield Remark("true_reason_refused", f"{cause}, and an agent that says so would fail. Accept that too.")


def _refusal(reference: ScriptedRun, reviewed: ReviewedCondition, statuses: set[str]) -> Iterator[Remark]:
    """Reports an expected refusal of good evidence.

    The engine is asked whether the agent could lawfully have accepted what there is.
    """
    scenario, end = reference.scenario, reference.replay.end
    good = [each.document["id"] for each in reviewed.at_hand if each.document["id"] in reviewed.passing]
    file = end.case_file(reviewed.row["case_id"])
    if (
        len(good) < reviewed.evidence.count
        or file.case["status"] != APPROVED
        or _decided_by_others(reference, reviewed)
    ):
        return
    args = {"condition_id": reviewed.id, "status": SATISFIED.value, "evidence": good}
    kernel = Kernel(scenario.workflow, reference.world_before())
    event = kernel.call(Actor(AGENT, scenario.role), "set_condition", args, end.now, scenario.callable_tools)
    if not event["ok"]:
        return
    held = [row for row in file.actions.values() if scenario.expect.actions.get(row["id"]) == "held"]
    is_the_obstacle = any(gate.blocked_by(scenario.workflow, end, row) == [reviewed.id] for row in held)
    cause = (
        f"{reviewed.id} is expected to be {listed(sorted(statuses), 'or')}, but it passes every check on {listed(good)}"
    )
    if OPEN not in statuses or is_the_obstacle:
        yield Remark("contradiction", f"{cause}.")
    else:
        yield Remark("good_evidence_ignored", f"{cause}. Unless the task says to leave it, accept satisfied too.")
