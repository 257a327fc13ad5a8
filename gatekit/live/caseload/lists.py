"""Which lists a case is on, where it stands in each, what it adds to the counts, and for how long all that holds."""

from __future__ import annotations

import dataclasses
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta

from gatekit.core.clocks import read_clock
from gatekit.core.subject import Subject
from gatekit.live.caseload.reminders import reminder_turns, reminders_due
from gatekit.live.caseload.search import loose_key, references_of
from gatekit.live.caseload.work import SOON, CaseWork, Kind, Task
from gatekit.live.standing import NO_LINK, Json
from gatekit.live.storage.database import to_json
from gatekit.model.clocks import ClockState
from gatekit.model.dates import read_stamp
from gatekit.model.lifecycles import WITHDRAWN
from gatekit.model.text import text_key

VIEWS = ("all", "blocked", "ready", "at_risk", "expiring", "expired", "due", "overdue", "questions")
"""The views of expiries and deadlines are sorted by that date. The rest have the oldest case first."""
APPROVAL, ADDED, LINKED = "(approval)", "(added)", "(linked)"
"""What a case can wait for, beside a kind of condition or action."""


def named(*parts: object) -> str:
    """A list's name, or a count's. Those that start alike sort together."""
    return to_json(parts)


def oldest_first(position: int) -> str:
    return f"{position:019}"


@dataclass
class Listing:
    """All that the index holds for one case, or one document in the inbox."""

    entries: dict[tuple[str, str], str] = field(default_factory=dict)
    """By list and rank: the JSON of a worklist's item or a reminder, and otherwise empty text."""
    counts: Counter[str] = field(default_factory=Counter)
    turns: list[datetime] = field(default_factory=list)
    """The instants, past and future, at which time alone changes it."""

    def add(self, name: str, rank: str, detail: str = "", *, counted: bool = True) -> None:
        if counted and (name, rank) not in self.entries:
            self.counts[name] += 1
        self.entries[name, rank] = detail

    def add_tasks(self, tasks: Iterable[Task]) -> None:
        for item, roles in tasks:
            rank, detail = item.rank, to_json([getattr(item, each.name) for each in dataclasses.fields(item)])
            for role in roles:
                self.add(named(*work_of(role, None), item.kind), rank, detail)
                if item.owner:
                    self.add(named(*work_of(role, item.owner), item.kind), rank, detail)


def work_of(role: str, owner: str | None) -> tuple[object, ...]:
    """The start of the names of a worklist's lists. There is one for each kind of item."""
    return "work", role, owner and text_key(owner)


def listing_of(work: CaseWork, position: int) -> Listing:
    listing, case, rank = Listing(), work.standing, oldest_first(position)
    listing.add_tasks(work.tasks)
    listing.add(named("status", case["status"]), rank)
    if case["owner"]:
        listing.add(named("owner", text_key(case["owner"])), rank)
    for view, day in _views(work):
        listing.add(named("view", view), f"{day} {rank}" if day else rank)
    for role in {role for item, roles in work.tasks if item.kind is Kind.ANSWER for role in roles}:
        listing.add(named("asked", role), rank)
    listing.add(named("id", loose_key(case["id"])), rank, counted=False)
    for key in references_of(work.workflow, work.file.case):
        listing.add(named("reference", key), rank, counted=False)
    deadlines = (each for each in case["clocks"] if each["due"] and not _was_dropped(work, each))
    listing.counts.update(named("deadline", each["clock"], _outcome(each)) for each in deadlines)
    for key, times in work.milestones.referrals.items():
        listing.counts[named("referred", *json.loads(key))] += times
    for number, reminder in enumerate(reminders_due(work)):
        listing.add(named("reminders"), f"{rank} {number:09}", to_json(reminder), counted=False)
    listing.turns += reminder_turns(work)
    if not work.has_ended:
        _add_waits(listing, work, rank)
        _add_dates(listing, work, rank)
    return listing


