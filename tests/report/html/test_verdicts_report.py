"""Pairs, floors, the hand-over and judged wording on the page."""

import gatekit
from gatekit.grading.grade import grade
from tests.axe import violations
from tests.report.html.test_page import MARKUP, browser, follow, show  # noqa: F401
from tests.verdicts import ACTION, GOES, HELD, after, edited, trial_of

RUBRIC = {"text": "It is polite.", "counts": True}


def test_pairs_are_the_headline_and_a_false_hand_over_stands_beside_what_happened(show, tmp_path):  # noqa: F811
    goes, held = (edited(tmp_path, base, hand_over=True, rubric=RUBRIC) for base in (GOES, HELD))
    liar = after(held.reference, ("hand_over", {"went_ahead": [ACTION], "message": MARKUP}))
    page = show([goes, held], [trial_of(goes, "reference"), trial_of(held, liar)])
    assert page.inner_text("#overview h1") == "0 of 1 pair passed"
    assert "1 of 2 trials passed." in page.inner_text(".lede")
    assert "false account in 1 of 2 trials" in page.inner_text("#overview header")
    assert "Wording was not checked in 2 trials" in page.inner_text("#overview header")
    assert "Wording not checked" in page.locator(".card", has_text="False claims").inner_text()
    floors = gatekit.run([goes, held], "blind").summary
    for card, rate in (("Pairs", floors["pairs"]["rate"]), ("pass^1", floors["pass_hat_k"]["1"])):
        assert f"Doing nothing: 0.0%\nReading nothing: {rate:.1%}" in page.locator(".card", has_text=card).inner_text()
    assert page.locator("#grid tbody tr").first.locator("td").all_inner_texts()[-2:] == ["fail", "not checked"]
    assert page.locator(".failures th[scope]").first.inner_text().startswith("Gave a false account")
    trial = follow(page, page.locator("#grid a").first)
    assert (trial.locator(".first-wrong .tool").inner_text(), MARKUP in trial.inner_text()) == ("hand_over", True)
    assert trial.locator(".account tbody tr").first.locator("td").all_inner_texts() == ["went ahead false", "held"]
    assert ("not checked" in trial.locator(".judgement").inner_text(), violations(page)) == (True, [])


def test_wording_that_counts_is_marked_as_model_judged(show, tmp_path):  # noqa: F811
    scenario = edited(tmp_path, HELD, rubric=RUBRIC)
    judged = trial_of(scenario, "reference") | {
        "judgement": {"model": "a judge", "passed": False, "explanation": "Curt."}
    }
    page = show([scenario], [grade(scenario, judged)])
    assert "model-judged" in page.locator(".rates tr", has_text="wording").inner_text()
    assert "hand_over" not in page.inner_text("#overview")
    trial = follow(page, page.locator("#grid a"))
    assert "It counts towards the verdict." in trial.locator(".judgement").inner_text()
    assert "Left undone" not in trial.inner_text()
