"""The world as it stood when a call was made."""

from __future__ import annotations

from gatekit.core.draft import Draft
from gatekit.core.events import time_of
from gatekit.core.present import present
from gatekit.core.staging import stage
from gatekit.grading.replay import Replay, Turn


def just_before(replay: Replay, turn: Turn) -> Draft:
    workflow, world = replay.scenario.workflow, stage(replay.scenario).world()
    for earlier in replay.turns:
        if earlier is turn:
            break
        world.commit(earlier.event)
    return present(world, workflow, time_of(turn.event))
