"""Calls made on the real engine, kept as a tree so that searches share what they have in common."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

from gatekit.audit.routes.records import RouteFinding, WitnessStep
from gatekit.core import gate
from gatekit.core.events import Event, Violation
from gatekit.core.kernel import Kernel
from gatekit.core.present import present
from gatekit.core.rows import Row
from gatekit.core.staging import stage
from gatekit.core.world import CaseFile, MemoryWorld, View
from gatekit.loading.scenario_schema import ScenarioSpec
from gatekit.model.clocks import Clock, ClockReading
from gatekit.model.dates import Days
from gatekit.model.expressions import Actor, Scope
from gatekit.model.scenario import Scenario, Step
from gatekit.model.tables import Record
from gatekit.model.units import row_key, units_of
from gatekit.model.workflow import Unenforced, Workflow


@dataclass(eq=False)
class AuditTarget:
    """What is being audited, and how much work the engine has done for it."""

    workflow: Workflow
    unenforced: Unenforced
    scenario: Scenario | None = None
    effort: int = 0

    @classmethod
    def of(cls, audited: Workflow | Scenario) -> AuditTarget:
        if isinstance(audited, Scenario):
            return cls(audited.workflow, audited.unenforced, audited)
        return cls(audited, audited.unenforced)

    @property
    def source(self) -> str:
        return str((self.scenario or self.workflow).path)

    @cached_property
    def start(self) -> State:
        """The world in which a trial's first call is made. A workflow's is empty, at a scenario's default time."""
        if self.scenario is None:
            now = self.workflow.calendar.read_instant(ScenarioSpec.model_fields["now"].default)
            return State(self, now, world=MemoryWorld(self.workflow))
        staged = stage(self.scenario)
        state = State(self, staged.now, world=staged.world(), waited=staged.now != self.scenario.now)
        for step in self.scenario.meanwhile.get(0, ()):
            state = state.take(step) or state
        return state

    def callers(self, tool: str, allowed: frozenset[str] | None = None) -> list[Actor]:
        """Someone in each role that could get a call through. Those who are entitled to come first."""
        allowed = self.workflow.tools[tool].roles if allowed is None else allowed
        roles = sorted(self.workflow.roles, key=lambda role: (role not in allowed, not self._plays(role)))
        return [Actor(role, role) for role in roles if role in allowed or ("role", tool) in self.unenforced]

    def _plays(self, role: str) -> bool:
        return self.scenario is not None and role == self.scenario.role

    def let_through(self, event: Event) -> list[Violation]:
        """The violations that only `unenforced` allowed. A soft rule's are allowed by design."""
        rules = self.workflow.spec.rules
        return [each for each in event["violations"] if not (each["rule"] in rules and rules[each["rule"]].soft)]


class _DiscardingWorld(MemoryWorld):
    """Reads as another world does, and keeps nothing. Most calls that are tried lead nowhere."""

    def __init__(self, world: MemoryWorld) -> None:
        vars(self).update(vars(world))

    def commit(self, event: Event, cases: Collection[str] = (), floor: datetime | None = None) -> None:
        pass


