"""A model's settings, the names that its provider takes, and what is advised when the set-up is wrong."""

import warnings

import pytest
from typer.testing import CliRunner

import gatekit
from gatekit.cli.main import app
from gatekit.harness.agents.participants import Participants, choose_agent
from tests.harness.loopback import BOTH_MET, Raw, Says, play, refusal
from tests.support import SCENARIOS, WORKFLOWS

SCENARIO = SCENARIOS / "conn-0912-both-met.yaml"


def cli(*args):
    return CliRunner().invoke(app, list(map(str, args)))


def sent(server, spec):
    server.will(Says("Hello."))
    play(BOTH_MET, spec, base_url=server.url)
    return server.seen["agent"][0]


def test_one_name_for_effort_reaches_each_api_by_its_own(server, provider):
    wanted = {
        "openai": {"reasoning_effort": "high"},
        "openai-responses": {"reasoning": {"effort": "high"}},
        "anthropic": {"output_config": {"effort": "high"}},
    }[provider]
    request = sent(server, f"{provider}:agent,reasoning_effort=high")
    assert {name: value for name, value in request.items() if "effort" in f"{name}{value}"[:40]} == wanted


def test_settings_are_json_or_words_and_replace_or_remove_our_own(server):
    settings = 'temperature=0.5,seed=null,stop=["a", "b"],x.y.z=False,x.w=on,logit_bias={"7": 1, "8": 2}'
    request = sent(server, f"openai:agent,{settings}")
    assert {name: value for name, value in request.items() if name not in ("messages", "tools")} == {
        "model": "agent",
        "temperature": 0.5,
        "stop": ["a", "b"],
        "x": {"y": {"z": False}, "w": "on"},
        "logit_bias": {"7": 1, "8": 2},
    }


def test_anthropics_longest_reply_can_be_raised(server):
    assert sent(server, "anthropic:agent,max_tokens=64000")["max_tokens"] == 64_000


@pytest.mark.parametrize(
    ("spec", "said"),
    [
        ("openai:m,stream=true", "gatekit sets 'stream' itself"),
        ("openai:m,api_key=sk-0123456789", "'api_key' would be stored"),
        ("openai:m,a=1,a=2", "'a' is given twice"),
        ("openai:m,a=1,a.b=2", "'a.b' is given twice"),
        ("openai-responses:m,reasoning.effort=low,reasoning_effort=high", "given twice"),
        ("openai:m,a={b: 1}", "neither a word nor JSON"),
        ("openai:m,a=", "neither a word nor JSON"),
        ("openai:m?temperature=0", "a comma before each setting"),
        ("openai:,temperature=0", "name comes first"),
    ],
)
def test_a_bad_setting_is_refused_before_any_trial(server, spec, said):
    with pytest.raises(gatekit.LoadError, match=said) as raised:
        choose_agent(Participants(spec, base_url=server.url), [BOTH_MET])
    assert "sk-0" not in str(raised.value)


def renamed(tmp_path, name):
    for folder, file in ((WORKFLOWS, "new-connection.yaml"), (SCENARIOS, SCENARIO.name)):
        (tmp_path / folder.name).mkdir()
        (tmp_path / folder.name / file).write_text((folder / file).read_text().replace("book_crew", name))
    return gatekit.load_scenarios(tmp_path / SCENARIOS.name)


@pytest.mark.parametrize("name", ["crew.book", "réserver"])
def test_a_tool_name_that_the_provider_rejects_is_told_before_the_run(server, provider, tmp_path, name):
    scenarios = renamed(tmp_path, name)
    with pytest.raises(gatekit.LoadError, match=f"API rejects the tool name '{name}'. Rename it"):
        choose_agent(Participants(f"{provider}:agent"), scenarios)  # It makes no request.
    with warnings.catch_warnings(action="error"), pytest.raises(UserWarning, match=f"'{name}', and this server may"):
        gatekit.run(scenarios, f"{provider}:agent", base_url=server.url)
    assert not server.seen


@pytest.mark.parametrize(
    ("answers", "is_advised"),
    [
        ([refusal(401, "Bad key")], False),
        ([refusal(404, "No such model")], False),
        ([refusal(400, "Unsupported parameter: 'seed'")], False),
        ([Raw(b"<html>Sign in</html>")], False),
        ([Raw({"error": {"code": "insufficient_quota", "message": "Check your plan."}}, 429)] * 3, False),
        ([refusal(503, "Busy")] * 3, True),
        ([refusal(429, "Slow down")] * 3, True),
    ],
)
def test_resuming_is_advised_only_if_it_could_help(server, tmp_path, answers, is_advised):
    server.will(*answers)
    ran = cli("run", SCENARIO, "--agent", "openai:agent", "--base-url", server.url, "--out", tmp_path / "run")
    for each in (ran, cli("grade", tmp_path / "run")):
        assert each.exit_code == 3
        assert ("--resume" in each.stderr, "would fail in the same way" in each.stderr) == (is_advised, not is_advised)


def test_a_model_that_needs_the_responses_api_is_pointed_to_it(server):
    said = "Function tools with reasoning_effort are not supported in /v1/chat/completions. Use /v1/responses instead."
    assert "openai-responses:MODEL" in server.play("openai", refusal(400, said))["error"]
