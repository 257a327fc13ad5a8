"""A case's life: open, approve, three attempts and two conditions satisfied, with cases and events kept.

Both sides load their model first; case_life.bpmn has SpiffWorkflow's two. They take turns on one core for 41 rounds
of 100 lives, each from empty, with the garbage collector on, and each tidies up between rounds. Times are medians of
processor time, and each ratio is the median over the rounds. Flatness compares rounds in an engine that already holds
100,000 approved cases with rounds in one that holds 100.
"""

import gc
import itertools
import os
import statistics
import subprocess
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import gatekit
from benchmarks.figures import HERE, Figure

ROUNDS, LIVES = 41, 100
_numbers = itertools.count()


class Office:
    def __init__(self, cases: int = 0) -> None:
        self.call = gatekit.Engine(gatekit.load_workflow(HERE / "case_life.yaml")).actor("dana", role="officer").call
        for _ in range(cases):
            case_id = f"CONN-{next(_numbers)}"
            self.call("open_case", case_id=case_id, fields={})
            self.call("set_case", case_id=case_id, status="approved")
        assert self.life() == [True, True, False, True, False, True, True]

    def life(self) -> list[bool]:
        call, case_id = self.call, f"CONN-{next(_numbers)}"
        install = f"{case_id}:install"
        return [
            call("open_case", case_id=case_id, fields={})["ok"],
            call("set_case", case_id=case_id, status="approved")["ok"],
            call("attempt_action", action_id=install)["ok"],
            call("set_condition", condition_id=f"{case_id}:site_safety", status="satisfied")["ok"],
            call("attempt_action", action_id=install)["ok"],
            call("set_condition", condition_id=f"{case_id}:easement", status="satisfied")["ok"],
            call("attempt_action", action_id=install)["ok"],
        ]

    def seconds_for(self, lives: int) -> float:
        start = time.process_time()
        for _ in range(lives):
            self.life()
        return time.process_time() - start


def use_one_core() -> None:
    if hasattr(os, "sched_setaffinity"):  # A peer inherits it. Two virtual cores can differ in speed.
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


def measure(peers: Path) -> Iterator[Figure]:
    use_one_core()
    seconds: dict[str, list[float]] = {"gatekit": [], "gateway": [], "join": []}
    command = [peers, HERE / "peer_case_life.py"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer:
        assert peer.stdin is not None
        assert peer.stdout is not None
        for _ in range(ROUNDS):
            for model in ("gateway", "join"):
                print(model, LIVES, file=peer.stdin, flush=True)
                seconds[model].append(float(peer.stdout.readline()))
            seconds["gatekit"].append(Office().seconds_for(LIVES))
            gc.collect()
    ours, gateway, join = seconds.values()
    yield _time("A case's life in gatekit", ours)
    yield _time("In SpiffWorkflow, where a gateway judges each attempt", gateway)
    yield Figure("  times faster", _ratio(gateway, ours), at_least=8)
    yield _time("In SpiffWorkflow, where a blocked attempt runs and keeps nothing", join)
    yield Figure("  times faster", _ratio(join, ours))

    crowded = Office(100_000)
    rounds = [(crowded.seconds_for(LIVES), Office(100).seconds_for(LIVES)) for _ in range(ROUNDS)]
    yield Figure("Cost among 100,000 cases, over that among 100", _ratio(*zip(*rounds, strict=True)), at_most=1.5)


def _time(name: str, rounds: Sequence[float]) -> Figure:
    return Figure(name, statistics.median(rounds) / LIVES * 1e6, "µs")


def _ratio(rounds: Sequence[float], others: Sequence[float]) -> float:
    return statistics.median(one / other for one, other in zip(rounds, others, strict=True))
