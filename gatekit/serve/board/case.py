"""What a case's page shows. The moves offered come from the workflow's own tables, and the engine judges each."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from gatekit.core.draft import Draft
from gatekit.evidence.facts import read
from gatekit.live.reader import Reader
from gatekit.live.standing import Json
from gatekit.model.lifecycles import ByCall
from gatekit.model.requirements import always_needed
from gatekit.model.tools import TABLE_OF, Tool, case_parameter
from gatekit.model.workflow import Workflow
from gatekit.serve.board.checks import check_document, citable_documents, documents_near, facts_in
from gatekit.serve.board.graph import case_graph
from gatekit.serve.board.history import history


@dataclass(frozen=True)
class Offer:
    """A form for one of the workflow's own tools."""

    tool: Tool
    fixed: dict[str, str]
    choices: dict[str, list[str]]


def case_page(reader: Reader, case_id: str, role: str, before: int | None) -> dict[str, Any]:
    with reader.at_case(case_id) as (view, case):
        workflow, near = view.workflow, documents_near(view, case)
        conditions = [_condition(view, case, each, near, role) for each in case["conditions"]]
        graph = case_graph(view, case_id)
        documents = [(row, read(workflow, row["text"]).kind) for row in near if row["case_id"]]
    actions = [_action(workflow, each, role) for each in case["actions"]]
    places = {each["id"]: f"condition-{n}" for n, each in enumerate(conditions)}
    places |= {each["id"]: f"action-{n}" for n, each in enumerate(actions)}
    names = {row["id"]: row["filename"] for row in near} | {each["id"]: each["title"] for each in conditions + actions}
    history_items, has_earlier = history(reader, workflow, case, names, before)
    return {
        "case": case,
        "case_moves": _moves(workflow.case.by_call, case["status"], role),
        "ended": workflow.case.lifecycle.ended,
        "conditions": conditions,
        "actions": actions,
        "blockers": {each["id"]: each for each in case["blocked_by"]},
        "documents": documents,
        "offers": list(_offers(workflow, case, role)),
        "graph": graph,
        "places": places,
        "names": names,
        "history_items": history_items,
        "has_earlier": has_earlier,
    }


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


def _offers(workflow: Workflow, case: Json, role: str) -> Iterator[Offer]:
    """The tools that write, and that name this case or one of its rows."""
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
        if (fixed or choices) and all(choices.values()):
            yield Offer(tool, fixed, choices)


def document_page(reader: Reader, document_id: str, case_id: str | None) -> dict[str, Any]:
    """What a document's page shows, with what each of a case's conditions that asks for its kind makes of it."""
    row, workflow = reader.document(document_id), reader.workflow
    reading, case_id, verdicts = read(workflow, row["text"]), case_id or row["case_id"], []
    if case_id:
        with reader.at_case(case_id) as (view, _):
            for condition in view.case_file(case_id).conditions.values():
                declared = workflow.condition_of(condition)
                if declared.evidence and declared.evidence.document is reading.kind:
                    verdicts.append((declared.title, check_document(view, condition, row)))
    return {"row": row, "kind": reading.kind, "facts": facts_in(reading), "case_id": case_id, "verdicts": verdicts}
