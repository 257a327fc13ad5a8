"""Cases that wait for other cases."""

import pytest

from tests.core.estate import Estate


def fed(db=None, **changes):
    estate = Estate(db, **changes).open("S", "approved").open("E", "approved", feed="S")
    estate.set("E:road")
    return estate


def test_work_waits_for_the_linked_case_and_halts_when_its_evidence_expires(any_db, closing):
    closing((estate := fed(any_db)).engine)
    assert estate.error("attempt_action", action_id="E:lay")["blocked_by"] == ["S:main"]
    estate.test_main("S")
    estate.ok("attempt_action", action_id="E:lay")
    assert estate.on("2027-06-01").status("E:lay") == "released"
    estate.on("2027-07-01").test_main("S", on="2027-06-30")
    assert estate.status("E:lay") == "ready"  # It was halted on 2 June, though nobody looked.


@pytest.mark.parametrize(("status", "blockers"), [("suspended", ["S"]), ("withdrawn", ["S"]), ("closed", [])])
def test_a_linked_cases_conditions_count_only_while_it_is_approved_or_closed(status, blockers):
    estate = fed()
    estate.test_main("S")
    estate.ok("set_case", case_id="S", status=status)
    assert estate.blockers("E:lay") == blockers


def test_a_completed_action_always_counts():
    estate = fed(actions__adopt__requires=[{"case": "feed", "needs": ["lay"]}])
    estate.set("S:road")
    assert estate.blockers("E:adopt") == ["S:lay"]
    for tool in ("attempt_action", "complete_action"):
        estate.ok(tool, action_id="S:lay")
    estate.ok("set_case", case_id="S", status="withdrawn")
    assert estate.status("E:adopt") == "ready"


def test_an_empty_link_asks_for_nothing_but_is_no_alternative():
    link = {"case": "feed", "needs": ["main"]}
    estate = Estate(actions__lay__requires=[link], actions__adopt__requires=[{"any_of": ["road", link]}])
    estate.open("E", "approved")
    assert (estate.status("E:lay"), estate.blockers("E:adopt")) == ("ready", ["E:road"])
    assert Estate(actions__lay__requires=[{"any_of": [link]}]).open("E", "approved").blockers("E:lay") == ["E"]


def test_a_link_can_lead_on_to_another_and_to_every_plot():
    estate = fed(actions__lay__requires=[{"case": "feed", "needs": [{"case": "feed", "needs": ["wiring"]}]}])
    estate.open("G", "approved").ok("amend_case", case_id="S", fields={"feed": "G"})
    assert estate.blockers("E:lay") == ["G:wiring:1", "G:wiring:2"]
    for plot in "12":
        estate.set(f"G:wiring:{plot}", "waived")
    assert estate.engine.journal()[-1]["changes"][-1]["id"].endswith("lay")
    assert estate.status("E:lay") == "ready"


def test_work_is_not_booked_for_after_the_linked_evidence_ends():
    estate = fed(actions__connect__requires=[{"case": "feed", "needs": ["main"]}])
    estate.test_main("S")
    estate.ok("fit", case_id="E", plot="1", day="2027-06-01")
    error = estate.error("fit", case_id="E", plot="1", day="2027-06-02")
    assert (error["blocked_by"], "runs out on 2027-06-01" in error["message"]) == (["S:main"], True)


def test_only_an_amendment_changes_the_link_of_a_case_that_has_been_approved():
    estate = fed().open("T").open("U")
    estate.ok("refeed", case_id="U", feed="T")
    estate.ok("set_case", case_id="E", status="waiting")
    assert estate.error("refeed", case_id="E", feed="T")["code"] == "not_allowed"
    estate.ok("amend_case", case_id="E", fields={"feed": "T"})


@pytest.mark.parametrize(("case_id", "feed", "cycle"), [("E", "E", "E -> E"), ("S", "F", "S -> F -> E -> S")])
def test_a_link_cannot_make_a_cycle(case_id, feed, cycle):
    error = fed().open("F", feed="E").error("amend_case", case_id=case_id, fields={"feed": feed})
    assert (error["code"], cycle in error["message"]) == ("invalid_call", True)


def test_a_scheme_halts_a_thousand_dependent_cases_in_one_call():
    estate = Estate(actions__lay__requires=[{"case": "feed", "needs": ["road"]}]).open("S", "approved")
    estate.set("S:road")
    for number in range(1000):
        estate.open(f"E{number}", "approved", feed="S", plots=["1"]).ok("attempt_action", action_id=f"E{number}:lay")
    estate.set("S:road", "open")
    assert [each["after"]["status"] for each in estate.engine.journal()[-1]["changes"]].count("halted") == 1000
