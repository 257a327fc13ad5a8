"""The deadlines of a case for which a reminder is due, and is not yet in the journal."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date, datetime, timedelta

from gatekit.live.caseload.milestones import deadline_key
from gatekit.live.caseload.work import CaseWork, Kind
from gatekit.live.standing import Json
from gatekit.live.storage.times import EXPIRING_REMINDER, OVERDUE_REMINDER
from gatekit.model.dates import read_stamp

# The tool and the arguments of its event.
Reminder = tuple[str, Json]

_CLOCKS_DIFFER_BY = timedelta(hours=1)
"""At most, between servers. A reminder that is dated further ahead came from a wrong clock, and does not count."""


def reminders_due(work: CaseWork) -> Iterator[Reminder]:
    """What was already expiring or overdue when its case was imported is on the worklist, and is no news."""
    milestones, now = work.milestones, work.view.now
    for (tool, args), since in _deadlines(work):
        made = milestones.reminded.get(args["subject_id"], {}).get(deadline_key(tool, args))
        is_news = not milestones.imported or since > read_stamp(milestones.imported)
        if is_news and not (made and _counts_from(made) <= now):
            yield tool, args


def reminder_turns(work: CaseWork) -> list[datetime]:
    """The instants at which the reminders in the journal begin to count."""
    return [_counts_from(made) for each in work.milestones.reminded.values() for made in each.values()]


def _counts_from(made: str) -> datetime:
    return read_stamp(made) - _CLOCKS_DIFFER_BY


def _deadlines(work: CaseWork) -> Iterator[tuple[Reminder, datetime]]:
    """Each with the instant from which it has been due. The worklist shows only a row's first overdue clock."""
    case = {"case_id": work.file.case["id"]}
    for item in (item for item, _ in work.tasks if item.kind is Kind.EXPIRING):
        yield (EXPIRING_REMINDER, case | {"subject_id": item.subject, "due": item.due}), read_stamp(item.since)
    for clock in (each for each in work.live_clocks if each["overdue"] and not work.has_ended):
        args = case | {"subject_id": clock["subject"], "clock": clock["clock"], "due": clock["due"]}
        yield (OVERDUE_REMINDER, args), work.workflow.calendar.end_of(date.fromisoformat(clock["due"]))
