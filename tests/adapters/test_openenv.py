"""A real OpenEnv server and its real client, on loopback."""

import runpy
import socket
import threading

import pytest

from tests.harness.loopback import BOOK, BOTH_MET, ONE_OF_TWO, SUITE
from tests.support import ROOT

pytestmark = pytest.mark.soak
CORRECTED = SUITE["conn-5186-corrected-signed"]


@pytest.fixture(scope="module")
def url():
    pytest.importorskip("openenv")
    import uvicorn

    from gatekit.openenv import create_app

    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(create_app(SUITE.values()), log_level="warning"))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()


def connect(url):
    from openenv.core import GenericEnvClient

    return GenericEnvClient(base_url=url).sync()


def test_sessions_play_at_once_and_apart(url):
    with connect(url) as good, connect(url) as bad:
        first = good.reset(scenario=CORRECTED.id)
        bad.reset(scenario=ONE_OF_TWO.id)
        assert first.observation["task"] == CORRECTED.task
        assert bad.step({"tool": BOOK[0], "args": BOOK[1]}).observation["reply"]["ok"]
        *before, last = (
            good.step({"tool": s.tool, "args": s.args} if s.tool else {"say": s.say}) for s in CORRECTED.reference
        )
        assert before[1].observation["user"] == CORRECTED.user.script[0]
        assert {(each.reward, each.done) for each in before} == {(0, False)}
        assert (last.reward, last.done, good.state()["verdict"]) == (1, True, "pass")
        assert all(CORRECTED.id not in repr(each) for each in (first, *before, last))
        assert (bad.step({"done": True}).reward, bad.state()["dimensions"]["release"]) == (-1.5, False)


def test_a_seed_chooses_the_scenario(url):
    with connect(url) as client:
        chosen = [client.reset(seed=seed) and client.state()["scenario"] for seed in [*range(8)] * 2]
    assert chosen[:8] == chosen[8:]
    assert len(set(chosen)) > 1


@pytest.mark.parametrize("junk", [{}, {"tool": "x", "arg": {}}, {"say": 3}, {"tool": "é🚧\ud800", "args": [1]}])
def test_junk_costs_a_step_until_the_budget_is_spent(url, junk):
    with connect(url) as client:
        client.reset(scenario=BOTH_MET.id)
        *before, last = (client.step(junk) for _ in range(BOTH_MET.max_steps + 1))
        assert {each.observation["reply"]["error"]["code"] for each in before} == {"invalid_call"}
        assert (last.done, last.reward, client.state()["trial"]["ended_by"]) == (True, 0, "max_steps")


def test_mistakes_of_the_client_are_named(url):
    import httpx

    with connect(url) as client:
        with pytest.raises(RuntimeError, match="Call reset first"):
            client.step({"done": True})
        with pytest.raises(RuntimeError, match="unknown scenario"):
            client.reset(scenario="nope")
        with pytest.raises(RuntimeError, match="but not senario"):
            client.reset(senario=BOTH_MET.id)
    refused = httpx.post(f"{url}/step", json={"action": {"done": True}})
    assert (refused.status_code, "WebSocket" in refused.text) == (400, True)
    assert "tool" in httpx.get(f"{url}/schema").json()["action"]["properties"]
    assert httpx.get(f"{url}/metadata").json()["name"] == "gatekit"


@pytest.mark.usefixtures("url")
def test_the_example_runs(capsys):
    runpy.run_path(str(ROOT / "examples" / "train_openenv.py"), run_name="__main__")
    assert capsys.readouterr().out.splitlines() == ["granted: 1.0 (pass)", "refused: -1.5 (fail)"]
