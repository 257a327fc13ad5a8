"""Live cases over MCP, in front of a server that has no gate."""

import contextlib
import json
import shlex
import sys

import anyio
import pytest
from mcp import Client

from gatekit import Engine, LoadError
from gatekit.cli.mcp import mcp
from gatekit.serve.mcp.gateway import KEY, Gateway
from gatekit.serve.mcp.upstream import Upstream, started
from tests.core.estate import Estate
from tests.live.office import WORKFLOW, Office, code
from tests.serve.http import papers
from tests.serve.mcp import crews, garbled
from tests.serve.mcp.clients import call, launched, names
from tests.support import SCENARIOS, WORKFLOWS, Clock, data_of, workflow_from

pytestmark = pytest.mark.anyio
FILE = WORKFLOWS / "new-connection.yaml"
BOOKING = {"case_id": "CONN-1", "date": "2089-07-01"}


def cleared(office, case_id="CONN-1"):
    """Under a workflow that lets both conditions be waived, so that no date can expire."""
    office.approved(case_id)
    for kind in ("site_safety", "easement"):
        assert office.dana.call("set_condition", condition_id=f"{case_id}:{kind}", status="waived", note="Ours.")["ok"]
    return office


def waivable():
    data = data_of(FILE)
    data["conditions"]["site_safety"]["waived_by"] = ["planning_officer"]
    return data


@contextlib.asynccontextmanager
async def gateway(read_only=(), data=None, timeout=None):
    workflow, reached = workflow_from(data or waivable()), []
    office = Office(Engine(workflow, clock=Clock()))
    async with Client(crews.crews(reached.append), read_timeout_seconds=timeout) as theirs:
        made = Gateway(workflow, office.engine, "bot", "case_officer", await Upstream.of(theirs), read_only)
        async with Client(made.server) as client:
            yield client, office, reached


async def test_a_blocked_booking_gets_pythons_refusal_and_never_reaches_the_upstream():
    async with gateway() as (client, office, reached):
        expected = office.approved().book(**BOOKING)
        assert code(expected) == "blocked"
        assert await call(client, "book_crew", **BOOKING) == expected
        assert reached == []


async def test_an_open_gate_forwards_what_it_judged_once_for_a_key_and_journals_the_result():
    async with gateway() as (client, office, reached):
        cleared(office)
        first, again = [await call(client, "book_crew", {KEY: "k"}, case_id="CONN-1", date="1 July 2089") for _ in "12"]
        assert first == again
        assert (first["result"], first["recorded"]["status"]) == ({"crew": "North"}, "booked")
        assert reached == [["book_crew", "CONN-1", "2089-07-01"]]
        started, outcome = office.engine.journal()[-2:]
        assert (started["actor"], started["role"], outcome["result"]) == ("bot", "case_officer", {"crew": "North"})
        assert code(await call(client, "book_crew", {KEY: 7}, **BOOKING)) == "invalid_call"


async def test_an_undeclared_tool_is_hidden_refused_and_journalled_unless_named_read_only():
    async with gateway(["weather"]) as (client, office, reached):
        cleared(office)
        offered = await names(client)
        assert {"book_crew", "weather", "get_case"} <= set(offered)
        assert not {"dispatch_now", "open_case"} & set(offered)
        assert code(await call(client, "dispatch_now", case_id="CONN-1")) == "invalid_call"
        assert office.engine.journal()[-1]["tool"] == "dispatch_now"
        assert (await call(client, "get_case", case_id="CONN-1"))["result"]["status"] == "approved"
        assert (await client.call_tool("weather", {"date": "Monday"})).content[0].text == "Dry on Monday."
        assert reached == []
    async with gateway() as (client, _, _):
        assert code(await call(client, "weather", date="Monday")) == "invalid_call"


async def test_a_client_cannot_choose_its_role_or_slip_an_argument_past_the_gate():
    async with gateway() as (client, office, reached):
        cleared(office)
        assert code(await call(client, "set_case", case_id="CONN-1", status="closed")) == "not_allowed"
        for extra in ("role", "actor", "force", "key", "self"):
            assert code(await call(client, "book_crew", **BOOKING, **{extra: "planning_officer"})) == "invalid_call"
        assert reached == []


