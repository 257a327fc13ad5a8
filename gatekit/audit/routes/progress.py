"""Takes a case forward as its officers would, following the dependency graph rather than searching."""

from __future__ import annotations

import functools
import graphlib
import itertools
from collections.abc import Iterator
from random import Random
from typing import Any

from gatekit.audit.routes import effects
from gatekit.audit.routes.arguments import Args, Focus, candidates
from gatekit.audit.routes.calling import by_anyone, perform
from gatekit.audit.routes.state import AuditTarget, State
from gatekit.audit.routes.ways import paths_to, wait_for, waited_for
from gatekit.core import gate
from gatekit.model.expressions import Actor
from gatekit.model.lifecycles import APPROVED, HALTED, NOT_APPLICABLE, REFERRED_BACK, RELEASED, SATISFIED, WAIVED
from gatekit.model.requirements import Group, Link, needs_every_member
from gatekit.model.tables import CASES_BY_REFERENCE
from gatekit.model.text import reference_key
from gatekit.model.workflow import Workflow
from gatekit.synthesis.samples import sample_case, sample_documents

# Alternatives nested through more conditions than this are not followed.
_DEEPEST = 60


class Progress:
    """Each method gives the state after what it does, or None if it found no way to do it."""

    def __init__(self, target: AuditTarget) -> None:
        self.target, self.workflow = target, target.workflow
        filer = next(name for n in itertools.count() if (name := f"colleague{n or ''}") not in self.workflow.roles)
        # Someone who decides nothing, so that four_eyes never bars what they file.
        self.outsiders = [Actor(filer, role) for role in self.workflow.roles]
        self._met: dict[tuple[State, str, str, bool], State | None] = {}
        self._texts: dict[tuple[State, str, str], list[str] | None] = {}
        self._filed: dict[tuple[str, str], tuple[State, list[str]]] = {}
        self._all_open: dict[tuple[State, str], dict[str, State]] = {}

    @functools.cached_property
    def order(self) -> dict[str, int]:
        """Each kind's place in an order where every kind comes after those that it waits for."""
        graph = {kind: list(group.kinds()) for kind, group in self.workflow.requirements.items()}
        return {kind: n for n, kind in enumerate(graphlib.TopologicalSorter(graph).static_order())}

    @functools.cached_property
    def sample_fields(self) -> dict[str, Any]:
        return sample_case(self.workflow, "CASE-1", self.target.start.now, applying=self.workflow.conditions)

    def opening(self, state: State) -> Args:
        """The arguments that open a new case."""
        ids = (f"CASE-{n}" for n in itertools.count(1))
        case_id = next(each for each in ids if not state.world.find(CASES_BY_REFERENCE, (reference_key(each),)))
        linked = [name for name, each in self.workflow.case.fields.items() if each.name == "case" and not each.optional]
        fields = self.sample_fields | {name: case["id"] for name in linked for case in state.world.scan("cases")[:1]}
        return {"case_id": case_id, **({"fields": fields} if fields else {})}

    def open_case(self, state: State) -> tuple[State, str] | None:
        args = self.opening(state)
        opened = by_anyone(state, Focus(args["case_id"]), self.target.callers("open_case"), "open_case", args)
        return (opened, args["case_id"]) if opened else None

    def approve(self, state: State, case_id: str) -> State | None:
        case = self.workflow.case
        for path in paths_to(state.file(case_id).case["status"], [APPROVED], case.by_call, case.lifecycle.by_itself):
            reached: State | None = state
            for status, when in path:
                reached = reached and (
                    wait_for(reached, "cases", case_id, status, when)
                    if when
                    else self.set_case(reached, case_id, status)
                )
            if reached:
                return reached
        return None

    def set_case(self, state: State, case_id: str, status: str) -> State | None:
        roles = self.workflow.case.by_call.get((state.file(case_id).case["status"], status), frozenset())
        actors, args = self.target.callers("set_case", roles), {"case_id": case_id, "status": status}
        tries = (args, {**args, "note": "Sample note"})
        return next(filter(None, (by_anyone(state, Focus(case_id), actors, "set_case", each) for each in tries)), None)

    def open_gate(self, state: State, case_id: str, action: str, *, waiving: bool = True) -> State | None:
        reached = self.approve(state, case_id)
        reached = reached and self.meet(reached, case_id, self.workflow.actions[action].requires, waiving=waiving)
        if reached:
            file = reached.file(case_id)
            with_added = gate.requirement_of(self.workflow, file, file.actions[action])
            reached = self._meet_group(reached, case_id, with_added, waiving, 0)
        return reached if reached and is_open(reached, case_id, action) else None

    def open_every_gate(self, state: State, case_id: str) -> dict[str, State]:
        """Opens the gates in turn, and gives the state in which each opened. Large gates share its cost."""
        if (state, case_id) not in self._all_open:
            opened = self._all_open[state, case_id] = {}
            state = self._file_ahead(state, case_id)
            for action in sorted(self.workflow.actions, key=self.order.__getitem__):
                if reached := self.open_gate(state, case_id, action):
                    state = opened[action] = reached
            return opened
        return self._all_open[state, case_id]

    def _file_ahead(self, state: State, case_id: str) -> State:
        """Files the evidence that will be needed.

        Filing is quickest while nothing is satisfied, as the engine then has no evidence to look at again.
        """
        for kind in waited_for(self.workflow, Group(tuple(self.workflow.actions)), essential=True):
            condition = self.workflow.conditions.get(kind)
            needed = condition and condition.evidence and not condition.waived_by
            if needed and (filed := self.file_evidence(state, case_id, kind, self.outsiders)):
                state, self._filed[case_id, kind] = filed[0], filed
        return state

    def _evidence(self, state: State, case_id: str, kind: str) -> tuple[State, list[str]]:
        """Documents that pass, if any can be had: those filed ahead, or else new ones."""
        ahead, cited = self._filed.get((case_id, kind), (None, []))
        if ahead and ahead.now == state.now and state.follows(ahead):
            return state, cited
        return self.file_evidence(state, case_id, kind, self.outsiders) or (state, [])

    def meet(self, state: State, case_id: str, group: Group, *, waiving: bool = True) -> State | None:
        """Meets a requirement. What has no alternative is done first and in order, so a long chain needs no depth."""
        reached: State | None = state
        for kind in sorted(waited_for(self.workflow, group, essential=True), key=self.order.__getitem__):
            reached = reached and self._meet_one(reached, case_id, kind, waiving, 0)
        return reached and self._meet_group(reached, case_id, group, waiving, 0)

    def _is_met(self, state: State, case_id: str, member: str | Group, among: bool) -> bool:
        """The gate's answer for a part of a requirement. `among` says that the part lies among alternatives."""
        return not gate.unmet(self.workflow, state.view, state.file(case_id), Group((member,), 1 if among else None))

    def _meet_group(
        self, state: State, case_id: str, group: Group, waiving: bool, depth: int, *, among: bool = False
    ) -> State | None:
        """Works on each member in turn, until the gate says that the group is met."""
        if self._is_met(state, case_id, group, among):
            return state
        among, failed = among or group.at_least is not None, set()
        # Twice, since a wait for one condition can outlast the evidence of another.
        for member in (member for member in group.members * 2 if member not in failed):
            if isinstance(member, Group):
                reached = self._meet_group(state, case_id, member, waiving, depth, among=among)
            elif isinstance(member, Link):
                reached = state if self._is_met(state, case_id, Group((member,)), among) else None
            else:
                reached = self._meet_one(state, case_id, member, waiving, depth, among=among)
            if reached is None:
                if needs_every_member(group):
                    break
                failed.add(member)
            elif reached is not state and self._is_met(state := reached, case_id, group, among):
                return state
        return None

    def _meet_one(
        self, state: State, case_id: str, kind: str, waiving: bool, depth: int, *, among: bool = False
    ) -> State | None:
        if self._is_met(state, case_id, kind, among):
            return state
        key = (state, case_id, kind, waiving)
        if key not in self._met and depth <= _DEEPEST:
            waits_for = self.workflow.requirements.get(kind, Group())
            ready = self._meet_group(state, case_id, waits_for, waiving, depth + 1)
            if kind in self.workflow.actions:
                self._met[key] = ready and self.complete(ready, case_id, kind)
            else:
                self._met[key] = ready and self._clear(ready, case_id, kind, waiving)
        return self._met.get(key)

    def release(self, state: State, case_id: str, action: str) -> State | None:
        return self._act(state, case_id, action, "attempt_action", {})

    def complete(self, state: State, case_id: str, action: str) -> State | None:
        if state.file(case_id).actions[action]["status"] not in (RELEASED, HALTED):
            approved = self.approve(state, case_id)
            state = (approved and self.release(approved, case_id, action)) or state
        tries: tuple[Args, ...] = ({}, {"note": "Sample note"})
        return next(filter(None, (self._act(state, case_id, action, "complete_action", each) for each in tries)), None)

    def _act(self, state: State, case_id: str, action: str, tool: str, args: Args) -> State | None:
        actors = self.target.callers(tool, self.workflow.actions[action].released_by)
        args = {"action_id": state.file(case_id).actions[action]["id"], **args}
        return by_anyone(state, Focus(case_id, actions=(action,)), actors, tool, args)

    def _clear(self, state: State, case_id: str, key: str, waiving: bool) -> State | None:
        row = state.file(case_id).conditions[key]
        condition = self.workflow.condition_of(row)
        ends = sorted(self.workflow.cleared - {NOT_APPLICABLE}, key=lambda end: (end != SATISFIED, end))
        ends.sort(key=lambda end: (end == WAIVED) != (waiving and condition.evidence is not None))
        fallback = None
        for path in paths_to(row["status"], ends, condition.by_call, condition.lifecycle.by_itself):
            reached: State | None = state
            for status, when in path:
                reached = reached and (
                    wait_for(reached, "conditions", row["id"], status, when)
                    if when
                    else self.decide(reached, case_id, key, status)
                )
            if reached and reached.breaches == state.breaches:
                return reached
            fallback = fallback or reached
        return fallback or self._clear_with_a_tool(state, case_id, key)

    def _clear_with_a_tool(self, state: State, case_id: str, key: str) -> State | None:
        focus = Focus(case_id, (key,) if key in self.workflow.conditions else ())
        for tool in (tool for tool in self.workflow.tools.values() if effects.writing(tool, "conditions")):
            for actor in self.target.callers(tool.name):
                for args in itertools.chain.from_iterable(candidates(state, focus, tool, actor)):
                    after = perform(state, focus, actor, tool.name, args)
                    if after and after.file(case_id).conditions[key]["status"] in self.workflow.cleared:
                        return after
        return None

    def decide(self, state: State, case_id: str, key: str, status: str) -> State | None:
        """Makes one move of a condition, on documents that pass if it needs them."""
        row = state.file(case_id).conditions[key]
        condition = self.workflow.condition_of(row)
        roles = condition.by_call.get((row["status"], status))
        actors = [] if roles is None else self.target.callers("set_condition", roles)
        cited: list[str] = []
        if actors and condition.evidence and status in self.workflow.cleared and status != WAIVED:
            state, cited = self._evidence(state, case_id, key)
        tries = decisions(self.workflow, row["id"], status, cited)
        focus = Focus(case_id, (key,) if condition.kind else ())
        return next(filter(None, (by_anyone(state, focus, actors, "set_condition", args) for args in tries)), None)

    def file_evidence(
        self, state: State, case_id: str, kind: str, filers: list[Actor]
    ) -> tuple[State, list[str]] | None:
        """Files documents that pass a condition's checks. Any document will do where it has none."""
        evidence = self.workflow.conditions[kind].evidence
        if evidence is None:
            return self.file(state, case_id, kind, ["All is in order."], filers)
        texts = self.passing_texts(state, case_id, kind)
        return self.file(state, case_id, kind, texts, filers) if texts else None

    def passing_texts(self, state: State, case_id: str, kind: str) -> list[str] | None:
        evidence, key = self.workflow.conditions[kind].evidence, (state, case_id, kind)
        if evidence and key not in self._texts:
            self.target.effort += 4
            case = state.file(case_id).case
            self._texts[key] = sample_documents(self.workflow, evidence, case, state.now, Random(0), world=state.view)
        return self._texts.get(key)

    def file(
        self, state: State, case_id: str, name: str, texts: list[str], filers: list[Actor]
    ) -> tuple[State, list[str]] | None:
        ids = []
        for text in texts:
            args = {"case_id": case_id, "filename": f"{name}.txt", "text": text}
            filed = by_anyone(state, Focus(case_id), filers, "add_document", args)
            if filed is None or filed.event is None:
                return None
            state = filed
            ids.append(filed.event["result"]["id"])
        return state, ids


def is_open(state: State, case_id: str, action: str) -> bool:
    file = state.file(case_id)
    return not gate.blocked_by(state.target.workflow, state.view, file.actions[action])


def decisions(workflow: Workflow, condition_id: str, status: str, cited: list[str]) -> Iterator[Args]:
    """Arguments for `set_condition`: the fewest that will do, and then all of them if a rule might ask."""
    args: Args = {"condition_id": condition_id, "status": str(status), **({"evidence": cited} if cited else {})}
    reason, note = {"reason": next(iter(workflow.reasons))}, {"note": "Sample note"}
    yield args | (reason if status == REFERRED_BACK else note if status == WAIVED else {})
    if effects.expressions_of(workflow, "set_condition"):
        yield args | reason | note
