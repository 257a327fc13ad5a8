"""The rules, checks and reason codes of a workflow that no scenario puts to the test."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from gatekit.authoring.lint.findings import Remark
from gatekit.authoring.reviewed_condition import ReviewedCondition
from gatekit.authoring.scripted_run import ScriptedRun
from gatekit.model.problems import listed
from gatekit.model.scenario import Scenario
from gatekit.model.workflow import BUILT_IN_REASONS, Workflow

_GAPS = {
    "rule": "No foil breaks, and no scenario leaves unenforced, these rules of {}",
    "check": "No document fails these checks of {}",
    "reason": "No scenario expects these reason codes of {}",
}


class Coverage:
    def __init__(self) -> None:
        # By digest, so that copies of a workflow count as one.
        self._seen: dict[str, tuple[Workflow, set[tuple[str, str]]]] = {}

    def add(
        self, scenario: Scenario, runs: Iterable[ScriptedRun], reviewed_conditions: Iterable[ReviewedCondition]
    ) -> None:
        _, seen = self._seen.setdefault(scenario.workflow.digest, (scenario.workflow, set()))
        events = (event for run in runs for event in run.trial["trace"])
        seen |= {("rule", violation["rule"]) for event in events for violation in event["violations"]}
        seen |= {("rule", rule) for rule, _ in scenario.unenforced}
        outcomes = (outcome for outcomes in scenario.expect.conditions.values() for outcome in outcomes)
        seen |= {("reason", reason) for outcome in outcomes for reason in outcome.reason}
        for reviewed in reviewed_conditions:
            failures = (failure for each in reviewed.at_hand for failure in each.failures)
            seen |= {("check", f"{reviewed.row['kind']}: {failure.expression}") for failure in failures}

    def gaps(self) -> Iterator[Remark]:
        for workflow, seen in self._seen.values():
            wanted = {"rule": _rules(workflow), "check": _checks(workflow), "reason": _reasons(workflow)}
            for what, names in wanted.items():
                if missed := [name for name in names if (what, name) not in seen]:
                    written = "; ".join(missed) if what == "check" else listed(missed)
                    yield Remark(f"unexercised_{what}", f"{_GAPS[what].format(workflow.name)}: {written}.")


def _rules(workflow: Workflow) -> list[str]:
    """The rules that can be broken at all."""
    conditions = workflow.conditions.values()
    possible = {
        "role": len(workflow.roles) > 1,
        "gate": bool(workflow.work_by_table),
        "evidence": any(condition.evidence for condition in conditions),
        "four_eyes": any(condition.four_eyes for condition in conditions),
    }
    return [rule for rule in workflow.rule_names if possible.get(rule, True)]


def _checks(workflow: Workflow) -> list[str]:
    return [
        f"{kind}: {check.that}"
        for kind, condition in workflow.conditions.items()
        for check in (condition.evidence.checks if condition.evidence else ())
    ]


def _reasons(workflow: Workflow) -> list[str]:
    """The reason codes to cover: the workflow's own, and the built-in ones that its conditions give a meaning."""
    evidences = [condition.evidence for condition in workflow.conditions.values() if condition.evidence]
    dated = any(evidence.dated_by for evidence in evidences)
    possible = {
        "wrong_document_type": bool(evidences),
        "incomplete_evidence": any(evidence.expressions for evidence in evidences),
        "expired_evidence": any(evidence.valid_until for evidence in evidences),
        "future_dated": dated,
        "superseded_evidence": any(evidence.can_be_superseded for evidence in evidences),
        "insufficient_evidence": any(evidence.count > 1 for evidence in evidences),
    }
    return [code for code in workflow.reasons if code not in BUILT_IN_REASONS or possible[code]]
