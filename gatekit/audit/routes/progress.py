"""Takes a case forward as its officers would, following the dependency graph rather than searching."""

from __future__ import annotations

import contextlib
import functools
import itertools
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from random import Random

from gatekit.audit.routes import built_ins, effects
from gatekit.audit.routes.arguments import NOTE, Focus, candidates
from gatekit.audit.routes.calling import by_anyone, perform
from gatekit.audit.routes.state import AuditTarget, State
from gatekit.audit.routes.stuck import in_order
from gatekit.audit.routes.ways import Path, keys_for, paths_to, wait_for, waited_for
from gatekit.core import gate
from gatekit.core.present import present
from gatekit.model.expressions import Actor, Expression
from gatekit.model.lifecycles import (
    APPROVED,
    HALTED,
    NOT_APPLICABLE,
    RELEASED,
    SATISFIED,
    STATUSES,
    WAIVED,
)
from gatekit.model.requirements import Group, Link, Standing, needs_every_member
from gatekit.model.tables import LIFECYCLE_TABLES, Record
from gatekit.model.tools import Tool
from gatekit.synthesis.samples import sample_documents

# Alternatives nested through more conditions than this are not followed.
_DEEPEST = 60


@dataclass(frozen=True)
class _Aim:
    """Whose requirement is being met, and how."""

    case_id: str
    waiting: Record | None
    waiving: bool
    depth: int = 0
    among: bool = False
    """Whether the part in hand lies among alternatives."""


