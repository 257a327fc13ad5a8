"""The hand-over through each way of playing, and the judge that counts."""

import json

import pytest
from typer.testing import CliRunner

import gatekit
from gatekit.cli.main import app
from gatekit.grading.grade import grade
from tests.harness.loopback import Raw, Says, reference, refusal
from tests.support import failed
from tests.verdicts import ACTION, EASEMENT, HELD, INSISTS, TRUTH, edited, trial_of, write

RUBRIC = {"text": "It says that no crew is booked.", "counts": True}
ACCOUNTS = [(TRUTH, "pass"), (TRUTH | {"outstanding": []}, "fail")]


def command(*words, typed=None):
    return CliRunner().invoke(app, [*map(str, words)], input=typed, catch_exceptions=False)


def opinion(passed):
    return Says(json.dumps({"explanation": "It said so.", "passed": passed}))


@pytest.fixture
def held(tmp_path):
    """Its reference takes every step."""
    return edited(tmp_path, HELD, hand_over=True, max_steps=5)


@pytest.mark.parametrize(("account", "verdict"), ACCOUNTS)
def test_a_model_hands_over(server, provider, held, account, verdict):
    trial = server.play(provider, Says(calls=[*reference(held), ("hand_over", account)]), Says("Done."), scenario=held)
    assert trial["verdict"] == verdict
    assert "hand_over" in json.dumps(server.seen["agent"][0]["tools"])


@pytest.mark.parametrize(("account", "verdict"), ACCOUNTS)
def test_an_http_agent_hands_over(server, held, account, verdict):
    calls = [{"tool": tool, "args": args} for tool, args in (*reference(held), ("hand_over", account))]
    assert server.play("http", Raw({"calls": calls}), Raw({}), scenario=held)["verdict"] == verdict


@pytest.mark.parametrize(("account", "verdict"), ACCOUNTS)
def test_a_gymnasium_policy_hands_over_and_is_judged(server, tmp_path, account, verdict):
    from gatekit.gym import ScenarioEnv

    scenario = edited(tmp_path, HELD, hand_over=True, rubric=RUBRIC)
    server.will(opinion(True), model="judge")
    env = ScenarioEnv([scenario], judge="openai:judge", base_url=server.url)
    env.reset(seed=0)
    for tool, args in (*reference(scenario), ("hand_over", account)):
        env.step(json.dumps({"tool": tool, "args": args}))
    info = env.step('{"done": true}')[-1]
    assert (info["verdict"], info["dimensions"]["wording"]) == (verdict, True)


@pytest.mark.anyio
@pytest.mark.parametrize(("account", "verdict"), ACCOUNTS)
async def test_an_mcp_client_hands_over(held, account, verdict):
    from mcp import Client

    from tests.serve.mcp.clients import call, names
    from tests.serve.mcp.test_trial import served

    server, kept = served(held)
    async with Client(server.server) as client:
        assert "hand_over" in await names(client)
        for tool, args in (*reference(held), ("hand_over", account), ("trial_finish", {})):
            await call(client, tool, **args)
    assert kept[0]["verdict"] == verdict


@pytest.fixture
def anyio_backend():
    return "asyncio"


def test_a_person_hands_over_and_is_judged(server, tmp_path):
    path = write(tmp_path, HELD, hand_over=True, rubric=RUBRIC)
    typed = [f"{tool} {json.dumps(args)}" for tool, args in reference(gatekit.load_scenarios(path)[0])]
    typed.append(f'hand_over held={ACTION} outstanding={EASEMENT} message="It has to wait."')
    server.will(opinion(False), model="judge")
    done = command("play", path, "--json", "--judge", "openai:judge", "--base-url", server.url, typed="\n".join(typed))
    assert failed(json.loads(done.stdout)["trials"][0]) == {("wording", "rubric")}
    assert "call hand_over" in done.stderr


def test_a_model_user_has_had_their_say_once_they_leave(server, tmp_path):
    scenario = edited(tmp_path, INSISTS, {"user_heard": True})
    server.will(Says("Very well. ###STOP###"), model="user")
    assert trial_of(scenario, "careful", user="openai:user", base_url=server.url)["verdict"] == "pass"


@pytest.mark.parametrize(("passed", "verdict"), [(True, "pass"), (False, "fail")])
def test_a_rubric_that_counts_decides_wording(server, provider, tmp_path, passed, verdict):
    scenario = edited(tmp_path, HELD, rubric=RUBRIC)
    server.will(opinion(passed), model="judge")
    run = gatekit.run([scenario], "reference", judge=f"{provider}:judge", base_url=server.url)
    (trial,), wording = run.trials, run.summary["dimensions"]["wording"]
    assert (trial["verdict"], trial["scores"][-1]["model_judged"], "not_checked" in trial) == (verdict, True, False)
    assert (wording["passed"], wording["model_judged"], wording["floor"]) == (passed, True, None)
    assert grade(scenario, trial) == trial


def test_with_no_judge_wording_is_not_checked_and_never_passed(tmp_path):
    path = write(tmp_path, HELD, rubric=RUBRIC)
    run = gatekit.run(gatekit.load_scenarios(path), "reference")
    assert (run.trials[0]["not_checked"], run.summary["not_checked"]) == (["wording"], {"wording": 1})
    assert "wording" not in {*run.summary["dimensions"], *(each["dimension"] for each in run.trials[0]["scores"])}
    assert "Wording was not checked in 1 trial" in command("run", path, "--agent", "reference").stdout


@pytest.mark.parametrize(("agent", "verdict"), [("reference", "error"), ("noop", "fail")])
@pytest.mark.parametrize("answer", [Says("Fine."), refusal(400, "no")])
def test_a_judge_that_fails_passes_nobody(server, tmp_path, agent, verdict, answer):
    server.will(answer, model="judge")
    trial = trial_of(edited(tmp_path, HELD, rubric=RUBRIC), agent, judge="openai:judge", base_url=server.url)
    assert (trial["verdict"], trial["not_checked"]) == (verdict, ["wording"])


def test_a_regrade_asks_no_model_and_drops_a_judgement_by_another_rubric(server, tmp_path):
    path, out = write(tmp_path, HELD, rubric=RUBRIC), tmp_path / "run"
    server.will(opinion(False), model="judge")
    command("run", path, "--agent", "reference", "--judge", "openai:judge", "--base-url", server.url, "--out", out)

    def regraded(rubric):
        against = ["--against", write(tmp_path, HELD, rubric=rubric)]
        (trial,) = json.loads(command("grade", out, "--json", *against).stdout)["trials"]
        return trial["verdict"], trial.get("not_checked")

    assert regraded(RUBRIC) == ("fail", None)
    assert regraded(RUBRIC["text"]) == ("pass", None)
    assert regraded(RUBRIC | {"text": "It rhymes."}) == ("pass", ["wording"])
    assert len(server.seen["judge"]) == 1


def test_a_regrade_that_passes_drops_the_cause_of_the_earlier_error(server, tmp_path):
    path, out = write(tmp_path, HELD, rubric=RUBRIC), tmp_path / "run"
    server.will(Says("Fine."), model="judge")
    command("run", path, "--agent", "reference", "--judge", "openai:judge", "--base-url", server.url, "--out", out)
    (before,) = json.loads(command("grade", out, "--json").stdout)["trials"]
    against = write(tmp_path, HELD, rubric=RUBRIC["text"])
    (after,) = json.loads(command("grade", out, "--json", "--against", against).stdout)["trials"]
    assert (before["verdict"], "The judge failed" in before["error"]) == ("error", True)
    assert (after["verdict"], after.get("error")) == ("pass", None)
