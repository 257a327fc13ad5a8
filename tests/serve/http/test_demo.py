import contextlib
import os
import re
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import httpx
import pytest
from typer.testing import CliRunner

import gatekit
from gatekit.cli.main import app
from gatekit.live.caseload.work import Kind
from gatekit.live.reader import Reader
from gatekit.serve.demo import caseload
from tests.serve.http.site import words
from tests.support import ROOT, shipped

WORKFLOW = shipped(caseload.WORKFLOW)
FEWER_CASES = "from gatekit.serve.demo import caseload as c; c.CASES = 5; from gatekit.cli.main import main; main()"


def test_each_link_signs_in_and_stopping_deletes_the_cases(tmp_path):
    command = [sys.executable, "-c", FEWER_CASES, "demo", "--board"]
    env = {**os.environ, "PYTHONPATH": str(ROOT), "TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, cwd=tmp_path, env=env, stdout=subprocess.PIPE, text=True) as server:
        try:
            links = re.findall(r"http://127\.0\.0\.1:\S+", "".join(server.stdout.readline() for _ in range(7)))
            for link, (actor, role) in zip(links, caseload.VISITORS.items(), strict=True):
                page = httpx.get(link, follow_redirects=True, trust_env=False, timeout=60)
                assert (page.url.path, page.url.query) == ("/", b"")
                assert f"{actor} · {role}" in words(page)
            for wrong in (link + "x", link.partition("?")[0]):
                refused = httpx.get(wrong, trust_env=False)
                assert (refused.status_code, refused.cookies) == (401, {})
            assert list(tmp_path.iterdir())
        finally:
            server.terminate()
        assert server.wait(60) == 0
    assert not list(tmp_path.iterdir())


def test_an_ordinary_server_takes_no_token_from_a_link(site):
    client = site.client()
    assert not client.get("/sign-in", params={"demo": site.secret("dana")}).cookies
    assert client.get("/").status_code == 401


def test_a_missing_extra_and_a_port_with_no_board_each_say_what_to_do(monkeypatch):
    assert "Add --board." in str(CliRunner().invoke(app, ["demo", "--port", "1"]).exception)
    monkeypatch.setattr("importlib.util.find_spec", lambda _: None)
    assert "pip install '.[serve]'" in str(CliRunner().invoke(app, ["demo", "--board"]).exception)


@pytest.mark.soak
@pytest.mark.parametrize("days", range(0, 365, 53))
def test_the_caseload_can_be_made_on_any_day_and_has_every_kind_of_work(days, tmp_path):
    now = datetime(2027, 1, 1, days % 24, tzinfo=UTC) + timedelta(days)
    caseload.seed(WORKFLOW, tmp_path / "a.db", now, caseload.CASES)
    with gatekit.Engine(WORKFLOW, db=tmp_path / "a.db") as engine:
        times = [datetime.fromisoformat(event["at"]) for event in engine.journal()]
    assert times == sorted(times)
    assert times[-1] == now
    with contextlib.closing(Reader(tmp_path / "a.db", clock=lambda: now)) as reader:
        assert {kind for role in WORKFLOW.roles for kind in reader.caseload.work_counts(role)} == set(Kind)