class Progress:
    """Each method gives the state after what it does, or None if it found no way to do it.

    A condition or action is named as `State.row` takes it.
    """

    def __init__(self, target: AuditTarget) -> None:
        self.target, self.workflow = target, target.workflow
        filer = next(name for n in itertools.count() if (name := f"colleague{n or ''}") not in self.workflow.roles)
        # Someone who decides nothing, so that four_eyes never bars what they file.
        self.filers = [Actor(filer, role) for role in self.workflow.roles]
        self._met: dict[tuple[State, str, str, bool], State | None] = {}
        self._texts: dict[tuple[State, str, str], list[str] | None] = {}
        self._filed: dict[tuple[str, str], tuple[State, list[str]]] = {}
        self._in_hand: set[tuple[str, str | None]] = set()
        self._all_open: dict[tuple[State, str], dict[str, State]] = {}

    @functools.cached_property
    def order(self) -> dict[str, int]:
        """Each kind's place in an order where every kind comes after those that it waits for."""
        return {kind: n for n, kind in enumerate(in_order(self.workflow))}

    def approve(self, state: State, case_id: str) -> State | None:
        return self.take_case_to(state, case_id, APPROVED)

    def take_case_to(self, state: State, case_id: str, end: str) -> State | None:
        case = self.workflow.case
        paths = paths_to(state.file(case_id).case["status"], [end], case.by_call, case.lifecycle.by_itself)
        return next(filter(None, (self._follow(state, case_id, None, path) for path in paths)), None)

    def _follow(self, state: State, case_id: str, key: str | None, path: Path) -> State | None:
        """Takes a condition along a path, or with no key the case."""

        def is_at(statuses: list[str], state: State) -> bool:
            return (state.row(case_id, key) if key else state.file(case_id).case)["status"] in statuses

        for n, (status, when) in enumerate(path):
            # One timed move can follow another at the same instant.
            has_moved = functools.partial(is_at, [each for each, _ in path[n:]])
            if has_moved(state):
                continue
            if when:
                tries = (wait_for(each, case_id, when, has_moved) for each in self._prompts(state, case_id, key, when))
                reached = next(filter(None, tries), None)
            else:
                reached = (
                    self.decide(state, case_id, key, status) if key else built_ins.set_case(state, case_id, status)
                )
            if reached is None:
                return None
            state = reached
        return state

    def _prompts(self, state: State, case_id: str, key: str | None, when: Expression) -> Iterator[State]:
        """The state, and then those in which more has been done of what a `when` may be waiting for."""
        yield state
        if (case_id, key) in self._in_hand:
            return
        workflow, row = self.workflow, state.row(case_id, key) if key else None
        named = [each for each in effects.constants([when]) if each in workflow.requirements]
        for kind in named if when.fields_of("conditions", "actions") else ():
            with self._working_on(case_id, key):
                met = self.meet(state, case_id, Group((kind,)), row, waiving=False)
            if met:
                yield (state := met)
        tables = {record for record, _ in when.reads} - LIFECYCLE_TABLES
        for tool in workflow.tools.values():
            if tables.intersection(effects.tables_written(workflow, tool)) and not effects.needs_a_document(tool):
                for after in itertools.islice(self._uses_of(tool, state, case_id, key), 1):
                    yield (state := after)

    @contextlib.contextmanager
    def _working_on(self, case_id: str, key: str | None) -> Iterator[None]:
        """Marks a row as in hand, to end a loop: what it needs may wait for it, in ways that loading allows."""
        self._in_hand.add((case_id, key))
        try:
            yield
        finally:
            self._in_hand.discard((case_id, key))

    def _uses_of(self, tool: Tool, state: State, case_id: str, key: str | None) -> Iterator[State]:
        """The calls to a tool that succeed, those about this condition first."""
        focus = Focus(case_id, (kind,) if key and (kind := state.row(case_id, key)["kind"]) else ())
        for actor in self.target.callers(tool.name):
            for args in itertools.chain.from_iterable(candidates(state, focus, tool, actor)):
                if after := perform(state, focus, actor, tool.name, args):
                    yield after

    def open_gate(self, state: State, case_id: str, action: str, *, waiving: bool = True) -> State | None:
        reached = self.approve(state, case_id)
        reached = reached and self.meet_for(reached, case_id, action, waiving=waiving)
        if reached:
            row = reached.row(case_id, action)
            with_added = gate.requirement_of(self.workflow, reached.file(case_id), row)
            reached = self._meet_group(reached, _Aim(case_id, row, waiving), with_added)
        return reached if reached and reached.is_open(case_id, action) else None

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
            for key in keys_for(self.workflow, state.file(case_id).case, kind, None) if needed else ():
                if filed := self.file_evidence(state, case_id, key, self.filers):
                    state, self._filed[case_id, key] = filed[0], filed
        return state

    def _evidence(self, state: State, case_id: str, kind: str) -> tuple[State, list[str]]:
        """Documents that pass, if any can be had: those filed ahead, or else new ones."""
        ahead, cited = self._filed.get((case_id, kind), (None, []))
        if ahead and ahead.now == state.now and state.follows(ahead):
            return state, cited
        return self.file_evidence(state, case_id, kind, self.filers) or (state, [])

    def meet_for(self, state: State, case_id: str, key: str, *, waiving: bool = True) -> State | None:
        """Meets what a condition or action waits for."""
        row = state.row(case_id, key)
        return self.meet(state, case_id, self.workflow.requirements[row["kind"]], row, waiving=waiving)

    def meet(
        self, state: State, case_id: str, group: Group, waiting: Record | None = None, *, waiving: bool = True
    ) -> State | None:
        """Meets a requirement. What has no alternative is done first and in order, so a long chain needs no depth."""
        aim = _Aim(case_id, waiting, waiving)
        reached: State | None = state
        for kind in sorted(waited_for(self.workflow, group, essential=True), key=self.order.__getitem__):
            reached = reached and self._meet_kind(reached, aim, kind)
        return reached and self._meet_group(reached, aim, group)

    def _is_met(self, state: State, aim: _Aim, member: str | Link | Group) -> bool:
        """The gate's answer for a part of a requirement."""
        file, part = state.file(aim.case_id), Group((member,))
        return not gate.unmet(self.workflow, state.view, file, part, aim.waiting, among_alternatives=aim.among)

    def _meet_group(self, state: State, aim: _Aim, group: Group) -> State | None:
        """Works on each member in turn, until the gate says that the group is met."""
        if self._is_met(state, aim, group):
            return state
        aim, failed = replace(aim, among=True) if group.at_least is not None else aim, set()
        # Twice, since a wait for one condition can outlast the evidence of another.
        for member in (member for member in group.members * 2 if member not in failed):
            if isinstance(member, Group):
                reached = self._meet_group(state, aim, member)
            elif isinstance(member, Link):
                reached = self._meet_link(state, aim, member)
            else:
                reached = self._meet_kind(state, aim, member)
            if reached is None:
                if needs_every_member(group):
                    break
                failed.add(member)
            elif reached is not state and self._is_met(state := reached, aim, group):
                return state
        return None

    def _meet_link(self, state: State, aim: _Aim, link: Link) -> State | None:
        if self._is_met(state, aim, link):
            return state
        other = state.file(aim.case_id).case[link.field]
        if aim.depth > _DEEPEST or not (
            linked := (state, other) if other else built_ins.link(state, aim.case_id, link.field)
        ):
            return None
        # Each case may need a further one, so a link uses up the depth quickly.
        onward = replace(aim, case_id=linked[1], waiting=None, depth=aim.depth + _DEEPEST // 4)
        approved = self.approve(*linked)
        return approved and self._meet_group(approved, onward, link.needs)

    def _meet_kind(self, state: State, aim: _Aim, kind: str) -> State | None:
        if self._is_met(state, aim, kind):
            return state
        reached: State | None = state
        for key in keys_for(self.workflow, state.file(aim.case_id).case, kind, aim.waiting):
            reached = reached and self._meet_row(reached, aim, key)
        return reached

    def _meet_row(self, state: State, aim: _Aim, key: str) -> State | None:
        case_id, row = aim.case_id, state.row(aim.case_id, key)
        if "unit" in row and row["kind"] and self._is_met(state, replace(aim, waiting=row), row["kind"]):
            return state
        asked = (state, case_id, key, aim.waiving)
        if asked not in self._met and aim.depth <= _DEEPEST:
            waits_for = self.workflow.requirements.get(row["kind"], Group())
            ready = self._meet_group(state, _Aim(case_id, row, aim.waiving, aim.depth + 1), waits_for)
            if ready and self.workflow.standing(row["kind"], ready.row(case_id, key)["status"]) is Standing.MET:
                self._met[asked] = ready  # It has moved by itself.
            elif row["kind"] in self.workflow.actions:
                self._met[asked] = ready and self.complete(ready, case_id, key)
            else:
                self._met[asked] = ready and self._clear(ready, case_id, key, aim.waiving)
        return self._met.get(asked)

    def complete(self, state: State, case_id: str, action: str) -> State | None:
        if state.row(case_id, action)["status"] not in (RELEASED, HALTED):
            approved = self.approve(state, case_id)
            state = (approved and built_ins.release(approved, case_id, action)) or state
        return built_ins.act(state, case_id, action, "complete_action", {}, NOTE)

    def _clear(self, state: State, case_id: str, key: str, waiving: bool) -> State | None:
        row = state.row(case_id, key)
        condition = self.workflow.condition_of(row)
        ends = sorted(self.workflow.cleared - {NOT_APPLICABLE}, key=lambda end: (end != SATISFIED, end))
        ends.sort(key=lambda end: (end == WAIVED) != (waiving and condition.evidence is not None))
        fallback = None
        for reached in self.take_to(state, case_id, key, ends):
            if reached.breaches == state.breaches:
                return reached
            fallback = fallback or reached
        return fallback or self._set_with_a_tool(state, case_id, key, self.workflow.cleared)

    def take_to(self, state: State, case_id: str, key: str, ends: Iterable[str]) -> Iterator[State]:
        """Each way in which a condition can be brought to one of these statuses."""
        row = state.row(case_id, key)
        condition = self.workflow.condition_of(row)
        paths = paths_to(row["status"], ends, condition.by_call, condition.lifecycle.by_itself)
        return filter(None, (self._follow(state, case_id, key, path) for path in paths))

    def _set_with_a_tool(self, state: State, case_id: str, key: str, statuses: Collection[str]) -> State | None:
        kind = state.row(case_id, key)["kind"]
        for tool in (tool for tool in self.workflow.tools.values() if not tool.built_in):
            if not effects.statuses_set(self.workflow, tool, kind).isdisjoint(statuses):
                for after in self._uses_of(tool, state, case_id, key):
                    if after.row(case_id, key)["status"] in statuses:
                        return after
        return None

    def decide(self, state: State, case_id: str, key: str, status: str) -> State | None:
        """Makes one move of a condition, on documents that pass if it needs them."""
        row = state.row(case_id, key)
        condition = self.workflow.condition_of(row)
        roles = condition.by_call.get((row["status"], status))
        actors = [] if roles is None else self.target.callers("set_condition", roles)
        cited: list[str] = []
        if actors and condition.evidence and status in self.workflow.cleared and status != WAIVED:
            state, cited = self._evidence(state, case_id, key)
        tries = built_ins.decisions(self.workflow, row["id"], status, cited)
        focus = Focus(case_id, (row["kind"],) if row["kind"] else ())
        decided = by_anyone(state, focus, actors, "set_condition", *tries)
        # A rule may keep one of the workflow's own statuses for a tool that records more.
        if decided is None and actors and status not in set(STATUSES["condition"]):
            return self._set_with_a_tool(state, case_id, key, [status])
        return decided

    def file_evidence(
        self, state: State, case_id: str, key: str, filers: list[Actor]
    ) -> tuple[State, list[str]] | None:
        """Files documents that pass a condition's checks. Any document will do where it has none."""
        row = state.row(case_id, key)
        name, evidence = row["kind"] or "evidence", self.workflow.condition_of(row).evidence
        if evidence is None:
            return built_ins.file(state, case_id, name, [built_ins.ANY_TEXT], filers)
        for kind in sorted(evidence.relies_on):
            for earlier in keys_for(self.workflow, state.file(case_id).case, kind, row):
                state = self._satisfy(state, case_id, earlier) or state
        texts = self.passing_texts(state, case_id, key)
        return built_ins.file(state, case_id, name, texts, filers) if texts else None

    def _satisfy(self, state: State, case_id: str, key: str) -> State | None:
        """Only a satisfied condition has facts for another's checks to read."""
        if state.row(case_id, key)["status"] == SATISFIED or (case_id, key) in self._in_hand:
            return state
        with self._working_on(case_id, key):
            ready = self.meet_for(state, case_id, key)
            return ready and next(self.take_to(ready, case_id, key, [SATISFIED]), None)

    def passing_texts(self, state: State, case_id: str, key: str) -> list[str] | None:
        row, asked = state.row(case_id, key), (state, case_id, key)
        evidence = self.workflow.condition_of(row).evidence
        if evidence and asked not in self._texts:
            self.target.effort += 4
            case = state.file(case_id).case
            world = present(state.world, self.workflow, state.now) if evidence.relies_on else state.view
            self._texts[asked] = sample_documents(
                self.workflow, evidence, case, state.now, Random(0), world=world, condition=row
            )
        return self._texts.get(asked)
