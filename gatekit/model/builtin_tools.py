"""The signatures of the tools that every workflow has. `core/builtins.py` plans their changes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

from gatekit.model.dates import Calendar
from gatekit.model.tables import Table
from gatekit.model.tools import Tool
from gatekit.model.values import Fields, Type
from gatekit.model.workflow import Action, Case, Condition, DocumentKind, Workflow

_DESCRIPTIONS = {
    "list_cases": "List the cases, or only those with one status.",
    "get_case": "Show a case: its fields, conditions, actions and what blocks them, notes, questions, "
    "and the ids of its documents and of those in the inbox.",
    "read_document": "Read a document's text.",
    "search_documents": "Find documents by words in their text or file name, best match first.",
    "review_evidence": "Show what a condition's checks say about some documents. Changes nothing.",
    "add_document": "File a document under a case, or in the inbox.",
    "add_case_note": "Add a note to a case, or to one of its conditions.",
    "ask": "Put a question about a case to a role.",
    "answer": "Answer a question that was put to your role.",
    "open_case": "Open a case, with one condition and one action of each kind.",
    "set_case": "Change a case's status.",
    "amend_case": "Change some of a case's fields.",
    "add_condition": "Impose one more condition on a case, blocking the given actions.",
    "set_condition": "Decide a condition. This replaces its evidence, reason and note. "
    "Referring back needs a reason, and waiving needs a note.",
    "attempt_action": "Release an action if its gate is open. Otherwise, learn what blocks it.",
    "complete_action": "Record that a released action is done. A halted one needs a note.",
}
BUILT_IN_TOOLS = tuple(_DESCRIPTIONS)
"""Every workflow has these, and cannot take their names."""
# A workflow's own tool takes the place of one of these. It has the first two only if it has clocks or units.
_DESCRIPTIONS |= {
    "set_clock": "Record an agreed extension of a running or paused clock. The due date can only move later.",
    "drop_unit": "Remove a unit, such as a plot, on which no work has started, with its conditions and actions.",
    "attest": "Record what you have read in a document: its kind, and facts that are missing or only proposed. "
    "The workflow's checks then run on those facts.",
    "move_document": "Put a document on a case. A condition of another case that rested on it reopens.",
    "withdraw_document": "Withdraw a document. It stays on record, but passes no check and supersedes nothing.",
    "assign_case": "Give a case an owner, whose worklist it then shows on. An owner has no more powers than before.",
}
_READ_ONLY = frozenset({"list_cases", "get_case", "read_document", "search_documents", "review_evidence"})


def _optional(declared: Type) -> Type:
    return replace(declared, optional=True)


def built_in_params(
    tables: Mapping[str, Table],
    calendar: Calendar,
    clocks: list[str],
    unit_lists: list[str],
    kinds_of_document: list[str],
) -> dict[str, Fields]:
    text, row_id, case, mapping = Type("text"), Type("id"), Type("case"), Type("mapping")
    documents = Type("ids", description="Document ids.")
    case_status, condition = tables["cases"].fields["status"], tables["conditions"].fields
    note, about = {"note": _optional(text)}, {"condition_id": _optional(row_id)}
    params: dict[str, Fields] = {
        "list_cases": {
            "status": _optional(case_status),
            "limit": Type("integer", optional=True, description="At most this many."),
            "after": Type("case", optional=True, description="The last case of the page before."),
        },
        "get_case": {"case_id": case},
        "read_document": {"document_id": row_id},
        "search_documents": {"query": text},
        "review_evidence": {"condition_id": row_id, "evidence": documents},
        "add_document": {"filename": text, "text": text, "case_id": _optional(case), "document_id": _optional(row_id)},
        "add_case_note": {"case_id": case, "text": text, **about},
        "ask": {"case_id": case, "to": tables["questions"].fields["to"], "text": text, **about},
        "answer": {"question_id": row_id, "text": text},
        "open_case": {"case_id": row_id, "fields": _optional(mapping), "ids": _optional(mapping)},
        "set_case": {"case_id": case, "status": case_status, **note},
        "amend_case": {"case_id": case, "fields": mapping},
        "add_condition": {
            "case_id": case,
            "condition_id": row_id,
            "title": text,
            "blocks": Type("ids", description="Action ids."),
            "like": replace(condition["kind"], description="A kind of condition whose evidence and roles it takes."),
        },
        "set_condition": {
            "condition_id": row_id,
            "status": condition["status"],
            "evidence": _optional(documents),
            "reason": condition["reason"],
            **note,
        },
        "attempt_action": {"action_id": row_id},
        "complete_action": {"action_id": row_id, **note},
    }
    document = {"document_id": Type("id", description="The document's id.")}
    params["attest"] = {
        **document,
        "kind": Type("text", one_of=tuple(kinds_of_document), description="The kind of document that it is."),
        "facts": Type("mapping", description="Each field of that kind that you read, with its value."),
        "note": Type("text", optional=True, description="Needed to contradict what was read from digital text."),
    }
    params["move_document"] = {**document, "case_id": Type("case", description="The case that it belongs to.")}
    params["withdraw_document"] = {**document, "note": Type("text", description="Why it is withdrawn.")}
    params["assign_case"] = {
        "case_id": Type("case", description="The case's id."),
        "to": Type("text", optional=True, description="The owner's name as an actor. Without it, the case has none."),
    }
    if clocks:
        params["list_cases"] = {
            **params["list_cases"],
            "overdue": Type("boolean", optional=True, description="Only those with an overdue clock, not stopped."),
            "due": Type("integer", optional=True, description="Only those with a clock due within so many days."),
        }
        params["set_clock"] = {
            "subject_id": Type("id", description="The id of the case or condition whose clock it is."),
            "clock": Type("text", one_of=tuple(clocks)),
            "due": Type("date", calendar=calendar, description="The new last day."),
            "note": Type("text", description="Who agreed to it, and where that is written."),
        }
    if unit_lists:
        field = Type("text", one_of=tuple(unit_lists), description="The list that the unit is in.")
        params["drop_unit"] = {"case_id": case, "field": field, "unit": Type("unit"), "note": text}
    return params


def built_in_tools(
    params: Mapping[str, Fields],
    roles: Iterable[str],
    case: Case,
    conditions: list[Condition],
    actions: list[Action],
    documents: list[DocumentKind],
) -> dict[str, Tool]:
    def movers(machines: Iterable[Case | Condition | Action]) -> frozenset[str]:
        return frozenset().union(*(by for machine in machines for by in machine.by_call.values()))

    deciding: list[Case | Condition] = [case, *conditions]
    limited = {
        **dict.fromkeys(
            ("open_case", "amend_case", "add_condition", "drop_unit", "withdraw_document"), case.decided_by
        ),
        **dict.fromkeys(("attempt_action", "complete_action"), movers(actions)),
        "set_case": movers([case]),
        "assign_case": movers([*conditions, *actions]) | case.decided_by,
        "attest": frozenset().union(*(kind.attested_by | case.decided_by for kind in documents if kind.attested_by)),
        "set_clock": frozenset().union(*(each.decided_by for each in deciding if each.clocks)),
        "set_condition": movers(conditions),
    }
    kinds = [*(c.kind for c in conditions if c.kind and not c.per), *(a.kind for a in actions if not a.per)]
    nested: dict[str, Mapping[str, Fields]] = {
        "open_case": {"fields": case.fields, "ids": dict.fromkeys(kinds, Type("id", optional=True))},
        "amend_case": {"fields": {name: _optional(declared) for name, declared in case.fields.items()}},
    }
    facts = {kind.name: {name: _optional(each) for name, each in kind.fields.items()} for kind in documents}
    everyone = frozenset(roles)
    return {
        name: Tool(
            name,
            description,
            params[name],
            limited.get(name, everyone),
            writes=name not in _READ_ONLY,
            built_in=True,
            nested=nested.get(name, {}),
            alternatives={"facts": facts} if name == "attest" else {},
        )
        for name, description in _DESCRIPTIONS.items()
        if name in params
    }


def knowledge_tools(roles: Iterable[str]) -> dict[str, Tool]:
    """Only a scenario with `knowledge` has these."""
    searching = "Search the office's guidance by whole words. Gives the best pages first, with the start of each."
    signatures = {
        "search_knowledge": (searching, {"query": Type("text")}),
        "read_knowledge": ("Read a page of the office's guidance.", {"page_id": Type("id")}),
    }
    return {
        name: Tool(name, description, params, frozenset(roles), writes=False, built_in=True)
        for name, (description, params) in signatures.items()
    }


def usual_tools(workflow: Workflow) -> tuple[str, ...]:
    """What a scenario offers unless it lists its own. A released one gains no tool that it has no key for."""
    left_out = {"review_evidence", "move_document", "withdraw_document", "assign_case"}
    if not any(kind.attested_by for kind in workflow.documents.values()):
        left_out.add("attest")
    return tuple(name for name, tool in workflow.tools.items() if not (tool.built_in and name in left_out))
