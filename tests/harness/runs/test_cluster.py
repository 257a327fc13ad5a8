"""A real scheduler and real workers, each a process that starts in an empty folder and cannot import the agent."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import time

import pytest

from gatekit.harness.runs import cluster as gatekit_cluster
from tests.harness.loopback import BOTH_MET, Loopback, Says, reference
from tests.running import FOUR, ONE_OF_TWO, command, edit, result_of, stored_lines, write_agent
from tests.support import ROOT

distributed = pytest.importorskip("distributed")


class Cluster(contextlib.ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder

    def start(self, *args, **env):
        loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        process = subprocess.Popen(
            [sys.executable, "-m", "dask", *args, *loopback],
            cwd=self.folder,
            env={**os.environ, "PYTHONPATH": str(ROOT), **env},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.callback(process.wait)
        self.callback(process.kill)
        return process

    def start_scheduler(self):
        file = self.folder / "scheduler.json"
        self.scheduler = self.start("scheduler", "--port", "0", "--scheduler-file", str(file))
        deadline = time.monotonic() + 90
        while not (file.exists() and file.read_text().endswith("}")):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        self.address = json.loads(file.read_text())["address"]

    def start_worker(self, **env):
        return self.start("worker", self.address, "--nthreads", "2", "--no-nanny", "--local-directory", ".", **env)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as started:
        started.start_scheduler()
        started.start_worker(ON_A_WORKER="1")
        yield started


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])


def test_a_cluster_gives_the_results_of_a_local_run(cluster):
    run = ("run", *FOUR, "--agent", "careless", "-k", 5)
    assert result_of(*run, "--scheduler", cluster.address) == result_of(*run)


def test_a_calls_file_travels(cluster, tmp_path):
    (tmp_path / "calls.yaml").write_text("- {tool: list_cases}")
    run = ("run", ONE_OF_TWO, "--agent", "calls:calls.yaml")
    assert result_of(*run, "--scheduler", cluster.address) == result_of(*run)


def test_an_agents_modules_travel_and_a_worker_forgets_the_last_runs(cluster, tmp_path):
    (tmp_path / "travelling").mkdir()
    (tmp_path / "travelling" / "words.py").write_text("WORD = 'first'")
    source = "import os\nfrom travelling.words import WORD\nagent = lambda e: WORD + os.environ.get('ON_A_WORKER', '')"
    run = ("run", ONE_OF_TWO, "--agent", write_agent(tmp_path, source), "--scheduler", cluster.address)
    assert result_of(*run)["trials"][0]["messages"][-1]["text"] == "first1"
    edit(tmp_path / "travelling" / "words.py", "first", "the second")
    assert result_of(*run)["trials"][0]["messages"][-1]["text"] == "the second1"


def test_what_a_worker_lacks_is_named(cluster, tmp_path):
    source = "import os\nif 'ON_A_WORKER' in os.environ:\n    import not_installed\nagent = lambda episode: None"
    done = command("run", ONE_OF_TWO, "--agent", write_agent(tmp_path, source), "--scheduler", cluster.address)
    assert (done.status, "No module named 'not_installed'" in done.err) == (3, True), done.err


DIES_ON_ONE_WORKER = """
    import os, signal, time
    played = []
    def agent(episode):
        episode.call("add_case_note", case_id="CONN-0912", text=str(episode.seed))
        played.append(episode)
        if "DOOMED" in os.environ and len(played) == 3:
            open("died", "w").close()
            os.kill(os.getpid(), signal.SIGKILL)
        # The other worker holds back, or it would finish before the doomed one had started.
        while "ON_A_WORKER" in os.environ and not os.path.exists("died"):
            time.sleep(0.05)
"""


def test_a_worker_killed_on_the_way_loses_and_repeats_nothing(cluster, tmp_path):
    doomed = cluster.start_worker(DOOMED="1")
    with distributed.Client(cluster.address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=90)
    run = ("run", ONE_OF_TWO, "--agent", write_agent(tmp_path, DIES_ON_ONE_WORKER), "-k", 60)
    assert result_of(*run, "--scheduler", cluster.address, "--out", "out") == result_of(*run)
    assert (doomed.wait(10), len(stored_lines(tmp_path / "out"))) == (-signal.SIGKILL, 60)


def test_an_address_where_no_scheduler_answers_is_told_plainly(monkeypatch):
    monkeypatch.setattr(gatekit_cluster, "SECONDS_TO_CONNECT", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        done = command("run", ONE_OF_TWO, "--agent", "noop", "--scheduler", f"tcp://127.0.0.1:{ours.getsockname()[1]}")
    assert (done.status, "no Dask scheduler answered" in done.err) == (3, True), done.err


@pytest.mark.parametrize("address", ["", " ", "nonsense://127.0.0.1", "tcp://127.0.0.1:port"])
def test_what_is_no_address_is_bad_usage(address):
    done = command("run", ONE_OF_TWO, "--agent", "noop", "--scheduler", address)
    assert (done.status, "is not an address" in done.err) == (2, True), done.err


KILLS_THE_SCHEDULER = """
    import os, signal
    played = []
    def agent(episode):
        played.append(episode)
        if "SCHEDULER" in os.environ and len(played) == 30:
            os.kill(int(os.environ["SCHEDULER"]), signal.SIGKILL)
"""


@pytest.mark.soak
def test_a_run_outlives_its_cluster(tmp_path, monkeypatch):
    run = ("run", ONE_OF_TWO, "--agent", write_agent(tmp_path, KILLS_THE_SCHEDULER), "-k", 200)
    (tmp_path / "cluster").mkdir()
    with Cluster(tmp_path / "cluster") as own:
        own.start_scheduler()
        with monkeypatch.context() as impatient:
            impatient.setattr(gatekit_cluster, "SECONDS_WITHOUT_WORKERS", 1)
            done = command(*run, "--scheduler", own.address)
        assert (done.status, "has had no worker" in done.err) == (3, True), done.err
        own.start_worker(SCHEDULER=str(own.scheduler.pid))
        done = command(*run, "--scheduler", own.address, "--out", "out")
    assert (done.status, "was lost" in done.err, "--resume" in done.err) == (3, True, True), done.err
    assert 0 < len(stored_lines(tmp_path / "out")) < 200
    assert result_of(*run, "--out", "out", "--resume") == result_of(*run)


@pytest.mark.soak
def test_a_model_plays_on_a_cluster_into_a_run_folder(cluster, tmp_path):
    with Loopback() as server:
        server.will(Says(calls=reference(BOTH_MET)), Says("Booked."))
        model = ("--agent", "openai:agent", "--base-url", server.url)
        summary = result_of("run", BOTH_MET.path, *model, "--scheduler", cluster.address, "--out", "out")["summary"]
    assert (summary["passed"], summary["usage"]) == (1, {"input_tokens": 200, "output_tokens": 14})
    assert result_of("grade", "out")["summary"] == summary
