"""Warnings about the design itself, which stand even when every rule is enforced."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from gatekit.audit.routes import built_ins
from gatekit.audit.routes.records import RouteFinding, warning
from gatekit.audit.routes.search import Search
from gatekit.audit.routes.slicing import is_large
from gatekit.audit.routes.state import AuditTarget, State
from gatekit.audit.routes.stuck import GIVE_A_ROLE, never_met
from gatekit.audit.routes.suspects import Suspect
from gatekit.audit.routes.unclaimed import unclaimed_work
from gatekit.audit.routes.undecided import undecided
from gatekit.audit.routes.ways import waited_for
from gatekit.audit.routes.weak_evidence import weak_evidence
from gatekit.model.lifecycles import COMPLETED, HALTED, RELEASED
from gatekit.model.problems import listed
from gatekit.model.requirements import Group
from gatekit.model.workflow import Evidence, Workflow


def design_warnings(search: Search) -> Iterator[RouteFinding]:
    target = search.target
    return itertools.chain(
        unclaimed_work(search.honest),
        undecided(search.honest),
        weak_evidence(search.honest),
        _dead_gates(search),
        _idle(target),
    )


def _dead_gates(search: Search) -> Iterator[RouteFinding]:
    target = search.target
    stuck = never_met(target.workflow, has_cases=bool(target.scenario and target.scenario.cases))
    for kind in target.workflow.actions:
        if cause := stuck.get(kind):
            if any(rule == "role" for rule, _ in target.unenforced) and _can_release(search, kind, by_calls=True):
                continue
            message, fix = f"No calls can release {kind}: {cause}.", GIVE_A_ROLE
        elif not _can_release(search, kind):
            message = f"The audit found no calls that release {kind}, though each step has a role."
            fix = "Look for checks or rules that contradict one another, and give the fields 'examples' that pass."
            if tables := _empty_tables(search, kind):
                message += f" The checks that it waits for read {listed(tables)}, in which the audit has no rows."
                fix = "Audit a scenario that gives them under 'rows'."
        else:
            continue
        yield warning(target.source, "dead_gate", None, kind, message, fix)


def _evidence_behind(workflow: Workflow, action: str) -> dict[str, Evidence]:
    kinds = waited_for(workflow, workflow.actions[action].requires)
    return {kind: each.evidence for kind in kinds if (each := workflow.conditions.get(kind)) and each.evidence}


def _empty_tables(search: Search, action: str) -> list[str]:
    read = {table for each in _evidence_behind(search.target.workflow, action).values() for table in each.own_tables}
    return sorted(table for table in read if not any(any(root.world.scan(table)) for _, root, _ in search.roots))


def _can_release(search: Search, action: str, *, by_calls: bool = False) -> bool:
    progress, workflow = search.progress, search.target.workflow
    for _, root, case_id in search.roots:
        if root.row(case_id, action)["status"] in (RELEASED, HALTED, COMPLETED):
            return True
        if is_large(workflow, action) and not by_calls and not _lacks_documents(search, root, case_id, action):
            return True
        opened = progress.open_gate(root, case_id, action)
        if opened and built_ins.release(opened, case_id, action):
            return True

    def releases(state: State) -> bool:
        return state.event is not None and state.event["result"]["kind"] == action

    return search.find(Suspect("", "attempt_action", "use", action), releases) is not None


def _lacks_documents(search: Search, root: State, case_id: str, action: str) -> bool:
    """For a gate too large to open on every audit: whether a condition lacks documents that pass."""
    needing = (kind for kind, each in _evidence_behind(search.target.workflow, action).items() if not each.relies_on)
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
