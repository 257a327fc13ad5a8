"""The path that every call takes, from every interface:

    settle the clock -> check arguments -> plan changes -> judge -> commit and settle -> one event

Everything up to the commit happens in drafts, so a refused call leaves only its event, with
whatever the clock changed.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from datetime import datetime
from typing import Any

from gatekit.engine.arguments import as_name, snapshot
from gatekit.engine.builtins import PLANNERS
from gatekit.engine.call import Call
from gatekit.engine.draft import Draft
from gatekit.engine.effects import plan_effects
from gatekit.engine.events import Event
from gatekit.engine.judge import Judge
from gatekit.engine.settling import present, settle_changes
from gatekit.engine.world import World
from gatekit.spec.expressions import Actor
from gatekit.spec.problems import Fault
from gatekit.spec.values import read_fields
from gatekit.spec.workflow import Unenforced, Workflow


class Kernel:
    """One workflow over one world. Its owner supplies the time, and lets one call in at once."""

    def __init__(self, workflow: Workflow, world: World, unenforced: Unenforced = frozenset()) -> None:
        self.workflow = workflow
        self.world = world
        self._unenforced = unenforced

    def call(
        self, actor: Actor, tool: object, args: object, now: datetime, only: Collection[str] | None = None
    ) -> Event:
        """Never raises for a bad call. `now` is in UTC, and `only` limits the tools that the caller has."""
        before = present(self.world, self.workflow, now)
        copied, fault = snapshot(args)
        event = self._event(before, actor, as_name(tool), copied)
        try:
            if fault:
                raise fault
            self._decide(event, before, actor, self.workflow.tools if only is None else only)
        except Fault as invalid:
            event["error"] = {"code": "invalid_call", "message": str(invalid)}
        return self._commit(event, before)

    def arrange(self, actor: Actor, name: str, plan: Callable[[Call], object], now: datetime) -> Event:
        """Put rows in place unjudged, to build a scenario's world. No tool leads here. Raises `Fault`."""
        before = present(self.world, self.workflow, now)
        call = Call(before, actor, {})
        plan(call)
        event = self._event(before, actor, name, {})
        _keep(event, call, lambda: None)
        return self._commit(event, before)

    def _event(self, before: Draft, actor: Actor, tool: str, args: dict[str, Any]) -> Event:
        return {
            "seq": self.world.seq + 1,
            "at": before.at,
            "actor": actor.id,
            "role": actor.role,
            "tool": tool,
            "args": args,
            "ok": False,
            "changes": [],
            "starts": [],
            "violations": [],
        }

    def _decide(self, event: Event, before: Draft, actor: Actor, names: Collection[str]) -> None:
        if event["tool"] not in names:
            raise Fault.unknown("tool", event["tool"], names)
        tool = self.workflow.tools[event["tool"]]
        call = Call(before, actor, read_fields(tool.params, event["args"], "argument"))
        call.need_cases(tool.params, call.args)
        show = PLANNERS[tool.name](call) if tool.built_in else plan_effects(call, tool)
        judgement = Judge(call, tool, self._unenforced).judge()
        event["violations"] = judgement.violations
        if judgement.error:
            event["error"] = judgement.error
        else:
            event["starts"] = judgement.starts
            _keep(event, call, show)

    def _commit(self, event: Event, before: Draft) -> Event:
        event["changes"][:0] = before.settled
        self.world.commit(event)
        return event


def _keep(event: Event, call: Call, show: Callable[[], Any]) -> None:
    planned = [change for change in call.draft.planned.values() if change["before"] != change["after"]]
    settle_changes(call.draft, planned)
    event["result"] = show()
    event["changes"] = planned + call.draft.settled
    event["ok"] = True
