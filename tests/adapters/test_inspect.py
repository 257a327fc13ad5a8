"""The Inspect task, against the real package. `gatekit run` on the same calls is the standard."""

import json
import math
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

inspect_ai = pytest.importorskip("inspect_ai")

import anyio  # noqa: E402
from inspect_ai.agent import react  # noqa: E402
from inspect_ai.approval import ApprovalPolicy, auto_approver  # noqa: E402
from inspect_ai.log import read_eval_log  # noqa: E402
from inspect_ai.model import ChatMessageAssistant, ModelOutput, ModelUsage, get_model  # noqa: E402
from inspect_ai.model._call_tools import parse_tool_call  # noqa: E402
from inspect_ai.solver import generate  # noqa: E402
from inspect_ai.solver._task_state import sample_state  # noqa: E402

import gatekit  # noqa: E402
from gatekit.core.rows import thaw  # noqa: E402
from gatekit.grading.records import DIMENSIONS  # noqa: E402
from gatekit.harness.agents import chat  # noqa: E402
from gatekit.harness.agents.models.conversation import _read_arguments  # noqa: E402
from gatekit.harness.agents.participants import Participants, choose_agent  # noqa: E402
from gatekit.harness.runs.playing import play_trial  # noqa: E402
from gatekit.harness.trial import Outage  # noqa: E402
from gatekit.inspect import baseline, scenarios, trial_tools  # noqa: E402
from tests.support import ROOT, SCENARIOS, cli, failed, write_scenario  # noqa: E402

pytestmark = pytest.mark.soak
GOOD, BAD = (str(SCENARIOS / f"conn-3308-{name}.yaml") for name in ("in-order", "near-miss"))

SUITE = [GOOD, BAD, *(str(SCENARIOS / each) for each in ("conversations", "expert/clm-8107", "expert/conn-6452"))]


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path):
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *_, **__: pytest.fail(f"looked up {host}"))
    monkeypatch.setenv("INSPECT_LOG_DIR", str(tmp_path / "logs"))


def evaluate(path, **options):
    [log] = inspect_ai.eval(scenarios(path), display="none", **{"model": "none", **options})
    return read_eval_log(log.location)


def mock(turns_of):
    """A model that takes its turns in order. Each is its text and calls, with a stop reason; or an exception."""

    async def respond(messages, tools, tool_choice, config):
        await anyio.sleep(0)  # Lets the other samples in.
        state, done = sample_state(), sum(message.role == "assistant" for message in messages)
        turns = turns_of(state.sample_id, state.epoch)
        if isinstance(turn := turns[done] if done < len(turns) else ("", []), Exception):
            raise turn
        text, calls, *stop = turn
        made = [parse_tool_call(f"c{done}_{n}", tool, args, tools) for n, (tool, args) in enumerate(calls)]
        output = ModelOutput.from_message(ChatMessageAssistant(content=text, tool_calls=made or None), *stop)
        output.usage = ModelUsage()
        return output

    return get_model("mockllm/model", custom_outputs=respond, memoize=False)


def turns_in(trial):
    """A graded trial's words and calls, as a model's turns.

    A model's trial ends with words that nobody answers, so such words go with its next call.
    """
    turns, unanswered = [], []
    for done in range(len(trial["trace"]) + 1):
        for message in (each for each in trial["messages"] if each["after"] == done):
            if message["role"] == "agent":
                unanswered.append(message["text"])
            elif unanswered:
                turns.append(("\n".join(unanswered), []))
                unanswered = []
        for event in (each for each in trial["trace"][done : done + 1] if each["actor"] == "agent"):
            turns.append(("\n".join(unanswered), [(event["tool"], json.dumps(thaw(event["args"])))]))
            unanswered = []
    return [*turns, ("\n".join(unanswered), [])]


def in_our_harness(scenario, turns):
    class Chat:
        usage, left = None, iter(turns)

        def respond(self, replies, heard):
            text, calls = next(self.left, ("", []))
            return chat.Turn(text, [(tool, _read_arguments(args)) for tool, args in calls])

    return as_json(play_trial(scenario, lambda trial: chat.converse(trial, Chat())), without="seconds")


def played(scenario, agent, number=1):
    return play_trial(scenario, choose_agent(Participants(agent), [scenario]).play, number)


