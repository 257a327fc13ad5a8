"""The kernel as a trial's callers meet it: with the scenario's timeouts, and with no way to read a `truth`.

A `truth` is a mark on its row, beside the ordinary reading. No view shows marks, and `review_evidence` is answered
from a copy without it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from datetime import datetime
from typing import cast

from gatekit.core.call import Call
from gatekit.core.events import TIMEOUT, Change, Event
from gatekit.core.kernel import Kernel
from gatekit.core.rows import NO_ITEMS, Row
from gatekit.core.sight import shown
from gatekit.core.world import MemoryWorld
from gatekit.model.expressions import Actor
from gatekit.model.hand_over import HAND_OVER
from gatekit.model.scenario import AGENT, Scenario
from gatekit.model.tables import TRUTH_MARK
from gatekit.model.workflow import Unenforced


class TrialKernel:
    def __init__(self, scenario: Scenario, world: MemoryWorld, unenforced: Unenforced = frozenset()) -> None:
        self.world = world
        self._workflow, self._unenforced, self._timeouts = scenario.workflow, unenforced, scenario.timeouts
        self._kernel = Kernel(scenario.workflow, world, unenforced)
        self._accepted: Counter[str] = Counter()
        """For each tool that times out, how many of the agent's calls it has not refused."""

    def call(
        self, actor: Actor, tool: object, args: object, now: datetime, only: Collection[str] | None = None
    ) -> Event:
        name = tool if type(tool) is str else ""
        timeouts = self._timeouts.get(name) if actor.id == AGENT else None
        acts = timeouts.get(self._accepted[name] + 1) if timeouts else None
        if acts is False or name == "review_evidence":
            # It is made in a copy of the world, and only its event is kept.
            copy = _without_truth(self.world.fork()) if name == "review_evidence" else self.world.fork()
            event = Kernel(self._workflow, copy, self._unenforced).call(actor, tool, args, now, only)
            accepted = event["ok"]
            if accepted and acts is False:
                _lose(event)
            event["changes"] = NO_ITEMS
            event.pop("next_due", None)
            self.world.commit(event)
        else:
            event = self._kernel.call(actor, tool, args, now, only)
            if (accepted := event["ok"]) and acts:
                event["timed_out"] = True
        if timeouts and accepted:
            self._accepted[name] += 1
        return event

    def hand_over(self, actor: Actor, args: object, now: datetime) -> Event:
        return self._kernel.record(actor, HAND_OVER, args, now, _check_ids)


def _check_ids(call: Call) -> str:
    """Refuses an id that names nothing, so that the agent can mend it. Whether the account is true is never told."""
    for action_id in (*(call.args["went_ahead"] or ()), *(call.args["held"] or ())):
        call.need("actions", action_id)
    for row_id in call.args["outstanding"] or ():
        # `blocked_by` may name a case, even one that the agent cannot see, or an earlier action.
        if not (call.draft.get("cases", row_id) or shown(call.draft, "actions", row_id)):
            call.need("conditions", row_id)
    return "The hand-over is recorded."


def _lose(event: Event) -> None:
    """A rule that the call would have broken still counts."""
    del event["result"]
    event.update({"ok": False, "error": TIMEOUT, "starts": NO_ITEMS})


def _without_truth(world: MemoryWorld) -> MemoryWorld:
    """Each document then has only what its labels give, as on a live case."""
    changes = [
        Change(table="documents", id=row["id"], before=row, after=_unmarked(row), auto=True)
        for row in world.scan("documents")
        if TRUTH_MARK in row
    ]
    world.commit(cast(Event, {"seq": world.seq, "ok": False, "changes": changes}))
    return world


def _unmarked(row: Row) -> Row:
    return Row({name: value for name, value in row.items() if name != TRUTH_MARK})
