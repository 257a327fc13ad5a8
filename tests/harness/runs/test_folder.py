import json
import random
import shutil
import signal
import subprocess
import sys
import time

import pytest

import gatekit
from gatekit.harness.agents.files import agent_digest
from gatekit.harness.agents.participants import Participants
from gatekit.harness.runs.folder import read_run, write_run
from gatekit.harness.runs.results import Settings
from gatekit.report.publishing import check_folder, store_trial
from tests.running import (
    BOTH_MET,
    NEAR_MISS,
    ONE_OF_TWO,
    command,
    copy_suite,
    edit,
    result_of,
    stored_lines,
    write_agent,
)
from tests.support import ROOT, cli, data_of, write_scenario

FIXTURE = ROOT / "tests" / "fixtures" / "run-v1"


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def test_a_run_regrades_after_its_files_are_gone(tmp_path, out):
    suite = copy_suite(tmp_path / "suite")
    (document,) = data_of(ONE_OF_TWO)["documents"]
    (suite / "certificate.txt").write_text(document.pop("text"))
    documents = [{**document, "file": "certificate.txt"}]
    write_scenario(suite, ONE_OF_TWO.stem, documents=documents, workflow="../workflows/new-connection.yaml")
    first = result_of("run", suite, "--agent", "reference", "-k", 2, "--out", out)
    shutil.rmtree(tmp_path / "suite")
    moved = out.rename(tmp_path / "moved")
    assert first["summary"]["passed"] == 4
    assert result_of("grade", moved) == {**first, "changed": []}


def test_a_regrade_after_the_certificate_has_expired_gives_the_same_verdict(tmp_path, out):
    (document,) = data_of(ONE_OF_TWO)["documents"]
    document["text"] = document["text"].replace("02/06/2026", "02/06/2001")
    path = write_scenario(tmp_path, ONE_OF_TWO.stem, documents=[document], now="2001-06-15T09:00:00Z")
    first = result_of("run", path, "--agent", "reference", "--out", out)
    assert first["trials"][0]["verdict"] == "pass"
    assert result_of("grade", out)["trials"] == first["trials"]


def test_a_search_for_scenarios_passes_a_run_folder_by(tmp_path):
    suite = copy_suite(tmp_path)
    assert command("run", suite, "--agent", "noop", "--out", suite / "out").status == 0
    assert len(gatekit.load_scenarios(tmp_path)) == 2


def test_a_version_1_folder_opens_whole(out):
    shutil.copytree(FIXTURE, out)
    stored = sorted(map(json.loads, stored_lines(out)), key=lambda trial: trial["trial"])
    with read_run(out) as results:
        (scenario,) = results.scenarios
        assert list(results.trials_of(scenario)) == stored
        assert (results.settings.agent, results.settings.k, results.settings.seed) == ("python:officer:agent", 3, 7)
        assert "Signed by: R. Okafor" in scenario.rows[0].values["text"]
    regraded = result_of("grade", out, status=3)
    assert [trial["verdict"] for trial in regraded["trials"]] == ["pass", "fail", "error"]
    for was, now in zip(stored, regraded["trials"], strict=True):
        assert was.keys() == now.keys()
        assert {**was, "scores": None} == {**now, "scores": None}
    assert regraded["summary"]["usage"] == {"input_tokens": 1200, "output_tokens": 80}
    assert command("report", out).status == 0
    assert "First wrong step" in (out / "report.html").read_text(encoding="utf-8")


KILLS_ITSELF = """
    import os, signal
    def agent(episode):
        with open("begun", "a") as begun:
            begun.write("x")
        if os.path.getsize("begun") in (3, 7):
            os.kill(os.getpid(), signal.SIGKILL)
        episode.call("add_case_note", case_id="CONN-0912", text=f"{episode.seed} {os.getpid()}")
"""


def test_a_run_killed_twice_and_resumed_has_every_trial_once(tmp_path, out):
    run = ("run", ONE_OF_TWO, BOTH_MET, "--agent", write_agent(tmp_path, KILLS_ITSELF), "-k", 4, "--out", out)
    assert cli(*run, cwd=tmp_path).returncode == -signal.SIGKILL
    first = stored_lines(out)
    assert cli(*run, "--resume", cwd=tmp_path).returncode == -signal.SIGKILL
    second = stored_lines(out)
    trials = result_of(*run, "--resume")["trials"]
    assert (len(first), len(second), (tmp_path / "begun").stat().st_size) == (2, 5, 8 + 2)
    assert (stored_lines(out)[:5], second[:2]) == (second, first)
    assert [(t["scenario"], t["trial"]) for t in trials] == [(p.stem, n) for p in run[1:3] for n in (1, 2, 3, 4)]


