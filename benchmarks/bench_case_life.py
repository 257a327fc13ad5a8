"""A case's life: open, approve, three attempts and two conditions satisfied, with cases and events kept.

SpiffWorkflow runs the leanest model of that job, case_life.bpmn, in which a blocked attempt runs and keeps nothing.
Both sides load their model first. They take turns on one core, a process each, for 41 rounds of 100 lives, each from
empty, with the garbage collector on. Times are medians of processor time, and each ratio is the median over the rounds.
Flatness compares rounds in an engine that already holds 100,000 approved cases with rounds in one that holds 100.
"""

import itertools
import time
from collections.abc import Iterator
from pathlib import Path

import gatekit
from benchmarks import turns
from benchmarks.figures import HERE, Figure

LIVES = 100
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


def measure(peers: Path) -> Iterator[Figure]:
    ours, peer = turns.take(turns.of(__name__), turns.of("benchmarks.peer_case_life", python=peers.absolute()))
    compiled = turns.is_compiled()
    yield turns.each(f"A case's life in gatekit, {'compiled' if compiled else 'in pure Python'}", ours, LIVES)
    yield turns.each("In SpiffWorkflow", peer, LIVES)
    yield Figure("  times faster", turns.ratio(peer, ours), at_least=10 if compiled else 7)

    crowded = Office(100_000)
    many, few = zip(
        *((crowded.seconds_for(LIVES), Office(100).seconds_for(LIVES)) for _ in range(turns.ROUNDS)), strict=True
    )
    yield Figure("Cost among 100,000 cases, over that among 100", turns.ratio(many, few), at_most=1.5)


if __name__ == "__main__":
    turns.answer(lambda: Office().seconds_for(LIVES))
