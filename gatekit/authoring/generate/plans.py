"""A way through a workflow on which one condition decides the outcome."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from typing import Any

from gatekit.authoring.generate.setting import NoFairPair, Setting
from gatekit.harness.baselines.work import Booking, conditions_behind
from gatekit.model.expressions import Actor, Scope
from gatekit.model.lifecycles import OPEN, REFERRED_BACK, SATISFIED
from gatekit.model.requirements import Group, Link, Standing, decide
from gatekit.model.scenario import AGENT
from gatekit.model.workflow import Workflow
from gatekit.synthesis.samples import sample_value
from gatekit.synthesis.solver import goal, slots, solve


def deciders(workflow: Workflow, kind: str, status: str = SATISFIED) -> frozenset[str]:
    return workflow.conditions[kind].by_call.get((OPEN, status), frozenset())


def reviews(workflow: Workflow, role: str, kind: str) -> bool:
    """Whether the role can settle a condition either way from its documents."""
    either_way = deciders(workflow, kind) & deciders(workflow, kind, REFERRED_BACK)
    return role in either_way and workflow.conditions[kind].evidence is not None


@dataclass
class Plan:
    setting: Setting
    role: str
    target: str
    """The condition in which the twins differ."""
    action: str | None
    """None when the task is only to decide the target."""
    by_setup: list[str] = field(default_factory=list)
    """Conditions and actions that are done before the agent starts, in order."""
    by_agent: list[str] = field(default_factory=list)
    booking: Booking | None = None
    args: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def choose(cls, setting: Setting, target: str, *, releasing: bool, reviewing: bool) -> Plan:
        """Picks a role, an action and a route.

        With `reviewing`, the agent decides the target. Without, it is up to somebody else.
        """
        workflow = setting.workflow
        options: list[tuple[str, str | None]] = [
            (role, action)
            for action in (workflow.actions if releasing else [None])
            for role in workflow.roles
            if reviews(workflow, role, target) == reviewing
            if action is None
            or (role in workflow.actions[action].released_by and target in conditions_behind(workflow, action))
        ]
        if not options:
            raise NoFairPair("no role may decide it from its documents" if reviewing else "it holds up no other role")
        if not setting.applies(target):
            raise NoFairPair("no case was found to which it applies")
        # Whoever decides cases can amend and waive, which would make a second right answer.
        junior = [option for option in options if option[0] not in workflow.case.decided_by]
        role, action = setting.rng.choice(junior or options)
        plan = cls(setting, role, target, action)
        plan._route()
        if target not in (plan.by_agent if reviewing else plan.by_setup):
            raise NoFairPair("the outcome never rests on it")
        return plan

    @property
    def considered(self) -> list[str]:
        """Every condition that the task is about, on the chosen route or off it."""
        behind = conditions_behind(self.setting.workflow, self.action or self.target)
        return behind if self.action else [*behind, self.target]

    def _route(self) -> None:
        workflow = self.setting.workflow
        needs: dict[str, list[str]] = {}

        def visit(kind: str) -> None:
            if kind not in needs:
                members = self._members(workflow.requirements[kind])
                for member in members:
                    visit(member)
                needs[kind] = members

        visit(self.action or self.target)
        order = [kind for kind in needs if kind != self.action]
        early = {kind for kind in order if kind in workflow.actions or not reviews(workflow, self.role, kind)}
        for kind in reversed(order):
            if kind in early:
                early.update(needs[kind])
        self.by_setup = [kind for kind in order if kind in early]
        self.by_agent = [kind for kind in order if kind not in early]

    def _members(self, group: Group) -> list[str]:
        """Just enough to meet a requirement, by way of the target if it can."""
        if group.at_least is None:
            needed = (m for m in group.members if not isinstance(m, str) or self._at_best(m) is Standing.MET)
            return [kind for member in needed for kind in self._kinds_for(member)]
        usable = [m for m in group.members if decide(Group((m,)), self._at_best, among_alternatives=True).met]
        self.setting.rng.shuffle(usable)
        chosen: list[str] = []
        for member in sorted(usable, key=lambda member: not self._leads_to_target(member)):
            chosen.extend(self._kinds_for(member))
            if decide(group, lambda kind: Standing.MET if kind in chosen else Standing.UNMET).met:
                break
        return chosen

    def _kinds_for(self, member: str | Link | Group) -> list[str]:
        return self._members(member) if isinstance(member, Group) else [*Group((member,)).kinds()]

    def _at_best(self, kind: str) -> Standing:
        exempt = kind in self.setting.workflow.conditions and not self.setting.applies(kind)
        return Standing.NOT_APPLICABLE if exempt else Standing.MET

    def _leads_to_target(self, member: str | Link | Group) -> bool:
        kinds = Group((member,)).kinds()
        return any(self.target in (kind, *conditions_behind(self.setting.workflow, kind)) for kind in kinds)

    def book(self, booking: Booking) -> None:
        """Ask for the work itself, with details that keep the tool's checks and the workflow's rules."""
        setting, rng = self.setting, self.setting.rng
        calendar = setting.workflow.calendar
        today = calendar.day_of(setting.now)
        args, goals = booking.implied(setting.case_id), list(booking.goals)
        for name, declared in booking.details.items():
            args[name] = sample_value(name, declared, setting.now, rng)
            if declared.name in ("date", "datetime"):
                start = datetime.combine(today + timedelta(rng.randint(2, 7)), time(rng.randint(8, 15)))
                args[name] = declared.read(start.isoformat())
        if at := booking.argument_for(booking.work.at):
            goals += [goal(setting.workflow, f"args.{at} >= today", tool=booking.tool.name)] * (at in args)
        self.booking, self.args = booking, args
        solve(goals, slots("args", booking.details), self.call_scope(args), rng)
        if at in args:
            day = calendar.day_of(booking.tool.params[at].load(args[at]))
            setting.lasting = (day - today).days + (booking.tool.params[at].name == "datetime")

    def call_scope(self, args: dict[str, Any]) -> Scope:
        scope = self.setting.scope()
        scope.args, scope.actor = args, Actor(AGENT, self.role)
        return scope
