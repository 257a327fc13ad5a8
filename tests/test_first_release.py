"""The second promise, for a workflow with timers. Commit 737a530 made these fixtures, and they are never made again."""

import json
import shutil
from contextlib import closing
from datetime import datetime

import pytest

import gatekit
from gatekit.live.reader import Reader
from gatekit.live.verify import verify
from tests.live.office import code, ok
from tests.support import ROOT, Clock, cli

FIXTURES = ROOT / "tests" / "fixtures"
TIMERS = FIXTURES / "timers-v1"
ANSWERS = json.loads((TIMERS / "answers.json").read_text())
DIGESTS = json.loads((FIXTURES / "digests-v1.json").read_text())
# The released text of each shipped file that has changed since.
SINCE_CHANGED = {"workflows/planning-permission.yaml": FIXTURES / "planning-v1" / "planning-permission.yaml"}


@pytest.mark.parametrize("path", DIGESTS)
def test_a_released_workflow_keeps_its_digest(path):
    assert gatekit.load_workflow(SINCE_CHANGED.get(path, ROOT / path)).digest == DIGESTS[path]


@pytest.fixture
def db(tmp_path):
    return shutil.copy(TIMERS / "cases.sqlite", tmp_path)


@pytest.fixture
def clock():
    return Clock(datetime.fromisoformat(ANSWERS["at"]))


def holds(new, old):
    """Keys may be added."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    return len(new) == len(old) and all(map(holds, new, old)) if isinstance(old, list) else new == old


def test_the_database_gives_the_same_answers(db, clock):
    assert verify(db) == ANSWERS["verify"]
    with closing(Reader(db, clock=clock)) as reader:
        assert holds({case_id: reader.case(case_id) for case_id in ANSWERS["cases"]}, ANSWERS["cases"])
    with gatekit.Engine(gatekit.load_workflow(TIMERS / "workflow.yaml"), db=db, clock=clock) as engine:
        assert engine.journal() == ANSWERS["journal"]
        again = engine.actor("cal", "clerk").call_once("job-1", "book_job", case_id="DUG", day="2026-03-02")
        assert ok(again)["id"] == "jobs-1"
    assert verify(db) == ANSWERS["verify"]


def test_a_stored_since_stands_and_what_was_never_noticed_is_dated_when_it_fell_due(db, clock):
    """It is day 35, when somebody looked at SEEN. Nobody has looked at UNSEEN, or at CHILD since day 0."""
    with gatekit.Engine(gatekit.load_workflow(TIMERS / "workflow.yaml"), db=db, clock=clock) as engine:
        call = engine.actor("cal", "clerk").call
        clock.advance(days=7)
        assert [code(call("attempt_action", action_id=f"{each}:dig")) for each in ("UNSEEN", "SEEN")] == [
            None,
            "blocked",
        ]
        clock.advance(days=7)
        assert code(call("attempt_action", action_id="SEEN:dig")) is None
        ok(call("add_case_note", case_id="CHILD", text="Chased."))
        held = engine.journal()[-1]["changes"][0]
        assert (held["after"]["status"], held["due"][:10]) == ("on_hold", "2026-01-25")
    assert verify(db, ANSWERS["verify"]["digest"])["problems"] == []


@pytest.mark.parametrize("run", ["run", "run-careless"])
def test_a_run_keeps_its_verdicts_and_scores(run, tmp_path):
    done = cli("grade", TIMERS / run, "--json", "--out", tmp_path / "again")
    assert json.loads(done.stdout)["changed"] == []

    def scores(folder):
        trials = map(json.loads, (folder / "trials.jsonl").read_text().splitlines())
        return {trial["scenario"]: trial["scores"] for trial in trials}

    assert scores(tmp_path / "again") == scores(TIMERS / run)


def test_a_scenario_that_rested_on_nobody_looking_is_corrected_when_it_is_played_again():
    trials = json.loads(cli("run", TIMERS / "waits", "--agent", "reference", "--json").stdout)["trials"]
    assert [score["actual"] for trial in trials for score in trial["scores"] if score["dimension"] == "status"] == [
        "deemed"
    ] * 2


def test_the_generated_suite_is_still_fair():
    assert cli("lint", TIMERS / "suite").returncode == 0
    assert cli("run", TIMERS / "suite", "--agent", "reference", "--fail-under", "100").returncode == 0
