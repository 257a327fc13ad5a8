"""A call that changes work which is already booked. The gate judges it as it does a new booking."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from gatekit.core import gate
from gatekit.core.rows import Row
from gatekit.core.world import View
from gatekit.harness.baselines.work import Booking, argument_in
from gatekit.model.expressions import Scope
from gatekit.model.tables import Record
from gatekit.model.text import reference_key
from gatekit.model.tools import Effect, Tool, Value
from gatekit.model.values import Fields
from gatekit.model.workflow import Workflow
from gatekit.synthesis.scenario_data import without_none


@dataclass(frozen=True, eq=False)
class Rebooking(Booking):
    row: Record
    """As it was before the call."""

    def starts_at(self, scope: Scope) -> datetime | None:
        is_moved = self.work.at in self.effect.values
        return super().starts_at(scope) if is_moved else gate.start_of(self.workflow, self.work, self.row).on

    @functools.cached_property
    def details(self) -> Fields:
        fixed = (*map(argument_in, self.effect.where.key if self.effect.where else [self.effect.id]), *self.implied(""))
        return {name: each for name, each in self.tool.params.items() if name not in fixed and not each.optional}


def rebooking_of(
    workflow: Workflow, world: View, action: Record, tool: Tool, args: Mapping[str, Any]
) -> Rebooking | None:
    """None unless the call changes a row, and leaves it as work of this action. So a cancellation is none."""
    for work in workflow.actions[action["kind"]].work:
        for effect in (each for each in tool.effects if (each.verb, each.table) == ("update", work.table)):
            for before in (row for row in _rows_named(world, effect, args) if row["case_id"] == action["case_id"]):
                given = {field: _given(value, args) for field, value in effect.values.items()}
                after = {**before, **without_none(given)}
                is_own = not work.unit or reference_key(str(after.get(work.unit))) == reference_key(action["unit"])
                if after != before and is_own and work.claims(after):
                    return Rebooking(workflow, tool, effect, work, before)
    return None


def _given(value: Value, args: Mapping[str, Any]) -> Any:
    """None for what has to be worked out."""
    return args.get(argument_in(value) or "") if value.expression else value.literal


def _rows_named(world: View, effect: Effect, args: Mapping[str, Any]) -> list[Row]:
    where = effect.where
    values = [(each, _given(each, args)) for each in (where.key if where else [effect.id]) if each]
    if any(given is None for _, given in values):
        return []
    if not where:
        return [row for _, row_id in values if (row := world.get(effect.table, str(row_id)))]
    key = tuple(each.type.key(given) for each, given in values)
    return [row for row in world.scan(effect.table) if key in where.index.keys(row) and where.fixed.matches(row)]
