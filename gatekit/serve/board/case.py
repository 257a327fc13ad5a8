"""What a case's page shows. The moves offered come from the workflow's own tables, and the engine judges each."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from gatekit.core.draft import Draft
from gatekit.evidence.facts import reading_of
from gatekit.live.one_unit import Unit, choose_unit, narrowed, unit_of
from gatekit.live.reader import Reader
from gatekit.live.standing import Json
from gatekit.live.tokens import Token
from gatekit.model.clocks import ClockState
from gatekit.model.lifecycles import ByCall
from gatekit.model.requirements import always_needed
from gatekit.model.tables import Record
from gatekit.model.tools import TABLE_OF, Tool, case_parameter
from gatekit.model.workflow import DocumentKind, Workflow
from gatekit.report.clocks import earliest
from gatekit.report.documents import awaits_reading
from gatekit.report.units import titled, which_units
from gatekit.serve.board.checks import (
    citable_documents,
    documents_near,
    units_named,
)
from gatekit.serve.board.document import attestable, may
from gatekit.serve.board.graph import case_graph
from gatekit.serve.board.history import history
from gatekit.serve.board.names import named_blockers, page_of
from gatekit.serve.board.units import LEGEND, neighbours, unit_lists, unit_parameters


@dataclass(frozen=True)
class Offer:
    """A form for one of the workflow's own tools."""

    tool: Tool
    fixed: dict[str, str]
    choices: dict[str, list[str]]


def case_page(
    reader: Reader,
    case_id: str,
    token: Token,
    before: int | None,
    chosen: Unit = ("", ""),
    only: tuple[str, str] = ("", ""),
) -> dict[str, Any]:
    """The page of a case, or of the unit that is `chosen`. `only` is a kind and a status that narrow its units."""
    role = token.role
    with reader.at_case(case_id) as (view, whole):
        workflow, near = view.workflow, documents_near(view, whole)
        unit = choose_unit(workflow, whole, chosen[1], chosen[0] or None) if chosen[1] else None
        case = narrowed(workflow, whole, unit) if unit else whole
        here = [each for each in case["conditions"] if unit_of(workflow, each) == unit]
        conditions = [_condition(view, case, each, near, role) for each in here]
        graph, today = case_graph(view, case_id, unit), workflow.calendar.day_of(view.now)
        documents = [(row, *_kind_and_units(view, row)) for row in near if row["case_id"]]
    actions = [_action(workflow, each, role) for each in case["actions"] if unit_of(workflow, each) == unit]
    places = {each["id"]: f"condition-{n}" for n, each in enumerate(conditions)}
    places |= {each["id"]: f"action-{n}" for n, each in enumerate(actions)} | ({} if unit else {case_id: "decide"})
    rows = {each["id"]: each for each in whole["conditions"] + whole["actions"]}
    blockers = {each["id"]: each for each in whole["blocked_by"]}
    for action in actions:
        action["waits_for"] = named_blockers(
            workflow, case_id, [blockers[each] for each in action["blocked_by"]], places
        )
    names = {row["id"]: row["filename"] for row in near} | {key: titled(workflow, [row]) for key, row in rows.items()}
    about = {*places, *(row["id"] for each in case["rows"].values() for row in each)} if unit else None
    history_items, has_earlier = history(reader, workflow, case, names, before, about)
    own_clocks = [each for each in case["clocks"] if each["subject"] in places]
    return {
        "case": case,
        "case_moves": _moves(workflow.case.by_call, case["status"], role),
        "ended": workflow.case.lifecycle.ended,
        "conditions": conditions,
        "actions": actions,
        "documents": documents,
        "unread": [_unread(reader, row, token) for row, _, _ in documents if awaits_reading(row)],
        "offers": list(_offers(workflow, case, role, unit)),
        "graph": graph,
        "places": places,
        "names": names,
        "history_items": history_items,
        "has_earlier": has_earlier,
        "today": today,
        "clocks": [_clock(workflow, each, rows, role) for each in own_clocks],
        "unit_clocks": [
            (clock, count, names[clock["subject"]], page_of(case_id, unit_of(workflow, rows[clock["subject"]])))
            for clock, count in earliest(each for each in case["clocks"] if each["subject"] not in places)
        ],
        "unit": unit,
        "neighbours": neighbours(whole, unit) if unit else None,
        "can_drop": may(workflow, "drop_unit", role),
        "unit_lists": [] if unit else list(unit_lists(workflow, case, *only)),
        "only": only,
        "legend": LEGEND,
        "page_of": page_of,
        "new_condition_id": _new_condition_id(whole),
    }


