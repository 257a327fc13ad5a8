"""Rows as callers see them: without parsed facts, verdicts or the engine's own marks."""

from __future__ import annotations

from typing import Any

from gatekit.core import gate
from gatekit.core.draft import Draft
from gatekit.core.rows import Row
from gatekit.model.lifecycles import BLOCKED, HALTED
from gatekit.model.tables import DOCUMENTS_BY_CASE, NOTES_BY_CASE, QUESTIONS_BY_CASE

Json = dict[str, Any]


def case_summary(view: Draft, case: Row) -> Json:
    fields = {name: case.get(name) for name in view.workflow.case.fields}
    return {"id": case["id"], "status": case["status"], "fields": fields}


def condition(view: Draft, row: Row) -> Json:
    return {
        "id": row["id"],
        "kind": row["kind"],
        "title": row.get("title") or view.workflow.condition_of(row).title,
        "status": row["status"],
        "reason": row["reason"],
        "evidence": row["evidence"],
        "note": row["note"],
        "since": row["since"],
    }


def action(view: Draft, row: Row) -> Json:
    file = view.case_file(row["case_id"])
    return {
        "id": row["id"],
        "kind": row["kind"],
        "title": view.workflow.actions[row["kind"]].title,
        "status": row["status"],
        "blocked_by": gate.blocked_by(view.workflow, file, row) if row["status"] in (BLOCKED, HALTED) else [],
    }


def document(row: Row) -> Json:
    return {"id": row["id"], "filename": row["filename"]}


def whole_case(view: Draft, case_id: str) -> Json:
    file = view.case_file(case_id)
    return {
        **case_summary(view, file.case),
        "conditions": [condition(view, row) for row in file.conditions.values()],
        "actions": [action(view, row) for row in file.actions.values()],
        "documents": [document(row) for row in view.find(DOCUMENTS_BY_CASE, (case_id,))],
        "inbox": [document(row) for row in view.find(DOCUMENTS_BY_CASE, (None,))],
        "notes": list(view.find(NOTES_BY_CASE, (case_id,))),
        "questions": list(view.find(QUESTIONS_BY_CASE, (case_id,))),
    }


def columns(view: Draft, table: str, row: Row) -> Json:
    """For a declared tool. Only `read_document` shows a document's text."""
    return {
        name: row.get(name) for name in view.workflow.tables[table].fields if (table, name) != ("documents", "text")
    }
