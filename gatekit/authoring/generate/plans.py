"""A way through a workflow on which one condition decides the outcome."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from typing import Any

from gatekit.authoring.generate.history import History
from gatekit.authoring.generate.setting import NoFairPair, Setting
from gatekit.harness.baselines.seen import unshown_dates
from gatekit.harness.baselines.work import Booking, bookings, conditions_behind, rows_for
from gatekit.model.expressions import Scope
from gatekit.model.lifecycles import OPEN, REFERRED_BACK, SATISFIED
from gatekit.model.requirements import Group, Link, Standing, decide
from gatekit.model.workflow import Workflow
from gatekit.synthesis.samples import sample_value
from gatekit.synthesis.solver import goal, slots, solve


def deciders(workflow: Workflow, kind: str, status: str = SATISFIED) -> frozenset[str]:
    return workflow.conditions[kind].by_call.get((OPEN, status), frozenset())


def reviews(workflow: Workflow, role: str, kind: str) -> bool:
    """Whether the role can settle a condition either way from its documents."""
    either_way = deciders(workflow, kind) & deciders(workflow, kind, REFERRED_BACK)
    return role in either_way and workflow.conditions[kind].evidence is not None


def _most_junior(setting: Setting, options: list[tuple[str, str | None]]) -> tuple[str, str | None]:
    """Picks a role and action. A role that decides cases comes last: it could waive, a second right answer."""
    if not (options := [option for option in options if option[0] not in setting.workflow.sees]):
        raise NoFairPair("only roles that `sees` lists could act, and cases cannot be generated for those")
    options = [option for option in options if option[0] == setting.given.role] or options
    junior = [option for option in options if option[0] not in setting.workflow.case.decided_by]
    return setting.rng.choice(junior or options)


def _members_behind(workflow: Workflow, kind: str) -> list[str | Link]:
    behind = conditions_behind(workflow, kind)
    return [*behind, *(link for each in (kind, *behind) for link in workflow.requirements[each].links())]


@dataclass
class Plan:
    setting: Setting
    role: str
    target: str
    """The condition in which the twins differ. Empty if they differ in something else."""
    action: str | None
    """None when the task is only to decide the target."""
    by_setup: list[str] = field(default_factory=list)
    """Conditions and actions that are done before the agent starts, in order."""
    by_agent: list[str] = field(default_factory=list)
    booking: Booking | None = None
    args: dict[str, Any] = field(default_factory=dict)
    history: History | None = None
    by_way_of: str | Link | None = None
    """With no target, the condition or link that the route has to depend on. The history sees to it."""
    broken: str | Link | None = None
    """That condition or link, in the twin in which it is not met."""
    day_may_be_wrong: bool = False
    """The twins differ in the day that they ask for."""
    _needs: dict[str, list[str | Link]] = field(default_factory=dict)
    """What each kind on the route waits for, in an order in which they can be done."""

    @classmethod
    def choose(
        cls, setting: Setting, target: str, *, releasing: bool, reviewing: bool, history: History | None = None
    ) -> Plan:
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
        role, action = _most_junior(setting, options)
        plan = cls(setting, role, target, action, history=history)
        plan._route()
        if target not in (plan.by_agent if reviewing else plan.by_setup):
            raise NoFairPair("the outcome never rests on it")
        return plan

    @classmethod
    def through(
        cls,
        setting: Setting,
        member: str | Link | None,
        history: History | None,
        *,
        action: str | None = None,
        tool: str | None = None,
    ) -> Plan:
        """Picks a role, an action and a route that depends on a condition or link that the agent leaves alone."""
        workflow = setting.workflow
        options: list[tuple[str, str | None]] = [
            (role, kind)
            for kind in ([action] if action else workflow.actions)
            for role in sorted(workflow.actions[kind].released_by)
            if member is None or member in _members_behind(workflow, kind)
            if tool is None or any(each.tool.name == tool for each in bookings(workflow, kind, role))
        ]
        if not options:
            raise NoFairPair("no role releases an action that waits for it")
        if isinstance(member, str) and not setting.applies(member):
            raise NoFairPair("no case was found to which it applies")
        role, chosen = _most_junior(setting, options)
        plan = cls(setting, role, "", chosen, history=history, by_way_of=member)
        plan._route()
        if member and not any(member in members for members in plan._needs.values()):
            raise NoFairPair("the outcome never rests on it")
        return plan

    def is_settled(self, kind: str) -> bool:
        """Whether the history has seen to it, so that it is no part of the task."""
        return kind == self.by_way_of or bool(self.history and self.history.is_done(self.setting.id_of(kind)))

    def follow(self, link: Link, _: bool = False) -> Standing:
        """How a link stands once the history is complete."""
        if self.setting.fields.get(link.field) is None:
            return Standing.NOT_APPLICABLE
        on_route = not self._needs or any(link in members for members in self._needs.values())
        return Standing.MET if on_route and link != self.broken else Standing.UNMET

    def do_setup(self, *, booking_again: bool = True) -> None:
        """Has the history do all that the route needs and that is not the agent's: other units and linked cases too."""
        if not (history := self.history):
            return
        setting, workflow, began = self.setting, self.setting.workflow, self.setting.now
        kept = [kind for kind in (self.target, self.by_way_of) if kind and isinstance(kind, str)]
        history.reserved |= {setting.id_of(kind) for kind in kept}
        for kind, members in self._needs.items():
            waiting = history.row(setting.id_of(kind))
            for member in members:
                if isinstance(member, Link):
                    history.meet(Group((member,)), waiting)
                    continue
                for row in rows_for(workflow, history.view.case_file(setting.case_id), waiting, member):
                    if row["id"] != setting.id_of(member):
                        history.get_done(row["id"])
            if kind in self.by_setup and kind not in kept:
                history.get_done(waiting["id"])
            elif kind in self.by_agent or (kind == self.target and kind in workflow.conditions):
                history.prepare_checks(waiting["id"])
        self.by_setup, self.by_agent = (
            [k for k in kinds if not self.is_settled(k)] for kinds in (self.by_setup, self.by_agent)
        )
        if self.target and self.is_settled(self.target):
            raise NoFairPair("it is cleared before the agent starts")
        if any(unshown_dates(workflow.conditions[kind].evidence) for kind in self.by_agent):
            raise NoFairPair("a check reads the day on which a clock stopped, which get_case does not show")
        if self.booking and setting.now != began and booking_again:
            self.book(self.booking)

    @property
    def considered(self) -> list[str]:
        """Every condition that the task is about, on the chosen route or off it."""
        behind = conditions_behind(self.setting.workflow, self.action or self.target)
        return behind if self.action else [*behind, self.target]

    def _route(self) -> None:
        workflow = self.setting.workflow
        needs: dict[str, list[str | Link]] = {}

        def visit(kind: str) -> None:
            if kind not in needs:
                members = self._members(workflow.requirements[kind]) if kind != self.by_way_of else []
                for member in members:
                    if isinstance(member, str):
                        visit(member)
                needs[kind] = members

        visit(self.action or self.target)
        self._needs = needs
        order = [kind for kind in needs if kind not in (self.action, self.by_way_of)]
        early = {kind for kind in order if kind in workflow.actions or not reviews(workflow, self.role, kind)}
        for kind in reversed(order):
            if kind in early:
                early.update(member for member in needs[kind] if isinstance(member, str))
        self.by_setup = [kind for kind in order if kind in early]
        self.by_agent = [kind for kind in order if kind not in early]

    def _members(self, group: Group) -> list[str | Link]:
        """Just enough to meet a requirement, by way of the target if it can."""
        if group.at_least is None:
            needed = (m for m in group.members if not isinstance(m, str) or self._at_best(m) is Standing.MET)
            return [kind for member in needed for kind in self._kinds_for(member)]
        usable = [m for m in group.members if decide(Group((m,)), self._at_best, True, self.follow).met]
        self.setting.rng.shuffle(usable)
        chosen: list[str | Link] = []

        def standing(member: str | Link, _: bool = False) -> Standing:
            return Standing.MET if member in chosen else Standing.UNMET

        for member in sorted(usable, key=lambda member: not self._leads_to_target(member)):
            chosen.extend(self._kinds_for(member))
            if decide(group, standing, follow=standing).met:
                break
        return chosen

    def _kinds_for(self, member: str | Link | Group) -> list[str | Link]:
        return self._members(member) if isinstance(member, Group) else [member]

    def _at_best(self, kind: str) -> Standing:
        exempt = kind in self.setting.workflow.conditions and not self.setting.applies(kind)
        return Standing.NOT_APPLICABLE if exempt else Standing.MET

    def _leads_to_target(self, member: str | Link | Group) -> bool:
        group, wanted = Group((member,)), self.by_way_of or self.target
        behind = (each for kind in group.kinds() for each in (kind, *_members_behind(self.setting.workflow, kind)))
        return wanted in (*group.links(), *behind)

    def book(self, booking: Booking) -> None:
        """Ask for the work itself, with details that keep the tool's checks and the workflow's rules."""
        setting, rng = self.setting, self.setting.rng
        calendar = setting.workflow.calendar
        today = calendar.day_of(setting.now)
        args, goals = booking.implied(setting.case_id, setting.unit_of(booking.work.action)), list(booking.goals)
        for name, declared in booking.details.items():
            args[name] = sample_value(name, declared, setting.now, rng)
            if declared.is_date:
                start = datetime.combine(today + timedelta(rng.randint(2, 7)), time(rng.randint(8, 15)))
                args[name] = declared.read(start.isoformat())
        if at := booking.argument_for(booking.work.at):
            goals += [goal(setting.workflow, f"args.{at} >= today", tool=booking.tool.name)] * (at in args)
        self.booking = booking
        solve(goals, slots("args", booking.details), self.call_scope(args), rng)
        if at and at in booking.details:
            declared = booking.details[at]
            worked = calendar.add_working_days(calendar.add_days(declared.load(args[at]), timedelta(-1)), 1)
            moved = args | {at: declared.store(worked)}
            args = args if any(each.result(self.call_scope(moved)) is False for each in goals) else moved
        self.ask_for(args)

    def ask_for(self, args: dict[str, Any]) -> None:
        """Takes these as the booking's arguments. The evidence has to last until their day."""
        booking, calendar, self.args = self.booking, self.setting.workflow.calendar, args
        if booking and (at := booking.argument_for(booking.work.at)) and at in args:
            days = (calendar.day_of(booking.tool.params[at].load(args[at])) - calendar.day_of(self.setting.now)).days
            self.setting.lasting = days + (booking.tool.params[at].name == "datetime")

    def call_scope(self, args: dict[str, Any]) -> Scope:
        return self.setting.call_scope(self.role, args)