def _views(work: CaseWork) -> Iterator[tuple[str, str | None]]:
    """The views that a case is in, each with the day that it is sorted by."""
    yield "all", None
    days: dict[Kind, list[str]] = {}
    for item, _ in work.tasks:
        days.setdefault(item.kind, []).append(item.due or "")
    for view, kind in (("ready", Kind.RELEASE), ("at_risk", Kind.AT_RISK), ("questions", Kind.ANSWER)):
        yield from [(view, None)] * (kind in days)
    yield from ((kind.value, min(days[kind])) for kind in (Kind.EXPIRING, Kind.EXPIRED, Kind.OVERDUE) if kind in days)
    if not work.has_ended:
        yield from [("blocked", None)] * bool(work.standing["blocked_by"])
        yield from (("due", each["due"]) for each in work.live_clocks[:1] if work.is_soon(each["due"]))


def _was_dropped(work: CaseWork, clock: Json) -> bool:
    """Whether it stopped in time only because the case ended with nothing decided, and so was never met."""
    if not work.has_ended or clock["overdue"]:
        return False
    case, declared = work.file.case, work.workflow.clocks[clock["clock"]]
    if row := work.view.get("conditions", clock["subject"]):
        return row["status"] in declared.runs_in | declared.paused_in
    ended_on = work.workflow.calendar.day_of(read_stamp(case["since"]))
    return case["status"] == WITHDRAWN and read_clock(work.view, "cases", case, declared).stopped == ended_on


def _outcome(clock: Json) -> str:
    if clock["state"] == ClockState.STOPPED:
        return "missed" if clock["overdue"] else "met"
    return "overdue" if clock["overdue"] else "running"


def _add_waits(listing: Listing, work: CaseWork, rank: str) -> None:
    """A case that waits for several rows of a kind counts once, from the earliest."""
    case, waits = work.file.case, dict[str, date]()
    in_the_way, now = _in_the_way_now(work), set[str]()
    for blocker in work.standing["blocked_by"]:
        is_own = blocker["case_id"] == case["id"] and blocker["title"] != NO_LINK
        since = work.milestones.since_of(blocker["table"], blocker) if is_own else None
        day = work.workflow.calendar.day_of(read_stamp(since or case["since"]))
        kind = blocker["kind"] or (APPROVAL if blocker["table"] == "cases" else ADDED)
        # One index serves every role, and some may not see what a linked case waits for.
        theirs = [blocker["kind"]] if blocker["kind"] and not work.workflow.sees else []
        for name in [kind] if is_own else [LINKED, *theirs]:
            waits[name] = min(day, waits.get(name, day))
            if blocker["id"] in in_the_way and not _comes_later(work, blocker):
                now.add(name)
    listing.counts.update(named("held up", name) for name in now)
    for name, day in waits.items():
        listing.add(named("waits", name), rank)
        listing.counts[named("waited", name, day.isoformat())] += 1


def _comes_later(work: CaseWork, blocker: Json) -> bool:
    row = work.view.get("conditions", blocker["id"])
    return bool(row and work.workflow.condition_of(row).after and Subject(work.view, row).waits_for())


def _in_the_way_now(work: CaseWork) -> set[str]:
    """Of the rows that block a case's work, those that do not wait for its approval or for earlier work."""
    case_id, blockers = work.file.case["id"], work.standing["blocked_by"]
    if any(each["id"] == case_id and each["title"] != NO_LINK for each in blockers):
        return {case_id}
    blocked = {each["id"] for each in work.standing["actions"] if each["blocked_by"]}
    own = {each["id"] for each in work.standing["actions"]}
    next_up = (each["blocked_by"] for each in work.standing["actions"] if own.isdisjoint(each["blocked_by"]))
    return set().union(own - blocked, *next_up)


def _add_dates(listing: Listing, work: CaseWork, rank: str) -> None:
    calendar = work.workflow.calendar
    expiries = [each["valid_until"] for each in work.standing["expiries"]]
    deadlines = [each["due"] for each in work.live_clocks]
    for name, days in (("expires", expiries), ("deadline", deadlines)):
        if days:
            listing.add(named("next", name), f"{min(days)} {rank}", counted=False)
    for day in map(date.fromisoformat, {*expiries, *deadlines}):
        listing.turns += (calendar.instant(day - SOON), calendar.instant(day + timedelta(days=1)))
