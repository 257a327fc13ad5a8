"""The list of cases: its views and filters, and what each row says."""

from __future__ import annotations

from datetime import date
from typing import Any, NamedTuple

from gatekit.live.caseload.lists import ADDED, APPROVAL, LINKED
from gatekit.live.caseload.queries import Counts, Filters
from gatekit.live.caseload.work import SOON
from gatekit.live.reader import Reader
from gatekit.live.standing import Json
from gatekit.model.lifecycles import EXPIRED
from gatekit.model.text import text_key
from gatekit.model.workflow import Workflow
from gatekit.report.clocks import earliest
from gatekit.report.tones import Tone
from gatekit.serve.board.names import named_blockers
from gatekit.serve.board.rendering import PAGE_ROWS


class View(NamedTuple):
    title: str
    order: str = "oldest first"
    tone: Tone = "plain"


_VIEWS = {
    "all": View("All cases"),
    "blocked": View("Blocked"),
    "ready": View("Ready to release"),
    "at_risk": View("Work at risk", tone="bad"),
    "expired": View("Evidence expired", "longest expired first", "bad"),
    "expiring": View(f"Expiring in {SOON.days} days", "soonest first", "warn"),
    "overdue": View("Overdue", "most overdue first", "bad"),
    "due": View(f"Due in {SOON.days} days", "soonest first", "warn"),
    "questions": View("Open questions"),
}


def cases_page(reader: Reader, filters: Filters, after: str) -> dict[str, Any]:
    workflow, today, counts = reader.workflow, reader.today, reader.caseload.counts()
    ids, following = reader.caseload.find(filters, after=after, limit=PAGE_ROWS)
    questions = reader.open_questions(ids)
    cases = [{"questions": questions[case["id"]]} | _row(workflow, case, today) for case in reader.summaries(ids)]
    return {
        "cases": cases,
        "found_in": reader.found_in(ids, filters.search),
        "statuses": workflow.case.lifecycle.statuses,
        "next": following,
        "total": _total(filters, counts) if after or following else len(ids),
        "views": {name: view for name, view in _VIEWS.items() if workflow.clocks or name not in ("overdue", "due")},
        "shown_view": _VIEWS[filters.view],
        "counts": counts,
        "waits": wait_titles(workflow),
        "today": today,
    }


def wait_titles(workflow: Workflow) -> dict[str, str]:
    """All that a case can wait for."""
    titles = {kind: each.title for kinds in (workflow.conditions, workflow.actions) for kind, each in kinds.items()}
    titles = {APPROVAL: "Approval", **titles, ADDED: "An added condition"}
    return titles | ({LINKED: "A linked case"} if workflow.links else {})


def _total(filters: Filters, counts: Counts) -> int | None:
    """How many cases the list has, if the index keeps that count. It keeps none for a search or a combination."""
    alone = (
        (Filters(filters.view), counts.views, filters.view),
        (Filters(status=filters.status), counts.statuses, filters.status),
        (Filters(owner=filters.owner), counts.owners, text_key(filters.owner or "")),
        *(
            (Filters(view, waits_for=filters.waits_for), counts.waits_for, filters.waits_for)
            for view in ("all", "blocked")
        ),
        *((Filters(view, asked=filters.asked), counts.asked, filters.asked) for view in ("all", "questions")),
    )
    return next((totals.get(key or "", 0) for same, totals, key in alone if same == filters), None)


def _row(workflow: Workflow, case: Json, today: date) -> Json:
    """Only what expires or is due soon is kept. A case that can never move again waits for nothing."""
    if case["status"] in workflow.case.lifecycle.ended:
        return case | {"waits_for": [], "expiries": [], "expired": [], "deadlines": [], "questions": []}
    soon = (today + SOON).isoformat()
    return case | {
        "waits_for": named_blockers(workflow, case["id"], case["blocked_by"], {}),
        "expiries": [each for each in case["expiries"] if each["valid_until"] <= soon],
        "deadlines": earliest(each for each in case["clocks"] if each["due"] and each["due"] <= soon),
        "expired": [each for each in case["blocked_by"] if (each["case_id"], each["status"]) == (case["id"], EXPIRED)],
    }