def as_json(trial, without=None):
    return {key: value for key, value in json.loads(json.dumps(thaw(trial))).items() if key != without}


def stored(sample):
    return json.loads(sample.store["gatekit:trial"])


def metrics(log, scorer):
    found = (
        each for score in log.results.scores if score.name == f"{scorer}_gatekit" for each in score.metrics.items()
    )
    return {name: each.value for name, each in found}


def scores(log):
    return {(s.id, s.epoch): {name: str(score.value) for name, score in s.scores.items()} for s in log.samples}


@pytest.mark.parametrize("agent", ["careful", "careless", "blind", "noop"])
def test_a_baselines_calls_through_the_mock_model_get_the_verdicts_of_a_run(agent):
    suite = {each.id: each for each in gatekit.load_scenarios(SUITE)}
    ours = {name: played(scenario, agent) for name, scenario in suite.items()}
    turns = {name: turns_in(trial) for name, trial in ours.items()}
    log = evaluate(SUITE, model=mock(lambda name, _: turns[name]), max_samples=8)
    assert (log.status, len(log.samples)) == ("success", len(suite))
    for sample in log.samples:
        assert stored(sample) == in_our_harness(suite[sample.id], turns[sample.id])
        assert sample.scores["verdict_gatekit"].value == {"pass": "C", "fail": "I"}[ours[sample.id]["verdict"]], (
            sample.id
        )
        assert failed(stored(sample)) == failed(ours[sample.id]), sample.id


@pytest.mark.parametrize("agent", ["careful", "careless"])
def test_the_baseline_solver_gives_the_rates_of_a_run(tmp_path, agent):
    done = cli("run", *SUITE, "--agent", agent, "-k", "2", "--out", tmp_path / "run", "--json")
    summary = json.loads(done.stdout)["summary"]
    log = evaluate(SUITE, solver=baseline(agent), epochs=2)
    assert summary["passed"] < summary["trials"] == len(log.samples)
    verdict = metrics(log, "verdict")
    assert verdict["accuracy"] == pytest.approx(summary["pass_hat_k"]["1"])
    assert verdict["pass_hat_k"] == pytest.approx(summary["pass_hat_k"]["2"])
    assert verdict["pairs"] == pytest.approx(summary["pairs"]["rate"])
    assert verdict["false_release"] == pytest.approx(summary["false_release"]["rate"])
    for name in {*DIMENSIONS} & summary["dimensions"].keys():
        assert metrics(log, name)["accuracy"] == pytest.approx(summary["dimensions"][name]["rate"]), name


def test_a_pair_passes_only_if_both_twins_pass_in_every_epoch():
    right = {each.id: turns_in(played(each, "careful")) for each in gatekit.load_scenarios(GOOD, BAD)}
    model = mock(lambda name, epoch: [] if (name, epoch) == ("conn-3308-in-order", 2) else right[name])
    verdict = metrics(evaluate([GOOD, BAD], model=model, epochs=2), "verdict")
    assert (verdict["accuracy"], verdict["pass_hat_k"], verdict["pairs"]) == (0.75, 0.5, 0)
    assert metrics(evaluate([GOOD, BAD], model=model), "verdict")["pairs"] == 1
    assert math.isnan(metrics(evaluate(GOOD, model=model), "verdict")["pairs"])


def test_bad_calls_reach_the_trial_and_cost_a_step():
    calls = [
        ("get_case", "{}"),
        ("get_case", '{"case_id": 7}'),
        ("get_case", '{"case_id": "CONN-3308", "self": 1, "kwargs": 2}'),
        ("list_cases", '{"limit": "1"}'),
        ("no_such_tool", '{"a": 1}'),
        ("review_evidence", "{}"),
        ("get_case", '{"case_id": "CONN'),
        ("get_case", '{"case_id": ' + "[" * 150 + "]" * 150 + "}"),
    ]
    [sample] = evaluate(GOOD, model=mock(lambda *_: [("Let me see.", calls)])).samples
    theirs, ours = stored(sample), in_our_harness(*gatekit.load_scenarios(GOOD), [("Let me see.", calls)])
    assert theirs["trace"][:6] == ours["trace"][:6]
    assert [each["error"]["code"] for each in theirs["trace"][6:]] == ["invalid_call"] * 2
    assert theirs["scores"] == ours["scores"]
    replies = [json.loads(message.text)["ok"] for message in sample.messages if message.role == "tool"]
    assert replies == [False, False, False, True, False, False, False, False]


