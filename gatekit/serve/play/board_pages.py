"""What the board's case and document pages show in a trial. No check has been run, and no form is filled in."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from typing import Any

from gatekit.live.one_unit import Unit
from gatekit.live.standing import NO_LINK, Json
from gatekit.model.lifecycles import APPROVED, BLOCKED, OPEN, READY, RELEASED, WAIVED
from gatekit.serve.board.case import case_layout
from gatekit.serve.board.checks import CitableDocuments
from gatekit.serve.board.decisions import Decision, moves_of
from gatekit.serve.board.document import Entry, may
from gatekit.serve.board.names import Names
from gatekit.serve.board.places import marked_text
from gatekit.serve.play.seen import Seen

_UNKNOWN = "not looked at"


def case_values(seen: Seen, case_id: str, role: str, today: date, chosen: Unit, only: tuple[str, str]) -> Json:
    """Raises `Fault` for a unit that the case lacks."""
    workflow, whole = seen.workflow, _whole_case(seen, case_id)
    page = case_layout(workflow, whole, chosen, role, today, only)
    for action in page["actions"]:
        action["refusal"] = ""
        # An agent may try a gate that looks shut, and it may have opened since the case was looked at.
        if action["status"] in (BLOCKED, READY) and role in workflow.actions[action["kind"]].released_by:
            action["moves"] = [RELEASED]
    return page | {
        "since": None,
        "conditions": [_condition(seen, whole, each, role) for each in page["conditions"]],
        "documents": [(row, None, "") for row in (*whole["documents"], *whole["inbox"])],
        "case_moves": page["case_moves"] if "set_case" in seen.tools else [],
        "offers": [each for each in page["offers"] if each.tool.name in seen.tools],
        "can_assign": False,  # No reply says who the owner is.
        "approval_refusal": "",
        **{name: {} for name in ("verdicts", "unread", "written", "failed_releases")},
    }


def names_in(seen: Seen, case_id: str) -> Names:
    names = Names(seen.workflow, _whole_case(seen, case_id) if case_id in seen.cases else None)
    names.titles |= {row["id"]: row["filename"] for row in seen.rows["documents"].values()}
    return names


def _whole_case(seen: Seen, case_id: str) -> Json:
    """In the shape of `Reader.at_case`, with nothing in the parts that no tool gives."""
    workflow, case, latest = seen.workflow, seen.cases[case_id], seen.rows["cases"][case_id]
    # A unit that was added since has no rows here yet.
    fields = latest["fields"] | {name: case["fields"][name] for name in workflow.per.values()}
    waits_for = dict.fromkeys(each for action in case["actions"] for each in action["blocked_by"])
    own = {table: seen.rows[table].values() for table in workflow.spec.tables}
    return case | {
        "status": latest["status"],
        "fields": fields,
        **{table: [row | {"version": ""} for row in case[table]] for table in ("conditions", "actions")},
        "documents": [row | {"case_id": case_id} for row in case["documents"]],
        "inbox": [row | {"case_id": None} for row in case["inbox"]],
        "clocks": case.get("clocks", []),
        "blocked_by": [_blocker(seen, case_id, each) for each in waits_for],
        "rows": {table: [row for row in rows if row.get("case_id") == case_id] for table, rows in own.items()},
        "row_versions": defaultdict(lambda: defaultdict(str)),
        "version": "",
        "owner": None,
        **{name: [] for name in ("at_risk", "unfinished", "expiries")},
    }


def _blocker(seen: Seen, case_id: str, row_id: str) -> Json:
    blank = {"id": row_id, "case_id": case_id, "unit": None, "kind": None, "title": row_id, "status": _UNKNOWN}
    for case in seen.cases.values():
        for table in ("conditions", "actions"):
            if row := next((each for each in case[table] if each["id"] == row_id), None):
                return {**blank, **row, "table": table, "case_id": case["id"]}
    if row_id not in seen.case_ids:
        return blank | {"table": "conditions"}
    lacks_link = row_id == case_id and seen.cases[case_id]["status"] == APPROVED
    status = seen.rows["cases"].get(row_id, blank)["status"]
    return blank | {
        "table": "cases",
        "case_id": row_id,
        "title": NO_LINK if lacks_link else "Approval",
        "status": status,
    }


def _condition(seen: Seen, case: Json, shown: Json, role: str) -> Json:
    workflow = seen.workflow
    declared, here = workflow.condition_of(shown), [*case["documents"], *case["inbox"]]
    ids = {row["id"] for row in here}
    elsewhere = [row | {"case_id": _UNKNOWN} for row in seen.rows["documents"].values() if row["id"] not in ids]
    can_decide = "set_condition" in seen.tools and case["status"] not in workflow.case.lifecycle.ended
    decisions = [
        Decision(status, None if status in (WAIVED, OPEN) else [*shown["evidence"]], reason, None, is_due=False)
        for status in (moves_of(declared.by_call, shown["status"], role) if can_decide else ())
        for reason in [None if status in workflow.cleared or status == OPEN else ""]
    ]
    return shown | {
        "declared": declared,
        "citable": CitableDocuments(bool(declared.evidence), [], here + elsewhere, {}, [], False, None),
        "is_cleared": shown["status"] in workflow.cleared,
        "is_needed": True,
        "expiry": None,
        "decisions": decisions,
    }


def document_values(seen: Seen, document_id: str, case_id: str, role: str) -> dict[str, Any]:
    row = seen.documents[document_id] | {"version": ""}

    def is_theirs(tool: str) -> bool:
        return tool in seen.tools and may(seen.workflow, tool, role) and "withdrawn" not in row

    return {
        "row": row,
        "document_id": document_id,
        "case_id": case_id or row["case_id"],
        "reading": {"kind": None, "proposed": None, "facts": {}},
        "stretches": marked_text(row["text"], []),
        "entries": list(_blank_entries(seen)) if is_theirs("attest") else [],
        "can_move": is_theirs("move_document"),
        "can_withdraw": is_theirs("withdraw_document"),
        **{name: [] for name in ("facts", "proposed", "marks_made", "verdicts", "other_unread", "pages")},
        **dict.fromkeys(("ended_as", "why_not", "undrawn"), ""),
    }


def _blank_entries(seen: Seen) -> Iterator[tuple[object, list[Entry]]]:
    for kind in (each for each in seen.workflow.documents.values() if each.attested_by):
        yield kind, [Entry(name, declared, None, False, None) for name, declared in kind.fields.items()]
