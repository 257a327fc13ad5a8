"""The list of cases: which ones a view holds, and how many."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from gatekit.live.reader import Reader
from gatekit.live.standing import NO_LINK, Json
from gatekit.model.lifecycles import READY
from gatekit.model.problems import Fault
from gatekit.model.text import reference_key, text_key
from gatekit.model.workflow import Workflow
from gatekit.report.clocks import earliest
from gatekit.serve.board.names import named_blockers
from gatekit.serve.board.rendering import SOON_DAYS

_PAGE = 50
_SECONDS_FOR_A_PAGE = 1.0
CASES_COUNTED = 500


@dataclass(frozen=True)
class View:
    title: str
    holds: Callable[[Json], object]
    needs_clocks: bool = False


VIEWS = {
    "all": View("All cases", lambda case: True),
    "blocked": View("Blocked", lambda case: case["blocked_by"]),
    READY: View("Ready to release", lambda case: any(each["status"] == READY for each in case["actions"])),
    "expiring": View(f"Expiring in {SOON_DAYS} days", lambda case: case["expiries"]),
    "at_risk": View("Work at risk", lambda case: case["at_risk"] or case["unfinished"]),
    "overdue": View("Overdue", lambda case: any(each["overdue"] for each, _ in case["deadlines"]), needs_clocks=True),
    "due": View(f"Due in {SOON_DAYS} days", lambda case: case["deadlines"], needs_clocks=True),
}


def listing(reader: Reader, view: str, waits_for: str, search: str, after: int) -> dict[str, Any]:
    """One page of the list of cases.

    A page stops after a second, and offers to look further, so that no search holds up the others' reads.
    """
    workflow = reader.workflow
    first, beyond = _read(reader, workflow, 0, CASES_COUNTED)
    deadline = time.monotonic() + _SECONDS_FOR_A_PAGE

    def wanted(case: Json) -> bool:
        blocked_so = not waits_for or waits_for in _blockers(case)
        return bool(VIEWS[view].holds(case)) and blocked_so and _mentions(case, search)

    cases: list[Json] = []
    position: int | None = after
    if beyond is None and not after and len(few := list(filter(wanted, first))) <= 2 * _PAGE:
        cases, position = few, None
    while position is not None and len(cases) < _PAGE and (position == after or time.monotonic() < deadline):
        some, position = _read(reader, workflow, position, _PAGE)
        cases += filter(wanted, some)
    if position is not None and not after and all(case["id"] != search for case in cases):
        cases[:0] = filter(wanted, _named(reader, workflow, search))
    if view == "expiring":
        cases.sort(key=lambda case: case["expiries"][0]["days_left"])
    elif VIEWS[view].needs_clocks:
        cases.sort(key=lambda case: case["deadlines"][0][0]["due"])
    views = {name: each for name, each in VIEWS.items() if workflow.clocks or not each.needs_clocks}
    titles = {kind: each.title for kinds in (workflow.conditions, workflow.actions) for kind, each in kinds.items()}
    waiting = Counter(kind for case in first for kind in _blockers(case))
    # Where not every case was counted, a kind that none of these waits for may still block a later one.
    titles = {"(approval)": "Approval", **titles, "(added)": "An added condition"}
    titles |= {"(linked)": "A linked case"} if workflow.links else {}
    blockers = [(kind, title, waiting[kind]) for kind, title in titles.items() if waiting[kind] or beyond]
    return {
        "cases": [case | {"waits_for": named_blockers(workflow, case["id"], case["blocked_by"], {})} for case in cases],
        "today": reader.today,
        "next": position,
        "views": [(name, each.title, sum(bool(each.holds(case)) for case in first)) for name, each in views.items()],
        "blockers": sorted(blockers, key=lambda blocker: -blocker[2]),
        "more": "+" if beyond else "",
        "has_cases": bool(first),
    }


def _read(reader: Reader, workflow: Workflow, after: int, limit: int) -> tuple[list[Json], int | None]:
    cases, position = reader.cases(after=after, limit=limit)
    today = reader.today
    return [_urgent_only(workflow, case, today) for case in cases], position


def _named(reader: Reader, workflow: Workflow, case_id: str) -> list[Json]:
    """The case with exactly this id, if any. However many cases there are, an exact id is found at once."""
    try:
        return [_urgent_only(workflow, reader.case(case_id), reader.today)]
    except Fault:
        return []


def _urgent_only(workflow: Workflow, case: Json, today: date) -> Json:
    """A case with only what needs attention.

    Only what expires or is due soon is kept. A case that can never move again waits for nothing.
    """
    if case["status"] in workflow.case.lifecycle.ended:
        return case | {"blocked_by": [], "expiries": [], "deadlines": []}
    soon = (today + timedelta(SOON_DAYS)).isoformat()
    case = case | {"deadlines": earliest(each for each in case["clocks"] if each["due"] and each["due"] <= soon)}
    return case | {"expiries": [each for each in case["expiries"] if each["days_left"] <= SOON_DAYS]}


def _blockers(case: Json) -> set[str]:
    return {
        "(linked)"
        if each["case_id"] != case["id"] or (each["table"], each["title"]) == ("cases", NO_LINK)
        else each["kind"] or ("(approval)" if each["table"] == "cases" else "(added)")
        for each in case["blocked_by"]
    }


def _mentions(case: Json, search: str) -> bool:
    if not search or (reference_key(search) and reference_key(search) in reference_key(case["id"])):
        return True
    values = (case["id"], *case["fields"].values())
    return any(text_key(search) in text_key(str(value)) for value in values if value is not None)
