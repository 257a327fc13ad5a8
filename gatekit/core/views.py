"""Rows as callers see them: without parsed facts, verdicts or the engine's own marks."""

from __future__ import annotations

from typing import Any

from gatekit.core import gate
from gatekit.core.clocks import clocks_of, read_clock
from gatekit.core.draft import Draft
from gatekit.core.rows import Row
from gatekit.core.sight import as_seen, is_shown
from gatekit.core.world import CaseFile
from gatekit.model.clocks import Clock
from gatekit.model.lifecycles import BLOCKED, HALTED
from gatekit.model.tables import (
    DOCUMENTS_BY_CASE,
    IMPORTED_MARK,
    NOTES_BY_CASE,
    QUESTIONS_BY_CASE,
    Record,
    is_imported,
    place_in_filing,
)

Json = dict[str, Any]


def case_summary(view: Draft, case: Row) -> Json:
    fields = {name: case.get(name) for name in view.workflow.case.fields}
    shown = {"id": case["id"], "status": case["status"], "fields": fields}
    return shown | {"imported": True} if IMPORTED_MARK in case else shown


def condition(view: Draft, stored: Row) -> Json:
    row = as_seen(view, "conditions", stored)
    shown = {
        "id": row["id"],
        "kind": row["kind"],
        "title": row.get("title") or view.workflow.condition_of(row).title,
        "status": row["status"],
        "reason": row["reason"],
        "evidence": row["evidence"],
        "note": row["note"],
        "since": row["since"],
    }
    if "unit" in row or "like" in row:
        shown |= {name: row[name] for name in ("unit", "like") if name in row}
    if IMPORTED_MARK in row and is_imported(row):
        shown["imported"] = True
    return shown


def action(view: Draft, row: Row) -> Json:
    shown = {
        "id": row["id"],
        "kind": row["kind"],
        "title": view.workflow.actions[row["kind"]].title,
        "status": row["status"],
        "blocked_by": gate.blocked_by(view.workflow, view, row) if row["status"] in (BLOCKED, HALTED) else [],
    }
    if IMPORTED_MARK in row and is_imported(row):
        shown["imported"] = True
    return shown | {"unit": row["unit"]} if "unit" in row else shown


def clock(view: Draft, table: str, row: Row, declared: Clock) -> Json:
    reading = read_clock(view, table, row, declared)
    started, due = (day.isoformat() if day else None for day in (reading.started, reading.due))
    return {
        "clock": declared.name,
        "subject": row["id"],
        "state": reading.state.value,
        "started": started,
        "due": due,
        "overdue": reading.overdue,
    }


def clocks(view: Draft, file: CaseFile) -> list[Json]:
    rows = [("cases", file.case), *(("conditions", row) for row in file.in_order(view.workflow, "conditions"))]
    return [clock(view, table, row, each) for table, row in rows for each in clocks_of(view.workflow, table, row)]


def document(row: Row) -> Json:
    """In a list. It is shown as unread only until somebody has attested or withdrawn it."""
    shown = {"id": row["id"], "filename": row["filename"]}
    if "withdrawn" in row:
        return shown | {"withdrawn": row["withdrawn"]}
    return shown | ({"attested_by": row["attested"]["by"]} if "attested" in row else standing(row))


def whole_document(row: Row) -> Json:
    return {name: row[name] for name in ("id", "case_id", "filename", "text", "added_by")} | standing(row)


def standing(document: Record) -> Json:
    """Why it could not be read, what a person read in it, and who withdrew it, where there is any such thing."""
    return {name: document[name] for name in ("unread", "attested", "withdrawn") if name in document}


def documents_of(view: Draft, case_id: str | None) -> list[Row]:
    """A case's, or the inbox's, in the order in which they were filed."""
    rows = view.find(DOCUMENTS_BY_CASE, (case_id,))
    return sorted((row for row in rows if is_shown(view, "documents", row)), key=place_in_filing)


def whole_case(view: Draft, case_id: str) -> Json:
    file = view.case_file(case_id)
    return {
        **case_summary(view, file.case),
        "conditions": [condition(view, row) for row in file.in_order(view.workflow, "conditions")],
        "actions": [action(view, row) for row in file.in_order(view.workflow, "actions")],
        **({"clocks": clocks(view, file)} if view.workflow.clocks else {}),
        "documents": [document(row) for row in documents_of(view, case_id)],
        "inbox": [document(row) for row in documents_of(view, None)],
        "notes": list(view.find(NOTES_BY_CASE, (case_id,))),
        "questions": list(view.find(QUESTIONS_BY_CASE, (case_id,))),
    }


def columns(view: Draft, table: str, row: Row) -> Json:
    """For a declared tool. Only `read_document` shows a document's text."""
    seen = as_seen(view, table, row)
    return {
        name: seen.get(name) for name in view.workflow.tables[table].fields if (table, name) != ("documents", "text")
    }