def test_a_file_cut_off_at_any_point_resumes_to_the_same_run(out):
    run = ("run", ONE_OF_TWO, "--agent", "reference", "-k", 2, "--out", out, "--resume")
    whole, path = result_of(*run), out / "trials.jsonl"
    data = path.read_bytes()
    first_end = data.index(b"\n")
    for size in (0, 1, first_end - 1, first_end, first_end + 1, first_end + 50, len(data) - 1):
        path.write_bytes(data[:size])
        assert result_of(*run) == whole
        assert path.read_bytes() == data
    path.unlink()
    assert result_of("grade", out, status=3)["summary"]["missing"] == 2
    assert result_of(*run) == whole


@pytest.mark.soak
def test_kills_at_random_moments_lose_and_repeat_nothing(tmp_path, out):
    run = ["run", ONE_OF_TWO, BOTH_MET, "--agent", "reference", "-k", 1500, "--workers", 3, "--out", out, "--resume"]
    rng, kept, path = random.Random(0), b"", out / "trials.jsonl"
    for _ in range(12):
        arguments = [sys.executable, "-m", "gatekit", *map(str, run)]
        with subprocess.Popen(arguments, cwd=ROOT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            while process.poll() is None and (not path.exists() or path.stat().st_size <= len(kept)):
                time.sleep(0.005)
            time.sleep(rng.random() / 5)
            process.kill()
        assert path.read_bytes().startswith(kept)
        kept = path.read_bytes().rpartition(b"\n")[0]
    assert 0 < kept.count(b"\n") < 2999
    assert result_of(*run) == result_of(*run[:7])


def test_resuming_plays_an_outage_again(tmp_path, out):
    agent = write_agent(tmp_path, "from tests.running import by_turns\nagent = by_turns('reference', 'outage', 'idle')")
    run = ("run", ONE_OF_TWO, "--agent", agent, "-k", 2, "--out", out)
    assert [trial["verdict"] for trial in result_of(*run, status=3)["trials"]] == ["pass", "error"]
    passed = stored_lines(out)[0]
    assert [trial["verdict"] for trial in result_of(*run, "--resume")["trials"]] == ["pass", "fail"]
    assert (len(stored_lines(out)), stored_lines(out)[0]) == (2, passed)


@pytest.mark.parametrize(
    ("change", "flags", "cause"),
    [
        (None, ("-k", 2), "-k was 1, and is now 2"),
        (None, ("--seed", 1), "--seed was 0, and is now 1"),
        (None, ("--agent", "noop"), "--agent was 'calls:calls.json', and is now 'noop'"),
        (None, ("--tag", "partial"), "the stored run also has conn-0912-both-met"),
        (None, (NEAR_MISS,), "the stored run does not have conn-3308-near-miss"),
        ((f"scenarios/{ONE_OF_TWO.name}", "Okafor", "Nair"), (), "of conn-0912-one-of-two have changed"),
        (("workflows/new-connection.yaml", "days(365)", "days(30)"), (), "and conn-0912-one-of-two have changed"),
        (("calls.json", "list_cases", "get_case"), (), "the agent 'calls:calls.json' has changed"),
    ],
)
def test_resuming_refuses_changed_inputs_and_touches_nothing(tmp_path, out, change, flags, cause):
    (tmp_path / "calls.json").write_text('[{"tool": "list_cases"}]')
    run = ("run", copy_suite(tmp_path), "--agent", "calls:calls.json", "--out", out, "--resume")
    assert command(*run).status == 0
    before = {path: path.read_bytes() for path in out.iterdir()}
    if change:
        edit(tmp_path / change[0], *change[1:])
    done = command(*run, *flags)
    assert (done.status, cause in done.err) == (2, True), done.err
    assert {path: path.read_bytes() for path in out.iterdir()} == before


def test_resuming_does_not_mind_comments_or_where_the_files_lie(tmp_path, out):
    first = result_of("run", ONE_OF_TWO, BOTH_MET, "--agent", "noop", "--out", out)
    suite = copy_suite(tmp_path / "elsewhere")
    for path in suite.parent.rglob("*.yaml"):
        edit(path, "gatekit: 1", "# A comment.\ngatekit: 1")
    again = result_of(
        "run", suite / ONE_OF_TWO.name, suite, "--agent", "noop", "--out", out, "--resume", "--workers", 2
    )
    assert again == first


def test_nothing_is_written_over(tmp_path, out):
    run = ("run", ONE_OF_TWO, "--agent", "noop", "--out")
    command(*run, out)
    (tmp_path / "report.html").write_text("mine")
    for folder, cause in ((out, "already holds a run"), (tmp_path, "would write over"), ("report.html", "as a folder")):
        done = command(*run, folder)
        assert (done.status, cause in done.err) == (2, True)
    assert (tmp_path / "report.html").read_text() == "mine"


def test_two_runs_cannot_write_to_one_folder(out):
    with write_run(out, Settings(agent="noop"), gatekit.load_scenarios(ONE_OF_TWO), resume=False):
        done = command("run", ONE_OF_TWO, "--agent", "noop", "--out", out, "--resume")
    assert (done.status, "another run is writing" in done.err) == (2, True)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("run.json", '"version": 1', '"version": 2', "of version 2, and this gatekit reads version 1"),
        ("run.json", '"gatekit-run"', '"other"', "gatekit did not write this file"),
        ("run.json", '"settings": {', '"settings": ', "this is not JSON"),
        ("run.json", '"k": 3', '"k": 0', "settings.k"),
        ("run.json", "max_steps", "max_stops", "a stored file cannot be loaded"),
        ("trials.jsonl", '"trial":2,', '"trial":2', "trials.jsonl:2: this is not a stored trial: it is not JSON"),
        ("trials.jsonl", '"trial":2,', '"trial":1,', ":2: this is not a stored trial: an earlier line"),
        ("trials.jsonl", '"trial":2,', '"trial":9,', "the run has no trial 9"),
        ("trials.jsonl", '"trial":2,', '"trial":"2",', ":2: this is not a stored trial: trial"),
        ("trials.jsonl", '"verdict":"fail"', '"verdict":"so-so"', ":2: this is not a stored trial: verdict"),
        ("trials.jsonl", "\n", "\r", "trials.jsonl:1: this is not a stored trial"),
        ("trials.jsonl", '"input_tokens"', '"tokens"', "usage.input_tokens"),
        ("trials.jsonl", '"table":"conditions"', '"table":"nowhere"', "does not fit this scenario's world"),
    ],
)
def test_a_damaged_folder_is_refused_with_its_cause(out, file, old, new, message):
    shutil.copytree(FIXTURE, out)
    edit(out / file, old, new)
    done = command("grade", out)
    assert (done.status, message in done.err) == (2, True), done.err