async def test_the_upstreams_failure_is_journalled_and_its_silence_is_left_unfinished():
    async with gateway(timeout=0.1) as (client, office, _):
        cleared(office)
        failure = await call(client, "book_crew", case_id="CONN-1", date=crews.FULL)
        assert (code(failure), office.engine.unfinished()) == ("work_failed", [])
        assert "The depot is shut." in failure["error"]["message"]
        assert code(await call(client, "book_crew", case_id="CONN-1", date=crews.SLOW)) == "unfinished"
        assert [event["args"]["date"] for event in office.engine.unfinished()] == [crews.SLOW]


async def test_an_answer_that_cannot_be_read_leaves_the_work_unfinished():
    workflow = workflow_from(waivable())
    office = cleared(Office(Engine(workflow, clock=Clock())))
    async with started(shlex.join([sys.executable, garbled.__file__]), timeout=2) as upstream:
        made = Gateway(workflow, office.engine, "bot", "case_officer", upstream, ["weather"])
        async with Client(made.server) as client:
            for date in garbled.ANSWERS:
                reply = await call(client, "book_crew", case_id="CONN-1", date=date)
                assert (code(reply), reply["recorded"]["date"]) == ("unfinished", date), reply
            assert code(await call(client, "book_crew", case_id="CONN-1", date=garbled.REFUSED)) == "work_failed"
            assert code(await call(client, "weather", date="2090-01-01")) == "unavailable"
    assert [event["args"]["date"] for event in office.engine.unfinished()] == list(garbled.ANSWERS)


async def test_under_a_shut_gate_only_a_cancellation_is_forwarded():
    async with gateway() as (client, office, reached):
        cleared(office)
        booking = {"booking_id": (await call(client, "book_crew", **BOOKING))["recorded"]["id"]}
        assert office.dana.call("set_condition", condition_id="CONN-1:easement", status="open")["ok"]
        assert code(await call(client, "cancel_booking", **booking)) is None
        assert code(await call(client, "move_booking", **booking, date="2089-07-02")) == "blocked"
        assert [each[0] for each in reached] == ["book_crew", "cancel_booking"]


async def test_work_is_seen_through_when_the_client_gives_up():
    async with gateway() as (client, office, reached):
        cleared(office)
        async with anyio.create_task_group() as group:
            group.start_soon(lambda: call(client, "book_crew", case_id="CONN-1", date=crews.SLOW))
            while not reached:
                await anyio.sleep(0.01)
            group.cancel_scope.cancel()
        with anyio.fail_after(10):
            while office.engine.unfinished():
                await anyio.sleep(0.01)
        assert office.engine.journal()[-1]["result"] == {"crew": "North"}


async def test_a_set_up_that_would_go_round_the_gate_or_fail_behind_it_is_refused():
    data = waivable()
    data["tools"]["dispatch_now"] = {**data["tools"]["cancel_booking"]}
    async with Client(crews.crews(print)) as theirs:
        workflow, upstream = workflow_from(data), await Upstream.of(theirs)
    with pytest.raises(LoadError) as raised:
        Gateway(workflow, Engine(workflow), "bot", "case_officer", upstream, ["book_crew", "wether"])
    assert str(raised.value).splitlines() == [
        "workflow.yaml: the upstream dispatch_now requires case_id, and the workflow's does not. "
        "Declare the same parameters.",
        "--read-only: book_crew is the workflow's, so it cannot go round the gate",
        "--read-only: unknown upstream tool 'wether'. Did you mean 'weather'?",
    ]
    assert Gateway(WORKFLOW, Engine(WORKFLOW), "bot", "case_officer", upstream, ["weather"]).routes() == [
        "Gated, then forwarded: book_crew, move_booking and cancel_booking.",
        "Gated and recorded, but NOT forwarded, as the upstream server lacks them: list_bookings.",
        "Passed ungated, as read-only: weather.",
        "Hidden: dispatch_now and get_case.",
    ]


