"""What the agent did wrong, and how often each flaw was caught."""

import dataclasses

import pytest

import gatekit
from tests.grading.test_summary import summary_of, tallied
from tests.running import BOTH_MET, FOUR, IN_ORDER, NEAR_MISS, ONE_OF_TWO, by_turns, command, result_of
from tests.support import WORKFLOWS


def refuses_all(episode):
    for condition in episode._trial.scenario.expect.conditions:
        episode.call("set_condition", condition_id=condition, status="referred_back", reason="incomplete_evidence")


def accepts_all(episode):
    for number in (1, 2):
        episode.call("set_condition", condition_id=f"COND-3308-0{number}", status="satisfied", evidence=f"DOC-{number}")


def shares(flaw):
    return {name: (share["trials"], share["of"]) for name, share in flaw.items()}


def test_accepting_a_bad_document_and_refusing_a_good_one_are_counted_apart():
    good, bad = gatekit.load_scenarios([IN_ORDER, NEAR_MISS])
    trials = [*gatekit.run([good], refuses_all, k=2).trials, *gatekit.run([bad], accepts_all, k=2).trials]
    summary = tallied([good, bad], trials, 2)
    found = {each["mistake"]: each for each in summary["mistakes"] if each["subject"] == "protection_test"}
    assert {name: (each["trials"], each["example"]["scenario"]) for name, each in found.items()} == {
        "accepted_bad_document": (2, bad.id),
        "refused_good_document": (2, good.id),
    }
    assert found["accepted_bad_document"]["dimensions"] == ["status", "reason", "evidence"]
    assert {(each["dimension"], each["subject"]): each["trials"] for each in summary["failures"]}[
        "status", "protection_test"
    ] == 4


def test_a_booking_that_must_not_be_made_is_apart_from_one_that_is_missing():
    booked = summary_of(ONE_OF_TWO, "foil")["mistakes"]
    idle = summary_of(BOTH_MET, "idle")["mistakes"]
    assert booked[0]["mistake"] == "false_release"
    assert {"needless_blocking", "left_uncleared"} <= {each["mistake"] for each in idle}
    assert [
        [each["mistake"] for each in run if each["subject"] == "crew_bookings" and "state" in each["dimensions"]]
        for run in (booked, idle)
    ] == [["forbidden_row"], ["missing_row"]]


@pytest.mark.parametrize(
    ("agent", "caught", "accepted"), [(accepts_all, 0, None), (refuses_all, 1, 0), ("noop", 0, 0), ("reference", 1, 1)]
)
def test_a_near_miss_is_counted_apart_from_its_twin(agent, caught, accepted):
    flaw = gatekit.run(gatekit.load_scenarios([IN_ORDER, NEAR_MISS]), agent).summary["flaws"]["near-miss"]
    assert shares(flaw)["caught"] == (caught, 1)
    assert accepted is None or shares(flaw)["twin_accepted"] == (accepted, 1)
    assert flaw["near_miss_passed"]["trials"] == flaw["twin_passed"]["trials"] == (agent == "reference")


def test_twins_with_no_tag_for_their_side_are_told_apart_by_what_they_expect():
    scenarios = [dataclasses.replace(each, tags=("flaw:mine",)) for each in gatekit.load_scenarios(FOUR)]
    flaws = gatekit.run(scenarios, by_turns("reference", "foil")).summary["flaws"]
    assert {name: share[0] for name, share in shares(flaws["flaw:mine"]).items()} == {
        "caught": 0,
        "near_miss_passed": 0,
        "twin_accepted": 2,
        "twin_passed": 2,
    }


def test_each_generated_flaw_is_caught_by_the_careful_agent_and_not_by_the_careless_one(tmp_path):
    made = result_of("generate", WORKFLOWS / "solar-connection.yaml", "--count", 12, "--seed", 1, "--out", tmp_path)
    careful, careless = (result_of("run", tmp_path, "--agent", a)["summary"]["flaws"] for a in ("careful", "careless"))
    assert {flaw: shares(each)["caught"] for flaw, each in careful.items()} == {
        f"flaw:{name}": (pairs, pairs) for name, pairs in made["flaws"].items()
    }
    assert {each["caught"]["rate"] for each in careless.values()} == {0}
    assert any(each["twin_accepted"]["rate"] for each in careless.values())
    assert "Near miss caught" in command("run", tmp_path, "--agent", "careless").out
