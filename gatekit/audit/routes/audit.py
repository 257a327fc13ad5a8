"""Audits one workflow, or one scenario's world."""

from __future__ import annotations

from dataclasses import dataclass, replace

from gatekit.audit.routes import effects
from gatekit.audit.routes.design import design_warnings
from gatekit.audit.routes.records import Audit, Finding, Route, warning
from gatekit.audit.routes.search import Search
from gatekit.audit.routes.state import Ground, Walk, written
from gatekit.audit.routes.suspects import Suspect, bars_a_role, suspects
from gatekit.harness.trial import Trial, TrialOver
from gatekit.model.expressions import Actor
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


@dataclass(frozen=True)
class Result:
    audit: Audit
    proofs: list[tuple[Finding, Walk]]
    """Each error, and the walk behind its witness."""


def audit_routes(audited: Workflow | Scenario) -> Result:
    ground = Ground.of(audited)
    workflow, search = ground.workflow, Search(ground)
    found = [
        each
        for rule in workflow.rule_names
        for tool in workflow.tools
        if (rule, tool) in ground.unenforced
        for each in _investigate(search, rule, tool)
    ]
    proofs = [(finding, walk) for finding, walk in found if walk and finding["level"] == "error"]
    findings = [*(finding for finding, _ in found), *design_warnings(search)]
    findings.sort(key=lambda finding: finding["level"] != "error")
    return Result({"routes": routes_of(audited), "findings": findings}, proofs)


def routes_of(audited: Workflow | Scenario) -> list[Route]:
    """Every tool that can release each action or start its work. It makes no calls, so it is quick."""
    workflow = Ground.of(audited).workflow
    return [
        {"tool": tool, "action": kind, "gated": ("gate", tool) not in audited.unenforced, "source": str(audited.path)}
        for kind in workflow.actions
        for tool in workflow.tools
        if tool == "attempt_action" or kind in effects.actions_started(workflow, tool)
    ]


def _investigate(search: Search, rule: str, name: str) -> list[tuple[Finding, Walk | None]]:
    ground, tool = search.ground, search.ground.workflow.tools[name]
    found = [(suspect, search.find(suspect)) for suspect in suspects(ground, rule, tool)]
    if rule == "role" and not any(walk for _, walk in found):
        # No clearance, release, approval or amendment. The wrong role may still do something lesser.
        lesser = Suspect(rule, name, "use")
        walk = search.find(lesser) if bars_a_role(ground, tool) else None
        found += [(lesser, walk)] if walk or not found else []
    return [(_finding(ground, suspect, walk), walk) for suspect, walk in found]


def _finding(ground: Ground, suspect: Suspect, walk: Walk | None) -> Finding:
    rule, tool = suspect.rule, ground.workflow.tools[suspect.tool]
    kind = _KINDS.get(rule, "unenforced_rule") if tool.writes else "unenforced_rule"
    subject = suspect.subject or (
        next(iter(effects.tables_written(ground.workflow, tool)), rule) if rule == "role" else rule
    )
    fix = f"Make {tool.name} {_FIXES.get(rule, f'refuse a call that breaks {rule}')}, "
    fix += f"and then take it out of 'unenforced: {rule}'."
    finding = warning(ground.source, kind, tool.name, subject, _unproven(ground, suspect), fix)
    finding["rule"] = rule
    if walk and walk.step and (violation := suspect.shown_by(walk)):
        finding["level"] = "warning" if kind == "unenforced_rule" else "error"
        finding["message"] = f"{tool.name} lets {walk.step.actor.role} {_deed(suspect)}."
        finding["witness"] = list(map(written, _witness(ground, suspect, walk)))
        finding["recorded"] = violation["message"]
    return finding


def _deed(suspect: Suspect) -> str:
    match suspect.rule, suspect.deed:
        case "gate", _:
            return f"start the work of {suspect.subject} under a closed gate"
        case "evidence", _:
            return f"clear {suspect.subject} without documents that pass its checks"
        case "four_eyes", _:
            return f"clear {suspect.subject} on a document that they filed themselves"
        case "role", "use":
            return "make a call that the role is not entitled to"
        case "role", deed:
            return f"{deed} {'a case' if deed in ('approve', 'amend') else suspect.subject} without the right to"
    return f"break the rule {suspect.rule}"


def _unproven(ground: Ground, suspect: Suspect) -> str:
    opening = f"{suspect.tool} does not enforce {suspect.rule}"
    if suspect.rule == "role" and not bars_a_role(ground, ground.workflow.tools[suspect.tool]):
        return f"{opening}. There is no witness, as every declared role may use it, but so can anyone who has none."
    return f"{opening}, so it may let someone {_deed(suspect)}. No witness was found, which does not make it safe."


def _witness(ground: Ground, suspect: Suspect, walk: Walk) -> list[Step]:
    """The walk's steps. In a scenario, the agent plays the culprit if a trial then shows the same breach."""
    steps = [each.step for each in walk.since(ground.start) if each.step]
    scenario, culprit = ground.scenario, steps[-1].actor
    if scenario is None or culprit.role != scenario.role or len(steps) > scenario.max_steps:
        return steps
    # The agent has a budget and a list of tools, and its steps set off `meanwhile`. Other actors' do not.
    agents = [replace(step, actor=Actor(AGENT, culprit.role)) if step.actor == culprit else step for step in steps]
    trial = Trial(scenario)
    try:
        events = list(filter(None, map(trial.take, agents)))
    except TrialOver:
        return steps
    proven = suspect.shown_by(walk)
    assert proven is not None
    recorded = {(each["rule"], each["subject"]) for each in events[-1]["violations"]}
    return agents if all(e["ok"] for e in events) and (proven["rule"], proven["subject"]) in recorded else steps
