import contextlib
import json
import os
import re
import socket
import subprocess
import sys

import anyio
import httpx
import pytest
from typer.testing import CliRunner

import gatekit
from gatekit.cli.main import app
from gatekit.model.problems import LoadError
from tests.live.office import WORKFLOW, Office
from tests.serve.mcp import clients
from tests.support import ROOT, cli


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *args: CliRunner().invoke(app, list(map(str, args)), catch_exceptions=False).stdout


@contextlib.contextmanager
def serving(folder):
    command = [sys.executable, "-m", "gatekit", "serve", WORKFLOW.path, "--port", "0", "--log", "text"]
    env = {**os.environ, "PYTHONPATH": str(ROOT)}
    with subprocess.Popen(command, cwd=folder, env=env, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://\S+", server.stderr.readline())[0]
        finally:
            server.terminate()
        assert (server.stderr.read(), server.wait(60)) == ("", 0)


def test_a_blocked_booking_gets_one_refusal_through_python_the_cli_http_and_mcp(run, tmp_path):
    booking, sam = {"case_id": "PA/2018/852", "date": "2099-07-01"}, ("--actor", "sam", "--role", "case_officer")
    secret = run("token", "make", WORKFLOW.path, *sam).strip()

    async def over_mcp():
        async with clients.launched(WORKFLOW.path, "--db", "gatekit.db", *sam, cwd=tmp_path) as client:
            return await clients.call(client, "book_crew", **booking)

    with gatekit.Engine(WORKFLOW, db="gatekit.db") as engine, serving(tmp_path) as url:
        assert url.startswith("http://127.0.0.1:")
        in_python = Office(engine).approved("PA/2018/852").sam.call("book_crew", **booking)
        by_command = cli(
            "call", WORKFLOW.path, "book_crew", "--args", json.dumps(booking), *sam, "--json", cwd=tmp_path
        )
        headers = {"Authorization": f"Bearer {secret}"}
        request = {"url": f"{url}api/v1/tools/book_crew", "json": booking, "headers": headers, "timeout": 60}
        over_http = httpx.post(**request, trust_env=False)
        assert in_python == json.loads(by_command.stdout) == over_http.json() == anyio.run(over_mcp)
        assert in_python["error"]["blocked_by"] == ["PA/2018/852:site_safety", "PA/2018/852:easement"]
        assert (by_command.returncode, over_http.status_code) == (1, 409)
        same = ("actor", "role", "tool", "args", "error", "changes", "violations")
        events = [{name: event[name] for name in same} for event in engine.journal()[2:]]
        assert events == [events[0]] * 4
        run("token", "revoke", secret)
        assert httpx.post(**request, trust_env=False).status_code == 401


def test_tokens_are_made_listed_and_revoked_and_never_stored(run, tmp_path):
    made = json.loads(run("token", "make", WORKFLOW.path, "--actor", "dana", "--role", "planning_officer", "--json"))
    secret = run("token", "make", "--actor", "sam", "--role", "case_officer").strip()
    run("token", "revoke", made["id"])
    kept = json.loads(run("token", "list", "--json"))
    assert [(each["actor"], bool(each["revoked"])) for each in kept] == [("dana", True), ("sam", False)]
    shown = run("token", "list")
    assert made["id"] in shown
    stored = b"".join(path.read_bytes() for path in tmp_path.iterdir()) + f"{shown}{kept}".encode()
    assert not any(each.encode() in stored for each in (secret, made["token"]))
    with pytest.raises(LoadError, match="no such token"):
        run("token", "revoke", "nothing")


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["token", "make", WORKFLOW.path, "--actor", "sam", "--role", "case_oficer"], "Did you mean 'case_officer'"),
        (["token", "make", WORKFLOW.path, "--actor", "sam ", "--role", "case_officer"], "is not a name"),
        (["token", "list"], "gatekit.db"),
        (["serve", WORKFLOW.path, "--proxy", "*"], "is not an IP address"),
        (["serve", WORKFLOW.path, "--host", ""], "blank"),
    ],
)
def test_bad_input_is_named_and_makes_no_database(run, tmp_path, args, cause):
    with pytest.raises(LoadError, match=cause):
        run(*args)
    assert not list(tmp_path.iterdir())


def test_a_port_that_is_taken_is_named(run):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(LoadError, match="already in use"):
        run("serve", WORKFLOW.path, "--port", taken.getsockname()[1])
