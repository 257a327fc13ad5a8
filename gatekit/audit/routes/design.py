"""Warnings about the design itself, which stand even when every rule is enforced."""

from __future__ import annotations

import ast
import itertools
from collections.abc import Iterator

from gatekit.audit.routes import effects
from gatekit.audit.routes.arguments import Focus
from gatekit.audit.routes.calling import by_anyone, perform
from gatekit.audit.routes.progress import Progress, decisions
from gatekit.audit.routes.records import RouteFinding, warning
from gatekit.audit.routes.search import Search
from gatekit.audit.routes.slicing import is_large
from gatekit.audit.routes.state import AuditTarget, State, witnessed
from gatekit.audit.routes.stuck import never_met, statuses_reached
from gatekit.audit.routes.suspects import Suspect
from gatekit.audit.routes.unclaimed import unclaimed_work
from gatekit.audit.routes.undecided import undecided
from gatekit.audit.routes.ways import keys_for, waited_for
from gatekit.model.expressions import Actor, Expression
from gatekit.model.lifecycles import COMPLETED, HALTED, RELEASED, SATISFIED, WAIVED, ByCall
from gatekit.model.problems import listed
from gatekit.model.requirements import Group


def design_warnings(search: Search) -> Iterator[RouteFinding]:
    target = search.target
    return itertools.chain(
        unclaimed_work(search.honest),
        undecided(search.honest),
        _self_approval(search.honest),
        _shared_evidence(search.honest),
        _dead_gates(search),
        _idle(target),
    )


def _self_approval(search: Search) -> Iterator[RouteFinding]:
    target, workflow = search.target, search.target.workflow
    tool = workflow.tools["set_condition"]
    # A workflow's own rules may do the work of four_eyes, or bar some of the roles. Only the engine can say.
    guards = [*effects.expressions_of(workflow, tool.name), *effects.expressions_of(workflow, "add_document")]
    guarded = any(each.fields_of("actor") or "called" in each.text for each in guards)
    for kind, condition in workflow.conditions.items():
        if condition.evidence is None or condition.four_eyes:
            continue
        reached = statuses_reached(condition)
        moves = {
            ends: by
            for ends, by in condition.by_call.items()
            if ends[0] in reached and ends[1] in workflow.cleared - {WAIVED}
        }
        roles = sorted({role for by in moves.values() for role in by})
        proofs = {role: state for role in roles if (state := _approves_alone(search, kind, moves, role))}
        if roles and not proofs and guarded:
            found = search.find(Suspect("four_eyes", tool.name, "clear", kind), _accepts_own_document)
            proofs = {found.step.actor.role: found} if found and found.step else {}
        if proofs or (roles and not guarded):
            can = "can" if proofs else "may be able to"
            cause = f"One {listed(proofs or roles, 'or')} {can} both file the evidence for {kind} and accept it."
            finding = warning(target.source, "self_approval", tool.name, kind, cause, f"Give {kind} 'four_eyes: true'.")
            state = next(iter(proofs.values()), None)
            yield witnessed(finding, state, _accepted(state)) if state else finding


def _approves_alone(search: Search, kind: str, moves: ByCall, role: str) -> State | None:
    progress, actor = search.progress, Actor(role, role)
    for _, root, case_id in search.roots:
        ready = progress.meet_for(root, case_id, kind)
        for source, status in (ends for ends, by in moves.items() if ready and role in by):
            waiting = ready and next(progress.take_to(ready, case_id, kind, [source]), None)
            if waiting and (filed := progress.file_evidence(waiting, case_id, kind, [actor])):
                for args in decisions(search.target.workflow, waiting.row(case_id, kind)["id"], status, filed[1]):
                    after = perform(filed[0], Focus(case_id, (kind,)), actor, "set_condition", args)
                    if after and _accepts_own_document(after):
                        return after
    return None


def _accepted(state: State) -> str:
    assert state.event is not None
    args = state.event["args"]
    return (
        f"{args['condition_id']} is {args['status']} on {listed(args['evidence'])}, which {state.event['actor']} filed."
    )


def _accepts_own_document(state: State) -> bool:
    assert state.event is not None
    cited = (state.world.get("documents", each) for each in state.event["args"].get("evidence", ()))
    return not state.breaches and any(row and row["added_by"] == state.event["actor"] for row in cited)


