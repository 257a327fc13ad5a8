"""A scenario over MCP, with the real client."""

import json
import os
import signal
import socket
import subprocess
import sys

import httpx
import pytest
from mcp import Client

import gatekit
from gatekit.cli.mcp import mcp
from gatekit.harness.runs.playing import finish_trial, start_trial
from gatekit.serve.mcp.trial import TrialServer
from tests.serve.mcp.clients import call, launched, names
from tests.support import ROOT, SCENARIOS, WORKFLOWS, data_of, write_scenario

pytestmark = pytest.mark.anyio
FILE = SCENARIOS / "conversations" / "conn-5186-corrected-unsigned.yaml"
(SCENARIO,) = gatekit.load_scenarios(FILE)
(REFERENCE,) = gatekit.run([SCENARIO], "reference").trials


def served(scenario=SCENARIO):
    trial, kept = start_trial(scenario), []
    return TrialServer(trial, lambda: kept.append(finish_trial(trial))), kept


async def follow(client):
    return [
        await (call(client, step.tool, **step.args) if step.tool else call(client, "trial_say", text=step.say))
        for step in SCENARIO.reference
    ]


def stored(folder):
    return [json.loads(line) for line in (folder / "trials.jsonl").read_text().splitlines()]


def process(*args, cwd):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, "-m", "gatekit", "mcp", FILE, *args]
    return subprocess.Popen(command, cwd=cwd, env={**os.environ, "PYTHONPATH": str(ROOT)}, text=True, **pipes)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_client_plays_the_very_trial_that_a_call_list_does(mode):
    server, kept = served()
    async with Client(server.server, mode=mode) as client:
        offered = [tool.name for tool in SCENARIO.offered_tools]
        assert await names(client) == [*offered, "trial_brief", "trial_say", "trial_finish"]
        opening = (await call(client, "trial_brief"))["result"]
        assert opening["task"] == SCENARIO.task
        assert all(words in client.instructions for words in opening.values())
        assert (await follow(client))[1]["result"] == {"user": SCENARIO.user.script[0]}
        assert kept == []
        assert await call(client, "trial_finish") == {"ok": True, "result": "The trial has ended."}
        assert (await call(client, "list_cases"))["error"]["code"] == "trial_over"
    server.close()
    assert kept == [REFERENCE]


async def test_bad_calls_are_tool_errors_and_the_budget_ends_the_trial():
    server, kept = served()
    async with Client(server.server) as client:
        assert (await call(client, "trial_say"))["error"]["code"] == "invalid_call"
        replies = [await call(client, "invented"), *[await call(client, "get_case", case_id=7) for _ in range(20)]]
    assert [reply["error"]["code"] for reply in replies] == ["invalid_call"] * 20 + ["trial_over"]
    assert [(trial["ended_by"], len(trial["trace"])) for trial in kept] == [("max_steps", 20)]


async def test_over_stdio_the_trial_is_stored_when_the_client_leaves(tmp_path):
    async with launched(FILE, cwd=tmp_path) as client:
        await follow(client)
    (folder,) = (tmp_path / "runs").iterdir()
    assert stored(folder) == [REFERENCE]


async def test_over_http_it_answers_only_loopback_names_and_stops_once_finished(tmp_path):
    with process("--http", "--port", "0", "--out", "run", cwd=tmp_path) as server:
        try:
            url = server.stderr.readline().split()[-1]
            assert url.startswith("http://127.0.0.1:")
            for header in ({"Origin": "http://pages.example"}, {"Host": "pages.example"}):
                assert httpx.post(url, json={}, headers=header, trust_env=False).status_code in (403, 421)
            async with Client(url) as client:
                await follow(client)
                await call(client, "trial_finish")
                assert stored(tmp_path / "run") == [REFERENCE]
            out, err = server.communicate(timeout=60)
        finally:
            server.kill()
    assert (server.returncode, out) == (0, "")
    assert "1 of 1 trial passed" in err


@pytest.mark.soak
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_junk_is_survived_and_a_signal_still_stores_the_trial(tmp_path, number):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    lines = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "list_cases"}},
    ]
    with process("--out", "run", cwd=tmp_path) as server:
        try:
            print("{junk", *(json.dumps({"jsonrpc": "2.0", **line}) for line in lines), sep="\n", file=server.stdin)
            server.stdin.flush()
            while json.loads(server.stdout.readline())["id"] != 2:
                pass
            server.send_signal(number)
            assert server.wait(60) == 0
            assert "Traceback" not in server.stderr.read()
        finally:
            server.kill()
    assert [(trial["verdict"], len(trial["trace"])) for trial in stored(tmp_path / "run")] == [("fail", 1)]


def test_a_failure_to_store_the_trial_is_not_hidden():
    def full():
        raise OSError("No space left on device")

    with pytest.raises(OSError, match="No space"):
        TrialServer(start_trial(SCENARIO), full).close()


def test_a_taken_port_and_a_taken_tool_name_are_refused(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(gatekit.LoadError, match="cannot listen on"):
        mcp(FILE, port=taken.getsockname()[1], out=tmp_path / "run")
    workflow = data_of(WORKFLOWS / "new-connection.yaml")
    workflow["tools"]["trial_say"] = workflow["tools"]["list_bookings"]
    with pytest.raises(gatekit.LoadError, match="needs the tool name trial_say"):
        served(*gatekit.load_scenarios(write_scenario(tmp_path, "conn-0912-both-met", workflow=workflow)))
