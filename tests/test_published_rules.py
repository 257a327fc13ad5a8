"""The workflows that follow published rules, each run live from application to completion.

No expected date comes from gatekit. Working days are numpy's, with the bank holidays written out, and the rest are
dateutil's.
"""

from datetime import date, datetime, time
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from dateutil.relativedelta import relativedelta

import gatekit
from gatekit.live.verify import verify
from tests.live.office import ok
from tests.support import Clock, shipped

# England and Wales.
BANK_HOLIDAYS = [
    *("2026-01-01", "2026-04-03", "2026-04-06", "2026-05-04", "2026-05-25", "2026-08-31", "2026-12-25", "2026-12-28"),
    *("2027-01-01", "2027-03-26", "2027-03-29", "2027-05-03", "2027-05-31", "2027-08-30", "2027-12-27", "2027-12-28"),
]
FIRST_MINUTE, LAST_MINUTE = time(0, 0), time(23, 59)


def after(day, **length):
    return day + relativedelta(**length)


def working_days_after(day, count):
    return np.busday_offset(day, count, roll="backward", holidays=BANK_HOLIDAYS).item()


def working_days_from(start, end):
    return int(np.busday_count(after(start, days=1), after(end, days=1), holidays=BANK_HOLIDAYS))


class Office:
    """Two people, a database and the case C1."""

    def __init__(self, engine, clock, senior, junior):
        self._clock, self._senior, self._junior = clock, engine.actor("dana", senior), engine.actor("sam", junior)

    def on(self, day, at=time(10)):
        now = datetime.combine(day, at, ZoneInfo("Europe/London"))
        assert now >= self._clock.now
        self._clock.now = now
        return day

    def call(self, tool, **args):
        return self._senior.call(tool, **{name: str(v) if isinstance(v, date) else v for name, v in args.items()})

    def do(self, tool, **args):
        return ok(self.call(tool, **args))

    def refusal(self, tool, **args):
        return self.call(tool, **args)["error"]

    def move(self, status, case_id="C1"):
        self.do("set_case", case_id=case_id, status=status)

    def file(self, text):
        return ok(self._junior.call("add_document", filename="a.txt", text=text))["id"]

    def satisfy(self, kind, text=None, case_id="C1"):
        cited = {"evidence": [self.file(text)]} if text else {}
        self.do("set_condition", condition_id=f"{case_id}:{kind}", status="satisfied", **cited)

    def finish(self, kind, case_id="C1"):
        if self.status(kind, case_id) != "released":
            self.do("attempt_action", action_id=f"{case_id}:{kind}")
        self.do("complete_action", action_id=f"{case_id}:{kind}")

    def status(self, kind=None, case_id="C1"):
        case = self.do("get_case", case_id=case_id)
        rows = {row["id"]: row for row in (case, *case["conditions"], *case["actions"])}
        return rows[f"{case_id}:{kind}" if kind else case_id]["status"]

    def clock(self, name, kind=None):
        clocks = {(each["clock"], each["subject"]): each for each in self.do("get_case", case_id="C1")["clocks"]}
        return clocks[name, f"C1:{kind}" if kind else "C1"]

    def due(self, name, kind=None):
        return date.fromisoformat(self.clock(name, kind)["due"])

    def changes_on(self, day, kind, was, becomes):
        """At midnight, and not a minute sooner."""
        self.on(after(day, days=-1), LAST_MINUTE)
        assert self.status(kind) == was
        self.on(day, FIRST_MINUTE)
        assert self.status(kind) == becomes


@pytest.fixture
def office(tmp_path):
    engines = []

    def office(name, senior, junior, day, **fields):
        clock = Clock(datetime.combine(day, time(9), ZoneInfo("Europe/London")))
        engines.append(gatekit.Engine(shipped(name), db=tmp_path / "cases.db", clock=clock))
        opened = Office(engines[0], clock, senior, junior)
        opened.do(
            "open_case", case_id="C1", fields={k: str(v) if isinstance(v, date) else v for k, v in fields.items()}
        )
        return opened

    yield office
    engines[0].close()
    assert verify(tmp_path / "cases.db")["problems"] == []


