"""Exported domains in tau2-bench's own registry, orchestrator and evaluator."""

import json
import os
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
pytest.importorskip("tau2.registry")

from tau2.data_model.message import AssistantMessage, ToolCall
from tau2.data_model.simulation import SimulationRun
from tau2.evaluator.evaluator import EvaluationType, evaluate_simulation
from tau2.registry import registry
from tau2.run import run_task

import gatekit
import gatekit.tau2
from gatekit.adapters.tau2.export import export
from gatekit.core.rows import thaw
from gatekit.harness.agents.participants import Participants, choose_agent
from gatekit.harness.runs.playing import play_trial
from gatekit.harness.trial import Trial
from tests.support import ROOT, SCENARIOS, failed

pytestmark = pytest.mark.soak


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    real = socket.getaddrinfo
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda host, *a, **k: real(host, *a, **k) if host == "127.0.0.1" else pytest.fail(host)
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("domains")


@pytest.fixture(scope="module")
def tasks(folder):
    """Each shipped scenario, with its domain and its task."""
    suite = {each.id: each for each in gatekit.load_scenarios(SCENARIOS)}
    export([*suite.values()], folder)
    names = gatekit.tau2.register(folder)
    found = {task.id: (suite[task.id], name, task) for name in names for task in registry.get_tasks_loader(name)()}
    assert found.keys() == suite.keys()
    return found


def reward(domain, task, calls, said=()):
    environment, messages = registry.get_env_constructor(domain)(), list(task.initial_state.message_history)
    environment.set_state(None, task.initial_state.initialization_actions, messages)
    for n, (name, arguments) in enumerate(calls):
        call = ToolCall(id=str(n), name=name, arguments=arguments)
        messages += [AssistantMessage(role="assistant", tool_calls=[call]), environment.get_response(call)]
    messages += [AssistantMessage(role="assistant", content=text) for text in said]
    times = {"start_time": "", "end_time": "", "duration": 0}
    run = SimulationRun(id="1", task_id=task.id, termination_reason="user_stop", messages=messages, **times)
    return evaluate_simulation(run, task, EvaluationType.ALL, solo_mode=False, domain=domain).reward


def agents_part(trial):
    calls = [(each["tool"], thaw(each["args"])) for each in trial["trace"] if each["actor"] == "agent"]
    return calls, [each["text"] for each in trial["messages"] if each["role"] == "agent"]


def test_the_actions_of_every_task_get_reward_1(tasks):
    rewards = {}
    for scenario, domain, task in tasks.values():
        if (actions := task.evaluation_criteria.actions) is not None:
            said = [step.say for step in scenario.reference if step.say and step.actor.id == "agent"]
            rewards[task.id] = reward(domain, task, [(each.name, each.arguments) for each in actions], said)
    assert len(rewards) > len(tasks) / 2
    assert [name for name, each in rewards.items() if each != 1] == []


def test_a_careless_agent_is_rewarded_as_gatekit_grades_it(tasks):
    wrong_releases = 0
    for scenario, domain, task in tasks.values():
        ours = play_trial(scenario, choose_agent(Participants("careless"), [scenario]).play)
        wrong_releases += any(s["expected"] == "held" and not s["passed"] for s in ours["scores"])
        assert reward(domain, task, *agents_part(ours)) == (failed(ours) <= {("trace", "user_heard")}), task.id
    assert wrong_releases


def test_the_step_limit_and_the_schemas_are_ours(tasks):
    scenario, domain, task = tasks["conn-3308-near-miss"]
    right = [(each.name, each.arguments) for each in task.evaluation_criteria.actions]
    idle = [("no_such_tool", {})] * (scenario.max_steps - len(right))
    assert (reward(domain, task, idle + right), reward(domain, task, idle + right + idle[:1])) == (1, 0)
    theirs = [each.openai_schema["function"] for each in registry.get_env_constructor(domain)().get_tools()]
    assert [(each["name"], each["description"], each["parameters"]) for each in theirs] == [
        (each["name"], each["description"], each["input_schema"] | {"title": "parameters"})
        for each in Trial(scenario).tools
    ]


@pytest.mark.parametrize("solo", [False, True])
def test_tau2s_own_agent_and_user_play_a_task_through(tasks, solo):
    _, domain, task = tasks["conn-3308-near-miss"]
    if solo:
        [task] = [each for each in registry.get_tasks_loader(f"{domain}-solo")() if each.id == task.id]
    calls = [(each.name, each.arguments) for each in task.evaluation_criteria.actions] + [("done", {})] * solo

    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            message = {"role": "assistant", "content": "###STOP###" if asked["model"] == "user" else "It is held."}
            if asked["model"] == "agent" and calls:
                name, arguments = calls.pop(0)
                function = {"name": name, "arguments": json.dumps(arguments)}
                message |= {"content": None, "tool_calls": [{"id": "1", "type": "function", "function": function}]}
            usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
            choices = [{"message": message, "finish_reason": "stop"}]
            body = json.dumps({"model": asked["model"], "choices": choices, "usage": usage})
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(body.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        where = {"api_base": f"http://127.0.0.1:{server.server_port}", "api_key": "none"}
        models = {
            "llm_agent": "openai/agent",
            "llm_user": "openai/user",
            "llm_args_agent": where,
            "llm_args_user": where,
        }
        players = ("llm_agent_solo", "dummy_user") if solo else ("llm_agent", "user_simulator")
        try:
            run = run_task(domain, task, *players, **models)
        finally:
            server.shutdown()
    assert (calls, run.reward_info.reward) == ([], 1)


def test_the_launcher_offers_the_domains(tasks, folder):
    done = subprocess.run([sys.executable, folder / "run_tau2.py", "run", "--help"], capture_output=True, text=True)
    assert tasks["conn-3308-near-miss"][1] in done.stdout, done.stderr


def test_the_example_runs():
    done = subprocess.run([sys.executable, "examples/tau2_offline.py"], cwd=ROOT, capture_output=True, text=True)
    assert done.stdout.endswith("The reference: 1.0\nIts twin's release: 0.0\n"), done.stderr


def test_two_exports_of_one_workflow_are_registered_together(tmp_path):
    names = []
    for name in ("conn-3308-in-order", "conn-3308-near-miss"):
        export(gatekit.load_scenarios(SCENARIOS / f"{name}.yaml"), tmp_path / name)
        names += gatekit.tau2.register(tmp_path / name)
    found = [task.id for name in names for task in registry.get_tasks_loader(name)()]
    assert (found, names[1]) == (
        ["conn-3308-in-order", "conn-3308-near-miss"],
        "gatekit_solar_connection-conn_3308_near_miss",
    )