def _kind_and_units(view: Draft, document: Record) -> tuple[DocumentKind | None, str]:
    reading = reading_of(view.workflow, document)
    for declared in view.workflow.conditions.values():
        asks_for_it = declared.evidence and declared.evidence.document is reading.kind
        if declared.per and asks_for_it and (units := units_named(view, document["case_id"], declared.per, reading)):
            return reading.kind, which_units(view.workflow, [{"kind": declared.kind, "unit": each} for each in units])
    return reading.kind, ""


def _unread(reader: Reader, row: Record, token: Token) -> tuple[Record, DocumentKind | None, bool]:
    """With the kind that is proposed for it, and whether this person may attest it."""
    proposed = reading_of(reader.workflow, row).proposed
    return row, proposed.kind if proposed else None, bool(attestable(reader, row, token)[0])


def _clock(workflow: Workflow, shown: Json, rows: dict[str, Json], role: str) -> Json:
    condition = rows[shown["subject"]] if workflow.clocks[shown["clock"]].kinds else None
    deciders = (workflow.condition_of(condition) if condition else workflow.case).decided_by
    is_live = shown["state"] != ClockState.STOPPED and shown["due"]
    return shown | {
        "of": condition and condition["title"],
        "description": workflow.spec.clocks[shown["clock"]].description,
        "can_extend": is_live and role in deciders and may(workflow, "set_clock", role),
    }


def _new_condition_id(case: Json) -> str:
    return f"{case['id']}:condition-{sum('unit' not in each or not each['kind'] for each in case['conditions']) + 1}"


def _condition(view: Draft, case: Json, shown: Json, near: list[Any], role: str) -> Json:
    row = view.get("conditions", shown["id"])
    assert row is not None
    declared = view.workflow.condition_of(row)
    return shown | {
        "declared": declared,
        "citable": citable_documents(view, row, near),
        "moves": _moves(declared.by_call, row["status"], role),
        "expiry": next((each for each in case["expiries"] if each["id"] == row["id"]), None),
    }


def _action(workflow: Workflow, shown: Json, role: str) -> Json:
    declared = workflow.actions[shown["kind"]]
    needed = set(always_needed(declared.requires))
    alternatives = {kind for kind in declared.requires.kinds() if kind not in needed}
    return shown | {"moves": _moves(declared.by_call, shown["status"], role), "alternatives": alternatives}


def _moves(by_call: ByCall, status: str, role: str) -> list[str]:
    return [dest for (source, dest), roles in by_call.items() if source == status and role in roles]


def _offers(workflow: Workflow, case: Json, role: str, unit: Unit | None) -> Iterator[Offer]:
    """The tools that write, and that name this case or one of its rows. On a unit's page, those about the unit."""
    rows = case["rows"] | {"conditions": case["conditions"], "actions": case["actions"]}
    for tool in workflow.tools.values():
        if tool.built_in or not tool.writes or role not in tool.roles:
            continue
        tables = {name: TABLE_OF[name] for name in ("condition_id", "action_id") if name in tool.params}
        tables.update(tool.effect_ids)
        about = case_parameter(tool.params)
        fixed = {name: case["id"] for name, table in tables.items() if table == "cases"}
        fixed |= {about: case["id"]} if about and about not in tables else {}
        choices = {
            name: [row["id"] for row in rows[table]]
            for name, table in tables.items()
            if name not in fixed and table in rows and "case_id" in workflow.tables[table].fields
        }
        lists = unit_parameters(workflow, tool) if fixed or choices else {}
        if unit and not choices and unit[0] not in lists.values():
            continue
        for name, field in lists.items():
            if unit and unit[0] == field and not choices:
                fixed[name] = unit[1]
            else:
                choices[name] = list(map(str, case["fields"][field]))
        if (fixed or choices) and all(choices.values()):
            yield Offer(tool, fixed, choices)
