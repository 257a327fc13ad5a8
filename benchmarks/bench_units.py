"""A site of 500 plots against one of 50: opening it, and deciding one plot once half are decided.

Each plot has a condition with a dated certificate that expires, and an action. The sizes take turns for 21 rounds, each
in a new engine in memory, and each figure is the median over the rounds of the ratio of processor times.
"""

import gc
import statistics
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

import gatekit
from benchmarks.figures import HERE, Figure

ROUNDS = 21


def seconds_for(plots: int) -> tuple[float, float]:
    engine = gatekit.Engine(gatekit.load_workflow(HERE / "site.yaml"), clock=lambda: datetime(2026, 6, 15, tzinfo=UTC))
    call = engine.actor("dana", role="officer").call
    call("open_case", case_id="warm-up", fields={"plots": ["0"]})
    gc.collect()
    start = time.process_time()
    assert call("open_case", case_id="S", fields={"plots": [str(plot) for plot in range(plots)]})["ok"]
    opening = time.process_time() - start
    for plot in range(plots):
        call("add_document", case_id="S", filename="c.txt", text=f"Certificate\nPlot: {plot}\nIssued: 2026-06-01")
    call("set_case", case_id="S", status="approved")
    deciding = []
    for plot in range(plots // 2 + 5):
        start = time.process_time()
        reply = call(
            "set_condition", condition_id=f"S:pipework:{plot}", status="satisfied", evidence=f"documents-{plot + 1}"
        )
        deciding.append(time.process_time() - start)
        assert reply["ok"]
    return opening, statistics.median(deciding[-5:])


def measure(peers: Path) -> Iterator[Figure]:
    rounds = [(seconds_for(500), seconds_for(50)) for _ in range(ROUNDS)]
    for n, job in enumerate(("Opening", "Deciding one plot of")):
        yield Figure(f"{job} 500 plots", statistics.median(large[n] for large, _ in rounds) * 1e3, "ms")
        yield Figure("  over 50", statistics.median(large[n] / small[n] for large, small in rounds), at_most=10)
