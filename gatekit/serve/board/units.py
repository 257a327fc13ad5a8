"""A case's plots or other units on the board. Its page gives an overview, and each unit has a page of its own."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from gatekit.live.one_unit import Unit, unit_of
from gatekit.live.standing import Json
from gatekit.model.lifecycles import COMPLETED, READY, RELEASED
from gatekit.model.tools import Tool
from gatekit.model.units import units_of
from gatekit.model.workflow import Workflow
from gatekit.report.tones import Tone, tone

LEGEND: dict[Tone, str] = {
    "plain": "waiting",
    "warn": "partly cleared",
    "action": "ready to release",
    "good": "under way or done",
    "bad": "needs attention",
}


@dataclass(frozen=True)
class UnitList:
    field: str
    size: int
    kinds: list[tuple[str, str, list[tuple[str, int]]]]
    """Each kind, its title, and how many units have each status."""
    units: list[tuple[str, Tone]]
    """Those that the filter leaves."""


def unit_lists(workflow: Workflow, case: Json, kind: str, status: str) -> Iterator[UnitList]:
    """With a `kind`, its list holds only the units whose row of that kind has the `status`."""
    rows: dict[Unit | None, list[Json]] = {}
    for row in case["conditions"] + case["actions"]:
        rows.setdefault(unit_of(workflow, row), []).append(row)
    at_risk = {unit_of(workflow, action) for action in case["at_risk"]}
    for field in dict.fromkeys(workflow.per.values()):
        own = {unit: rows[field, unit] for unit in units_of(case["fields"], field)}
        counts: dict[tuple[str, str], Counter[str]] = {}
        for row in (row for each in own.values() for row in each if row["kind"]):
            counts.setdefault((row["kind"], row["title"]), Counter())[row["status"]] += 1
        units: list[tuple[str, Tone]] = [
            (unit, "bad" if (field, unit) in at_risk else _tone(workflow, its))
            for unit, its in own.items()
            if workflow.per.get(kind) != field or any((row["kind"], row["status"]) == (kind, status) for row in its)
        ]
        yield UnitList(field, len(own), [(*key, each.most_common()) for key, each in counts.items()], units)


def _tone(workflow: Workflow, rows: list[Json]) -> Tone:
    tones = {tone(workflow, row["status"]) for row in rows}
    actions = [row["status"] for row in rows if row["kind"] in workflow.actions]
    if "bad" in tones:
        return "bad"
    if READY in actions:
        return "action"
    if RELEASED in actions or (set(actions) == {COMPLETED} if actions else "warn" not in tones):
        return "good"
    return "warn" if "good" in tones else "plain"


def neighbours(case: Json, unit: Unit) -> tuple[str | None, str | None]:
    units = [None, *units_of(case["fields"], unit[0]), None]
    place = units.index(unit[1])
    return units[place - 1], units[place + 1]


def unit_parameters(workflow: Workflow, tool: Tool) -> dict[str, str]:
    """Each parameter that the tool writes as the unit of some work, with the list that it is from."""
    return {
        name: workflow.per[work.action]
        for effect in tool.effects
        for work in workflow.work_by_table.get(effect.table, ())
        if work.unit and (value := effect.values.get(work.unit)) and value.expression
        for name in tool.params
        if value.expression.text == f"args.{name}"
    }
