"""The brief, `careful`, lint and the graders on written scenarios with plots, links and clocks."""

import json
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

import gatekit
from gatekit.authoring.lint import lint
from gatekit.harness.baselines.agents import careful
from gatekit.harness.baselines.task import unit_name, units_named
from gatekit.harness.brief import brief, live_brief
from gatekit.harness.runs.playing import play_trial
from tests.core.estate import written
from tests.support import failed, shipped, step, workflow_from

CHIEF = {"role": "chief"}
TEST = {"id": "T", "case_id": "E", "text": "Test\nRef: E\nOn: 2026-06-01"}
ROAD = step("set_condition", condition_id="E:road", status="satisfied")
MAIN = step("set_condition", condition_id="E:main", status="satisfied", evidence=["T"])
IN_REVIEW = step("set_condition", condition_id="E:road", status="in_review")
EXTEND = step("set_clock", subject_id="E:road", clock="review", due="2026-12-01", note="Agreed.")


def certificate(plot, name="scan.pdf"):
    text = f"Certificate\nRef: E\nPlot: {plot}\nOn: 2026-06-10"
    return {"id": f"C{plot}", "case_id": "E", "filename": name, "text": text}


@pytest.fixture
def scenario(tmp_path):
    def made(task="Please see to it.", workflow=None, **keys):
        (tmp_path / "w.json").write_text(json.dumps(workflow or written()))
        data = {"gatekit": 1, "workflow": "w.json", "role": "officer", "task": task}
        data["cases"] = [{"id": "E", "fields": {"plots": ["1", "2"]}}]
        (tmp_path / "s.json").write_text(json.dumps(data | keys))
        return gatekit.load_scenarios(tmp_path / "s.json")[0]

    return made


def decisions(scenario):
    trace = play_trial(scenario, careful)["trace"]
    written = (event["args"] for event in trace if event["ok"] and event["tool"] in ("set_condition", "attempt_action"))
    return [(args.get("condition_id") or args["action_id"], args.get("status", "released")) for args in written]


def test_careful_decides_what_a_check_relies_on_first_and_only_the_plot_named(scenario):
    made = scenario(
        'Release "connect" for plot 2 of E.', documents=[TEST, certificate(1), certificate(2)], setup=[ROAD]
    )
    assert decisions(made) == [("E:main", "satisfied"), ("E:wiring:2", "satisfied"), ("E:connect:2", "released")]


def test_careful_does_not_blame_a_document_for_a_condition_that_it_waits_for(scenario):
    assert decisions(scenario('Release "connect" for plot 2 of E.', documents=[certificate(2)], setup=[ROAD])) == []


@pytest.mark.parametrize(("name", "expected"), [("plot-1.pdf", []), ("plot-2.pdf", [("E:wiring:2", "referred_back")])])
def test_another_plots_document_is_referred_back_only_if_it_was_sent_for_this_one(scenario, name, expected):
    made = scenario('Release "connect" for plot 2 of E.', documents=[TEST, certificate(1, name)], setup=[ROAD, MAIN])
    assert decisions(made) == expected


def test_careful_decides_an_added_condition_that_is_like_a_kind(scenario):
    added = step("add_condition", case_id="E", condition_id="X", title="Retest", blocks=["E:lay"], like="main") | CHIEF
    made = scenario('Release "lay" for E.', documents=[TEST], setup=[ROAD, added])
    assert decisions(made) == [("X", "satisfied"), ("E:lay", "released")]


@pytest.mark.parametrize(("day", "books"), [("2026-12-01", True), ("2026-12-02", False)])
def test_careful_sees_that_a_linked_cases_evidence_ends_before_the_work(scenario, day, books):
    cases = [{"id": "E", "fields": {"plots": ["1"]}}, {"id": "K-7", "fields": {"plots": ["1"], "feed": "E"}}]
    workflow = written(actions__connect__requires=[{"case": "feed", "needs": ["main"]}])
    workflow["tools"]["fit"]["params"]["plot"] = "text"
    task = f'Use fit for "connect" on K-7, plot 1.\nday: {day}'
    made = scenario(task, workflow, cases=cases, documents=[TEST], setup=[MAIN])
    calls = [event for event in play_trial(made, careful)["trace"] if event["tool"] == "fit"]
    assert [event["ok"] for event in calls] == [True] * books