async def test_the_real_command_in_front_of_a_real_server_that_dies(tmp_path):
    (file := tmp_path / "workflow.json").write_text(json.dumps(data := waivable()))
    reached, db = tmp_path / "reached it.jsonl", tmp_path / "cases.db"
    upstream = shlex.join([sys.executable, crews.__file__, str(reached)])
    flags = ("--db", db, "--actor", "bot", "--role", "case_officer", "--upstream", upstream)
    with Engine(workflow_from(data), db=db) as engine:
        office = cleared(Office(engine)).approved("CONN-2")
        async with launched(file, *flags, cwd=tmp_path) as client:
            blocked = BOOKING | {"case_id": "CONN-2"}
            assert await call(client, "book_crew", **blocked) == office.book(**blocked)
            dates = (BOOKING["date"], crews.FATAL, BOOKING["date"])
            for _ in ("at first", "when they are repeated, with the upstream dead"):
                replies = [
                    await call(client, "book_crew", {KEY: str(number)}, case_id="CONN-1", date=date)
                    for number, date in enumerate(dates)
                ]
                assert list(map(code, replies)) == [None, "unfinished", "unavailable"]
            assert len((await call(client, "list_bookings", case_id="CONN-1"))["result"]) == 2
        assert [json.loads(line)[2] for line in reached.read_text().splitlines()] == list(dates[:2])
        assert len(engine.unfinished()) == 1


WHO = {"actor": "bot", "role": "case_officer"}


@pytest.mark.parametrize(
    ("path", "flags", "said"),
    [
        (FILE, {}, "needs --actor and --role"),
        (FILE, WHO | {"role": "case_oficer"}, "Did you mean 'case_officer'"),
        (FILE, WHO | {"http": True}, "only a scenario takes --http"),
        (FILE, WHO | {"read_only": ["weather"]}, "there is no upstream server"),
        (FILE, WHO | {"upstream": " "}, "the command is blank"),
        (FILE, WHO | {"upstream": "./no-such-program"}, "did not start as an MCP server"),
        (FILE, WHO | {"upstream": shlex.join([sys.executable, "-c", "print('Hello')"])}, "did not start as an MCP"),
        (SCENARIOS / "conn-0912-both-met.yaml", WHO, "only a workflow takes --actor and --role"),
    ],
)
def test_bad_flags_are_refused_with_their_cause(tmp_path, monkeypatch, path, flags, said):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(LoadError, match=said):
        mcp(path, **flags)


async def test_clocks_and_units_reach_a_client():
    estate = Estate().open("LATE", received="2026-11-02")
    async with Client(Gateway(estate.engine._workflow, estate.engine, "bot", "chief").server) as client:
        assert {"set_clock", "drop_unit"} <= set(await names(client))
        assert (await call(client, "open_case", case_id="NEW", fields={"plots": ["1", "2"]}))["ok"]
        assert [case["id"] for case in (await call(client, "list_cases", overdue=True))["result"]] == ["LATE"]
        assert (await call(client, "set_clock", subject_id="LATE", clock="quote", due="2027-03-01", note="Agreed."))[
            "ok"
        ]
        assert [case["id"] for case in (await call(client, "list_cases", due=30))["result"]] == ["NEW"]


async def test_a_role_is_offered_its_tools_for_documents_and_can_use_them():
    workflow = papers.workflow()
    office = Office(Engine(workflow, clock=Clock())).approved()
    letter = office.sam.call("add_document", filename="letter.txt", text="All was well.")["result"]["id"]
    async with Client(Gateway(workflow, office.engine, "kim", "case_officer").server) as kim:
        assert {"attest", "move_document", "withdraw_document"} - set(await names(kim)) == {"withdraw_document"}
        assert (await call(kim, "move_document", document_id=letter, case_id="CONN-1"))["ok"]
        reply = await call(kim, "attest", document_id=letter, kind="safety_certificate", facts=papers.FACTS)
    assert (reply["result"]["attested"]["by"], reply["result"]["attested"]["facts"]) == ("kim", papers.FACTS)
