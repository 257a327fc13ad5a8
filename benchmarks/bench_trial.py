"""One suite in `gatekit run`, and in Inspect AI through gatekit's adapter, with logs kept on both sides.

The suite is scenarios/water-main, and the agent is `careless`, which needs no model and fails some trials. Both sides
load the suite, play it and grade it with the same code of gatekit's, so the difference is what each harness adds.

gatekit's side is `gatekit run --out`. It writes the inputs, every trial, a summary, JUnit XML and an HTML report.

Inspect's side is `inspect_ai.eval` of `gatekit/scenarios` with the solver `gatekit/baseline`. There is no model loop.
It scores the verdict and each dimension, and writes a log of every sample, with its messages, its events, its trial and
its scenario. It is set up for speed: no display, control server or live log, and the log is not read back. Writing
the log only once, writing it as JSON, and running 1 or 100 samples at a time were tried, and none was quicker.

Each side is a whole process, imports included. They take turns for 3 rounds, with 1 epoch and with 6, and each time is
the best of the three. The cost of a further trial is the difference between those two times, over the trials that
were added. The logs of each round's longer runs are then read back, untimed. Every trial must have the same calls, with
the same arguments, and the same verdict on both sides. There is no target.
"""

import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import HERE, Figure, compile_gatekit, timed

SUITE, AGENT = HERE.parent / "scenarios" / "water-main", "careless"
ROUNDS, EPOCHS = 3, 6


def run_gatekit(folder: Path, epochs: int) -> float:
    flags = ["--agent", AGENT, "-k", epochs, "--out", folder]
    return timed(sys.executable, "-m", "gatekit", "run", SUITE, *flags).seconds


def run_inspect(peers: Path, folder: Path, epochs: int) -> float:
    return timed(peers, "-m", "benchmarks.peer_trial", "run", folder, SUITE, AGENT, epochs).seconds


def outcomes(lines: str) -> dict[tuple[str, int], tuple[str, list]]:
    return {
        (trial["scenario"], trial["trial"]): (
            trial["verdict"],
            [(each["tool"], each["args"]) for each in trial["trace"]],
        )
        for trial in map(json.loads, lines.splitlines())
    }


def measure(peers: Path) -> Iterator[Figure]:
    compile_gatekit()
    rounds = []
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as scratch:
            a, b, run, log = (Path(scratch, name) for name in ("a", "b", "run", "log"))
            short = run_gatekit(a, 1), run_inspect(peers, b, 1)
            rounds.append((*short, run_gatekit(run, EPOCHS), run_inspect(peers, log, EPOCHS)))
            played = outcomes((run / "trials.jsonl").read_text(encoding="utf-8"))
            if played != outcomes(timed(peers, "-m", "benchmarks.peer_trial", "read", log).output):
                raise RuntimeError("the two sides did not make the same calls and reach the same verdicts")
            assert {verdict for verdict, _ in played.values()} == {"pass", "fail"}
    our_short, their_short, ours, theirs = map(min, zip(*rounds, strict=True))
    yield Figure(f"gatekit run --out, {len(played)} trials", ours, "s")
    yield Figure("Inspect AI through the adapter, the same trials", theirs, "s")
    yield Figure("  times faster", theirs / ours)
    added = len(played) - len(played) // EPOCHS
    yield Figure("A further trial in gatekit", 1e3 * (ours - our_short) / added, "ms")
    yield Figure("A further trial in Inspect AI", 1e3 * (theirs - their_short) / added, "ms")
    yield Figure("  times faster", (theirs - their_short) / (ours - our_short))