# Discharge of planning conditions

GRANTED, APPLIED = date(2026, 2, 2), date(2026, 3, 6)
EIGHT_WEEKS, FIRST_NOTICE = after(APPLIED, weeks=8), after(APPLIED, weeks=6, days=1)
FLOOD = "Flood risk management scheme\nPermission ref: C1\nIssue: Final"
GROUND = "Land contamination report\nPermission ref: C1\nConclusion: Suitable for use"
MATERIALS = "Schedule of materials\nPermission ref: C1\nIssue: Final"


@pytest.fixture
def council(office):
    """Three applications came in on a Friday, and were logged on the Tuesday."""
    fields = {"site_name": "Orchard End", "granted_on": GRANTED, "protected": False, "opted_out": False}
    council = office("condition-discharge", "planning_officer", "case_officer", GRANTED, **fields)
    council.move("approved")
    council.on(after(APPLIED, days=4))
    for kind in ("materials", "flood_risk", "contamination"):
        council.do("record_application", condition_id=f"C1:{kind}", received_on=APPLIED)
    return council


def notice(council, received, takes_effect, kind="materials"):
    """Why the notice is refused, or None."""
    reply = council.call(
        "record_deemed_notice", condition_id=f"C1:{kind}", received_on=received, takes_effect=takes_effect
    )
    return None if reply["ok"] else reply["error"]["message"]


def test_a_permission_from_its_grant_to_occupation(council):
    assert council.due("commencement", "time_limit") == after(GRANTED, years=3, days=-1)
    assert {council.due("determination", kind) for kind in ("materials", "flood_risk", "contamination")} == {
        EIGHT_WEEKS
    }
    council.on(date(2026, 4, 1))
    council.satisfy("contamination", GROUND)

    early = council.on(after(FIRST_NOTICE, days=-1))
    assert "29(2)" in notice(council, early, after(early, weeks=4))
    council.on(FIRST_NOTICE)
    assert "29(2)" in notice(council, early, after(early, weeks=4))
    takes_effect = after(after(FIRST_NOTICE, days=1), days=14)
    assert "29(4)" in notice(council, FIRST_NOTICE, after(takes_effect, days=-1))
    assert "Schedule 6" in notice(council, FIRST_NOTICE, takes_effect, "flood_risk")
    assert notice(council, FIRST_NOTICE, takes_effect) is None
    assert council.due("determination", "materials") == EIGHT_WEEKS
    council.changes_on(takes_effect, "materials", "notice_given", "deemed")
    too_late = council.refusal(
        "set_condition", condition_id="C1:materials", status="referred_back", reason="not_acceptable"
    )
    assert too_late["code"] == "bad_transition"

    council.on(date(2026, 8, 3))
    assert council.clock("determination", "flood_risk")["overdue"]
    assert council.refusal("accept_start", case_id="C1", date="2026-09-01")["blocked_by"] == ["C1:flood_risk"]
    council.satisfy("flood_risk", FLOOD)
    council.do("accept_start", case_id="C1", date="2026-09-01")
    council.on(date(2026, 9, 1))
    council.finish("commence")

    # A refusal and a second application, long after the three years, which a start has made harmless.
    first = council.on(date(2029, 1, 8))
    council.do("record_application", condition_id="C1:landscaping", received_on=first)
    assert council.due("determination", "landscaping") == after(first, weeks=8)
    council.on(date(2029, 2, 26))
    assert notice(council, date(2029, 2, 26), date(2029, 3, 20), "landscaping") is None
    council.do("set_condition", condition_id="C1:landscaping", status="referred_back", reason="not_acceptable")
    second = council.on(date(2029, 3, 12))
    council.do("record_application", condition_id="C1:landscaping", received_on=second)
    assert council.due("determination", "landscaping") == after(second, weeks=8)
    assert "29(2)" in notice(council, second, after(second, weeks=9), "landscaping")
    council.on(after(second, weeks=12))
    assert council.status("landscaping") == "applied_for"
    council.satisfy("landscaping", "Landscaping scheme\nPermission ref: C1\nIssue: Final")
    council.finish("occupy")
    council.move("closed")
    assert not council.clock("commencement", "time_limit")["overdue"]


