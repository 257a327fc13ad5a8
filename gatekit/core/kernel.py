"""The path that every call takes, from every interface:

    catch up with the clock -> check arguments -> plan changes -> judge -> settle -> commit one event

Everything up to the commit happens in drafts. So a refused write leaves only its event, with whatever the clock
changed, and a read leaves only its event.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from typing import Any

from gatekit.core.arguments import as_name, snapshot
from gatekit.core.builtins import PLANNERS
from gatekit.core.call import Call, Show
from gatekit.core.concerned import cases_changed, cases_touched
from gatekit.core.due import changed_due
from gatekit.core.effects import plan_effects
from gatekit.core.events import Error, Event, time_of
from gatekit.core.judge import NO_OBJECTION, Judge
from gatekit.core.pending import PendingWorld
from gatekit.core.real_work import judge_real_work
from gatekit.core.rows import NO_ITEMS
from gatekit.core.settling import settle_changes
from gatekit.core.world import World
from gatekit.model.expressions import Actor
from gatekit.model.problems import Fault
from gatekit.model.tables import Record
from gatekit.model.tools import Tool
from gatekit.model.values import read_fields
from gatekit.model.workflow import Unenforced, Workflow

Precondition = Callable[[Call, Tool], Error | None]
"""May refuse a call once it is planned, before it is judged."""


class Kernel:
    """One workflow over one world. Its owner supplies the time, and lets one call in at once."""

    def __init__(
        self, workflow: Workflow, world: World, unenforced: Unenforced = frozenset(), *, sees_all: bool = False
    ) -> None:
        """With `sees_all`, no case is hidden from anybody: for setting a scene, or asking what a role could do."""
        self._restricted = () if sees_all else workflow.sees
        self.workflow = workflow
        self.world = world
        self._unenforced = unenforced

    def call(
        self,
        actor: Actor,
        tool: object,
        args: object,
        now: datetime,
        only: Collection[str] | None = None,
        *,
        bound: bool = False,
        read: Record | None = None,
        precondition: Precondition | None = None,
    ) -> Event:
        """Never raises for a bad call. `now` is in UTC, and `only` limits the tools that the caller has.

        `bound` says that real work will follow if the call is kept. `read` is for `Call.read`.
        """
        workflow, world, asked_at = self.workflow, self.world, now
        names = workflow.tools if only is None else only
        name = tool if type(tool) is str and tool in names else as_name(tool)
        copied, fault = snapshot(args)
        if name not in names:
            event = _event(world.seq + 1, workflow.calendar.stamp(now), actor, name, copied)
            event["error"] = _invalid(fault or Fault.unknown("tool", name, names))
            world.commit(event)
            return event
        called = workflow.tools[name]
        while True:
            call = Call(world, workflow, now, actor)
            call.read = read
            if actor.role in self._restricted:
                call.limit_sight()
            event = _event(world.seq + 1, call.draft.at, actor, name, copied)
            try:
                if fault:
                    raise fault
                self._make(call, called, event, bound, precondition)
            except Fault as invalid:
                event["error"] = _invalid(invalid)
            # Which cases a call touches is known only now. If one has seen a later time, the call is judged again.
            for case_id in (cases := cases_touched(call, called, event)):
                if (floor := world.floor(case_id)) and floor > now:
                    now = floor
            if now == call.draft.now:
                break
        if now is not asked_at:
            event["at"], event["judged_at"] = workflow.calendar.stamp(asked_at), event["at"]
        if workflow.moves_unprompted and (called.writes or workflow.moves_when_noticed):
            cases = self._add_clock_changes(event, call, cases)
        world.commit(event, cases, now if called.writes else None)
        return event

    def call_together(
        self, actor: Actor, calls: Sequence[tuple[object, object]], now: datetime, read: Sequence[Record] = ()
    ) -> list[Event]:
        """Commits every call, each seeing those before it. If one is refused, commits and returns only that."""
        pending = PendingWorld(self.world, self.workflow, now)
        kernel, events = Kernel(self.workflow, pending, self._unenforced, sees_all=not self._restricted), []
        for number, (tool, args) in enumerate(calls):
            events.append(event := kernel.call(actor, tool, args, now, read=read[number] if read else None))
            if not event["ok"]:
                event.update({"seq": self.world.seq + 1, "changes": NO_ITEMS})
                call = Call(self.world, self.workflow, time_of(event), actor)
                if actor.role in self._restricted:
                    call.limit_sight()
                called = self.workflow.tools.get(event["tool"])
                return [self._commit_write(event, call, cases_touched(call, called, event) if called else {})]
        pending.pass_on()
        return events

    def arrange(self, actor: Actor, name: str, plan: Callable[[Call], object], now: datetime) -> Event:
        """Put rows in place unjudged, to build a scenario's world. No tool leads here. Raises `Fault`."""
        call = Call(self.world, self.workflow, now, actor)
        plan(call)
        event = _event(self.world.seq + 1, call.draft.at, actor, name, {})
        _keep(event, call, lambda: None)
        return self._commit_write(event, call, call.draft.cases)

    def record(self, actor: Actor, tool: Tool, args: object, now: datetime, check: Callable[[Call], Any]) -> Event:
        """Commits a call of a tool that is not the workflow's, and that changes nothing.

        `check` gives its result, or raises `Fault`.
        """
        call = Call(self.world, self.workflow, now, actor)
        if actor.role in self._restricted:
            call.limit_sight()
        copied, fault = snapshot(args)
        event = _event(self.world.seq + 1, call.draft.at, actor, tool.name, copied)
        try:
            if fault:
                raise fault
            call.args = read_fields(tool.params, copied, "argument")
            event["result"], event["ok"] = check(call), True
        except Fault as invalid:
            event["error"] = _invalid(invalid)
        self.world.commit(event)
        return event

    def _make(self, call: Call, tool: Tool, event: Event, bound: bool, precondition: Precondition | None) -> None:
        """Gives the event its outcome. Raises `Fault` for a call that is invalid."""
        call.args = read_fields(tool.params, event["args"], "argument")
        for param in tool.case_params:
            if call.args[param] is not None:
                call.need("cases", call.args[param])
        show = PLANNERS[tool.name](call) if tool.built_in else plan_effects(call, tool)
        if precondition and (error := precondition(call, tool)):
            event["error"] = error
            return
        verdict = Judge(call, tool, self._unenforced).verdict()
        if bound:
            verdict = judge_real_work(call, tool, verdict)
        if verdict is not NO_OBJECTION:
            event["violations"] = verdict.violations
            if verdict.error:
                event["error"] = verdict.error
                return
            event["starts"] = verdict.starts
            for change in verdict.implied:
                call.draft.plan(*change)
        _keep(event, call, show)

    def _commit_write(self, event: Event, call: Call, cases: dict[str, None]) -> Event:
        self.world.commit(
            event,
            self._add_clock_changes(event, call, cases) if self.workflow.moves_unprompted else cases,
            call.draft.now,
        )
        return event

    def _add_clock_changes(self, event: Event, call: Call, cases: dict[str, None]) -> dict[str, None]:
        """A write stores them, kept or refused, so no case's rows are behind its floor. Gives every case concerned."""
        before = call.before
        for case_id in cases:
            before.get("cases", case_id)
        event["changes"] = before.settled + event["changes"]
        event["next_due"] = changed_due(self.world, call.draft if event["ok"] else before)
        return cases | cases_changed(self.workflow, event["changes"])


def _invalid(fault: Fault) -> Error:
    return {"code": "invalid_call", "message": str(fault)}


def _event(seq: int, at: str, actor: Actor, tool: str, args: dict[str, Any]) -> Event:
    return {
        "seq": seq,
        "at": at,
        "actor": actor.id,
        "role": actor.role,
        "tool": tool,
        "args": args,
        "ok": False,
        "changes": NO_ITEMS,
        "starts": NO_ITEMS,
        "violations": NO_ITEMS,
    }


def _keep(event: Event, call: Call, show: Show) -> None:
    changes = []
    for change in call.draft.planned.values():
        if change["before"] != change["after"]:
            changes.append(change)
    if changes:
        settle_changes(call.draft, changes)
        event["changes"] = changes + call.draft.settled
    event["result"] = show()
    event["ok"] = True