def test_a_folder_that_passed_through_windows_still_opens(out):
    shutil.copytree(FIXTURE, out)
    expected = result_of("grade", out, status=3)
    for path in (out / "run.json", out / "trials.jsonl"):
        path.write_text(path.read_text() + "\n", encoding="utf-8-sig", newline="\r\n")
    assert result_of("grade", out, status=3) == expected


def test_no_key_in_an_address_is_stored():
    participants = Participants(
        "http://me:pa/ss@word@127.0.0.1:9/act?sig=word#word", base_url="https://word@127.0.0.1:9/v1"
    )
    settings = Settings.of(participants)
    assert (settings.agent, settings.base_url) == ("http://127.0.0.1:9/act", "https://127.0.0.1:9/v1")


@pytest.mark.parametrize("scheme", ["http", "HTTP"])
def test_agents_whose_addresses_differ_only_in_what_is_not_stored_are_told_apart(scheme):
    assert len({agent_digest(Participants(f"{scheme}://127.0.0.1:9/act?v={n}")) for n in (1, 2)}) == 2


def test_single_trials_gather_in_a_folder(out):
    one, other = gatekit.load_scenarios(ONE_OF_TWO, BOTH_MET)
    for agent in ("reference", "noop"):
        check_folder(out, one, Participants("person"))
        assert store_trial(out, one, Participants("person"), gatekit.run([one], agent).trials[0]).is_file()
    assert [(t["trial"], t["verdict"]) for t in result_of("grade", out)["trials"]] == [(1, "pass"), (2, "fail")]
    with pytest.raises(gatekit.LoadError, match="does not have conn-0912-both-met"):
        check_folder(out, other, Participants("person"))


def test_a_version_that_is_no_number_is_damage_and_no_reason_to_upgrade(out):
    shutil.copytree(FIXTURE, out)
    edit(out / "run.json", '"version": 1', '"version": "1"')
    assert "its version is not a whole number" in command("grade", out).err
