"""Real processes on one database. Each is forked, which is quick, and shows that forking is safe."""

import multiprocessing
import os
import random
import signal
import time

import pytest

import gatekit
from gatekit.live.verify import verify
from tests.live.office import FIELDS, WORKFLOW, Office, code, ok

FORK = multiprocessing.get_context("fork")


def race(*runners):
    """Each runner's result. They all start from one barrier."""
    barrier, results = FORK.Barrier(len(runners)), FORK.Queue()

    def run(number, runner):
        barrier.wait(60)
        try:
            results.put((number, runner()))
        except Exception as error:
            results.put((number, repr(error)))

    processes = [FORK.Process(target=run, args=each) for each in enumerate(runners)]
    for process in processes:
        process.start()
    found = dict(results.get(timeout=100) for _ in runners)
    for process in processes:
        process.join()
    return [found[number] for number in range(len(runners))]


def test_eight_processes_race_to_release_and_one_wins(db, start):
    office = start(db).ready()
    codes = race(*[lambda: code(start(db).sam.call("attempt_action", action_id="CONN-1:install"))] * 8)
    assert sorted(codes, key=str) == [None] + ["bad_transition"] * 7
    assert office.statuses()["install"] == "released"
    assert verify(db)["ok"]


def test_eight_processes_race_for_the_last_crew_and_one_wins(db, start):
    office = start(db)
    for number in range(8):
        office.ready(f"CONN-{number}")
    assert [code(office.book()) for _ in range(2)] == [None, None]
    # These use the engine that they inherit, with the count of two in its cache.
    codes = race(*[lambda n=n: code(office.book(f"CONN-{n}")) for n in range(8)])
    assert sorted(codes, key=str) == [None] + ["failed_check"] * 7
    assert verify(db)["ok"]


def test_eight_processes_repeat_one_key_and_the_work_runs_once(db, start, tmp_path):
    def work(**_):
        with (tmp_path / "work").open("a") as done:
            done.write("booked\n")

    office = start(db).ready()
    office.engine.bind("book_crew", work)
    codes = race(*[lambda: code(office.book(key="k"))] * 8)
    assert None in codes
    assert set(codes) <= {None, "unfinished"}
    assert (tmp_path / "work").read_text() == "booked\n"


def test_eight_processes_race_to_make_the_database(db, start):
    codes = race(*[lambda: code(start(db).dana.call("open_case", case_id="CONN-1", fields=FIELDS))] * 8)
    assert sorted(codes, key=str) == [None] + ["invalid_call"] * 7
    assert verify(db)["events"] == 8


@pytest.mark.parametrize("rounds", [12, pytest.param(200, marks=pytest.mark.soak)])
def test_a_release_never_lands_after_a_reopening(db, start, rounds):
    office, cases, together = start(db), [f"CONN-{n}" for n in range(rounds)], FORK.Barrier(2)
    for case in cases:
        office.ready(case)

    def each_case(seed, call):
        rng = random.Random(seed)
        for case in cases:
            together.wait(60)
            time.sleep(rng.random() / 500)
            call(case)

    assert race(
        lambda: each_case(1, lambda c: office.sam.call("attempt_action", action_id=f"{c}:install")),
        lambda: each_case(
            2, lambda c: ok(office.dana.call("set_condition", condition_id=f"{c}:easement", status="open"))
        ),
    ) == [None, None]
    events = office.engine.journal()
    releases = {e["args"]["action_id"]: e for e in events if e["tool"] == "attempt_action"}
    reopened = {e["args"]["condition_id"]: e["seq"] for e in events if e["args"].get("status") == "open"}
    for case in cases:
        release = releases[f"{case}:install"]
        assert release["ok"] == (release["seq"] < reopened[f"{case}:easement"])
        assert office.statuses(case)["install"] == ("halted" if release["ok"] else "blocked")
    assert verify(db)["ok"]


def test_a_child_loses_nothing_when_its_parent_closes_the_database(db, start):
    parent, connected, closed = start(db).approved(), FORK.Event(), FORK.Event()

    def child():
        office = start(db).approved("CONN-2")
        connected.set()
        closed.wait(60)
        office.approved("CONN-3")

    process = FORK.Process(target=child)
    process.start()
    connected.wait(60)
    parent.engine.close()
    closed.set()
    process.join()
    assert len(ok(start(db).sam.call("list_cases"))) == 3


def work_until_killed(db, run, acknowledge, done):
    """Opens, clears and books one case after another, and tells the parent each key whose call has returned."""
    office = Office(gatekit.Engine(WORKFLOW, db=db))
    office.engine.bind("add_case_note", lambda text, **_: os.write(done, f"{text}\n".encode()))
    for number in range(10**6):
        case = f"CONN-{run}-{number}"
        calls = [
            ("open_case", {"case_id": case, "fields": FIELDS}),
            ("set_case", {"case_id": case, "status": "approved"}),
            ("set_condition", {"condition_id": f"{case}:easement", "status": "waived", "note": "Ours."}),
            ("add_case_note", {"case_id": case, "text": f"{case}/add_case_note"}),
        ]
        for tool, args in calls:
            ok(office.dana.call_once(f"{case}/{tool}", tool, **args))
            os.write(acknowledge, f"{case}/{tool}\n".encode())


@pytest.mark.parametrize("kills", [5, pytest.param(200, marks=pytest.mark.soak)])
def test_kill_9_loses_no_acknowledged_call_and_half_applies_none(db, start, tmp_path, kills):
    rng, acknowledged = random.Random(kills), []
    with (tmp_path / "done").open("ab") as done:
        for run in range(kills):
            hear, tell = os.pipe()
            process = FORK.Process(target=work_until_killed, args=(db, run, tell, done.fileno()))
            process.start()
            os.close(tell)
            with os.fdopen(hear) as heard:
                # One in five is killed as it starts up, which is when it makes or recovers the database.
                first = heard.readline() if run % 5 else ""
                time.sleep(rng.random() * 0.03)
                process.kill()
                process.join()
                acknowledged += (first + heard.read()).split()
            assert process.exitcode == -signal.SIGKILL
    office = start(db)
    events = {event["key"]: event for event in office.engine.journal() if "key" in event}
    assert len(acknowledged) >= kills // 2
    assert set(acknowledged) <= events.keys()
    assert len(events) - len(acknowledged) <= kills
    assert verify(db)["problems"] == []
    # Work ran at most once and only after its event, and whatever may not have run shows as unfinished.
    worked = (tmp_path / "done").read_text().split()
    bound = {key for key, event in events.items() if "bound" in event}
    assert len(worked) == len(set(worked))
    assert bound - {event["key"] for event in office.engine.unfinished()} <= set(worked) <= bound
