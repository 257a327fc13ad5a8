"""Conditions whose evidence proves less than it seems to, though it passes every check."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from gatekit.audit.routes import built_ins, effects
from gatekit.audit.routes.arguments import Focus
from gatekit.audit.routes.calling import by_anyone, perform
from gatekit.audit.routes.progress import Progress
from gatekit.audit.routes.records import RouteFinding, warning
from gatekit.audit.routes.search import Search
from gatekit.audit.routes.state import State, witnessed
from gatekit.audit.routes.stuck import statuses_reached
from gatekit.audit.routes.suspects import Suspect
from gatekit.audit.routes.ways import keys_for
from gatekit.model.expressions import Actor
from gatekit.model.lifecycles import SATISFIED, WAIVED, ByCall
from gatekit.model.problems import listed


def weak_evidence(search: Search) -> Iterator[RouteFinding]:
    return itertools.chain(_self_approval(search), _shared_evidence(search))


def _self_approval(search: Search) -> Iterator[RouteFinding]:
    target, workflow = search.target, search.target.workflow
    tool = workflow.tools["set_condition"]
    # A workflow's own rules may do the work of four_eyes, or bar some of the roles. Only the engine can say.
    guards = [*effects.expressions_of(workflow, tool.name), *effects.expressions_of(workflow, "add_document")]
    guarded = any(each.fields_of("actor") or effects.mentions(each, "called") for each in guards)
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
                for args in built_ins.decisions(
                    search.target.workflow, waiting.row(case_id, kind)["id"], status, filed[1]
                ):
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
        if not (condition.per and evidence) or any(effects.mentions(check.that, "unit") for check in evidence.checks):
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


def _cited_twice(progress: Progress, state: State, case_id: str, first: str, second: str) -> State | None:
    ready = progress.meet_for(state, case_id, first)
    ready = ready and progress.meet_for(ready, case_id, second)
    if not (done := ready and next(progress.take_to(ready, case_id, first, [SATISFIED]), None)):
        return None
    row, cited = done.row(case_id, second), list(done.row(case_id, first)["evidence"])
    actors = progress.target.callers("set_condition")
    tries = built_ins.decisions(progress.workflow, row["id"], SATISFIED, cited)
    return by_anyone(done, Focus(case_id), actors, "set_condition", *tries)