def test_an_extension_after_the_notice_holds_off_the_discharge(council):
    council.on(FIRST_NOTICE)
    assert notice(council, FIRST_NOTICE, after(FIRST_NOTICE, days=15)) is None
    agreed = after(EIGHT_WEEKS, weeks=3)
    council.do("set_clock", subject_id="C1:materials", clock="determination", due=agreed, note="Letter")
    council.changes_on(after(agreed, days=1), "materials", "notice_given", "deemed")


def test_a_notice_cannot_name_a_day_inside_an_extension(council):
    agreed = after(EIGHT_WEEKS, weeks=3)
    council.do("set_clock", subject_id="C1:materials", clock="determination", due=agreed, note="Letter")
    council.on(FIRST_NOTICE)
    assert "29(4)" in notice(council, FIRST_NOTICE, after(agreed, days=-1))
    assert notice(council, FIRST_NOTICE, agreed) is None


def test_the_parties_can_agree_an_earlier_notice_and_a_later_discharge(council):
    about, early = {"condition_id": "C1:materials", "note": "Letter"}, council.on(after(APPLIED, weeks=2))
    council.do("agree_earlier_notice", notice_from=early, **about)
    assert "29(4)" in notice(council, early, after(early, days=15))
    named = after(EIGHT_WEEKS, weeks=1)
    assert notice(council, early, named) is None
    assert council.refusal("agree_later_discharge", takes_effect=EIGHT_WEEKS, **about)["code"] == "failed_check"
    council.do("agree_later_discharge", takes_effect=after(named, months=1), **about)
    council.changes_on(after(named, months=1), "materials", "notice_given", "deemed")


@pytest.mark.parametrize("field", ["protected", "opted_out"])
def test_an_exemption_that_is_recorded_after_the_notice_still_holds(council, field):
    council.on(FIRST_NOTICE)
    assert notice(council, FIRST_NOTICE, after(FIRST_NOTICE, days=15)) is None
    council.do("amend_case", case_id="C1", fields={field: True})
    council.on(after(FIRST_NOTICE, months=6))
    assert council.status("materials") == "notice_given"


def test_there_is_no_notice_without_an_application_or_after_an_appeal_or_by_setting_the_status(council):
    today = council.on(after(EIGHT_WEEKS, weeks=1))
    assert notice(council, today, after(today, weeks=3), "landscaping")
    assert council.refusal("set_condition", condition_id="C1:materials", status="notice_given")["code"] == "rule"
    assert council.refusal("set_condition", condition_id="C1:materials", status="deemed")
    council.do("set_condition", condition_id="C1:materials", status="appealed")
    assert "appealed" in notice(council, today, after(today, weeks=3))


def test_a_start_that_is_accepted_but_never_made_does_not_save_the_permission(council):
    for kind, text in {"materials": MATERIALS, "flood_risk": FLOOD, "contamination": GROUND}.items():
        council.satisfy(kind, text)
    anniversary = after(GRANTED, years=3)
    assert council.refusal("accept_start", case_id="C1", date=anniversary)["code"] == "failed_check"
    council.do("accept_start", case_id="C1", date=after(anniversary, days=-1))
    extension = {"subject_id": "C1:time_limit", "clock": "commencement", "due": "2030-01-01", "note": "Letter"}
    assert council.refusal("set_clock", **extension)["code"] == "not_allowed"
    council.move("suspended")
    council.on(date(2027, 1, 4))
    council.move("approved")
    council.changes_on(anniversary, None, "approved", "lapsed")


