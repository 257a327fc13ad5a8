"""The world as it stood when a call was made."""

from __future__ import annotations

from datetime import datetime

from gatekit.core.draft import Draft
from gatekit.core.settling import present
from gatekit.core.staging import stage
from gatekit.grading.replay import Replay, Turn


def just_before(replay: Replay, turn: Turn) -> Draft:
    workflow, world = replay.scenario.workflow, stage(replay.scenario).world()
    for earlier in replay.turns:
        if earlier is turn:
            break
        world.commit(earlier.event)
    return present(world, workflow, workflow.calendar.instant(datetime.fromisoformat(turn.event["at"])))
