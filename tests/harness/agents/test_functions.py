"""Agents written in Python."""

import asyncio
import json
import sys
from concurrent.futures import ThreadPoolExecutor

import openai
import pytest

import gatekit
from gatekit import LoadError
from gatekit.harness.trial import Outage
from tests.harness.loopback import BOTH_MET, KEY, play, reference, refusal
from tests.support import failed


def plain(episode):
    for tool, args in reference(BOTH_MET):
        episode.call(tool, **args)
    return "Booked."


async def awaited(episode):
    await asyncio.sleep(0)
    return plain(episode)


def test_plain_and_async_agents_give_the_same_repeatable_trial():
    trial = play(BOTH_MET, plain)
    assert trial == play(BOTH_MET, awaited) == play(BOTH_MET, lambda episode: awaited(episode))
    assert (trial["verdict"], trial["messages"][-1]["text"]) == ("pass", "Booked.")
    assert not trial.keys() & {"seconds", "usage", "judgement"}


def test_an_async_agent_runs_when_its_caller_is_already_in_a_loop():
    async def notebook():
        return play(BOTH_MET, awaited)

    assert asyncio.run(notebook())["verdict"] == "pass"


def test_trials_share_a_loop_that_outlives_an_exit_and_a_cancellation():
    loops = set()

    def ending_with(error):
        async def agent(episode):
            loops.add(asyncio.get_running_loop())
            raise error

        return play(BOTH_MET, agent)

    assert ending_with(SystemExit(1))["error"].startswith("SystemExit: 1 (test_functions.py:")
    assert ending_with(asyncio.CancelledError())["ended_by"] == "exception"
    assert len(loops) == 1
    assert play(BOTH_MET, awaited)["verdict"] == "pass"


def test_running_out_of_steps_inside_a_task_group_is_max_steps():
    async def agent(episode):
        async def look():
            episode.call("list_cases")

        async with asyncio.TaskGroup() as group:
            for _ in range(25):
                group.create_task(look())

    trial = play(BOTH_MET, agent)
    assert (trial["ended_by"], len(trial["trace"])) == ("max_steps", 20)


def test_an_agents_threads_lose_no_call():
    def agent(episode):
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(lambda n: episode.call("add_case_note", case_id="CONN-0912", text=str(n)), range(20)))

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        trace = play(BOTH_MET, agent)["trace"]
    finally:
        sys.setswitchinterval(interval)
    assert [event["changes"][0]["id"] for event in trace] == [f"notes-{n}" for n in range(1, 21)]


def test_an_exception_fails_the_trial_and_its_message_shows_no_key():
    def agent(episode):
        plain(episode)
        raise ValueError(f"bad header {KEY} \ud83d")

    trial = play(BOTH_MET, agent)
    assert failed(trial) == {("trace", "exception")}
    assert KEY.encode() not in json.dumps(trial, ensure_ascii=False).encode()


def test_an_agent_can_report_an_outage_and_an_sdks_outage_is_recognised(server):
    def reports(episode):
        raise Outage("The gateway is down.")

    def uses_an_sdk(episode):
        client = openai.OpenAI(base_url=server.url, max_retries=0)
        client.chat.completions.create(model="agent", messages=[{"role": "user", "content": episode.task}])

    server.will(refusal(503, "Busy"))
    assert [play(BOTH_MET, agent)["verdict"] for agent in (reports, uses_an_sdk)] == ["error", "error"]


def test_an_interrupt_stops_the_run():
    def agent(episode):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        play(BOTH_MET, agent)


def test_a_generator_is_refused_and_not_graded_as_doing_nothing():
    def agent(episode):
        yield episode.call("list_cases")

    with pytest.raises(LoadError, match="generator"):
        play(BOTH_MET, agent)


def test_an_outage_with_no_words_still_has_a_cause():
    def agent(episode):
        raise gatekit.Outage

    assert "gave no cause" in gatekit.run([BOTH_MET], agent).trials[0]["error"]


@pytest.mark.parametrize("name", ["zzz", "SUITE"])
def test_a_missing_function_is_answered_with_the_modules_own(name):
    with pytest.raises(gatekit.LoadError, match=f"no function '{name}'. Choose from: play, reference"):
        gatekit.run([BOTH_MET], f"python:tests.harness.loopback:{name}")
