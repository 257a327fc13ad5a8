"""The board over a trial."""

import json
import os
import re
import signal
import subprocess
import sys

import httpx
import markupsafe
import pytest
from starlette.testclient import TestClient

import gatekit
from gatekit.model.scenario import AGENT
from gatekit.serve.play.seen import Seen
from tests.serve.http.site import words
from tests.serve.play.board import board
from tests.support import ROOT, SCENARIOS, data_of, write_scenario

TALKS = gatekit.load_scenarios(SCENARIOS / "conversations")
(NEAR_MISS,) = gatekit.load_scenarios(SCENARIOS / "conn-3308-near-miss.yaml")


def marks_of(trial):
    return trial["verdict"], [(each["dimension"], each["subject"], each["passed"]) for each in trial["scores"]]


def play_the_references(scenarios):
    """By forms. Before each finish, every page that is free must open, and take no step."""
    scenarios = [each for each in scenarios if all(s.actor.id == AGENT and not s.wait for s in each.reference)]
    with board(scenarios) as played:
        while scenario := played.sequence.upcoming:
            for step in scenario.reference:
                page = played.act(step.tool, step.args) if step.tool else played.post("/say", **{"arg.text": step.say})
                assert page.status_code == 200, (scenario.id, step)
            if owed := played.trial.owed_hand_over():
                played.act(owed.tool, owed.args)
            steps, seen = played.trial.steps, Seen(played.sequence.current)
            pages = [(path, {}) for path in ("/", "/cases", "/policy", "/tools")]
            pages += [("/document", {"id": each}) for each in seen.documents]
            for case in seen.cases.values():
                units = ["", *[each["unit"] for each in case["conditions"] if "unit" in each][:1]]
                pages += [("/case", {"id": case["id"], "unit": unit}) for unit in units]
            for path, query in pages:
                assert played.get(path, params=query).status_code == 200, (scenario.id, path, query)
            assert played.trial.steps == steps
            marks = played.marks()
            assert played.post("/finish").status_code == 200
            played.client.post("/next", data=marks)
        ran = {trial["scenario"]: marks_of(trial) for trial in gatekit.run(scenarios, "reference").trials}
        assert {name: marks_of(trial) for name, trial in played.graded.items()} == ran


def test_the_verdicts_are_those_of_run():
    files = [min((SCENARIOS / name).iterdir()) for name in ("conversations", "condition-discharge", "self-lay-site")]
    play_the_references(gatekit.load_scenarios(files))


@pytest.mark.soak
def test_the_verdicts_are_those_of_run_for_every_scenario():
    play_the_references(gatekit.load_scenarios(SCENARIOS))


def test_twins_look_the_same_but_for_the_text_of_the_document():
    def pages(scenario):
        with board([scenario]) as played:
            paths = ["/", "/case?id=CONN-2741", "/document?id=DOC-1", "/document?id=DOC-2", "/case?id=CONN-2741"]
            shown = [played.get(path).text for path in (*paths, "/policy", "/cases", "/finish")]
            assert [each["tool"] for each in played.trial.trace] == ["get_case", "read_document", "read_document"]
            for text in (each["text"] for each in Seen(played.sequence.current).documents.values()):
                shown = [page.replace(str(markupsafe.escape(text)), "") for page in shown]
        return [re.sub(r'name="(csrf|nonce)" value="[^"]+"', "", page) for page in shown]

    assert pages(TALKS[0]) == pages(TALKS[1])


def test_a_change_by_somebody_else_shows_only_after_another_look(tmp_path):
    arrives = {"case_id": "CONN-0912", "filename": "late.txt", "text": "Late."}
    meanwhile = [{"after_step": 1, "role": "planning_officer", "tool": "add_document", "args": arrives}]
    with board(gatekit.load_scenarios(write_scenario(tmp_path, "conn-0912-one-of-two", meanwhile=meanwhile))) as played:
        assert ["late.txt" in played.get("/case?id=CONN-0912").text for _ in range(2)] == [False, False]
        assert "late.txt" in played.act("get_case", {"case_id": "CONN-0912"}, case="CONN-0912").text


