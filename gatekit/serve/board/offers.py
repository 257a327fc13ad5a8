"""The forms that a case's page has for the workflow's own tools."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from gatekit.live.one_unit import Unit
from gatekit.live.standing import Json
from gatekit.model.lifecycles import COMPLETED
from gatekit.model.tables import LIFECYCLE_TABLES
from gatekit.model.tools import TABLE_OF, Effect, Tool, case_parameter
from gatekit.model.units import units_of
from gatekit.model.workflow import Workflow
from gatekit.serve.board.names import Names
from gatekit.serve.board.own_rows import deciding_fields, is_work, out_of_work, row_values
from gatekit.serve.board.units import unit_parameters


class Choice(NamedTuple):
    value: str
    text: str
    is_live: bool = True


@dataclass(frozen=True)
class Offer:
    tool: Tool
    fixed: dict[str, str]
    choices: dict[str, list[Choice]]
    versions: dict[str, str]
    """Of each row that can be chosen, since the one that is chosen is the call's subject."""

    @property
    def is_live(self) -> bool:
        """False if it could only be used on a row that is out of work, such as a cancelled booking."""
        return all(any(choice.is_live for choice in each) for each in self.choices.values())


def offers(names: Names, case: Json, role: str, unit: Unit | None) -> Iterator[Offer]:
    """The tools that write, and that name this case or one of its rows. On a unit's page, those about the unit."""
    workflow = names.workflow
    rows = case["rows"] | {"conditions": case["conditions"], "actions": case["actions"]}
    has_ended = case["status"] in workflow.case.lifecycle.ended
    for tool in workflow.tools.values():
        if tool.built_in or not tool.writes or role not in tool.roles:
            continue
        if any(_starts_only_completed_work(workflow, case, effect) for effect in tool.effects):
            continue
        if has_ended and any(_needs_a_live_case(workflow, effect) for effect in tool.effects):
            continue
        tables = {name: TABLE_OF[name] for name in ("condition_id", "action_id") if name in tool.params}
        tables.update(tool.effect_ids)
        about = case_parameter(tool.params)
        fixed = {name: case["id"] for name, table in tables.items() if table == "cases"}
        fixed |= {about: case["id"]} if about and about not in tables else {}
        choices = {
            name: [_choice(names, table, row) for row in rows[table]]
            for name, table in tables.items()
            if name not in fixed and table in rows and "case_id" in workflow.tables[table].fields
        }
        parts = [row for name in choices if tables[name] in LIFECYCLE_TABLES for row in rows[tables[name]]]
        lists = unit_parameters(workflow, tool) if fixed or choices else {}
        if unit and not choices and unit[0] not in lists.values():
            continue
        for name, field in lists.items():
            if unit and unit[0] == field and not choices:
                fixed[name] = unit[1]
            else:
                choices[name] = [Choice(each, each) for each in units_of(case["fields"], field)]
        versions = {row["id"]: row["version"] for row in parts}
        for table in (tables[name] for name in choices if tables.get(name) in case["rows"]):
            versions |= {row["id"]: case["row_versions"][table][row["id"]] for row in rows[table]}
        offer = Offer(tool, fixed, choices, versions)
        if (fixed or choices) and all(choices.values()) and (offer.is_live or not has_ended):
            yield offer


def _choice(names: Names, table: str, row: Json) -> Choice:
    name, workflow = names.of(row["id"]), names.workflow
    if table in LIFECYCLE_TABLES:
        return Choice(row["id"], name)
    text = f"{name}: {row_values(workflow, table, row, names.titles)}"
    return Choice(row["id"], text, not out_of_work(workflow, table, row))


def _needs_a_live_case(workflow: Workflow, effect: Effect) -> bool:
    """Whether it decides something, or is sure to leave a row that is work, which the gate would refuse."""
    if effect.verb not in ("create", "update"):
        return False
    if effect.table in LIFECYCLE_TABLES:
        return True
    written = {name: effect.values[name] for name in deciding_fields(workflow, effect.table) if name in effect.values}
    if any(value.expression for value in written.values()):
        return False
    return is_work(workflow, effect.table, {name: value.literal for name, value in written.items()})


def _starts_only_completed_work(workflow: Workflow, case: Json, effect: Effect) -> bool:
    kinds = {work.action for work in workflow.work_by_table.get(effect.table, ())}
    statuses = {action["status"] for action in case["actions"] if action["kind"] in kinds}
    return statuses == {COMPLETED} and _needs_a_live_case(workflow, effect)
