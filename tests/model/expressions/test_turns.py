"""When an expression next changes with the clock: against dates worked out by hand, and against trying every hour."""

import itertools
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from gatekit.model.expressions import Scope
from tests.core.office import Office

LONDON = ZoneInfo("Europe/London")
SINCE = datetime(2026, 10, 20, 0, 30, tzinfo=LONDON)  # The clocks go back on the 25th.


def changes(when, since=SINCE, days=40):
    """Each instant at which it changes, found from its turns alone, and a way to try it at any instant."""
    office = Office([], lifecycles={"case": {"transitions": [{"from": "refused", "to": "over", "when": when}]}})
    office.ok("book", case_id="C-1", date="2026-10-28")
    expression, case = office.workflow.case.lifecycle.moves[-1].when, office.world.get("cases", "C-1")

    def scope(now):
        return Scope(office.world, now.astimezone(UTC), case, row=case, since=since.isoformat())

    found, now = [], since
    while (turn := expression.next_turn(scope(now))) and turn < since + timedelta(days):
        found += [turn] * (expression.run(scope(turn)) != expression.run(scope(now)))
        now = turn
    return found, lambda now: expression.run(scope(now))


BY_HAND = {
    "now >= since + days(10)": ["10-30 00:30"],
    "days(10) + since <= now": ["10-30 00:30"],
    "now - days(10) >= since": ["10-30 00:30"],
    "now - since >= days(10)": ["10-30 00:30"],
    "days(10) <= now - since": ["10-30 00:30"],
    "now >= since + (days(10) + hours(1))": ["10-30 01:30"],
    "now >= since + hours(240)": ["10-29 23:30"],
    "(now - since) / hours(1) >= 240": ["10-29 23:30"],
    "now - (today - days(0)) >= hours(1000)": [],
    "now - since >= hours(18)": ["10-20 18:30"],
    "now > since + days(1)": ["10-21 00:30:00.000001"],
    "today >= since + days(10)": ["10-30 00:00"],
    "today > since + days(10)": ["10-31 00:00"],
    "today - since > days(case.inverters)": ["10-31 00:00"],
    "now >= '2026-11-02 15:00'": ["11-02 15:00"],
    "today == '2026-11-02'": ["11-02 00:00", "11-03 00:00"],
    "today in ['2026-11-02', '2026-11-03']": ["11-02 00:00", "11-04 00:00"],
    "since + days(1) <= now < since + days(2)": ["10-21 00:30", "10-22 00:30"],
    "(since - now) * -2 >= hours(6)": ["10-20 03:30"],
    "abs(today - since - days(5)) <= days(1)": ["10-24 00:00", "10-27 00:00"],
    "count(bookings, date=today + days(2)) > 0": ["10-26 00:00", "10-27 00:00"],
    "(now - since) / hours(1) * ((now - since) / hours(1)) >= 6.25": ["10-20 03:00"],
    "hours(1) / (now - since + hours(1)) <= 0.001": [],
    "now >= now + days(1)": [],
    "now >= since + days(99999999)": [],
}


@pytest.mark.parametrize("when", BY_HAND)
def test_a_change_is_found_to_the_microsecond(when):
    expected = [datetime.fromisoformat(f"2026-{each}").replace(tzinfo=LONDON) for each in BY_HAND[when]]
    assert changes(when)[0] == expected


@pytest.mark.parametrize("since", [SINCE, datetime(2026, 3, 25, 23, 40, tzinfo=LONDON)], ids=["autumn", "spring"])
@pytest.mark.parametrize("when", BY_HAND)
def test_no_change_is_missed_between_one_hour_and_the_next(when, since):
    found, value = changes(when, since, days=15)
    for before, after in itertools.pairwise(since.astimezone(UTC) + timedelta(hours=n) for n in range(14 * 24)):
        assert (value(before) != value(after)) == any(before < each <= after for each in found), after
