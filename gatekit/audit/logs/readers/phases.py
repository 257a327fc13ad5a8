"""What an event's `lifecycle:transition` or `lifecycle:state` says of its work."""

from __future__ import annotations

from enum import Enum, auto
from functools import lru_cache

from gatekit.model.text import text_key


class Phase(Enum):
    START = auto()
    COMPLETE = auto()
    ABORT = auto()


_STARTS = "start started open.running open.running.inprogress running inprogress"
_COMPLETES = "complete completed completed.success closed.completed closed.completed.success success"
_ABORTS = "ate_abort pi_abort completed.failed closed.completed.failed failed failure cancelled aborted"
_PHASES = {
    **dict.fromkeys(_STARTS.split(), Phase.START),
    **dict.fromkeys([*_COMPLETES.split(), ""], Phase.COMPLETE),
    **dict.fromkeys(_ABORTS.split(), Phase.ABORT),
}


@lru_cache(256)
def phase_of(lifecycle: str) -> Phase | None:
    key = text_key(lifecycle).replace(" ", "")
    return Phase.ABORT if key.startswith("closed.cancelled") else _PHASES.get(key)