def test_a_start_that_is_recorded_during_a_suspension_saves_the_permission(council):
    for kind, text in {"materials": MATERIALS, "flood_risk": FLOOD, "contamination": GROUND}.items():
        council.satisfy(kind, text)
    council.do("attempt_action", action_id="C1:commence")
    council.move("suspended")
    council.do("complete_action", action_id="C1:commence", note="The foundations were dug last week")
    council.on(after(GRANTED, years=4))
    council.move("approved")
    assert council.status("time_limit") == "begun"


# A generator connection


@pytest.mark.parametrize(
    ("voltage", "capacity", "allowed", "pounds", "days_notice"),
    [("lv", "150 kW", 45, 65, 15), ("hv", "1 MW", 65, 135, 28), ("ehv", "9 MW", 65, 200, 28)],
)
def test_a_generator_from_its_application_to_operation(office, voltage, capacity, allowed, pounds, days_notice):
    received = date(2026, 11, 14)  # A Saturday.
    fields = {"received_on": received, "voltage": voltage, "capacity": capacity}
    network = office("g99-connection", "engineer", "coordinator", date(2026, 11, 17), **fields)
    assert network.due("quote") == working_days_after(received, allowed)
    asked = network.on(date(2026, 12, 18))
    network.move("more_info")
    answered = network.on(date(2027, 1, 6))
    network.move("submitted")
    due = working_days_after(received, allowed + working_days_from(asked, answered))
    assert network.due("quote") == due
    network.on(due, LAST_MINUTE)
    assert not network.clock("quote")["overdue"]

    network.on(after(due, days=1), FIRST_MINUTE)
    assert network.clock("quote")["overdue"]
    for tool, args in [
        ("set_case", {"case_id": "C1", "status": "more_info"}),
        ("set_case", {"case_id": "C1", "status": "approved"}),
        ("set_clock", {"subject_id": "C1", "clock": "quote", "due": "2027-06-01", "note": "Letter"}),
        ("amend_case", {"case_id": "C1", "fields": {"received_on": "2026-12-14"}}),
    ]:
        assert network.refusal(tool, **args)["code"] == "rule"
    assert network.refusal("pay_late_quote", case_id="C1")["code"] == "failed_check"
    quoted = network.on(date(2027, 3, 31))  # After Easter.
    network.move("quoted")
    assert network.due("acceptance") == after(quoted, days=90)

    network.on(after(quoted, weeks=2))
    paid, late = network.do("pay_late_quote", case_id="C1"), working_days_from(due, quoted)
    assert (paid["days_late"], paid["pounds"]) == (late, late * pounds)
    assert network.refusal("pay_late_quote", case_id="C1")["code"] == "rule"

    network.on(after(quoted, days=90), LAST_MINUTE)
    network.move("approved")
    network.satisfy("accepted", "Acceptance of connection offer\nConnection ref: C1\nSigned by: R. Okafor")
    today = network.on(date(2027, 10, 4))
    network.finish("build")
    network.satisfy(
        "compliance", f"Compliance verification report\nConnection ref: C1\nRegistered capacity: {capacity}"
    )
    tests = after(today, days=days_notice)
    assert network.refusal("book_commissioning", case_id="C1", date=after(tests, days=-1))["code"] == "rule"
    network.do("book_commissioning", case_id="C1", date=tests)
    network.on(tests)
    network.finish("commission")
    network.satisfy("tests_recorded", "Installation document\nConnection ref: C1\nResult: Pass")
    if voltage != "lv":
        assert network.refusal("attempt_action", action_id="C1:operate")["blocked_by"] == ["C1:final_notification"]
        network.satisfy("final_notification")
    network.finish("operate")
    network.move("closed")


@pytest.mark.parametrize("late", [0, 1])
def test_a_quote_lapses_and_what_is_owed_for_it_is_still_paid(office, late):
    received = date(2026, 3, 2)
    network = office(
        "g99-connection", "engineer", "coordinator", received, received_on=received, voltage="lv", capacity=50
    )
    quoted = network.on(working_days_after(received, 45 + late))
    network.move("quoted")
    network.changes_on(after(quoted, days=91), None, "quoted", "lapsed")
    assert network.refusal("set_case", case_id="C1", status="approved")["code"] == "bad_transition"
    assert network.call("pay_late_quote", case_id="C1")["ok"] == bool(late)


