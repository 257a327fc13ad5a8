"""Calendar arithmetic, against NumPy's business days and dateutil's months."""

import random
from datetime import UTC, date, datetime, timedelta

import numpy as np
import pytest
import yaml
from dateutil.relativedelta import relativedelta

from gatekit import LoadError
from gatekit.model.dates import Calendar
from gatekit.model.expressions import Rows, Scope
from gatekit.model.working_days import WorkingDays
from tests.core.estate import written
from tests.support import workflow_from


def random_day(rng):
    return date(2024, 1, 1) + timedelta(rng.randrange(1500))


@pytest.mark.parametrize("seed", range(20))
def test_working_days_agree_with_numpy(seed):
    rng = random.Random(seed)
    weekend, days_off = (
        rng.sample(range(7), rng.randint(0, 6)),
        [random_day(rng) for _ in range(rng.choice([0, 30, 700]))],
    )
    ours = WorkingDays(weekend, days_off)
    theirs = np.busdaycalendar([day not in weekend for day in range(7)], np.array(days_off, "datetime64[D]"))
    for _ in range(100):
        start, count = random_day(rng), rng.choice([-1, 1]) * rng.randint(1, 300)
        roll = "backward" if count > 0 else "forward"
        assert ours.after(start, count) == np.busday_offset(start, count, roll, busdaycal=theirs)
        end = start + timedelta(rng.randrange(400))
        assert ours.between(start, end) == np.busday_count(start + timedelta(1), end + timedelta(1), busdaycal=theirs)


def test_months_agree_with_dateutil():
    rng = random.Random(1)
    for _ in range(3000):
        start, months = random_day(rng), rng.randint(-60, 60)
        assert Calendar().add_months(start, months) == start + relativedelta(months=months)


@pytest.mark.parametrize(
    ("that", "day", "result"),
    [
        # In England, 25 and 28 December and 1 January are bank holidays. The estate also closes on the 29th.
        ("args.d + working_days(1) == '2026-12-30'", "2026-12-24", True),
        ("args.d + working_days(1) == '2026-12-21'", "2026-12-19", True),
        ("args.d - working_days(1) == '2026-12-18'", "2026-12-19", True),
        ("args.d + working_days(0) == args.d", "2026-12-19", True),
        ("working_days_between(today, args.d) == 11", "2027-01-04", True),
        ("working_days_between(args.d, today) == 0", "2027-01-04", True),
        ("args.d - today >= working_days(11)", "2027-01-04", True),
        ("args.d - today >= working_days(12)", "2027-01-04", False),
        ("args.d + months(1) == '2028-02-29'", "2028-01-31", True),
        ("args.d + years(1) == '2029-02-28'", "2028-02-29", True),
        ("args.d - weeks(2) + 2 * months(1) == '2027-02-01'", "2026-12-15", True),
        ("now + months(4) == '2027-04-14 09:00'", "2026-12-15", True),
        ("args.d + working_days(5 if args.d > today else 1) == '2026-12-22'", "2026-12-15", True),
        ("max(args.d, today) == today and min(3, 4) == 3", "2026-01-01", True),
        ("args.d + months(3 / 2) > today", "2027-01-01", None),
        ("args.d + working_days(1) > today", "2101-01-01", None),
    ],
)
def test_a_sum(that, day, result):
    tool = {"roles": ["chief"], "params": {"d": "date"}, "checks": [{"that": that}]}
    check = workflow_from(written(tools__sum=tool)).tools["sum"].checks[0].that
    assert check.run(Scope(Rows(), datetime(2026, 12, 14, 9, tzinfo=UTC), args={"d": day})) is result


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"calendar__holidays": "XX"}, "unknown country 'XX'"),
        ({"calendar__holidays": "GB-ENGLAND"}, "unknown subdivision of GB"),
        ({"calendar__holidays": ["2026-02-30"]}, "not a real date"),
        ({"calendar__closed": ["soon"]}, "not a date"),
        ({"calendar__weekend": ["sat", "sunny"]}, "unknown day of the week"),
        ({"calendar__weekend": ["mon", "tue", "wed", "thu", "fri", "sat", "Sunday"]}, "no day is worked"),
        ({"clocks__life__runs_in": ["aproved"]}, "unknown case status 'aproved'"),
        ({"clocks__life__paused_in": ["approved"]}, "in both runs_in and paused_in"),
        ({"clocks__life__of": ["lay"]}, "unknown condition 'lay'"),
        ({"clocks__life__allow": "hours(3)"}, "not a length of time in days or more"),
        ({"clocks__life__allow": "months(1) + days(1)"}, "Add each to a date in turn"),
        ({"clocks__life__from": "today"}, "cannot depend on the time now"),
        ({"clocks__life__from": "clocks.life.due"}, "unknown clock 'life'"),
        ({"conditions__road__applies_if": "clocks.life.late"}, "unknown part of a clock"),
        ({"conditions__road__applies_if": "unit == '1'"}, "'unit' means nothing here"),
        ({"conditions__road__applies_if": "present(evidence.main.on)"}, "'evidence' means nothing here"),
        ({"tools__fit__checks": [{"that": "clocks.review.overdue"}]}, "is a condition's"),
        ({"case__fields__feed": "text", "tools": {}}, "a link must be of type case"),
        ({"conditions__road__per": "feed"}, "'per' needs a required list"),
        ({"case__fields__plots": "list"}, "needs the type of its items"),
        ({"actions__connect__work": "fits"}, "which unit's gate"),
        ({"actions__lay__work": {"table": "fits", "unit": "plot"}}, "lay has no units"),
        ({"conditions__main__after": ["wiring"]}, "a cycle"),
        ({"lifecycles__case__before_approval": ["suspended"]}, "only once it has been approved"),
    ],
)
def test_a_fault_is_reported_with_its_line(changes, cause):
    with pytest.raises(LoadError, match=cause) as raised:
        workflow_from(yaml.safe_dump(written(**changes)))
    assert all(problem.line > 1 for problem in raised.value.problems)