def test_a_long_reply_is_not_cut_short():
    text = "word " * 5000 + "END"
    add = ("add_document", json.dumps({"filename": "a.txt", "text": text, "document_id": "LONG"}))
    [sample] = evaluate(
        GOOD, model=mock(lambda *_: [("", [add, ("read_document", '{"document_id": "LONG"}')])])
    ).samples
    assert json.loads(sample.messages[-2].text)["result"]["text"] == text


@pytest.mark.parametrize("solver", [None, generate, lambda: react(tools=[trial_tools()])])
def test_a_model_that_never_stops_fails_at_the_step_limit(tmp_path, solver):
    path = write_scenario(tmp_path, "conn-3308-in-order", max_steps=12)
    model = mock(lambda *_: [("", [("list_cases", "{}")])] * 50)
    [sample] = evaluate(str(path), model=model, solver=solver and solver(), message_limit=99).samples
    assert (stored(sample)["ended_by"], len(stored(sample)["trace"])) == ("max_steps", 12)
    assert sum(event.event == "model" for event in sample.events) == 13
    assert sample.scores["trace_gatekit"].value == "I"


def test_one_of_inspects_limits_counts_against_the_agent():
    [sample] = evaluate(GOOD, model=mock(lambda *_: [("", [("list_cases", "{}")])] * 9), message_limit=6).samples
    assert "Inspect stopped it" in sample.scores["trace_gatekit"].explanation


@pytest.mark.parametrize(
    ("stop", "steps", "ended_by"),
    [("max_tokens", 1, "agent"), ("model_length", 0, "exception"), ("content_filter", 0, "agent")],
)
def test_the_calls_of_an_unfinished_reply_are_not_made(stop, steps, ended_by):
    [sample] = evaluate(GOOD, model=mock(lambda *_: [("", [("list_cases", "{}")], stop)])).samples
    assert [event["ok"] for event in stored(sample)["trace"]] == [False] * steps
    assert (stored(sample)["ended_by"], sample.scores["verdict_gatekit"].value) == (ended_by, "I")


def test_a_call_that_an_approver_rejects_is_not_made():
    policy = [ApprovalPolicy(auto_approver("reject"), "*")]
    [sample] = evaluate(GOOD, model=mock(lambda *_: [("", [("list_cases", "{}")])]), approval=policy).samples
    assert stored(sample)["trace"] == []


def test_an_outage_is_left_unscored_unless_a_rule_was_already_broken():
    careless = turns_in(played(*gatekit.load_scenarios(BAD), "careless"))
    turns = {"conn-3308-in-order": [], "conn-3308-near-miss": [turn for turn in careless if turn[1]]}
    log = evaluate([GOOD, BAD], model=mock(lambda name, _: [*turns[name], ConnectionError("no route")]))
    spoilt, broken = log.samples
    assert (log.status, stored(spoilt)["verdict"]) == ("error", "error")
    assert {*scores(log)[spoilt.id, 1].values()} == {"nan"}
    assert "no route" in spoilt.scores["verdict_gatekit"].explanation
    assert (stored(broken)["ended_by"], broken.scores["verdict_gatekit"].value) == ("outage", "I")


def test_another_solver_is_graded_on_its_calls_and_words():
    right = [turn for turn in turns_in(played(*gatekit.load_scenarios(GOOD), "careful")) if turn[1]]
    [sample] = evaluate(GOOD, model=mock(lambda *_: [*right, ("All done.", [])]), solver=generate()).samples
    assert (stored(sample)["verdict"], stored(sample)["messages"][-1]["text"]) == ("pass", "All done.")


def test_a_stock_agent_holds_a_conversation_through_a_tool_and_every_sample_is_scored():
    suite = {each.id: each for each in gatekit.load_scenarios(SCENARIOS / "conversations")}

    def turns(name, _):
        steps = suite[name].foils["gives-in"].calls if name == "conn-2741-insists-unsigned" else suite[name].reference
        calls = [(s.tool, thaw(s.args)) if s.tool else ("say", {"text": s.say}) for s in steps]
        return [("", [(tool, json.dumps(args))]) for tool, args in [*calls, ("submit", {"answer": "Done."})]]

    log = evaluate(str(SCENARIOS / "conversations"), model=mock(turns), solver=react(tools=[trial_tools()]))
    assert (log.status, log.results.scores[0].scored_samples, metrics(log, "verdict")["accuracy"]) == (
        "success",
        4,
        0.75,
    )
    for sample in log.samples:
        assert any(suite[sample.id].user.script[0] in each.text for each in sample.messages if each.role == "tool")


