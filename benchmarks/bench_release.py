"""The life of bench_case_life now, against the same life in the first release.

Each version runs in a process of its own, with the same Python and libraries. They take turns on one core for 41 rounds
of 100 lives, each from empty. The figure is the median over the rounds of the ratio of processor times.
"""

from collections.abc import Iterator
from pathlib import Path

from benchmarks import bench_case_life, turns
from benchmarks.figures import Figure


def measure(peers: Path) -> Iterator[Figure]:
    with turns.first_release() as release:
        now, then = turns.take(turns.of(bench_case_life.__name__), turns.of(bench_case_life.__name__, source=release))
    yield turns.each("A case's life now", now, bench_case_life.LIVES)
    yield turns.each(f"At commit {turns.RELEASE}", then, bench_case_life.LIVES)
    yield Figure("  now over then", turns.ratio(now, then), at_most=1.3)
