"""Clocks, with each date worked out by hand. In England, 25 and 28 December 2026 and 1 January are bank holidays."""

import pytest

from tests.core.estate import Estate


@pytest.fixture
def estate(any_db, closing):
    estate = Estate(any_db)
    closing(estate.engine)
    return estate


def test_a_clock_counts_from_the_day_after_and_is_overdue_from_the_day_after_its_last(estate):
    estate.open()
    assert estate.timing("quote") == ("running", "2026-12-14", "2027-01-08", False)
    assert estate.timing("life") == ("stopped", None, None, False)
    assert not estate.on("2027-01-08T23:59:59Z").timing("quote")[3]
    assert estate.on("2027-01-09T00:00Z").timing("quote")[3]


def test_a_pause_moves_a_working_day_clock_by_working_days(estate):
    estate.open(received="2026-12-11")
    estate.on("2026-12-18").ok("set_case", case_id="E", status="waiting")
    assert estate.on("2027-02-01").timing("quote") == ("paused", "2026-12-11", "2027-01-07", False)
    estate.on("2027-01-04").ok("set_case", case_id="E", status="submitted")
    assert estate.timing("quote") == ("running", "2026-12-11", "2027-01-18", False)  # Seven working days later.


def test_a_stopped_clock_stays_as_it_was_and_starts_afresh(estate):
    estate.open("E", "approved").set("E:road", "in_review")
    estate.on("2027-01-10").set("E:road", "referred_back", reason="wrong")
    assert estate.on("2027-06-01").timing("review", "E:road") == ("stopped", "2026-12-14", "2027-02-08", False)
    estate.set("E:road", "in_review")
    assert estate.timing("review", "E:road") == ("running", "2027-06-01", "2027-07-27", False)


def test_a_paused_and_extended_clock_deems_at_midnight_in_the_workflows_zone(estate):
    estate.open("E", "approved").set("E:road", "in_review")
    estate.on("2027-01-05").set("E:road", "queried")
    estate.on("2027-01-15").set("E:road", "in_review")
    extension = {"subject_id": "E:road", "clock": "review", "note": "Agreed by letter."}
    assert "no later" in estate.error("set_clock", **extension, due="2027-02-18")["message"]
    assert estate.error("set_clock", role="chief", **extension, due="2027-04-01")["code"] == "not_allowed"
    assert estate.ok("set_clock", **extension, due="2027-04-01")["due"] == "2027-04-01"
    estate.on("2027-03-01").set("E:road", "queried")
    estate.on("2027-03-04").set("E:road", "in_review")
    assert estate.on("2027-04-04T22:59:59Z").status("E:road") == "in_review"
    assert estate.on("2027-09-01").rows()["E:road"]["since"] == "2027-04-05T00:00:00+01:00"
    assert (estate.status("E:road"), estate.timing("review", "E:road")[0]) == ("deemed", "stopped")


def test_a_suspension_does_not_restart_a_clock_that_runs_through_it(estate):
    estate.open("E", "approved")
    for day, status in (("2028-05-01", "suspended"), ("2028-05-02", "approved")):
        estate.on(day).ok("set_case", case_id="E", status=status)
    assert estate.on("2029-12-14").ok("get_case", case_id="E")["status"] == "approved"
    assert estate.on("2029-12-15").ok("get_case", case_id="E")["status"] == "lapsed"


def test_an_ended_case_stops_its_conditions_clocks_and_starts_none(estate):
    estate.open("E", "approved").set("E:wiring:1", "in_review")
    estate.on("2026-12-20").ok("set_case", case_id="E", status="withdrawn")
    estate.set("E:road", "in_review")
    assert estate.on("2027-12-01").timing("review", "E:wiring:1") == ("stopped", "2026-12-14", "2027-02-08", False)
    assert [estate.timing("review", each)[2] for each in ("E:road", "E:wiring:2")] == [None, None]


def test_a_corrected_start_moves_the_due_date(estate):
    estate.open(received="2026-12-11").ok("amend_case", case_id="E", fields={"received": "2026-12-01"})
    assert estate.timing("quote")[2] == "2026-12-22"


@pytest.mark.parametrize(
    ("subject", "clock"), [("E", "review"), ("E:main", "review"), ("E:road", "life"), ("E", "life")]
)
def test_only_a_rows_own_live_clock_can_be_extended(subject, clock):
    args = {"subject_id": subject, "clock": clock, "due": "2040-01-01", "note": "Agreed."}
    assert Estate().open().error("set_clock", role="chief", **args)["code"] == "invalid_call"


def test_a_workflows_own_tool_and_table_keep_their_names():
    table = {"fields": {"name": "text"}, "work": False}
    tool = {"roles": ["chief"], "effects": [{"create": "clocks", "values": {"name": "Big Ben"}}]}
    assert Estate(tables__clocks=table, tools__set_clock=tool).ok("set_clock")["id"] == "clocks-1"
