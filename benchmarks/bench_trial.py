"""A trial of six calls, from reset to graded, against six tool calls in Inspect AI.

gatekit's side is `gatekit.run` on conn-3308-near-miss with its reference: a fresh world, six calls through the gate,
every grader, the tally and a copy of the trial for the caller. Inspect's side is its mock model calling a tool that
does nothing six times, with one scorer, and with sample logs, live logs, token counting and the display off. What it
costs Inspect to start an evaluation is left out. They take turns for 7 rounds, of 1,000 trials and 40 samples. Times
are medians of processor time, and the ratio is the median over the rounds.
"""

import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

import gatekit
from benchmarks.figures import HERE, Figure

ROUNDS, TRIALS, SAMPLES = 7, 1_000, 40


def measure(peers: Path) -> Iterator[Figure]:
    scenarios = gatekit.load_scenarios(HERE.parent / "scenarios" / "conn-3308-near-miss.yaml")
    assert len(gatekit.run(scenarios, "reference").trials[0]["trace"]) == 6
    ours, theirs = [], []
    command = [peers, HERE / "peer_trial.py"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer:
        assert peer.stdin is not None
        assert peer.stdout is not None
        for _ in range(ROUNDS):
            print(SAMPLES, file=peer.stdin, flush=True)
            theirs.append(float(peer.stdout.readline()))
            start = time.process_time()
            passed = gatekit.run(scenarios, "reference", k=TRIALS).summary["passed"]
            ours.append((time.process_time() - start) / TRIALS)
            assert passed == TRIALS
    yield Figure("A trial of six calls in gatekit, from reset to graded", 1e3 * statistics.median(ours), "ms")
    yield Figure("Six tool calls in Inspect AI, with its mock model", 1e3 * statistics.median(theirs), "ms")
    yield Figure("  times faster", statistics.median(b / a for a, b in zip(ours, theirs, strict=True)), at_least=50)
