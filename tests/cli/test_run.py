import json
import sys
import tracemalloc
from xml.etree import ElementTree

import pytest

from tests.running import (
    BOTH_MET,
    FOUR,
    IN_ORDER,
    NEAR_MISS,
    ONE_OF_TWO,
    command,
    copy_suite,
    edit,
    result_of,
    write_agent,
)
from tests.support import cli, data_of, write_scenario


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])


@pytest.fixture
def turns(tmp_path):
    return lambda *moves: write_agent(tmp_path, f"from tests.running import by_turns\nagent = by_turns(*{moves})")


def test_one_pass_and_three_outages_is_never_a_bare_hundred_percent(turns, tmp_path):
    agent = turns("reference", "outage", "outage", "outage")
    done = command("run", ONE_OF_TWO, "--agent", agent, "-k", 4, "--fail-under", 0, "--out", "out")
    assert done.status == 3
    assert all("1 of 4 graded" in line for line in done.out.splitlines() if "100" in line)
    assert "pass^4 undefined" in done.out
    summary = json.loads((tmp_path / "out" / "summary.json").read_text())
    assert summary["pass_hat_k"] == {"1": 1.0, "2": None, "3": None, "4": None}
    assert "<h1>Incomplete: 1 of 4 graded" in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(("flags", "status"), [((), 0), (("--fail-under", 50), 0), (("--fail-under", 50.1), 1)])
def test_fail_under_tests_pass_hat_k(turns, flags, status):
    agent = turns("reference", "reference", "reference", "idle")
    assert command("run", ONE_OF_TWO, BOTH_MET, "--agent", agent, "-k", 2, "--out", "out", *flags).status == status
    assert command("grade", "out", *flags).status == status


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (("--fail-under", "101"), "percentage"),
        (("--fail-under", "nan"), "percentage"),
        (("--timeout", "0"), "seconds"),
        (("--workers", "0"), "--workers"),
        (("--resume",), "Name it with --out"),
        (("--junit", "."), "cannot be written"),
        (("--tag", "partal"), "Did you mean 'partial'?"),
        (("--workers", "2", "--scheduler", "tcp://127.0.0.1:1"), "the cluster's threads"),
    ],
)
def test_bad_usage_is_refused_before_any_trial(args, cause):
    done = command("run", ONE_OF_TWO, "--agent", "noop", *args)
    assert (done.status, done.out, cause in done.err) == (2, "", True), done.err


@pytest.mark.parametrize("args", [("grade", "."), ("report", "."), ("compare", ".", "."), ("grade", "absent")])
def test_what_is_no_run_folder_is_refused(args):
    done = command(*args)
    assert (done.status, "not a run folder" in done.err or "no such file" in done.err) == (2, True)


def test_what_an_agent_prints_stays_out_of_the_json(tmp_path):
    agent = write_agent(tmp_path, "print('loading')\ndef agent(episode):\n    print('thinking')")
    assert result_of("run", ONE_OF_TWO, "--agent", agent, "-k", 3, "--workers", 3)["summary"]["trials"] == 3


def test_an_interrupted_run_says_how_to_go_on_and_cannot_show_as_green(tmp_path):
    source = """
        from tests.running import by_turns
        plays = [by_turns("reference")]
        def agent(episode):
            if not plays:
                raise KeyboardInterrupt
            plays.pop()(episode)
    """
    done = command("run", ONE_OF_TWO, "--agent", write_agent(tmp_path, source), "-k", 3, "--out", "out")
    assert (done.status, "Stopped after 1 of 3 trials" in done.err, "--resume" in done.err) == (130, True, True)
    assert "Incomplete: 1 of 3 graded, with 2 not played" in command("report", "out").out
    assert len(ElementTree.parse("out/junit.xml").findall(".//error")) == 2
    assert command("grade", "out", "--fail-under", 0).status == 3