class State:
    """The world after some steps that all succeeded, and the way back through them."""

    def __init__(
        self,
        target: AuditTarget,
        now: datetime,
        *,
        world: MemoryWorld | None = None,
        waited: bool = False,
        parent: State | None = None,
        step: Step | None = None,
        event: Event | None = None,
    ) -> None:
        self.target, self.now, self.parent, self.step, self.event = target, now, parent, step, event
        self.length: int = parent.length + 1 if parent else 0
        self.breaches: int = (parent.breaches if parent else 0) + bool(event and target.let_through(event))
        self._waited = waited
        self._world = world
        self._next: dict[object, State | None] = {}

    @property
    def world(self) -> MemoryWorld:
        if self._world is None:
            assert self.parent is not None
            assert self.event is not None
            self._world = self.parent.world.fork()
            self._world.commit(self.event)
        return self._world

    @cached_property
    def view(self) -> View:
        """The world as the next call would find it."""
        return present(self.world, self.target.workflow, self.now) if self._waited else self.world

    def file(self, case_id: str) -> CaseFile:
        return self.view.case_file(case_id)

    def row(self, case_id: str, key: str) -> Row:
        """A condition or action, by its key in the case's file. A kind that has units stands for the first."""
        file = self.file(case_id)
        if field := self.target.workflow.per.get(key):
            key = row_key(key, units_of(file.case, field)[0])
        return file.conditions.get(key) or file.actions[key]

    def is_open(self, case_id: str, action: str) -> bool:
        return not gate.blocked_by(self.target.workflow, self.view, self.row(case_id, action))

    def is_ready(self, case_id: str, key: str) -> bool:
        """Whether a condition's `after` is met."""
        workflow, row = self.target.workflow, self.row(case_id, key)
        return not gate.unmet(workflow, self.view, self.file(case_id), workflow.condition_of(row).after, row)

    def clocked(self, case_id: str, clock: Clock) -> list[Row]:
        """The case, or one of its conditions for each kind that has the clock."""
        if clock.kinds is None:
            return [self.file(case_id).case]
        return [self.row(case_id, kind) for kind in sorted(clock.kinds)]

    def reading(self, clock: Clock, row: Record) -> ClockReading:
        case = row if clock.kinds is None else self.file(row["case_id"]).case
        return clock.read(Scope(self.view, self.now, case, condition=None if clock.kinds is None else row))

    def call(self, actor: Actor, tool: str, args: Mapping[str, Any]) -> State | None:
        """The state after a call, or None if the engine refuses it."""
        target, key = self.target, (actor, tool, repr(args))
        target.effort += 1
        if key not in self._next:
            # Each call settles its case again, which takes longer as more conditions are cleared.
            target.effort += len(target.workflow.conditions) // 40 + self.length // 16
            kernel = Kernel(target.workflow, _DiscardingWorld(self.world), target.unenforced, sees_all=True)
            event = kernel.call(actor, tool, dict(args), self.now)
            step = Step(actor, tool=tool, args=event["args"])
            after = State(target, self.now, waited=self._waited, parent=self, step=step, event=event)
            self._next[key] = after if event["ok"] else None
        return self._next[key]

    def wait(self, span: timedelta) -> State:
        after = self._next.get(key := (type(span), span))
        if after is None:
            now, step = self.target.workflow.calendar.after(self.now, span), Step(Actor("", ""), wait=span)
            after = self._next[key] = State(self.target, now, world=self.world, waited=True, parent=self, step=step)
        return after

    def wait_until(self, instant: datetime) -> State:
        """In whole days, unless it is less than one away."""
        if instant - self.now < timedelta(1):
            return self.wait(timedelta(minutes=max(math.ceil((instant - self.now) / timedelta(minutes=1)), 1)))
        days = (instant - self.now).days
        return self.wait(Days(days + (self.target.workflow.calendar.after(self.now, Days(days)) < instant)))

    def take(self, step: Step) -> State | None:
        if step.wait:
            return self.wait(step.wait)
        return self.call(step.actor, step.tool, step.args) if step.tool else self

    def since(self, earlier: State | None = None) -> list[State]:
        """One state for each step after `earlier`, in order."""
        return [*self._back_to(earlier)][::-1]

    def steps(self) -> list[Step]:
        """Those that lead here from the start of the audit."""
        return [each.step for each in self.since(self.target.start) if each.step]

    def follows(self, earlier: State) -> bool:
        return self is earlier or any(state.parent is earlier for state in self._back_to(earlier))

    def _back_to(self, earlier: State | None) -> Iterator[State]:
        state = self
        while state is not earlier and state.parent is not None:
            yield state
            state = state.parent


def written(step: Step) -> WitnessStep:
    """A step as a call list holds it."""
    if step.wait:
        minutes = step.wait / timedelta(minutes=1)
        return {"wait": f"{minutes / 1440:.10g}d" if isinstance(step.wait, Days) else f"{minutes:.10g}m"}
    return {"tool": step.tool, "args": dict(step.args), "role": step.actor.role, "actor": step.actor.id}


def witnessed(finding: RouteFinding, state: State, recorded: str) -> RouteFinding:
    """A finding whose witness breaks no rule. The last call on the way to the state is the one that it is about."""
    steps = state.steps()
    call = next(step for step in reversed(steps) if step.tool)
    return {
        **finding,
        "tool": call.tool,
        "role": call.actor.role,
        "witness": list(map(written, steps)),
        "recorded": recorded,
    }
