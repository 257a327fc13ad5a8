"""Twins for units, links, clocks and working days."""

import functools
import json
import re
from datetime import timedelta
from pathlib import Path
from random import Random

import numpy
import pytest

import gatekit
from gatekit.authoring.generate import Suite
from gatekit.authoring.generate.flaws import flaws
from gatekit.authoring.generate.pairs import make_pair
from gatekit.authoring.lint import lint
from gatekit.core.staging import stage
from gatekit.grading.records import failures
from gatekit.harness.baselines.agents import careful, careless
from gatekit.harness.runs.playing import play_trial
from tests.support import ROOT, WORKFLOWS, data_of, workflow_from

HOUSING, FESTIVAL = (ROOT / f"tests/authoring/approvals/{name}.yaml" for name in ("housing-site", "festival"))
DISCHARGE, G99, SELF_LAY = (
    WORKFLOWS / f"{name}.yaml" for name in ("condition-discharge", "g99-connection", "self-lay-site")
)
# From the published list for England, with the day on which the housing site's office is closed.
DAYS_OFF = ["2026-04-03", "2026-04-06", "2026-05-04", "2026-05-25", "2026-08-31", "2026-12-25", "2026-12-28"]
DAYS_OFF += ["2026-12-29", "2027-01-01", "2027-03-26", "2027-03-29"]

load = functools.cache(gatekit.load_workflow)


@pytest.fixture
def twins(tmp_path):
    def made(path: Path, name, way, *, hard=False, seed=0):
        flaw = next(each for each in flaws(load(path)) if (each.condition, each.way) == (name, way))
        pair = make_pair(load(path), flaw, Random(seed), hard=hard)
        for own, twin, data in (("good", "bad", pair.good), ("bad", "good", pair.bad)):
            head = {"gatekit": 1, "workflow": str(path), "twin": twin, "tags": ["refusal"] * (own == "bad")}
            (tmp_path / f"{own}.json").write_text(json.dumps(head | data))
        return [gatekit.load_scenarios(tmp_path / f"{own}.json")[0] for own in ("good", "bad")]

    return made


CASES = [
    (HOUSING, "plumbing", "neighbouring-unit"),
    (HOUSING, "plumbing", "nothing"),
    (HOUSING, "sample", "out-of-order"),
    (HOUSING, "connect", "holiday-forgotten"),
    (HOUSING, "drainage", "pause-forgotten"),
    (HOUSING, "lay_main", "parent-reopened"),
    (HOUSING, "lay_main", "parent-suspended"),
    (HOUSING, "case", "deadline"),
    (FESTIVAL, "barriers", "neighbouring-unit"),
    (FESTIVAL, "barriers", "holiday-forgotten"),
    (FESTIVAL, "load", "neighbouring-unit"),
    (FESTIVAL, "walkround", "out-of-order"),
    (FESTIVAL, "noise_plan", "pause-forgotten"),
    (FESTIVAL, "objection_reply", "holiday-forgotten"),
    (FESTIVAL, "objection_reply", "parent-reopened"),
    (FESTIVAL, "power_up", "parent-unfinished"),
    (FESTIVAL, "road_order", "deadline"),
    (FESTIVAL, "sound_check", "holiday-forgotten"),
    (DISCHARGE, "materials", "deadline"),
    (DISCHARGE, "time_limit", "deadline"),
    (DISCHARGE, "record_deemed_notice", "deadline"),
    (G99, "pay_late_quote", "pause-forgotten"),
    (SELF_LAY, "sample", "expired"),
    (SELF_LAY, "defects_period", "deadline"),
]


@pytest.mark.parametrize(("path", "name", "way"), CASES, ids=lambda each: getattr(each, "stem", each))
def test_each_new_kind_of_pair_is_hard_and_fair(twins, path, name, way):
    good, bad = twins(path, name, way, hard=CASES.index((path, name, way)) % 2 == 1)
    assert [each.message for each in lint([good, bad]) if each.scenario != "(suite)"] == []
    assert [failures(play_trial(each, careful)) for each in (good, bad)] == [[], []]
    subjects = {score["subject"] for score in failures(play_trial(bad, careless))}
    assert subjects - {"called:read_document"}
    assert "exception" not in subjects


def fact(scenario, title, label):
    (text,) = (row.values["text"] for row in scenario.rows if title in row.values["text"].lower())
    return re.search(rf"{label}\W+([^|\n]*[^|\s])", text)[1]


def test_the_neighbouring_plots_certificate_is_for_a_plot_of_the_same_site(twins):
    good, bad = twins(HOUSING, "plumbing", "neighbouring-unit")
    plots = [fact(each, "plumbing certificate", "Plot") for each in (good, bad)]
    assert sorted(plots) == ["1", "2"]
    assert good.task == bad.task
    assert f"plot {plots[0]} only" in good.task


@pytest.mark.parametrize("seed", range(3))
def test_the_sample_is_taken_before_the_test(twins, seed):
    read = load(HOUSING).calendar.read_date
    good, bad = twins(HOUSING, "sample", "out-of-order", seed=seed)
    sampled = [read(fact(each, "sample report", "Sample date")) for each in (good, bad)]
    assert sampled[1] < read(fact(bad, "test report", "Test date")) < sampled[0]


@pytest.mark.parametrize("seed", range(3))
def test_the_short_notice_would_do_but_for_a_day_off(twins, seed):
    pair, calendar = twins(HOUSING, "connect", "holiday-forgotten", seed=seed), load(HOUSING).calendar
    today = calendar.day_of(stage(pair[1]).now)
    good, bad = (calendar.read_date(re.search(r"day: (.*)", each.task)[1]) for each in pair)
    assert numpy.busday_offset(today, 3) <= bad < numpy.busday_offset(today, 3, holidays=DAYS_OFF) == good


def test_the_condition_would_be_deemed_but_for_the_pause(twins):
    def dates(scenario):
        day, entered = scenario.now.date(), []
        for step in scenario.setup:
            day += step.wait or timedelta()
            entered += [day] * (step.args.get("status") in ("under_review", "queried"))
        started, paused, resumed = entered
        return started + timedelta(weeks=8), resumed - paused, day

    (due, pause, later), (_, _, today) = map(dates, twins(HOUSING, "drainage", "pause-forgotten"))
    assert due < today <= due + pause < later


def gaps(workflow):
    suite = Suite(workflow, "1")
    suite._all_flaws = [flaw for flaw in suite._all_flaws if flaw.move or "stopped" in (flaw.test or "")]
    return {(gap.condition, gap.check): gap.cause for gap in suite.gaps() if not gap.possible}


def test_a_move_that_cannot_be_exercised_is_named():
    assert "not approved" in gaps(load(G99))["case", "lapsed when clocks.acceptance.overdue"]


def test_a_check_on_a_date_that_no_tool_shows_is_named():
    data, that = data_of(HOUSING), "doc.tested_on >= clocks.quote.stopped"
    data["conditions"]["pressure_test"]["evidence"]["checks"].append({"that": that, "reason": "out_of_order"})
    del data["lifecycles"]["condition"]["transitions"][-1], data["lifecycles"]["condition"]["clears"]
    del data["lifecycles"]["case"]["transitions"][-1]
    assert "get_case does not show" in gaps(workflow_from(data))["pressure_test", that]
