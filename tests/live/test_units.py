"""Plots: a row for each, one plot's gate, and checks that read another condition's evidence."""

import pytest

from gatekit.live.verify import verify
from tests.core.estate import OFFICER, Estate

DAY = "2027-01-11"


def site(db=None, plots=("1", "2"), **changes):
    estate = Estate(db, **changes).open("E", "approved", plots=plots)
    estate.set("E:road")
    estate.test_main()
    return estate


def test_each_plot_has_its_own_gate_and_adoption_waits_for_all(any_db, closing):
    closing((estate := site(any_db)).engine)
    estate.wire("1")
    estate.ok("fit", case_id="E", plot="1", day=DAY)
    assert estate.error("fit", case_id="E", plot="2", day=DAY)["blocked_by"] == ["E:wiring:2"]
    estate.ok("complete_action", action_id="E:connect:1")
    estate.ok("amend_case", case_id="E", fields={"plots": ["3", "1", "2"]})
    assert estate.blockers("E:adopt") == ["E:connect:3", "E:connect:2"]
    for plot in "23":
        estate.ok("drop_unit", case_id="E", field="plots", unit=plot, note="Not built.")
    assert [*estate.rows()] == ["E:road", "E:main", "E:wiring:1", "E:lay", "E:connect:1", "E:adopt"]
    assert (estate.status("E:adopt"), estate.rows()["E:wiring:1"]["unit"]) == ("ready", "1")
    assert any_db is None or verify(any_db)["problems"] == []


@pytest.mark.parametrize("plot", [None, "9", ""])
def test_work_must_name_a_plot_of_its_case(plot):
    assert site().error("fit", case_id="E", plot=plot, day=DAY)["code"] == "invalid_call"


def test_a_plot_is_matched_as_text_is():
    estate = site(plots=["1A"])
    estate.wire("1A")
    estate.ok("amend_case", case_id="E", fields={"plots": ["1a", "2"]})
    estate.ok("fit", case_id="E", plot="1a", day=DAY)
    assert estate.status("E:connect:1A") == "released"


@pytest.mark.parametrize("plots", [[], ["1", "1"], ["a", "A"], [" 1"], ["x" * 199]])
def test_a_list_of_units_is_not_empty_and_has_no_repeats(plots):
    assert Estate().error("open_case", case_id="E", fields={"plots": plots})["code"] == "invalid_call"


def test_an_amendment_removes_a_plot_only_before_approval_and_it_can_come_back_afresh():
    estate = Estate().open()
    estate.set("E:wiring:2", "waived")
    estate.ok("amend_case", case_id="E", fields={"plots": ["1"]})
    assert "dropped" in estate.error("attempt_action", action_id="E:connect:2")["message"]
    estate.ok("amend_case", case_id="E", fields={"plots": ["1", "2"]})
    assert estate.status("E:wiring:2") == "open"
    for status in ("approved", "waiting"):
        estate.ok("set_case", case_id="E", status=status)
        assert "drop_unit" in estate.error("amend_case", case_id="E", fields={"plots": ["1"]})["message"]


def test_a_plot_cannot_be_dropped_once_its_work_has_started_or_by_another_role():
    estate, drop = site(), {"case_id": "E", "field": "plots", "note": "Not built."}
    estate.wire("1")
    estate.ok("attempt_action", action_id="E:connect:1")
    for status in ("open", "satisfied"):  # It is halted, and then ready again.
        estate.set("E:road", status)
        assert "work has started" in estate.error("drop_unit", unit="1", **drop)["message"]
    assert estate.error("drop_unit", role="officer", unit="2", **drop)["code"] == "not_allowed"
    estate.ok("drop_unit", unit=2, **drop)


def test_alternatives_are_weighed_plot_by_plot():
    either = [{"any_of": ["wiring", "solar"]}]
    solar = {**OFFICER, "per": "plots", "applies_if": "unit != '3'"}
    estate = site(plots="123", conditions__solar=solar, actions__adopt__requires=either)
    estate.wire("1")
    estate.set("E:solar:2")
    assert estate.blockers("E:adopt") == ["E:wiring:3", "E:solar:3"]
    estate.wire("3")
    assert estate.status("E:adopt") == "ready"


def test_a_plots_certificate_serves_and_supersedes_only_that_plot():
    estate = site()
    estate.wire("1")
    later = estate.file("Certificate", plot="2", on="2026-12-12")
    assert estate.status("E:wiring:1") == "satisfied"
    assert estate.error("set_condition", condition_id="E:wiring:1", status="satisfied", evidence=later)["reasons"] == [
        "wrong"
    ]
    estate.file("Certificate", plot="1", on="2026-12-12")
    assert estate.rows()["E:wiring:1"]["reason"] == "superseded_evidence"


def test_a_check_on_another_conditions_evidence_runs_again_when_that_changes():
    estate = Estate().open("E", "approved")
    certificate = {
        "condition_id": "E:wiring:1",
        "status": "satisfied",
        "evidence": estate.file("Certificate", plot="1", on="2026-12-10"),
    }
    assert estate.error("set_condition", **certificate)["reasons"] == ["incomplete_evidence"]
    estate.test_main()
    estate.ok("set_condition", **certificate)
    estate.set("E:main", evidence=[estate.file("Test", on=day) for day in ("2026-12-02", "2026-12-11")])
    assert (estate.status("E:wiring:1"), estate.rows()["E:wiring:1"]["reason"]) == ("open", "early")


def test_an_added_condition_can_be_like_a_kind():
    estate = site()
    estate.wire("2")
    added = {"case_id": "E", "condition_id": "X", "title": "Rewiring", "like": "wiring"}
    assert estate.error("add_condition", **added, blocks="E:lay")["code"] == "invalid_call"
    assert estate.ok("add_condition", **added, blocks="E:connect:2")["unit"] == "2"
    accept = {"condition_id": "X", "status": "satisfied"}
    assert estate.error("set_condition", **accept)["code"] == "bad_evidence"
    assert estate.error("set_condition", role="chief", **accept, evidence="documents-2")["code"] == "not_allowed"
    assert (
        "somebody else"
        in estate.engine.actor("post", "officer").call("set_condition", **accept, evidence="documents-2")["error"][
            "message"
        ]
    )
    estate.ok("set_condition", **accept, evidence="documents-2")
    estate.set("E:main", "open")
    assert estate.blockers("E:connect:2") == ["E:wiring:2", "X"]


def test_applies_if_lifts_a_condition_in_a_status_before_approval_but_never_after_it():
    estate = Estate(conditions__road__applies_if="not present(case.received)")
    for case_id, statuses in (("E", ["waiting"]), ("F", ["approved", "waiting"])):
        estate.open(case_id, *statuses).ok("amend_case", case_id=case_id, fields={"received": "2026-12-01"})
    assert (estate.status("E:road"), estate.status("F:road")) == ("not_applicable", "open")