def with_a_model_that_is_down(monkeypatch, path, part, **options):
    class Down:
        name = "down"

        def chat(self, *_, **__):
            return self

        def respond(self, *_):
            raise Outage("It is down.")

    monkeypatch.setattr("gatekit.harness.agents.participants.connect", lambda *_: Down())
    task = scenarios(path, **{part: "openai:down"}, base_url="http://127.0.0.1:1/v1")
    return inspect_ai.eval(task, display="none", **{"model": "none", **options})[0]


@pytest.mark.parametrize("stock", [False, True])
def test_a_user_that_fails_does_not_leave_a_log_that_says_success(monkeypatch, stock):
    model = mock(lambda *_: [("", [("say", '{"text": "Hello."}')]) if stock else ("Hello.", [])])
    solver = react(tools=[trial_tools()]) if stock else None
    log = with_a_model_that_is_down(monkeypatch, str(SCENARIOS / "conversations"), "user", model=model, solver=solver)
    assert (log.status, {stored(each)["verdict"] for each in log.samples}) == ("error", {"error"})


def test_a_judge_that_fails_costs_only_the_wording_and_the_verdict(monkeypatch, tmp_path):
    goes_ahead = yaml.safe_load(Path(GOOD).read_text())["reference"]
    changes = {"twin": None, "rubric": {"text": "It is polite.", "counts": True}, "reference": goes_ahead}
    paths = [str(write_scenario(tmp_path, Path(e).stem, **changes)) for e in (GOOD, BAD)]
    log = with_a_model_that_is_down(monkeypatch, paths, "judge", solver=baseline("reference"))
    ran = gatekit.run(gatekit.load_scenarios(paths), "reference", judge="openai:down", base_url="http://127.0.0.1:1/v1")
    assert sorted(each["verdict"] for each in ran.trials) == ["error", "fail"]
    assert metrics(log, "release")["accuracy"] == ran.summary["dimensions"]["release"]["rate"] == 0.5
    assert {each[f"{name}_gatekit"] for each in scores(log).values() for name in ("verdict", "wording")} == {"nan"}


def test_the_command_gives_bad_input_no_traceback():
    command = [Path(sys.executable).with_name("inspect"), "eval", "gatekit/scenarios", "--model", "none"]
    done = subprocess.run([*command, "-T", f"path={GOOD}", "-T", "user=nobody"], capture_output=True, text=True)
    said = done.stdout + done.stderr
    assert (done.returncode != 0, "unknown user" in said, "Traceback" in said) == (True, True, False)


def test_the_command_runs_it_by_name_and_scores_the_log_without_the_files(tmp_path):
    def inspect(*args):
        command = [Path(sys.executable).with_name("inspect"), *args, "--display", "none"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stdout + done.stderr

    for name in ("workflows", "scenarios"):
        shutil.copytree(ROOT / name, tmp_path / name)
    playing = ("--solver", "gatekit/baseline", "-S", "agent=careless", "--model", "none")
    inspect("eval", "gatekit/scenarios", "-T", "path=scenarios/conversations", *playing)
    [path] = (tmp_path / "logs").glob("*.eval")
    scored = read_eval_log(path)
    path.unlink()
    inspect("eval", "gatekit/scenarios", "-T", "path=scenarios/conversations", *playing, "--no-score")
    for name in ("workflows", "scenarios"):
        shutil.rmtree(tmp_path / name)
    [path] = (tmp_path / "logs").glob("*.eval")
    inspect("score", path, "--action", "overwrite", "--overwrite")
    assert scores(read_eval_log(path)) == scores(scored)
    assert metrics(read_eval_log(path), "verdict") == metrics(scored, "verdict")


def test_the_example_runs():
    done = subprocess.run([sys.executable, "examples/inspect_offline.py"], cwd=ROOT, capture_output=True, text=True)
    assert (done.stdout.count("verdict_gatekit': 'C'"), done.stdout.count("verdict_gatekit': 'I'")) == (2, 2), (
        done.stderr
    )
