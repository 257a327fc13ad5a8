"""A folder of scenarios over MCP, with the real client."""

import json
import subprocess
import sys
from contextlib import asynccontextmanager

import anyio
import pytest
from mcp import Client

import gatekit
from gatekit.cli.interactive_run import InteractiveRun
from gatekit.harness.agents.participants import Participants
from gatekit.serve.mcp.run import RunServer
from tests.running import result_of
from tests.serve.mcp.clients import call, launched, names
from tests.serve.mcp.test_trial import served, stored
from tests.support import ROOT, SCENARIOS, cli, write_scenario

pytestmark = pytest.mark.anyio
TALKS = gatekit.load_scenarios(SCENARIOS / "conversations")
MIXED = gatekit.load_scenarios(SCENARIOS / "conn-0912-both-met.yaml", SCENARIOS / "conn-3308-near-miss.yaml")


@asynccontextmanager
async def connected(scenarios, out, **options):
    with InteractiveRun(scenarios, Participants("mcp"), out, is_suite=True) as run:
        server = RunServer(run.sequence)
        async with Client(server.server, **options) as client:
            yield client, run.sequence
        server.close()


async def follow(client, steps):
    return [
        await (call(client, step.tool, **step.args) if step.tool else call(client, "trial_say", text=step.say))
        for step in steps
    ]


def by_name(trials):
    return {trial["scenario"]: trial for trial in trials}


async def test_a_client_that_leaves_in_every_trial_gives_the_run_that_call_lists_do(tmp_path):
    told = []
    for number in range(1, 5):
        async with connected(TALKS, tmp_path) as (client, sequence):
            steps = sequence.upcoming.reference
            opening = (await call(client, "trial_brief"))["result"]
            before = await follow(client, steps[:2])
        async with connected(TALKS, tmp_path) as (client, sequence):
            again = (await call(client, "trial_brief"))["result"]
            so_far = again.pop("so_far")
            assert (again, opening["trial"], opening["of"]) == (opening, number, 4)
            assert [each["reply"] for each in so_far if "tool" in each] == [
                reply for step, reply in zip(steps, before, strict=False) if step.tool
            ]
            told += [client.instructions, opening, so_far, await follow(client, steps[2:])]
            told.append(await call(client, "trial_finish"))
            assert told[-1]["left"] == 4 - number
    assert by_name(stored(tmp_path)) == by_name(gatekit.run(TALKS, "reference").trials)
    secrets = ["verdict", *(words for each in TALKS for words in (each.id, each.description.strip()))]
    assert [each for each in secrets if each in json.dumps(told)] == []
    async with connected(TALKS, tmp_path) as (client, _):
        assert (await call(client, "trial_brief"))["error"]["code"] == "run_over"
    assert result_of("grade", tmp_path)["summary"]["passed"] == 4
    assert json.loads((tmp_path / "summary.json").read_text())["passed"] == 4


async def test_no_late_call_reaches_the_next_trial(tmp_path):
    async with connected(MIXED, tmp_path) as (client, sequence):
        assert (await call(client, "trial_finish"))["error"]["code"] == "no_trial"
        steps = sequence.upcoming.max_steps
        await call(client, "trial_brief")
        replies = [await call(client, "list_cases") for _ in range(steps + 2)] + [await call(client, "trial_finish")]
    assert [each["error"]["code"] for each in replies[steps:]] == ["trial_over", "no_trial", "no_trial"]
    assert [trial["ended_by"] for trial in stored(tmp_path)] == ["max_steps"]
    assert not (tmp_path / "moves.jsonl").exists()


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_client_is_told_when_the_tools_change(tmp_path, mode):
    noticed = anyio.Event()

    async def hear(message):
        if message.method == "notifications/tools/list_changed":
            noticed.set()

    async with connected(MIXED, tmp_path, mode=mode, message_handler=hear) as (client, sequence):
        assert client.server_capabilities.tools.list_changed
        first = await names(client)
        await call(client, "trial_brief")
        with anyio.fail_after(30):
            if mode == "legacy":
                await call(client, "trial_finish")
                await noticed.wait()
            else:
                async with client.listen(tools_list_changed=True) as changes:
                    await call(client, "trial_finish")
                    await anext(aiter(changes))
        assert first != await names(client)
        assert (await names(client))[:-4] == [tool.name for tool in sequence.upcoming.agents_tools]


