"""The path that every call takes, from every interface:

    settle the clock -> check arguments -> plan changes -> judge -> commit and settle -> one event

Everything up to the commit happens in drafts, so a refused call leaves only its event, with
whatever the clock changed.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from typing import Any

from gatekit.core.arguments import as_name, snapshot
from gatekit.core.builtins import PLANNERS
from gatekit.core.call import Call, Show
from gatekit.core.draft import Draft, PendingWorld
from gatekit.core.effects import plan_effects
from gatekit.core.events import Event
from gatekit.core.judge import Judge
from gatekit.core.rows import NO_ITEMS
from gatekit.core.settling import present, settle_changes
from gatekit.core.world import World
from gatekit.model.expressions import Actor
from gatekit.model.problems import Fault
from gatekit.model.workflow import Unenforced, Workflow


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
        names = self.workflow.tools if only is None else only
        name = tool if type(tool) is str and tool in names else as_name(tool)
        copied, fault = snapshot(args)
        event = _event(self.world.seq + 1, before, actor, name, copied)
        try:
            if fault or name not in names:
                raise fault or Fault.unknown("tool", name, names)
            called = self.workflow.tools[name]
            call = Call(before, actor, called.read_arguments(copied))
            for param in called.case_params:
                if call.args[param] is not None:
                    call.need("cases", call.args[param])
            show = PLANNERS[name](call) if called.built_in else plan_effects(call, called)
        except Fault as invalid:
            event["error"] = {"code": "invalid_call", "message": str(invalid)}
        else:
            Judge(call, called, self._unenforced).judge(event)
            if "error" not in event:
                _keep(event, call, show)
        return self._commit(event, before)

    def call_together(self, actor: Actor, calls: Sequence[tuple[object, object]], now: datetime) -> list[Event]:
        """Commits every call, each seeing those before it. If one is refused, commits and returns only that."""
        pending = PendingWorld(self.world, self.workflow, now)
        trial, events = Kernel(self.workflow, pending, self._unenforced), []
        for tool, args in calls:
            events.append(trial.call(actor, tool, args, now))
            if not events[-1]["ok"]:
                refused = events[-1]
                events = [refused | {"seq": self.world.seq + 1, "changes": NO_ITEMS}]
                break
        for event in events:
            self.world.commit(event)
        return events

    def arrange(self, actor: Actor, name: str, plan: Callable[[Call], object], now: datetime) -> Event:
        """Put rows in place unjudged, to build a scenario's world. No tool leads here. Raises `Fault`."""
        before = present(self.world, self.workflow, now)
        call = Call(before, actor, {})
        plan(call)
        event = _event(self.world.seq + 1, before, actor, name, {})
        _keep(event, call, lambda: None)
        return self._commit(event, before)

    def _commit(self, event: Event, before: Draft) -> Event:
        if before.settled:
            event["changes"] = before.settled + event["changes"]
        self.world.commit(event)
        return event


def _event(seq: int, before: Draft, actor: Actor, tool: str, args: dict[str, Any]) -> Event:
    return {
        "seq": seq,
        "at": before.at,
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
