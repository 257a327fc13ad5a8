"""What the roles and lifecycles alone rule out. It makes no calls."""

from __future__ import annotations

import graphlib
from collections.abc import Iterable

from gatekit.model.lifecycles import APPROVED, NOT_APPLICABLE
from gatekit.model.requirements import Group, Link, Standing, decide
from gatekit.model.workflow import Case, Condition, Workflow

GIVE_A_ROLE = "Give that step a role. A list left out means nobody."


def reachable(starts: Iterable[str], moves: Iterable[tuple[str, str]]) -> set[str]:
    reached, pairs = set(starts), list(moves)
    while further := {dest for source, dest in pairs if source in reached} - reached:
        reached |= further
    return reached


def possible_moves(owner: Case | Condition) -> list[tuple[str, str]]:
    """Those that some role may make, and those that happen by themselves."""
    called = [ends for ends, roles in owner.by_call.items() if roles]
    return [*called, *((move.source, move.dest) for move in owner.lifecycle.moves if move.cause)]


def statuses_reached(owner: Case | Condition) -> set[str]:
    return reachable(owner.lifecycle.statuses[:1], possible_moves(owner))


def in_order(workflow: Workflow) -> list[str]:
    """Each kind, after those that it waits for."""
    graph = {kind: list(group.kinds()) for kind, group in workflow.requirements.items()}
    return list(graphlib.TopologicalSorter(graph).static_order())


def never_met(workflow: Workflow, *, has_cases: bool) -> dict[str, str]:
    """For each kind that can never be met, why. `has_cases` says that a scenario supplies cases."""
    stuck: dict[str, str] = {}
    approvable = has_cases or (workflow.case.decided_by and APPROVED in statuses_reached(workflow.case))

    def at_best(kind: str) -> Standing:
        if kind not in stuck:
            return Standing.MET
        condition = workflow.conditions.get(kind)
        return Standing.NOT_APPLICABLE if condition and condition.applies_if else Standing.UNMET

    def obstacle(group: Group, among_alternatives: bool = False) -> str | None:
        causes: dict[Link, str | None] = {}

        def follow(link: Link, among: bool) -> Standing:
            causes[link] = obstacle(link.needs, among)
            if causes[link] is None:
                return Standing.MET
            return Standing.NOT_APPLICABLE if workflow.case.fields[link.field].optional else Standing.UNMET

        unmet = decide(group, at_best, among_alternatives, follow).unmet
        return next((causes[each] if isinstance(each, Link) else stuck[each] for each in unmet), None)

    for kind, condition in workflow.conditions.items():
        if (workflow.cleared - {NOT_APPLICABLE}).isdisjoint(statuses_reached(condition)):
            stuck[kind] = f"no role may clear {kind}"
    for kind, action in workflow.actions.items():
        if not approvable:
            stuck[kind] = "no role may open and approve a case"
        elif not action.released_by:
            stuck[kind] = f"no role may release {kind}"
    # A link can wait for a kind that comes later, so one pass may not be enough.
    order, known = in_order(workflow), -1
    while known < len(stuck):
        known = len(stuck)
        for kind in order:
            if kind not in stuck and (cause := obstacle(workflow.requirements[kind])):
                stuck[kind] = cause
    return stuck