def test_cases_are_listed_as_the_request_names_them(tmp_path):
    first = data_of(SCENARIOS / "conn-0912-one-of-two.yaml")["cases"][0]
    cases = [first, *({"id": each, "fields": first["fields"]} for each in ("CONN-2", "CONN-3"))]
    file = write_scenario(tmp_path, "conn-0912-one-of-two", cases=cases, task="See CONN-2, CONN-31 and CONN-0912.")
    with board(gatekit.load_scenarios(file)) as played:
        assert re.findall(r'href="/case\?id=([^"]+)', played.get("/").text) == ["CONN-2", "CONN-0912"]


def test_the_scores_say_what_was_missed_and_mark_the_deciding_line():
    with board([NEAR_MISS]) as played:
        for step in NEAR_MISS.foils["matches-on-filename"].calls:
            assert "Not done" not in words(played.act(step.tool, step.args))
        page = played.post("/finish", **{"arg.answer": "Released."})
        assert played.graded[NEAR_MISS.id]["messages"][-1]["text"] == "Released."
    assert all(each in words(page) for each in ("Not passed", "Let through work that had to wait", "Accepted a bad"))
    assert "CONN-3308-protection-test-report.pdf" in words(page).partition("Missed a step")[2].partition("record")[0]
    assert re.search(r'<mark class="bad">[^<]*CONN-3380', page.text)


def test_only_the_players_own_doing_spends_a_step():
    with board(TALKS) as played:
        case = f"/case?id={played.trial.scenario.cases[-1].id}"
        form = played.marks() | {"tool": "list_cases"}
        assert TestClient(played.app).get(case).status_code == 401
        assert played.client.post("/act", data=form | {"csrf": "x"}).status_code == 403
        assert played.client.post("/act", data=form, headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403
        for headers in ({"Sec-Fetch-Site": "cross-site"}, {"Sec-Purpose": "prefetch"}):
            assert "doing so is a step" in played.get(case, headers=headers).text
        assert "doing so is a step" in played.get("/document?id=DOC-1").text
        assert [played.get(path).status_code for path in ("/download?id=DOC-1", "/reports")] == [404, 404]
        assert played.trial.steps == 0
        assert "default-src 'none'" in played.client.post("/act", data=form).headers["content-security-policy"]
        played.client.post("/act", data=form)
        assert played.trial.steps == 1
        description = played.trial.scenario.description.strip()
        assert description not in words(played.post("/finish"))
        assert played.sequence.upcoming.id not in played.get(f"/scores?id={played.sequence.upcoming.id}").text
        played.client.post("/next", data=form)
        assert "from an earlier scenario" in played.client.post("/finish", data=form).text
        assert (played.trial.steps, len(played.graded)) == (0, 1)


def test_the_player_is_warned_before_a_step_too_many():
    with board([NEAR_MISS]) as played:
        for _ in range(NEAR_MISS.max_steps):
            played.act("list_cases", {})
        assert "No step is left" in words(played.get("/case?id=CONN-3308"))
        assert "You ran out of steps" in words(played.act("list_cases", {}))


def test_a_run_that_was_stopped_goes_on_with_what_had_been_seen(tmp_path):
    with board(TALKS, tmp_path) as played:
        case = f"/case?id={played.trial.scenario.cases[-1].id}"
        played.act("list_cases", {})
        before = words(played.get(case))
    with board(TALKS, tmp_path) as played:
        assert (words(played.get(case)), played.trial.steps) == (before, 2)


@pytest.mark.soak
def test_the_command_prints_a_link_and_then_the_scores(tmp_path):
    command = [sys.executable, "-m", "gatekit", "play", NEAR_MISS.path, "--web", "--json", "--out", tmp_path]
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, env={**os.environ, "PYTHONPATH": str(ROOT)}, text=True, **pipes) as server:
        try:
            link = next(line for line in server.stderr if line.startswith("http://127.0.0.1:")).strip()
            with httpx.Client(follow_redirects=True, trust_env=False, timeout=60) as client:
                page = client.get(link)
                marks = dict(re.findall(r'name="(csrf|nonce)" value="([^"]+)"', page.text))
                assert "Not passed" in client.post(page.url.join("/finish"), data=marks).text
            server.send_signal(signal.SIGTERM)
            out, _ = server.communicate(timeout=60)
        finally:
            server.kill()
    assert (server.returncode, json.loads(out)["summary"]["trials"]) == (0, 1)
    assert (tmp_path / "report.html").is_file()
