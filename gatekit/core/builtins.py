"""What each built-in tool plans. None of them decides whether it is allowed: `judge.py` does."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from datetime import date
from typing import Any

from gatekit.core import cases, clocks, documents, views
from gatekit.core.call import Call, Show
from gatekit.core.reviews import review_cited
from gatekit.core.rows import Items, Row, freeze
from gatekit.core.search import search
from gatekit.core.sight import is_shown, shown
from gatekit.evidence.facts import read_text
from gatekit.model.lifecycles import COMPLETED, HALTED, RELEASED
from gatekit.model.limits import ID_CHARACTERS
from gatekit.model.problems import Fault, listed, quote
from gatekit.model.tables import OUTSIDER_MARK, OWNER_MARK
from gatekit.model.values import read_fields

PLANNERS: dict[str, Callable[[Call], Show]] = {}
_START_CHARACTERS = 160


def _tool(planner: Callable[[Call], Show]) -> Callable[[Call], Show]:
    PLANNERS[planner.__name__] = planner
    return planner


def _words(call: Call, name: str) -> str:
    text: str = call.args[name]
    if not text.strip():
        raise Fault(f"the argument {name!r} is blank", "Give it some text.")
    return text


def _of_case(call: Call, table: str, row_id: str | None) -> str | None:
    if row_id is not None and call.need(table, row_id)["case_id"] != call.args["case_id"]:
        raise Fault(f"{quote(row_id)} belongs to another case", f"Use one of {call.args['case_id']}'s own {table}.")
    return row_id


def _fields(call: Call, *, whole: bool) -> dict[str, Any]:
    declared = call.workflow.case.fields
    fields = read_fields(declared, call.args["fields"] or {}, "case field", whole=whole)
    call.need_cases(declared, fields)
    return fields


def _show_case(call: Call) -> Show:
    return lambda: views.case_summary(call.draft, call.draft.case_file(call.args["case_id"]).case)


def _show_condition(call: Call) -> Show:
    return lambda: views.condition(call.draft, call.need("conditions", call.args["condition_id"]))


def _show_action(call: Call) -> Show:
    return lambda: views.action(call.draft, call.need("actions", call.args["action_id"]))


@_tool
def list_cases(call: Call) -> Show:
    view, status, limit = call.draft, call.args["status"], call.args["limit"]
    overdue, days = bool(call.args.get("overdue")), call.args.get("due")
    if days is not None and days < 0:
        raise Fault(f"due: {days} is not a number of days", "Give 0 or more.")
    if limit is not None and limit < 1:
        raise Fault(f"limit: {limit} would list nothing", "Give 1 or more.")

    def is_wanted(case: Row) -> bool:
        if status not in (None, case["status"]) or not is_shown(view, "cases", case):
            return False
        return (not overdue and days is None) or clocks.is_due(view, view.case_file(case["id"]), overdue, days)

    rows = filter(is_wanted, view.cases_after(call.args["after"]))
    return lambda: [views.case_summary(view, case) for case in itertools.islice(rows, limit)]


@_tool
def get_case(call: Call) -> Show:
    return lambda: views.whole_case(call.draft, call.args["case_id"])


@_tool
def read_document(call: Call) -> Show:
    document = call.need("documents", call.args["document_id"])
    return lambda: views.whole_document(document)


@_tool
def search_documents(call: Call) -> Show:
    query = _words(call, "query")
    rows = [row for row in call.draft.scan("documents") if is_shown(call.draft, "documents", row)]
    return lambda: [views.document(row) for row in search(rows, query)]


@_tool
def search_knowledge(call: Call) -> Show:
    assert call.workflow.knowledge is not None
    found = call.workflow.knowledge.search(_words(call, "query"))
    return lambda: [{"id": page.id, "title": page.title, "start": page.text[:_START_CHARACTERS]} for page, _ in found]


@_tool
def read_knowledge(call: Call) -> Show:
    assert call.workflow.knowledge is not None
    if (page := call.workflow.knowledge.by_id.get(call.args["page_id"])) is None:
        raise Fault(f"no page has the id {quote(call.args['page_id'])}", "search_knowledge gives the ids.")
    return page._asdict


@_tool
def review_evidence(call: Call) -> Show:
    condition = call.need("conditions", call.args["condition_id"])
    for document_id in call.args["evidence"]:
        call.need("documents", document_id)
    review = review_cited(call.draft, condition, call.args["evidence"])
    reasons = review.reasons if review else []
    reviewed = [
        {
            **views.columns(call.draft, "documents", call.need("documents", each.document["id"])),
            "kind": each.reading.kind.name if each.reading.kind else None,
            "facts": dict(each.reading.facts),
            "reasons": each.reasons,
            **views.standing(each.document),
            **({"attested_by": dict(each.reading.attested)} if each.reading.attested else {}),
        }
        for each in (review.documents if review else ())
    ]
    return lambda: {"passed": not reasons, "reasons": reasons, "documents": reviewed}


@_tool
def add_document(call: Call) -> Show:
    values = {"case_id": call.args["case_id"], "filename": _words(call, "filename"), "text": call.args["text"]}
    read = freeze(call.read or read_text(call.workflow, values["text"], call.draft.now))
    if call.actor.role in call.workflow.sees and values["case_id"] is None:
        values[OUTSIDER_MARK] = True
    row = call.create(
        "documents",
        {**values, "added_by": call.actor.id, **read, **documents.next_place(call.draft)},
        call.args["document_id"],
    )
    return lambda: views.columns(call.draft, "documents", row) | views.standing(row)


@_tool
def add_case_note(call: Call) -> Show:
    about = {"case_id": call.args["case_id"], "condition_id": _of_case(call, "conditions", call.args["condition_id"])}
    row = call.create("notes", {**about, "text": _words(call, "text")})
    return lambda: row


@_tool
def ask(call: Call) -> Show:
    about = {"case_id": call.args["case_id"], "condition_id": _of_case(call, "conditions", call.args["condition_id"])}
    row = call.create("questions", {**about, "to": call.args["to"], "text": _words(call, "text"), "answer": None})
    return lambda: row


@_tool
def answer(call: Call) -> Show:
    row = call.update("questions", call.need("questions", call.args["question_id"]), {"answer": _words(call, "text")})
    return lambda: row


@_tool
def open_case(call: Call) -> Show:
    kinds = call.workflow.tools["open_case"].nested["ids"]
    ids = read_fields(kinds, call.args["ids"], "condition or action", whole=False) if call.args["ids"] else {}
    cases.open_case(call, call.args["case_id"], _fields(call, whole=True), ids)
    return _show_case(call)


@_tool
def set_case(call: Call) -> Show:
    call.decide_case(call.need("cases", call.args["case_id"]), call.args["status"])
    return _show_case(call)


@_tool
def amend_case(call: Call) -> Show:
    cases.amend_case(call, call.need("cases", call.args["case_id"]), _fields(call, whole=False))
    return _show_case(call)


@_tool
def add_condition(call: Call) -> Show:
    blocks = Items(_of_case(call, "actions", action_id) for action_id in call.args["blocks"])
    if not blocks:
        raise Fault("the condition would block nothing", "Name an action in 'blocks'.")
    values = cases.new_row("conditions", call.args["case_id"], None, call.draft.at)
    values |= {"title": _words(call, "title"), "blocks": blocks}
    if like := call.args["like"]:
        values |= {"like": like, **_unit_blocked(call, like)}
    call.create("conditions", values, call.args["condition_id"])
    return _show_condition(call)


def _unit_blocked(call: Call, like: str) -> dict[str, str]:
    """A condition that is like a kind with units is for the one unit whose actions it blocks."""
    workflow = call.workflow
    if like not in workflow.conditions:  # A workflow with no kinds puts no limit on the argument.
        raise Fault.unknown("kind of condition", like, workflow.conditions)
    if like not in workflow.per:
        return {}
    actions = [call.need("actions", action_id) for action_id in call.args["blocks"]]
    units = {row["unit"] for row in actions if workflow.per.get(row["kind"]) == workflow.per[like]}
    if len(units) != 1:
        raise Fault(f"{like} is for one of the {workflow.per[like]}", "Let it block the actions of exactly one.")
    return {"unit": units.pop()}


@_tool
def set_condition(call: Call) -> Show:
    args = call.args
    row = call.need("conditions", args["condition_id"])
    for document_id in args["evidence"] or ():  # One that it cites already may have been hidden since.
        call.need("documents", document_id)
    call.decide_condition(row, args["status"], args["evidence"] or [], args["reason"], args["note"])
    return _show_condition(call)


@_tool
def attempt_action(call: Call) -> Show:
    call.update("actions", call.need("actions", call.args["action_id"]), {"status": RELEASED.text})
    return _show_action(call)


@_tool
def complete_action(call: Call) -> Show:
    row = call.need("actions", call.args["action_id"])
    if row["status"] == HALTED and not (call.args["note"] or "").strip():
        raise Fault("completing a halted action needs a note", "Say why it was finished after its gate closed.")
    call.update("actions", row, {"status": COMPLETED.text})
    return _show_action(call)


@_tool
def set_clock(call: Call) -> Show:
    _words(call, "note")
    subject_id, clock = call.args["subject_id"], call.workflow.clocks[call.args["clock"]]
    table = "cases" if clock.kinds is None else "conditions"
    if not shown(call.draft, table, subject_id) or clock not in clocks.clocks_of(
        call.workflow, table, call.need(table, subject_id)
    ):
        whose = "a case" if clock.kinds is None else f"a condition of the kind {listed(sorted(clock.kinds), 'or')}"
        raise Fault(f"{quote(subject_id)} has no clock {clock.name!r}", f"Give the id of {whose}.")
    row = call.need(table, subject_id)
    call.update(table, row, clocks.extended(call.draft, table, row, clock, date.fromisoformat(call.args["due"])))
    return lambda: views.clock(call.draft, table, call.need(table, subject_id), clock)


@_tool
def drop_unit(call: Call) -> Show:
    _words(call, "note")
    cases.drop_unit(call, call.need("cases", call.args["case_id"]), call.args["field"], call.args["unit"])
    return _show_case(call)


def _show_document(call: Call) -> Show:
    def show() -> Any:
        row = call.need("documents", call.args["document_id"])
        return views.columns(call.draft, "documents", row) | views.standing(row)

    return show


@_tool
def attest(call: Call) -> Show:
    args = call.args
    documents.attest(call, call.need("documents", args["document_id"]), args["kind"], args["facts"], args["note"])
    return _show_document(call)


@_tool
def move_document(call: Call) -> Show:
    documents.move(call, call.need("documents", call.args["document_id"]), call.args["case_id"])
    return _show_document(call)


@_tool
def withdraw_document(call: Call) -> Show:
    documents.withdraw(call, call.need("documents", call.args["document_id"]), _words(call, "note"))
    return _show_document(call)


@_tool
def assign_case(call: Call) -> Show:
    case, to = call.need("cases", call.args["case_id"]), (call.args["to"] or "").strip() or None
    if to and (len(to) > ID_CHARACTERS or not to.isprintable()):
        raise Fault(f"{quote(to)} is not a name", f"Give up to {ID_CHARACTERS} characters, on one line.")
    call.update("cases", case, {OWNER_MARK: to} if to or OWNER_MARK in case else {})
    return lambda: _show_case(call)() | {"owner": to}