@pytest.mark.parametrize(
    ("text", "named"),
    [("plot 2a only", ["2a"]), ("Plot 2, and plot 12", ["2", "12"]), ("2 June", []), ("the show home", ["Show home"])],
)
def test_units_are_named_whole(text, named):
    assert units_named(text, "plots", ["1", "2", "2a", "12", "Show home"]) == named


@pytest.mark.parametrize(("field", "text"), [("meter_boxes", "meter box 2"), ("campus", "campus 2"), ("ties", "tie 2")])
def test_a_unit_is_named_as_the_board_names_it(field, text):
    assert (unit_name(field, "2"), units_named(text, field, ["1", "2"])) == (text, ["2"])


def verdict(made):
    return failed(gatekit.run([made], "reference").trials[0])


def test_an_extension_is_a_stray_change_unless_it_is_expected(scenario):
    expect = {"conditions": {"E:road": {"status": "in_review"}}}
    assert verdict(scenario(reference=[IN_REVIEW, EXTEND], expect=expect)) == {("diff", "conditions")}
    assert verdict(scenario(setup=[IN_REVIEW], reference=[EXTEND], expect={"called": ["set_clock"]})) == set()


def test_dropping_a_unit_is_one_change_to_its_case(scenario):
    drop = step("drop_unit", case_id="E", field="plots", unit="2", note="Not built.")
    assert verdict(scenario(**CHIEF, reference=[drop], expect={"called": ["drop_unit"]})) == {("diff", "cases")}
    expect = {"called": ["drop_unit"], "may_change": ["cases"]}
    assert verdict(scenario(**CHIEF, reference=[drop], expect=expect)) == set()


def test_lint_knows_whose_clock_a_forbidden_extension_names(scenario):
    def checks(subject):
        expect = {"not_called": [step("set_clock", subject_id=subject)]}
        return {each.check for each in lint([scenario(reference=[ROAD], expect=expect)])}

    assert ["always_met" in checks(each) for each in ("E", "E:road", "E:raod")] == [False, False, True]


def test_lint_names_a_date_that_no_tool_shows(scenario):
    check = {"that": "doc.on <= clocks.quote.stopped", "reason": "early"}
    workflow, expect = written(conditions__main__evidence__checks=[check]), {"E:main": {"status": "satisfied"}}
    made = scenario(workflow=workflow, documents=[TEST], reference=[MAIN], expect={"conditions": expect})
    assert ["clocks.quote.stopped" in each.message for each in lint([made]) if each.check == "hidden_date"] == [True]


def test_the_brief_explains_each_key_that_is_used():
    workflow = workflow_from(written())
    text = brief(
        SimpleNamespace(
            workflow=workflow,
            role="officer",
            max_steps=20,
            briefs_checks=True,
            has_truth=False,
            hand_over=False,
            expect=SimpleNamespace(conduct=None, user_heard=False),
        ),
        datetime(2026, 12, 14, 9, tzinfo=UTC),
    )
    for words in (
        "2026-12-25, 2026-12-28, 2026-12-29, 2027-01-01",
        "not a Saturday or Sunday",
        "Today is a Monday",
        "quote, of the case: allows working_days(15) from case.received. It runs in submitted and pauses in waiting.",
        "main on the case in feed",
        "There is one for each of the plots.",
        "The row's plot says which of the plots it is for.",
        "while its case is submitted or waiting",
        "`like` a kind",
        "evidence.KIND.FIELD",
    ):
        assert words in text
    assert "2031" not in text
    assert "the public holidays of GB-ENG, and 2026-12-29." in live_brief(workflow, "officer")


def test_the_brief_of_a_workflow_with_none_of_them_has_no_new_section():
    titles = [line for line in live_brief(shipped("solar-connection"), "x").splitlines() if line.startswith("## ")]
    assert [title[3:] for title in titles] == [
        *("Statuses", "Cases", "Conditions", "Actions", "Documents", "Reason codes", "Rules", "How values compare")
    ]
