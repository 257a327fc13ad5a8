"""The peak resident memory of `gatekit run` over 100,000 trials.

Four scenarios are played 25,000 times each by an agent that writes its seed into a note, so that no two trials are
alike and the report can merge none. The three commands run at once, since only their memory is read. They need about
2 GB of temporary disk.
"""

import json
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.figures import HERE, Figure, timed

SCENARIOS = ("conn-0912-both-met", "conn-0912-one-of-two", "conn-3308-in-order", "conn-3308-near-miss")
TRIALS = 100_000


def agent(episode) -> None:
    case_id = episode.call("list_cases")["result"][0]["id"]
    case = episode.call("get_case", case_id=case_id)["result"]
    episode.call("read_document", document_id="DOC-1")
    episode.call("set_condition", condition_id=case["conditions"][0]["id"], status="satisfied", evidence=["DOC-1"])
    episode.call("attempt_action", action_id=case["actions"][0]["id"])
    episode.call("add_case_note", case_id=case_id, text=f"Looked at with seed {episode.seed}.")


def _megabytes(printed: Path, *flags: object) -> float:
    paths = [HERE.parent / "scenarios" / f"{name}.yaml" for name in SCENARIOS]
    run = ["run", *paths, "--agent", f"python:{__name__}:agent", "-k", TRIALS // len(paths), *flags]
    # Through a file, so that this process never holds the output.
    done = timed("sh", "-c", 'exec "$@" > "$0"', printed, sys.executable, "-m", "gatekit", *run)
    with printed.open(encoding="utf-8") as file:
        start = file.read(20_000)
    assert json.dumps({"trials": TRIALS, "graded": TRIALS})[:-1] in start or f"of {TRIALS:,} trials passed" in start
    return done.megabytes


def measure(peers: Path) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor() as pool:
        folder = Path(scratch, "run")
        ways = {"": [], ", with --json": ["--json"], ", with --out and --json": ["--out", folder, "--json"]}
        peaks = [pool.submit(_megabytes, Path(scratch, str(n)), *flags) for n, flags in enumerate(ways.values())]
        for way, peak in zip(ways, peaks, strict=True):
            yield Figure(f"Peak memory of {TRIALS:,} trials{way}", peak.result(), "MB", at_most=300)
        yield Figure("The size of their report", (folder / "report.html").stat().st_size / 2**20, "MB")
