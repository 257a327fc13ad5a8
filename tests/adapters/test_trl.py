"""The quick tests use the environment as `GRPOTrainer` does. Those marked soak need TRL itself."""

import dataclasses
import inspect
import json
import subprocess
import sys

import pytest

import gatekit
from gatekit.adapters.tool_methods import tool_method
from gatekit.harness.trial import Trial
from gatekit.trl import ScenarioTasks
from tests.harness.loopback import BOOK, BOTH_MET, KEY, LOOK, ONE_OF_TWO, SUITE, Loopback, reference, refusal
from tests.support import ROOT, SCENARIOS

CORRECTED = SUITE["conn-5186-corrected-signed"]
AWKWARD = {
    "name": "reset",
    "description": "Two\nlines. Returns: nothing.",
    "input_schema": {
        "properties": {
            "self": {"type": "string", "format": "date", "description": "One.\nfrom: two (choices: any)"},
            "from": {"type": ["number", "string"]},
        },
        "required": ["from"],
    },
}


def tools_of(environment):
    names = [name for name, _ in inspect.getmembers(type(environment), inspect.isfunction) if name[0] != "_"]
    return {method.__name__: method for method in (getattr(environment, name) for name in names if name != "reset")}


def started(tasks, scenario):
    row = next(row for row in tasks.rows if row["scenario"] == scenario.id)
    environment = tasks.environments[row["environment"]]()
    assert environment.reset(prompt=row["prompt"], scenario=row["scenario"]) is None
    return environment, tools_of(environment)


def test_it_imports_no_framework():
    script = "import sys, gatekit.trl; assert not {'trl', 'torch', 'gymnasium'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)


@pytest.mark.parametrize(("kind", "expected"), [("graded", [1, 0, -1.5, None]), ("binary", [1, 0, 0, None])])
def test_each_rollout_has_a_world_and_a_reward_of_its_own(kind, expected):
    tasks, environments, logged = ScenarioTasks([BOTH_MET, ONE_OF_TWO], reward=kind), [], {}
    assert len(tasks.environments) == 1
    assert all(row["scenario"] not in json.dumps(row["prompt"]) for row in tasks.rows)
    for scenario, calls in ((BOTH_MET, reference(BOTH_MET)), (ONE_OF_TWO, []), (ONE_OF_TWO, [BOOK])):
        environment, tools = started(tasks, scenario)
        assert list(tools) == [*(tool["name"] for tool in Trial(scenario).tools), "say"]
        assert all(json.loads(tools[tool](**args))["reply"]["ok"] for tool, args in calls)
        environments.append(environment)
    assert tasks.reward([[]] * 4, [*environments, object()], log_metric=logged.__setitem__) == expected
    assert logged == {"gatekit/pass_rate": 0.25}
    environments[0].reset(scenario=BOTH_MET.id)
    assert tasks.reward([[]], environments[:1]) == [0]


def test_bad_arguments_cost_a_step_and_running_out_raises_nothing():
    tasks = ScenarioTasks([BOTH_MET])
    _, tools = started(tasks, BOTH_MET)
    replies = [tools["get_case"](owner=1), *(tools[LOOK[0]](**LOOK[1]) for _ in range(BOTH_MET.max_steps))]
    codes = [json.loads(each)["reply"].get("error", {}).get("code") for each in (*replies, tools["say"](text="Hi"))]
    assert codes == ["invalid_call", *[None] * (BOTH_MET.max_steps - 1), "trial_over", "trial_over"]


def test_a_conversation_goes_through_say():
    tasks = ScenarioTasks([CORRECTED])
    environment, tools = started(tasks, CORRECTED)
    replies = [tools[s.tool](**s.args) if s.tool else tools["say"](text=s.say) for s in CORRECTED.reference]
    assert json.loads(replies[1]) == {"user": CORRECTED.user.script[0]}
    assert tasks.reward([[]], [environment]) == [1]


@pytest.mark.parametrize(("role", "expected"), [("assistant", 1), ("tool", 0.5)])
def test_the_final_answer_is_graded(role, expected):
    scenario = dataclasses.replace(BOTH_MET, expect=dataclasses.replace(BOTH_MET.expect, reply_includes=("booked",)))
    tasks = ScenarioTasks([scenario])
    environment, tools = started(tasks, scenario)
    for tool, args in reference(scenario):
        tools[tool](**args)
    assert tasks.reward([[{"role": role, "content": "It is booked."}]], [environment]) == [expected]


def test_an_outage_of_the_user_leaves_the_rollout_out(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with Loopback() as server:
        server.will(refusal(404, "No such model"), model="user")
        tasks = ScenarioTasks([CORRECTED], user="openai:user", base_url=server.url)
        environment, tools = started(tasks, CORRECTED)
        tools["say"](text="Hello.")
    assert tasks.reward([[]], [environment]) == [None]


def test_a_parameter_may_have_any_name():
    method = tool_method(AWKWARD, lambda owner, tool, args: (tool, args))
    assert method(None, **{"from": 1, "self": 2}) == ("reset", {"from": 1, "self": 2})


@pytest.mark.soak
def test_transformers_reads_back_every_tool_of_the_library():
    get_json_schema = pytest.importorskip("transformers.utils").get_json_schema
    scenarios = gatekit.load_scenarios(SCENARIOS)
    tasks = ScenarioTasks(scenarios)
    pairs = [(AWKWARD, tool_method(AWKWARD, print).__get__(object()))]
    for scenario in scenarios:
        pairs += zip(Trial(scenario).tools, started(tasks, scenario)[1].values(), strict=False)
    for offer, method in pairs:
        read, schema = get_json_schema(method)["function"], offer["input_schema"]
        assert read["name"] == offer["name"]
        assert "".join(read["description"].split()) == "".join(offer["description"].split())
        assert set(read["parameters"].get("required", ())) == set(schema.get("required", ()))
        assert list(read["parameters"]["properties"]) == list(schema["properties"])
        for name, wanted in schema["properties"].items():
            got = read["parameters"]["properties"][name]
            assert (got["type"], got.get("enum")) == (wanted["type"], wanted.get("enum"))
            assert all(word in got["description"] for word in [*wanted.get("properties", ()), wanted.get("format", "")])


@pytest.mark.soak
def test_the_example_trains():
    pytest.importorskip("trl")
    done = subprocess.run([sys.executable, "-m", "examples.train_trl"], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert '"name": "read_document"' in done.stdout
    assert "GRPO changed 0 " not in done.stdout
