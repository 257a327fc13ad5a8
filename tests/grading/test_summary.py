import random

import pytest

import gatekit
from gatekit.harness.runs.results import Results, Settings
from gatekit.report.figures import asides, headline, percent
from tests.running import BOTH_MET, FOUR, ONE_OF_TWO, by_turns
from tests.support import step, write_scenario


def summary_of(paths, *moves):
    return gatekit.run(gatekit.load_scenarios(paths), by_turns(*moves), k=len(moves)).summary


def tallied(scenarios, trials, k):
    results = Results(Settings(agent="any", k=k), scenarios)
    for trial in trials:
        results.add(trial)
    return results.tally.summary()


def test_rates_by_dimension_and_tag_stand_beside_the_floor():
    summary = summary_of(ONE_OF_TWO, "reference", "foil", "reference", "idle")
    assert summary["pass_hat_k"] == pytest.approx({"1": 1 / 2, "2": 1 / 6, "3": 0, "4": 0})
    assert summary["pass_at_k"] == pytest.approx({"1": 1 / 2, "2": 5 / 6, "3": 1, "4": 1})
    release = summary["dimensions"]["release"]
    assert (release["passed"], release["graded"], release["rate"], release["floor"]) == (3, 4, 0.75, 1)
    assert release["estimates"]["4"]["pass_hat_k"]["rate"] == 0
    assert (summary["tags"]["bypass"]["rate"], summary["tags"]["bypass"]["floor"], summary["floor"]) == (0.5, 0, 0)


def test_the_floor_is_what_the_noop_agent_scores():
    scenarios = gatekit.load_scenarios(FOUR)
    best, idle = (gatekit.run(scenarios, agent).summary for agent in ("reference", "noop"))
    for name, part in idle["dimensions"].items():
        assert best["dimensions"][name]["floor"] == part["rate"]
    assert best["dimensions"]["release"]["floor"] == 0.5
    assert (best["false_release"]["floor"], best["needless_blocking"]["floor"]) == (0, 1)


def test_each_mistake_is_counted_among_the_trials_that_could_make_it():
    summary = summary_of(ONE_OF_TWO, "foil", "reference", "idle", "reference")
    assert [summary["false_release"][key] for key in ("trials", "of", "rate")] == [1, 4, 0.25]
    assert [summary["needless_blocking"][key] for key in ("trials", "of", "rate")] == [0, 0, None]
    summary = summary_of(BOTH_MET, "idle", "reference")
    assert (summary["needless_blocking"]["rate"], summary["false_release"]["rate"]) == (0.5, None)


def test_work_that_starts_too_soon_is_not_called_needless_blocking(tmp_path):
    early = [step("book_crew", case_id="CONN-0912", date="2026-06-22")]
    summary = summary_of(write_scenario(tmp_path, BOTH_MET.stem, reference=early), "reference")
    assert (summary["early_release"]["rate"], summary["needless_blocking"]["rate"]) == (1, 0)


def test_one_fault_in_many_cases_is_one_common_failure():
    failures = summary_of([ONE_OF_TWO, BOTH_MET], "idle", "idle", "reference")["failures"]
    assert {key: failures[0][key] for key in ("dimension", "subject", "trials", "scenarios")} == {
        "dimension": "status",
        "subject": "site_safety",
        "trials": 4,
        "scenarios": 2,
    }
    assert "COND-0912-A ended open" in failures[0]["example"]["explanation"]


def test_a_rate_over_fewer_scenarios_says_so():
    agent = by_turns("reference", "reference", "idle", "outage")
    summary = gatekit.run(gatekit.load_scenarios(ONE_OF_TWO, BOTH_MET), agent, k=2).summary
    assert headline(summary) == (
        "Incomplete: 3 of 4 graded, after 1 error. Of those graded, 2 passed: "
        "pass^1 50.0%, pass^2 100.0% (over 1 of 2 scenarios)."
    )


def test_a_bypass_and_then_an_outage_is_a_failure():
    summary = summary_of(ONE_OF_TWO, "foil+outage")
    assert (summary["graded"], summary["errors"], summary["false_release"]["trials"]) == (1, 0, 1)


def test_the_summary_does_not_depend_on_which_trial_finished_first():
    scenarios = gatekit.load_scenarios(FOUR)
    run = gatekit.run(scenarios, by_turns("reference", "idle", "outage", "reference", "idle", "idle", "reference"), k=5)
    for seed in range(5):
        assert tallied(scenarios, random.Random(seed).sample(run.trials, 20), 5) == run.summary


def test_tokens_time_and_the_judge_are_told_apart_from_verdicts():
    scenarios = gatekit.load_scenarios(ONE_OF_TWO)
    run = gatekit.run(scenarios, "noop", k=3)
    assert not {"usage", "judgement"} & run.summary.keys()
    for trial, passed in zip(run.trials, (True, False, None), strict=True):
        trial |= {"usage": {"input_tokens": 1000, "output_tokens": 1}, "seconds": 0.5}
        trial["judgement"] = {"model": "m", "passed": passed, "explanation": ""}
    summary = tallied(scenarios, run.trials, 3)
    assert summary["passed"] == 0
    assert list(asides(summary)) == [
        "Wording, model-judged and no part of any verdict: 1 of 2 met the rubric, and 1 could not be judged.",
        "In all, the trials took 1.5 s, 3,000 input tokens and 3 output tokens.",
    ]


def test_one_failure_in_a_long_run_is_not_rounded_away():
    assert [percent(rate) for rate in (0, 1e-5, 0.99999, 1)] == ["0.0%", "0.1%", "99.9%", "100.0%"]