def _shared_evidence(search: Search) -> Iterator[RouteFinding]:
    """A condition for each unit, whose checks accept the same documents for two of them."""
    target, progress = search.target, search.progress
    for kind, condition in target.workflow.conditions.items():
        evidence = condition.evidence
        # A document that lists several units is meant to serve each.
        if not (condition.per and evidence) or any(_reads_unit(check.that) for check in evidence.checks):
            continue
        for _, root, case_id in search.roots:
            keys = keys_for(target.workflow, root.file(case_id).case, kind, None)[:2]
            if len(keys) == 2 and (state := _cited_twice(progress, root, case_id, *keys)) and state.step:
                cause = (
                    f"{state.step.actor.role} can clear {kind} for one of the {condition.per} on another's document."
                )
                fix = "Give it a check such as 'doc.plot == unit', or take away 'per' if one document serves all."
                one, other = (state.row(case_id, key) for key in keys)
                recorded = f"{one['id']} and {other['id']} both rest on {listed(one['evidence'])}."
                yield witnessed(warning(target.source, "shared_evidence", None, kind, cause, fix), state, recorded)
                break


def _reads_unit(check: Expression) -> bool:
    return any(isinstance(node, ast.Name) and node.id == "unit" for node in ast.walk(check.tree))


def _cited_twice(progress: Progress, state: State, case_id: str, first: str, second: str) -> State | None:
    ready = progress.meet_for(state, case_id, first)
    ready = ready and progress.meet_for(ready, case_id, second)
    if not (done := ready and next(progress.take_to(ready, case_id, first, [SATISFIED]), None)):
        return None
    row, cited = done.row(case_id, second), list(done.row(case_id, first)["evidence"])
    actors = progress.target.callers("set_condition")
    tries = decisions(progress.workflow, row["id"], SATISFIED, cited)
    return next(filter(None, (by_anyone(done, Focus(case_id), actors, "set_condition", args) for args in tries)), None)


def _dead_gates(search: Search) -> Iterator[RouteFinding]:
    target = search.target
    stuck = never_met(target.workflow, has_cases=bool(target.scenario and target.scenario.cases))
    for kind in target.workflow.actions:
        if cause := stuck.get(kind):
            if any(rule == "role" for rule, _ in target.unenforced) and _can_release(search, kind, by_calls=True):
                continue
            message, fix = (
                f"No calls can release {kind}: {cause}.",
                "Give that step a role. A list left out means nobody.",
            )
        elif not _can_release(search, kind):
            message = f"The audit found no calls that release {kind}, though each step has a role."
            fix = "Look for checks or rules that contradict one another, and give the fields 'examples' that pass."
        else:
            continue
        yield warning(target.source, "dead_gate", None, kind, message, fix)


def _can_release(search: Search, action: str, *, by_calls: bool = False) -> bool:
    progress, workflow = search.progress, search.target.workflow
    for _, root, case_id in search.roots:
        if root.row(case_id, action)["status"] in (RELEASED, HALTED, COMPLETED):
            return True
        if is_large(workflow, action) and not by_calls and not _lacks_documents(search, root, case_id, action):
            return True
        opened = progress.open_gate(root, case_id, action)
        if opened and progress.release(opened, case_id, action):
            return True

    def releases(state: State) -> bool:
        return state.event is not None and state.event["result"]["kind"] == action

    return search.find(Suspect("", "attempt_action", "use", action), releases) is not None


def _lacks_documents(search: Search, root: State, case_id: str, action: str) -> bool:
    """For a gate too large to open on every audit: whether a condition lacks documents that pass."""
    workflow = search.target.workflow
    kinds = waited_for(workflow, workflow.actions[action].requires)
    asked = {kind: workflow.conditions[kind].evidence for kind in kinds if kind in workflow.conditions}
    needing = (kind for kind, evidence in asked.items() if evidence and not evidence.relies_on)
    return any(search.progress.passing_texts(root, case_id, kind) is None for kind in needing)


def _idle(target: AuditTarget) -> Iterator[RouteFinding]:
    workflow = target.workflow
    needed: dict[str, None] = {}
    found = list(workflow.actions)
    while found:
        fresh = [kind for kind in waited_for(workflow, Group(tuple(found))) if kind not in needed]
        needed |= dict.fromkeys(fresh)
        # A linked case may wait for it, or another condition's checks may read its evidence.
        evidence = (workflow.conditions[kind].evidence for kind in fresh if kind in workflow.conditions)
        found = [kind for each in evidence if each for kind in each.relies_on]
        found += [kind for waiting in fresh for kind in _linked_kinds(workflow.requirements[waiting])]
    for kind in workflow.conditions:
        if kind not in needed:
            cause = f"{kind} blocks nothing: no action waits for it, directly or through another condition."
            fix = "Add it to an action's 'requires', or remove it."
            yield warning(target.source, "idle_condition", None, kind, cause, fix)


def _linked_kinds(group: Group) -> Iterator[str]:
    for link in group.links():
        yield from link.needs.kinds()
        yield from _linked_kinds(link.needs)
