"""Start-up: whole processes, with bytecode compiled as an install leaves it.

The commands take turns for 15 rounds with a process that only imports the four packages that `validate` needs.
Times are medians of wall time, and each ratio is the median over the rounds.
"""

import statistics
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import HERE, Figure, compile_gatekit, timed

ROUNDS = 15


def measure(peers: Path) -> Iterator[Figure]:
    compile_gatekit()
    commands = [
        ("-c", "import pydantic, transitions, typer, yaml"),
        ("-m", "gatekit", "validate", HERE.parent / "workflows" / "new-connection.yaml"),
        ("-m", "gatekit", "--help"),
    ]
    rounds = [[timed(sys.executable, *words).seconds for words in commands] for _ in range(ROUNDS)]
    for n, name in enumerate(("Importing pydantic, transitions, typer and yaml", "gatekit validate", "gatekit --help")):
        yield Figure(name, 1e3 * statistics.median(times[n] for times in rounds), "ms")
    yield Figure("validate, over the imports", statistics.median(t[1] / t[0] for t in rounds), at_most=1.3)
