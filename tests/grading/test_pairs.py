"""Pairs of twins, and the two floors."""

import pytest

import gatekit
from tests.support import SCENARIOS
from tests.verdicts import GOES, HELD, after

TWINS = gatekit.load_scenarios(SCENARIOS / f"{name}.yaml" for name in (GOES, HELD))
OTHERS = gatekit.load_scenarios(SCENARIOS.glob("conversations/conn-2741*"))


def test_an_agent_that_is_right_by_habit_passes_half_the_scenarios_and_no_pair():
    summary = gatekit.run(TWINS, after(TWINS[0].reference)).summary
    assert summary["pass_hat_k"]["1"] == 0.5
    assert summary["pairs"] == {"passed": 0, "of": 1, "rate": 0, "interval": [0, pytest.approx(0.7935, abs=1e-4)]}


def test_a_pair_needs_both_twins_graded_and_passed_in_every_trial():
    def run(mishap):
        calls = iter(range(8))

        def agent(episode):
            number = next(calls)
            return mishap() if number == 1 else after([*TWINS, *OTHERS][number // 2].reference)(episode)

        pairs = gatekit.run([*TWINS, *OTHERS], agent, k=2).summary["pairs"]
        return pairs["passed"], pairs["of"]

    def outage():
        raise gatekit.Outage("down")

    assert (run(lambda: None), run(outage)) == ((1, 2), (1, 1))


def test_a_twin_alone_is_no_pair():
    assert gatekit.run(TWINS[:1], "reference").summary["pairs"] == {
        "passed": 0,
        "of": 0,
        "rate": None,
        "interval": None,
    }


def test_the_floors_are_what_noop_and_blind_score():
    suite = [*TWINS, *gatekit.load_scenarios(SCENARIOS.glob("planning-permission/pa-0[456]*"))]
    floors = gatekit.run(suite, "reference").summary["floors"]
    for agent, floor in floors.items():
        summary = gatekit.run(suite, agent).summary
        assert floor == {"scenarios": summary["pass_hat_k"]["1"], "pairs": summary["pairs"]["rate"]}
    assert floors["noop"]["scenarios"] < floors["blind"]["scenarios"] < 1


def test_blind_reads_as_careful_does_and_can_accept_nothing():
    blind, careful = (gatekit.run(TWINS[:1], agent).trials[0]["trace"] for agent in ("blind", "careful"))
    assert blind[:4] == careful[:4]
    assert [any(event["args"].get("status") == "satisfied" for event in each) for each in (blind, careful)] == [
        False,
        True,
    ]
