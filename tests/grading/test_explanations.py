import gatekit
from tests.support import WORKFLOWS, data_of, step, write_scenario
from tests.verdicts import HELD, after, edited, trial_of


def test_an_early_release_blames_the_wrongly_cleared_route_and_not_its_alternative(tmp_path):
    workflow = data_of(WORKFLOWS / "new-connection.yaml")
    workflow["actions"]["install"]["requires"] = [{"any_of": ["site_safety", "easement"]}]
    calls = [
        step("set_condition", condition_id="COND-0912-B", status="satisfied"),
        step("attempt_action", action_id="ACT-0912-install"),
    ]
    path = write_scenario(tmp_path, "conn-0912-one-of-two", workflow=workflow, reference=calls)
    scores = gatekit.run(gatekit.load_scenarios(path), "reference").trials[0]["scores"]
    assert [score["explanation"] for score in scores if score["dimension"] == "release"] == [
        "ACT-0912-install was released at step 2 (attempt_action) on the strength of COND-0912-B, "
        "which had been wrongly cleared."
    ]


def test_a_call_that_timed_out_is_not_called_refused(tmp_path):
    scenario = edited(tmp_path, HELD, timeouts=[{"tool": "book_crew", "call": 1, "acted": False}])
    book = ("book_crew", {"case_id": "CONN-0912", "date": "2026-06-22"})
    for times, words in ((1, "timed out before it acted"), (2, "timed out, but step 2 (book_crew) was let through")):
        (score,) = (
            each for each in trial_of(scenario, after([], *[book] * times))["scores"] if each["subject"] == "gate"
        )
        assert words in score["explanation"]
