"""The worklist: what waits for one role, in the workflow's words, and where on the board each item is done."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from gatekit.live.caseload.queries import Filters
from gatekit.live.caseload.work import Item, Kind
from gatekit.live.one_unit import unit_of
from gatekit.live.reader import Reader
from gatekit.live.standing import Json
from gatekit.live.work import kind_released
from gatekit.model.dates import read_stamp
from gatekit.model.expressions import Actor
from gatekit.model.problems import Fault, some
from gatekit.model.workflow import Workflow
from gatekit.report.tones import Tone
from gatekit.serve.board.case import case_page
from gatekit.serve.board.inbox import place_in_inbox
from gatekit.serve.board.listing import cases_page
from gatekit.serve.board.names import page_of
from gatekit.serve.board.rendering import PAGE_ROWS, link, work_name
from gatekit.wording.values import words


class Wording(NamedTuple):
    heading: str
    task: str
    """`{}` stands for the item's title."""
    tone: Tone


KINDS = {
    Kind.AT_RISK: Wording("Work at risk", "Review the work: {}", "bad"),
    Kind.OVERDUE: Wording("Overdue", "Deal with the missed deadline: {}", "bad"),
    Kind.EXPIRED: Wording("Expired", "Get new evidence: {}", "bad"),
    Kind.EXPIRING: Wording("Expiring", "Use or renew the evidence: {}", "warn"),
    Kind.APPROVE: Wording("Case to decide", "Decide the case", "action"),
    Kind.DECIDE: Wording("New evidence", "Decide the condition: {}", "action"),
    Kind.READ: Wording("Unread", "Read the document: {}", "plain"),
    Kind.ANSWER: Wording("Question", "Answer: {}", "plain"),
    Kind.RELEASE: Wording("Ready", "Release the work: {}", "good"),
    Kind.INBOX: Wording("Inbox", "Find the case for {}", "plain"),
}
_URGENT = Wording("Urgent", "{verb} {filename}, for which work has stopped: {title}", "bad")


@dataclass(frozen=True)
class Row:
    item: Item
    wording: Wording
    task: str
    href: str
    case: Json | None
    days_waiting: int


def worklist_page(reader: Reader, actor: Actor, *, mine: bool, kind: str, after: str) -> dict[str, Any]:
    caseload, workflow, today = reader.caseload, reader.workflow, reader.today
    owner = actor.id if mine else None
    items, following = caseload.worklist(actor.role, owner=owner, kind=kind or None, after=after, limit=PAGE_ROWS)
    cases = reader.outlines(item.case_id for item in items if item.case_id)
    everyones, own = caseload.work_counts(actor.role), caseload.work_counts(actor.role, actor.id)
    return {
        "rows": [_row(reader, workflow, item, cases.get(item.case_id or ""), today) for item in items],
        "next": following,
        "kinds": KINDS,
        "counts": own if mine else everyones,
        "totals": (sum(everyones.values()), sum(own.values())),
        "today": today,
        "needed": cases_page(reader, Filters("blocked"), "") if workflow.is_outsider(actor.role) else None,
    }


def _row(reader: Reader, workflow: Workflow, item: Item, case: Json | None, today: date) -> Row:
    # The title is then the name of a clock or a tool.
    is_a_name = item.kind is Kind.OVERDUE or item.subject == item.case_id
    title = words(item.title) if is_a_name else item.title
    if item.kind is Kind.OVERDUE and len(kinds := workflow.clocks[item.title].kinds or ()) == 1:
        title += f" of {workflow.conditions[min(kinds)].title}"
    if item.unit:
        title += f", {item.unit}"
    is_unfinished = item.kind is Kind.AT_RISK and is_a_name
    if is_unfinished and kind_released(item.title):
        title = work_name(workflow, item.title)
    wording = KINDS[item.kind]
    task = ("Check the unfinished work: {}" if is_unfinished else wording.task).format(title)
    with contextlib.suppress(Fault):  # The document has been moved since the list was read.
        if item.urgent_document:
            review = reader.review(item.subject, [item.urgent_document])
            verb, filename = "Accept" if review["passed"] else "Decide on", review["documents"][0]["filename"]
            wording, task = _URGENT, _URGENT.task.format(verb=verb, filename=filename, title=title)
        elif item.kind is Kind.INBOX and (
            named := reader.caseload.cases_named_in([reader.need_document(item.subject)])[0]
        ):
            task += f", which names {some(named)}"
    href = link("/task", kind=item.kind.value, case=item.case_id, subject=item.subject)
    days_waiting = max(0, (today - workflow.calendar.day_of(read_stamp(item.since))).days)
    return Row(item, wording, task, href, case, days_waiting)


def place_of(reader: Reader, actor: Actor, kind: Kind, case_id: str, subject: str) -> str:
    """The address of the spot where an item is done. It is found on each click, as a page's parts can move."""
    if kind is Kind.INBOX:
        return place_in_inbox(reader, subject)
    if kind is Kind.READ:
        return link("/document", id=subject) + "#attest"
    case = reader.case(case_id)
    if kind is Kind.ANSWER:
        numbers = {each["id"]: number for number, each in enumerate(case["questions"], 1)}
        return page_of(case_id, None) + (f"#question-{numbers[subject]}" if subject in numbers else "")
    row = next((each for each in (*case["conditions"], *case["actions"]) if each["id"] == subject), None)
    unit = unit_of(reader.workflow, row) if row else None
    if kind is Kind.AT_RISK and not row:
        return page_of(case_id, None)
    place = case_page(reader, case_id, actor, 0, unit or ("", ""), ("", ""))["places"].get(subject)
    return page_of(case_id, unit) + (f"#{place}" if place else "")
