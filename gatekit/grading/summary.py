"""Rates over many trials, kept as counts so that a run need not hold its trials."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import comb
from typing import Any

from gatekit.grading.records import DIMENSIONS, GradedTrial


@dataclass(slots=True)
class Count:
    passed: int = 0
    graded: int = 0

    def add(self, passed: bool) -> None:
        self.passed += passed
        self.graded += 1

    def as_json(self) -> dict[str, Any]:
        return {"passed": self.passed, "graded": self.graded, "rate": self.passed / self.graded}


def pass_hat_k(scenarios: Iterable[Count], k: int) -> float | None:
    """The chance that k trials of a scenario all pass, averaged over those with k graded trials.

    None if there is no such scenario: too few trials prove nothing.
    """
    chances = [Fraction(comb(count.passed, k), comb(count.graded, k)) for count in scenarios if count.graded >= k]
    return float(sum(chances) / len(chances)) if chances else None


class Tally:
    def __init__(self, k: int) -> None:
        self.k = k
        self.errors = 0
        self.scenarios: dict[str, Count] = defaultdict(Count)
        self.dimensions: dict[str, Count] = defaultdict(Count)
        self.tags: dict[str, Count] = defaultdict(Count)
        self.soft_rules: dict[str, Count] = defaultdict(Count)

    def add(self, trial: GradedTrial, tags: Iterable[str]) -> None:
        if trial["verdict"] == "error":
            self.errors += 1
            return
        for count in (self.scenarios[trial["scenario"]], *(self.tags[tag] for tag in tags)):
            count.add(trial["verdict"] == "pass")
        for dimension, passed in by_dimension(trial).items():
            self.dimensions[dimension].add(passed)
        for score in trial["scores"]:
            if score.get("soft"):
                self.soft_rules[score["subject"]].add(not score["actual"])

    def summary(self) -> dict[str, Any]:
        graded = sum(count.graded for count in self.scenarios.values())
        return {
            "trials": graded + self.errors,
            "graded": graded,
            "errors": self.errors,
            "passed": sum(count.passed for count in self.scenarios.values()),
            "pass_hat_k": {str(j): pass_hat_k(self.scenarios.values(), j) for j in range(1, self.k + 1)},
            "dimensions": {name: self.dimensions[name].as_json() for name in DIMENSIONS if name in self.dimensions},
            "tags": {tag: count.as_json() for tag, count in sorted(self.tags.items())},
            "soft_rules": {rule: count.as_json() for rule, count in sorted(self.soft_rules.items())},
        }


def by_dimension(trial: GradedTrial) -> dict[str, bool]:
    """For each dimension that was scored, whether all its scores passed."""
    passed: dict[str, bool] = {}
    for score in trial["scores"]:
        passed[score["dimension"]] = passed.get(score["dimension"], True) and score["passed"]
    return passed