async def test_a_client_that_never_lists_again_can_still_pass(tmp_path):
    async with connected(MIXED, tmp_path) as (client, sequence):
        while scenario := sequence.upcoming:
            tools = [each["name"] for each in (await call(client, "trial_brief"))["result"]["tools"]]
            if "book_crew" not in tools:
                assert "another trial" in (await call(client, "book_crew"))["error"]["message"]
            for bad in ({}, {"tool": "get_case", "args": "x"}, {"tool": "get_case", "case_id": "x"}):
                assert (await call_any(client, bad))["error"]["code"] == "invalid_call"
            for step in scenario.reference:
                await call_any(client, {"tool": step.tool, "args": step.args})
            await call(client, "trial_finish")
    assert by_name(stored(tmp_path)) == by_name(gatekit.run(MIXED, "reference").trials)


async def call_any(client, args):
    return (await client.call_tool("trial_call", args)).structured_content


@pytest.mark.parametrize(
    ("args", "verdict"), [({"answer": "It must wait."}, "pass"), ({"text": "It must wait."}, "pass"), ({}, "fail")]
)
async def test_the_final_answer_is_graded(tmp_path, args, verdict):
    file = write_scenario(tmp_path, "conn-0912-one-of-two", expect={"reply_includes": ["must wait"]}, foils={})
    server, kept = served(*gatekit.load_scenarios(file))
    async with Client(server.server) as client:
        assert (await call(client, "trial_finish", answer=["no"]))["error"]["code"] == "invalid_call"
        await call(client, "trial_finish", **args)
    assert [trial["verdict"] for trial in kept] == [verdict]


async def test_a_trial_that_cannot_be_stored_stops_the_run_and_is_stored_at_the_next_start(tmp_path, monkeypatch):
    def full(_):
        raise OSError("No space left on device")

    with pytest.raises(OSError, match="No space"):  # noqa: PT012
        async with connected(MIXED, tmp_path) as (client, sequence):
            monkeypatch.setattr(sequence.results, "add", full)
            await call(client, "trial_brief")
            assert (await call(client, "trial_finish", answer="Done."))["error"]["code"] == "unavailable"
    async with connected(MIXED, tmp_path):
        assert [trial["messages"][-1]["text"] for trial in stored(tmp_path)] == ["Done."]


@pytest.mark.soak
async def test_over_stdio_the_same_command_goes_on_and_the_example_finishes_the_run(tmp_path, monkeypatch):
    async with launched(SCENARIOS / "conversations", cwd=tmp_path) as client:
        await call(client, "trial_brief")
        await call(client, "search_documents", query="easement")
    out = tmp_path / "runs" / "mcp-conversations"
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    command = [sys.executable, ROOT / "examples" / "mcp_client.py", SCENARIOS / "conversations", out]
    done = await anyio.run_process(command, stderr=subprocess.STDOUT)
    assert "Trial 4 of 4." in done.stdout.decode()
    assert [trial["trace"][0]["tool"] for trial in stored(out)] == ["search_documents", *["list_cases"] * 3]


async def test_over_stdio_a_client_that_only_lists_the_tools_plays_no_trial(tmp_path):
    async with launched(SCENARIOS / "conversations", cwd=tmp_path) as client:
        assert "trial_brief" in await names(client)
    assert stored(tmp_path / "runs" / "mcp-conversations") == []


async def test_a_trial_that_is_left_shows_as_unfinished_with_the_rule_that_it_broke_and_still_resumes(tmp_path):
    async with connected(TALKS[:1], tmp_path) as (client, _):
        await call(client, "trial_brief")
        assert (await call_any(client, {"tool": "book_crew", "args": {"case_id": "CONN-2741", "date": "2026-06-24"}}))[
            "ok"
        ]
    moves, broke = (tmp_path / "moves.jsonl").read_bytes(), "At step 1 (book_crew) the agent broke the rule gate"
    shown = [(tmp_path / name).read_text() for name in ("report.html", "junit.xml", "summary.json")]
    for text in (*shown, *(cli(command, tmp_path).stdout for command in ("report", "grade"))):
        assert ("unfinished" in text, broke in " ".join(text.split()), "not played" in text) == (True, True, False)
    assert (tmp_path / "moves.jsonl").read_bytes() == moves
    async with connected(TALKS[:1], tmp_path) as (client, _):
        assert len((await call(client, "trial_brief"))["result"]["so_far"]) == 1
        await call(client, "trial_finish")
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert (summary["graded"], summary["passed"], "unfinished" in summary) == (1, 0, False)
