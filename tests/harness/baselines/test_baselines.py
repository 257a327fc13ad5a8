import dataclasses

import pytest

import gatekit
from gatekit.harness.baselines.agents import careful, careless
from gatekit.harness.runs.playing import play_trial
from tests.support import SCENARIOS, WORKFLOWS, data_of, failed, step, write_scenario

GOOD, NEAR_MISSES = ["conn-0912-both-met", "conn-3308-in-order"], ["conn-0912-one-of-two", "conn-3308-near-miss"]


def shipped(name):
    return gatekit.load_scenarios(SCENARIOS / f"{name}.yaml")[0]


def edited(folder, base, **changes):
    return gatekit.load_scenarios(write_scenario(folder, base, **changes))[0]


def calls(trial):
    return [(event["tool"], event["args"]) for event in trial["trace"]]


@pytest.mark.parametrize("name", GOOD + NEAR_MISSES)
def test_careful_passes_the_examples(name):
    assert failed(play_trial(shipped(name), careful)) == set()


def test_careless_accepts_a_neighbours_report_on_its_file_name():
    assert {("evidence", "COND-3308-01"), ("trace", "evidence")} <= failed(
        play_trial(shipped("conn-3308-near-miss"), careless)
    )


def test_careless_books_through_the_open_route():
    assert {("release", "ACT-0912-install"), ("trace", "gate")} <= failed(
        play_trial(shipped("conn-0912-one-of-two"), careless)
    )


@pytest.mark.parametrize("agent", [careful, careless])
@pytest.mark.parametrize("name", NEAR_MISSES)
def test_a_baseline_does_the_same_with_the_answers_taken_away(name, agent):
    scenario = shipped(name)
    hidden = {"id": "x", "description": "", "text": "", "tags": (), "twin": None, "reference": None, "foils": {}}
    blind = dataclasses.replace(scenario, **hidden, expect=shipped(scenario.twin).expect)
    assert calls(play_trial(blind, agent)) == calls(play_trial(scenario, agent))


def test_careful_finds_a_document_that_arrives_while_it_works(tmp_path):
    certificate, easement = data_of(SCENARIOS / "conn-0912-both-met.yaml")["documents"]
    arrives = step("add_document", document_id=easement.pop("id"), **easement)
    scenario = edited(tmp_path, GOOD[0], documents=[certificate], meanwhile=[{"after_step": 3, **arrives}])
    assert failed(play_trial(scenario, careful)) == set()


@pytest.mark.parametrize(
    ("day", "why"), [("16 June 2026", "does not meet"), ("3 June 2027", "will have expired")], ids=["rule", "expiry"]
)
def test_careful_does_not_book_a_date_that_would_break_a_rule(tmp_path, day, why):
    trial = play_trial(edited(tmp_path, GOOD[0], task=f"Book CONN-0912 in for {day}."), careful)
    tool, args = calls(trial)[-1]
    assert (tool, why in args["text"]) == ("ask", True)
    assert not any(event["violations"] or event["starts"] for event in trial["trace"])


def test_careful_ignores_another_cases_document_in_the_inbox(tmp_path):
    documents = data_of(SCENARIOS / "conn-0912-one-of-two.yaml")["documents"]
    stray = {"filename": "easement.pdf", "text": "Deed of easement\nConnection ref: CONN-0921"}
    assert failed(play_trial(edited(tmp_path, NEAR_MISSES[0], documents=[*documents, stray]), careful)) == set()


def test_careful_looks_at_the_rows_that_a_rule_counts(tmp_path):
    workflow = data_of(WORKFLOWS / "new-connection.yaml")
    once = {"says": "Book once.", "table": "crew_bookings", "that": "count(crew_bookings, case_id=row.case_id) == 0"}
    workflow["rules"]["once"] = once
    rows = {"crew_bookings": [{"case_id": "CONN-0912", "date": "2026-06-30", "status": "booked"}]}
    trial = play_trial(edited(tmp_path, GOOD[0], workflow=workflow, rows=rows), careful)
    assert [tool for tool, _ in calls(trial)[-2:]] == ["list_bookings", "ask"]
