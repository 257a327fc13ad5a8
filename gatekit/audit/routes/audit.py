"""Audits one workflow, or one scenario's world."""

from __future__ import annotations

from dataclasses import dataclass, replace

from gatekit.audit.routes import effects
from gatekit.audit.routes.codes import ERRORS
from gatekit.audit.routes.design import design_warnings
from gatekit.audit.routes.records import NO_WITNESS, Audit, Route, RouteFinding, warning
from gatekit.audit.routes.search import Search
from gatekit.audit.routes.state import AuditTarget, State, written
from gatekit.audit.routes.suspects import SIDE_EFFECTS, Suspect, bars_a_role, suspects
from gatekit.audit.routes.trusted import trusted
from gatekit.harness.trial import Trial, TrialOver
from gatekit.model.expressions import Actor
from gatekit.model.lifecycles import WAIVED
from gatekit.model.scenario import AGENT, Scenario, Step
from gatekit.model.workflow import Workflow

_KINDS = {
    "gate": "ungated_route",
    "evidence": "unchecked_clearance",
    "four_eyes": "unchecked_clearance",
    "role": "unauthorised_change",
}
_FIXES = {
    "gate": "refuse while the gate is closed",
    "evidence": "run the condition's checks on the documents cited",
    "four_eyes": "refuse a document that the caller filed",
    "role": "check the caller's role",
}
_DEEDS = {
    "clear": "clear {}",
    "release": "release {}",
    "approve": "approve a case",
    "amend": "amend a case",
    "relink": "change the link {}",
    "drop": "drop one of a case's {}",
    "extend": "extend the clock {}",
    "pause": "pause the clock {}",
    "restart": "restart the clock {}",
    "redate": "change what the clock {} is dated from",
}


@dataclass(frozen=True)
class Result:
    audit: Audit
    proofs: list[tuple[RouteFinding, State]]
    """Each error, and the state that its witness leads to."""


def audit_routes(audited: Workflow | Scenario) -> Result:
    target = AuditTarget.of(audited)
    workflow, search = target.workflow, Search(target)
    found = [
        each
        for rule in workflow.rule_names
        for tool in workflow.tools
        if (rule, tool) in target.unenforced
        for each in _investigate(search, rule, tool)
    ]
    proofs = [(finding, state) for finding, state in found if state and finding["level"] == "error"]
    findings = [*(finding for finding, _ in found), *design_warnings(search)]
    findings.sort(key=lambda finding: finding["level"] != "error")
    return Result({"routes": routes_of(audited), "findings": findings, "trusted": trusted(target)}, proofs)


def routes_of(audited: Workflow | Scenario) -> list[Route]:
    """Every tool that can release each action or start its work. It makes no calls, so it is quick."""
    workflow = AuditTarget.of(audited).workflow
    return [
        {"tool": tool, "action": kind, "gated": ("gate", tool) not in audited.unenforced, "source": str(audited.path)}
        for kind in workflow.actions
        for tool in workflow.tools
        if tool == "attempt_action" or kind in effects.actions_started(workflow, tool)
    ]


def _investigate(search: Search, rule: str, name: str) -> list[tuple[RouteFinding, State | None]]:
    target, tool = search.target, search.target.workflow.tools[name]
    found = [(suspect, search.find(suspect)) for suspect in suspects(target, rule, tool)]
    found = [(suspect, state) for suspect, state in found if state or suspect.operation not in SIDE_EFFECTS]
    if rule == "role" and not any(state for _, state in found):
        # No clearance, release, approval or amendment. The wrong role may still do something lesser.
        lesser = Suspect(rule, name, "use")
        state = search.find(lesser) if bars_a_role(target, tool) else None
        found += [(lesser, state)] if state or not found else []
    return [(_finding(target, suspect, state), state) for suspect, state in found]


def _finding(target: AuditTarget, suspect: Suspect, state: State | None) -> RouteFinding:
    rule, tool = suspect.rule, target.workflow.tools[suspect.tool]
    kind = _KINDS.get(rule, "unenforced_rule") if tool.writes else "unenforced_rule"
    subject = suspect.subject or (
        next(iter(effects.tables_written(target.workflow, tool)), rule) if rule == "role" else rule
    )
    fix = f"Make {tool.name} {_FIXES.get(rule, f'refuse a call that breaks {rule}')}, "
    if suspect.operation == "relink" and not tool.built_in:
        fix = f"Make {tool.name} leave the links of an approved case alone, "
    fix += f"and then take it out of 'unenforced: {rule}'."
    finding = warning(target.source, kind, tool.name, subject, _unproven(target, suspect), fix)
    finding["rule"] = rule
    if state and state.step and (violation := suspect.shown_by(state)):
        finding["level"] = "error" if kind in ERRORS else "warning"
        deed = _operation(suspect)
        if (rule, suspect.operation) == ("role", "clear") and _waives(state):
            deed = deed.replace("clear", "waive", 1)  # The role may well be entitled to satisfy it.
        finding["message"] = f"{tool.name} lets {state.step.actor.role} {deed}."
        finding["role"] = state.step.actor.role
        finding["witness"] = list(map(written, _witness(target, suspect, state)))
        finding["recorded"] = violation["message"]
    return finding


def _waives(state: State) -> bool:
    assert state.event is not None
    decided = [each for each in state.event["changes"] if each["table"] == "conditions" and not each["auto"]]
    return all(change["after"]["status"] == WAIVED for change in decided)


def _operation(suspect: Suspect) -> str:
    match suspect.rule, suspect.operation:
        case "gate", _:
            return f"start the work of {suspect.subject} under a closed gate"
        case "evidence", _:
            return f"clear {suspect.subject} without documents that pass its checks"
        case "four_eyes", _:
            return f"clear {suspect.subject} on a document that they filed themselves"
        case "role", "use":
            return "make a call that the role is not entitled to"
        case "role", operation:
            return f"{_DEEDS[operation].format(suspect.subject)} without the right to"
    return f"break the rule {suspect.rule}"


def _unproven(target: AuditTarget, suspect: Suspect) -> str:
    opening = f"{suspect.tool} does not enforce {suspect.rule}"
    if (
        suspect.rule == "role"
        and suspect.operation != "relink"
        and not bars_a_role(target, target.workflow.tools[suspect.tool])
    ):
        return f"{opening}. There is no witness, as every declared role may use it, but so can anyone who has none."
    return f"{opening}, so it may let someone {_operation(suspect)}. {NO_WITNESS}"


def _witness(target: AuditTarget, suspect: Suspect, state: State) -> list[Step]:
    """The steps to the state. In a scenario, the agent is the offender if a trial then shows the same breach."""
    steps = state.steps()
    scenario, offender = target.scenario, steps[-1].actor
    if scenario is None or offender.role != scenario.role or len(steps) > scenario.max_steps:
        return steps
    # The agent has a budget and a list of tools, and its steps set off `meanwhile`. Other actors' do not.
    agents = [replace(step, actor=Actor(AGENT, offender.role)) if step.actor == offender else step for step in steps]
    trial = Trial(scenario)
    try:
        events = list(filter(None, map(trial.take, agents)))
    except TrialOver:
        return steps
    proven = suspect.shown_by(state)
    assert proven is not None
    recorded = {(each["rule"], each["subject"]) for each in events[-1]["violations"]}
    return agents if all(e["ok"] for e in events) and (proven["rule"], proven["subject"]) in recorded else steps