# A housing site


def report(title, case_id="C1", **facts):
    lines = [f"{label.replace('_', ' ')}: {value}" for label, value in facts.items()]
    return "\n".join([title, f"Site ref: {case_id}", "Result: Pass", *lines])


def test_a_site_from_its_application_to_the_end_of_liability(office):
    received = date(2026, 10, 9)
    water = office(
        "self-lay-site", "engineer", "coordinator", date(2026, 10, 12), received_on=received, plots=["1", "2", "3"]
    )
    water.do("open_case", case_id="F1", fields={"received_on": "2026-10-12", "plots": ["A"]})
    water.do("amend_case", case_id="C1", fields={"fed_from": "F1"})
    assert water.due("terms") == after(received, days=28)
    asked = water.on(date(2026, 10, 20))
    water.move("more_info")
    answered = water.on(date(2026, 11, 16))
    water.move("submitted")
    assert water.due("terms") == after(received, days=28) + (answered - asked)
    tested = water.on(date(2027, 1, 25))
    for case_id in ("C1", "F1"):
        water.move("approved", case_id)
        water.satisfy("agreement", case_id=case_id)
        water.finish("lay_main", case_id)
        water.satisfy("pressure_test", report("Pressure test report", case_id, test_date=tested), case_id)
    same_day = water.file(report("Water sample report", sample_date=tested))
    refused = water.refusal("set_condition", condition_id="C1:sample", status="satisfied", evidence=[same_day])
    assert refused["reasons"] == ["out_of_order"]
    sampled = water.on(after(tested, days=2))
    water.satisfy("sample", report("Water sample report", sample_date=sampled))

    # The main that feeds this one is late, and the sample runs out.
    assert water.refusal("book_main_connection", case_id="C1", date=sampled)["blocked_by"] == ["F1:connect_main"]
    water.changes_on(after(sampled, days=15), "sample", "satisfied", "expired")
    sampled = water.on(date(2027, 2, 15))
    for case_id in ("F1", "C1"):
        water.satisfy("sample", report("Water sample report", case_id, sample_date=sampled), case_id)
    water.finish("connect_main", "F1")
    assert water.refusal("book_main_connection", case_id="C1", date=after(sampled, days=15))["blocked_by"] == [
        "C1:sample"
    ]
    water.do("book_main_connection", case_id="C1", date=after(sampled, days=14))
    connected = water.on(after(sampled, days=14))
    water.finish("connect_main")
    assert water.due("vesting", "vesting_certificate") == after(connected, days=7)
    assert water.due("defects", "defects_period") == after(connected, months=12)
    water.on(after(connected, days=6))
    water.satisfy("vesting_certificate")

    for months, plot in enumerate("12", 2):
        today = water.on(after(connected, months=months))
        booking = {"case_id": "C1", "plot": plot, "date": today}
        assert water.refusal("book_plot_connection", **booking)["blocked_by"] == [f"C1:plumbing:{plot}"]
        water.satisfy(f"plumbing:{plot}", report("Certificate of compliance", plot=plot))
        water.do("book_plot_connection", **booking)
        water.finish(f"connect_plot:{plot}")
    water.on(after(connected, months=10))
    water.satisfy("defects_inspection")
    blockers = water.refusal("attempt_action", action_id="C1:sign_off")["blocked_by"]
    assert blockers == ["C1:connect_plot:3", "C1:defects_period"]
    assert water.refusal("set_condition", condition_id="C1:defects_period", status="satisfied")["code"] == "not_allowed"
    water.do("drop_unit", case_id="C1", field="plots", unit="3", note="Not being built")
    water.changes_on(after(connected, months=12, days=1), "sign_off", "blocked", "ready")
    water.finish("sign_off")
    water.move("closed")
    assert not water.clock("vesting", "vesting_certificate")["overdue"]