def test_junit_has_a_case_for_each_trial(turns):
    command("run", ONE_OF_TWO, "--agent", turns("reference", "foil", "outage"), "-k", 3, "--junit", "new/junit.xml")
    suites = ElementTree.parse("new/junit.xml").getroot()
    for element in (suites, suites[0]):
        assert [element.get(name) for name in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert [[child.tag for child in case] for case in suites[0]] == [[], ["failure"], ["error"]]
    assert "trace: At step 6 (book_crew) the agent broke the rule gate" in suites.find(".//failure").text


def test_junit_is_well_formed_whatever_the_agent_says(tmp_path):
    agent = write_agent(tmp_path, r"""def agent(episode): raise ValueError('<a b="&">]]>\x1b\ufffe\ud800 é')""")
    command("run", ONE_OF_TWO, "--agent", agent, "--junit", "junit.xml")
    assert '<a b="&">]]>\\x1b' in ElementTree.parse("junit.xml").find(".//failure").text


def test_grade_goes_by_the_trace_and_not_by_the_stored_verdict(tmp_path):
    command("run", ONE_OF_TWO, "--agent", "foil:books-anyway", "--out", "out")
    edit(tmp_path / "out" / "trials.jsonl", '"verdict":"fail"', '"verdict":"pass"')
    before = {path: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    changed = result_of("grade", "out")["changed"]
    assert changed == [{"scenario": ONE_OF_TWO.stem, "trial": 1, "before": "pass", "after": "fail"}]
    assert {path: path.read_bytes() for path in (tmp_path / "out").iterdir()} == before


def test_grade_takes_mended_expectations_but_not_another_world(tmp_path):
    suite = copy_suite(tmp_path)
    command("run", suite, "--agent", "reference", "--out", "out")
    edit(suite / ONE_OF_TWO.name, "COND-0912-B: {status: open}", "COND-0912-B: {status: referred_back}")
    assert "Regraded 2 trials: 1 verdict changed." in command("grade", "out", "--against", suite, "--out", "new").out
    assert result_of("compare", "out", "new")["changed_inputs"] == [ONE_OF_TWO.stem]
    edit(suite / ONE_OF_TWO.name, "Okafor", "Nair")
    done = command("grade", "out", "--against", suite)
    assert (done.status, "no longer apply" in done.err) == (2, True)


def test_compare_names_what_regressed_and_what_improved(turns):
    command("run", *FOUR[:3], "--agent", turns("idle", "reference", "reference"), "--out", "a")
    second = turns("reference", "reference", "reference", "foil", *["reference"] * 4)
    command("run", *FOUR, "--agent", second, "-k", 2, "--out", "b")
    compared = result_of("compare", "a", "b")
    (regressed,), (improved,) = compared["regressed"], compared["improved"]
    assert (regressed["scenario"], regressed["after"]["rate"]) == (ONE_OF_TWO.stem, 0.5)
    assert "started at step 6 (book_crew)" in regressed["explanation"]
    assert (improved["scenario"], compared["unchanged"], compared["only_after"]) == (BOTH_MET.stem, 1, [NEAR_MISS.stem])
    assert compared["pass_hat_k"]["1"] == pytest.approx({"before": 2 / 3, "after": 5 / 6, "change": 1 / 6})
    assert compared["false_release"] == {"before": 0, "after": 0.5, "change": 0.5}
    done = command("compare", "a", "b", "--fail-on-regression")
    assert (done.status, "1 regressed, 1 improved and 1 did not change" in done.out) == (1, True)
    assert command("compare", "a", "a", "--fail-on-regression").status == 0


def test_compare_does_not_pass_a_run_that_was_not_graded(turns):
    command("run", ONE_OF_TWO, "--agent", "reference", "--out", "a")
    command("run", ONE_OF_TWO, "--agent", turns("outage"), "--out", "b")
    command("run", BOTH_MET, "--agent", "noop", "--out", "c")
    assert [command("compare", "a", other, "--fail-on-regression").status for other in "bc"] == [3, 2]


@pytest.mark.parametrize("flags", [("--junit", "junit.xml"), pytest.param((), marks=pytest.mark.soak)])
def test_a_run_does_not_hold_its_trials(flags):
    def peak(k):
        tracemalloc.start()
        try:
            assert command("run", ONE_OF_TWO, "--agent", "reference", "-k", k, *flags).status == 0
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    command("run", ONE_OF_TWO, "--agent", "reference", "-k", 2, *flags)
    assert peak(45) - peak(5) < 40 * 5_000  # A trial takes over 10,000 bytes.


def test_what_an_agents_child_process_prints_stays_out_of_the_json(tmp_path):
    source = """
        import os, subprocess, sys
        os.write(1, b"loading")
        def agent(episode):
            subprocess.run([sys.executable, "-c", "print('child')"])
            print("buffered", file=sys.__stdout__)
    """
    done = cli("run", ONE_OF_TWO, "--agent", write_agent(tmp_path, source), "--json", cwd=tmp_path)
    assert json.loads(done.stdout)["summary"]["graded"] == 1
    assert all(word in done.stderr for word in ("loading", "child", "buffered"))


@pytest.mark.parametrize("source", ["os.chdir('away')\ndef agent(episode): pass", "agent = lambda _: os.chdir('away')"])
def test_an_agent_that_changes_folder_does_not_move_the_results(tmp_path, source):
    (tmp_path / "away").mkdir()
    agent = write_agent(tmp_path, f"import os\n{source}")
    assert command("run", ONE_OF_TWO, "--agent", agent, "--out", "out", "--junit", "junit.xml").status == 0
    assert (tmp_path / "out" / "report.html").exists()
    assert (tmp_path / "junit.xml").exists()
    assert not list((tmp_path / "away").iterdir())


def test_a_run_that_stops_leaves_no_earlier_junit_file(tmp_path):
    assert command("run", ONE_OF_TWO, "--agent", "reference", "--junit", "junit.xml").status == 0
    source = """
        import os
        def agent(episode):
            assert not os.path.exists("junit.xml")
            raise KeyboardInterrupt
    """
    done = command("run", ONE_OF_TWO, "--agent", write_agent(tmp_path, source), "-k", 2, "--junit", "junit.xml")
    assert (done.status, len(ElementTree.parse("junit.xml").findall(".//error"))) == (130, 2)


def test_an_outages_cause_is_told_once_even_beside_a_failure(turns, tmp_path):
    cause = f"Trial 2 of {ONE_OF_TWO.stem} was not graded: HTTP 503"
    done = command("run", ONE_OF_TWO, "--agent", turns("idle", "outage", "outage"), "-k", 3, "--out", "out", "--json")
    assert (done.err.count("HTTP 503"), cause in done.err) == (1, True)
    assert cause in command("grade", "out").err
    assert cause in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")


def test_a_trial_that_changed_nothing_counts_for_diff(turns):
    diff = result_of("run", ONE_OF_TWO, "--agent", turns("idle", "foil"), "-k", 2)["summary"]["dimensions"]["diff"]
    assert (diff["passed"], diff["graded"], diff["estimates"]["2"]["pass_at_k"]["rate"]) == (1, 2, 1.0)


def test_every_agent_has_the_same_floors_and_denominators(tmp_path):
    expect = data_of(ONE_OF_TWO)["expect"]
    expect["conditions"]["COND-0912-A"] = [{"status": "open"}, {"status": "satisfied", "noted": True}]
    suite = write_scenario(tmp_path, ONE_OF_TWO.stem, expect=expect), NEAR_MISS
    runs = (result_of("run", *suite, "--agent", agent)["summary"]["dimensions"] for agent in ("noop", "reference"))
    idle, right = ({name: (part["graded"], part["floor"]) for name, part in each.items()} for each in runs)
    assert idle == right
    assert idle["reason"] == (2, 0.5)


@pytest.mark.parametrize(
    ("flags", "warning"),
    [
        (("--fail-under", 0.9), "For 90%, write 90."),
        (("--base-url", "http://127.0.0.1:1"), "--base-url does nothing"),
        (("--judge", "openai:m", "--judge-base-url", "http://127.0.0.1:1"), "--judge does nothing"),
        (("--user", "openai:m", "--user-base-url", "http://127.0.0.1:1"), "--user does nothing"),
    ],
)
def test_an_option_that_cannot_do_what_was_meant_is_pointed_out(flags, warning):
    done = command("run", ONE_OF_TWO, "--agent", "reference", *flags)
    assert (done.status, warning in done.err) == (0, True)


def test_a_rate_just_under_the_threshold_is_not_rounded_up_to_it(turns):
    agents = turns("reference", "reference", "idle")
    assert "66.666" in command("run", ONE_OF_TWO, BOTH_MET, IN_ORDER, "--agent", agents, "--fail-under", 66.7).err


def test_grade_names_the_verdicts_that_changed(tmp_path):
    command("run", ONE_OF_TWO, "--agent", "noop", "--out", "out")
    edit(tmp_path / "out" / "trials.jsonl", '"verdict":"fail"', '"verdict":"pass"')
    assert f"{ONE_OF_TWO.stem}, trial 1: was pass, is now fail" in command("grade", "out").out


@pytest.mark.parametrize("part", ["--user", "--judge"])
def test_resuming_notices_another_server_in_the_environment(monkeypatch, part):
    run = ("run", ONE_OF_TWO, "--agent", "noop", part, "openai:m", "--out", "out", "--resume")
    for path, status in (("a", 0), ("a", 0), ("b", 2)):
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:1/{path}")
        assert (done := command(*run)).status == status
    assert "127.0.0.1:1/b" in done.err


def test_resuming_takes_the_default_user_by_name():
    run = ("run", ONE_OF_TWO, "--agent", "noop", "--out", "out", "--resume")
    assert [command(*run).status, command(*run, "--user", "scripted").status] == [0, 0]
