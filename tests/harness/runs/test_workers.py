import threading

import pytest

import gatekit
from gatekit.harness.runs.workers import play_here
from tests.running import FOUR, ONE_OF_TWO


def test_concurrent_trials_never_see_one_anothers_writes():
    everyone = threading.Barrier(6, timeout=30)

    def agent(episode):
        episode.call("add_case_note", case_id="CONN-0912", text=str(episode.seed))
        everyone.wait()
        episode.call("get_case", case_id="CONN-0912")

    run = gatekit.run(gatekit.load_scenarios(ONE_OF_TWO), agent, k=12, workers=6)
    written = [trial["trace"][0]["args"]["text"] for trial in run.trials]
    assert len(set(written)) == 12
    assert [[note["text"] for note in t["trace"][1]["result"]["notes"]] for t in run.trials] == [[w] for w in written]


@pytest.mark.parametrize("workers", [2, 50])
def test_workers_change_neither_the_results_nor_their_order(workers):
    scenarios = gatekit.load_scenarios(FOUR)
    assert gatekit.run(scenarios, "careless", k=3, workers=workers) == gatekit.run(scenarios, "careless", k=3)


def test_no_trial_is_begun_far_ahead_of_those_handed_over():
    (scenario,), begun = gatekit.load_scenarios(ONE_OF_TWO), []
    trials = play_here(((scenario, number) for number in range(1, 100)), begun.append, 0, 3)
    next(trials)
    trials.close()
    assert len(begun) <= 3


def test_an_interruption_does_not_wait_for_an_agent_that_hangs():
    first, never, woke = threading.Lock(), threading.Event(), []

    def agent(episode):
        if not first.acquire(blocking=False):
            raise KeyboardInterrupt
        woke.append(never.wait(30))

    with pytest.raises(KeyboardInterrupt):
        gatekit.run(gatekit.load_scenarios(ONE_OF_TWO), agent, k=2, workers=2)
    assert not woke
    never.set()


def test_a_scenario_given_twice_is_refused():
    with pytest.raises(ValueError, match="two scenarios have the id"):
        gatekit.run(gatekit.load_scenarios(ONE_OF_TWO) * 2, "noop")
