"""A `transitions` machine for rows: it has guards, and neither callbacks nor a model of its own.

The library looks for callbacks at each step of a move, and logs it. That would add about a third to a call's cost.
"""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any, cast

from transitions import Event, EventData, Machine, Transition


class _Transition(Transition):
    def execute(self, event_data: EventData) -> bool:
        row: Any = event_data.model
        for condition in self.conditions:
            guard: Any = condition.func
            if not guard(row):
                return False
        row.status = self.dest
        return True


class _Event(Event):
    def _trigger(self, event_data: EventData) -> bool:
        """False if no move leads from the row's status, as it is if the guards refuse every one that does."""
        for transition in self.transitions.get(event_data.model.status, ()):  # type: ignore[attr-defined]  # noqa: SIM110
            if transition.execute(event_data):
                return True
        return False


class RowMachine(Machine):
    event_cls = _Event
    transition_cls = _Transition
    _process = cast(Any, operator.call)  # Nothing is ever queued.

    def __init__(self, statuses: Sequence[str]) -> None:
        # With auto_transitions, to_released() would exist and would skip the gate.
        super().__init__(None, [*statuses], statuses[0], auto_transitions=False, model_attribute="status")
