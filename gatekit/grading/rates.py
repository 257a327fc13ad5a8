"""The arithmetic of repeated trials: pass^k, pass@k, intervals and the sign test."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

_Z_95 = 1.959963984540054


@dataclass(slots=True)
class Count:
    passed: int = 0
    graded: int = 0

    def add(self, passed: bool) -> None:
        self.passed += passed
        self.graded += 1

    @classmethod
    def total(cls, counts: Iterable[Count]) -> Count:
        total = cls()
        for count in counts:
            total.passed += count.passed
            total.graded += count.graded
        return total

    @property
    def rate(self) -> float | None:
        return self.passed / self.graded if self.graded else None

    def opposite(self) -> Count:
        return Count(self.graded - self.passed, self.graded)

    def as_json(self) -> dict[str, Any]:
        return {"passed": self.passed, "graded": self.graded, "rate": self.rate}


def share(scenarios: Sequence[Count]) -> dict[str, Any]:
    """The scenarios' trials counted together, with their rate and its interval."""
    total = Count.total(scenarios)
    return {
        "trials": total.passed,
        "of": total.graded,
        "rate": total.rate,
        "interval": interval(total.rate, len(scenarios)),
    }


def pass_hat_k(scenarios: Iterable[Count], k: int) -> list[float | None]:
    """For j from 1 to k, the chance that j trials of a scenario all pass: the mean of C(passed, j) / C(graded, j).

    Only scenarios with j graded trials count. With none it is None: too few trials prove nothing.
    """
    sums, counted = [0.0] * k, [0] * k
    # Sorted, so that rounding does not depend on which trial finished first.
    for (passed, graded), alike in sorted(Counter((count.passed, count.graded) for count in scenarios).items()):
        chance = 1.0
        for j in range(min(k, graded)):
            chance = chance * max(passed - j, 0) / (graded - j)
            sums[j] += alike * chance
            counted[j] += alike
    return [total / number if number else None for total, number in zip(sums, counted, strict=True)]


def pass_at_k(scenarios: Iterable[Count], k: int) -> list[float | None]:
    """For j from 1 to k, the chance that at least one of j trials passes."""
    all_fail = pass_hat_k(map(Count.opposite, scenarios), k)
    return [None if chance is None else 1 - chance for chance in all_fail]


def interval(rate: float | None, scenarios: int) -> list[float] | None:
    """Wilson's 95% interval for a mean over scenarios.

    Trials of one scenario tend to agree, so the sample size is the number of scenarios. Each gives a
    value from 0 to 1, which varies no more than a coin with the same mean, so the interval errs wide.
    """
    if rate is None or not scenarios:
        return None
    pull = _Z_95**2 / scenarios
    centre = (rate + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    return [0.0 if rate == 0 else max(centre - reach, 0.0), 1.0 if rate == 1 else min(centre + reach, 1.0)]


def sign_test(better: int, worse: int) -> float:
    """How often tossing a coin for each changed scenario would split them at least this unevenly."""
    changed, ways, tail = better + worse, 1, 0
    for heads in range(min(better, worse) + 1):
        tail += ways
        ways = ways * (changed - heads) // (heads + 1)
    return min(1.0, 2 * tail / (1 << changed))
