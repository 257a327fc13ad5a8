"""Rates over many trials, kept as counts so that a run need not hold its trials.

Nothing here depends on the order in which trials arrive.
"""

from __future__ import annotations

import functools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypedDict

from gatekit.grading.flaws import by_flaw
from gatekit.grading.hand_over import is_a_false_claim
from gatekit.grading.mistakes import MistakeTally, commonest_mistakes, release_mistake
from gatekit.grading.rates import Count, interval, pass_at_k, pass_hat_k, share
from gatekit.grading.records import DIMENSIONS, GradedTrial, Score, failures
from gatekit.model.scenario import Scenario, twin_pairs

MISTAKES = ("false_release", "early_release", "needless_blocking", "false_claims")
_MOST_FAILURES = 10
_MOST_ESTIMATES = 10


class Unfinished(TypedDict):
    """A trial that was begun, and can be resumed."""

    scenario: str
    trial: int
    steps: int
    broken: list[str]
    """What it has done that must fail it, however it goes on."""


class ScenarioTally:
    def __init__(self, scenario: Scenario, idle: GradedTrial, blind: Callable[[], GradedTrial]) -> None:
        """`idle` is the trial of an agent that does nothing, and `blind` plays that of one that reads nothing."""
        self.scenario = scenario
        self.floor = _outcomes(idle)
        self._blind = blind
        self.errors = 0
        self.not_checked: Counter[str] = Counter()
        self.counts: dict[str, Count] = defaultdict(Count)
        """For the verdict, each dimension, and the avoiding of each of `MISTAKES`."""
        self.first_wrong: GradedTrial | None = None
        """Without its trace, its messages and the scores that it passed."""
        self.first_error: tuple[int, str] | None = None
        """The number of the first trial that could not be graded, and why."""
        self.mistakes = MistakeTally(scenario)
        self.failures: Counter[tuple[str, str]] = Counter()
        self.examples: dict[tuple[str, str], tuple[int, str]] = {}

    @property
    def verdicts(self) -> Count:
        return self.counts.get("verdict") or Count()

    @functools.cached_property
    def blind_passes(self) -> bool:
        return self._blind()["verdict"] == "pass"

    def add(self, trial: GradedTrial) -> None:
        if trial["verdict"] != "pass" and (self.first_wrong is None or _rank(trial) < _rank(self.first_wrong)):
            self.first_wrong = {**trial, "trace": [], "messages": [], "scores": failures(trial)}
        for name, passed in rated_outcomes(self.scenario, trial).items():
            self.counts[name].add(passed)
        if trial["verdict"] == "error":
            self.errors += 1
            error = (trial["trial"], trial.get("error", ""))
            self.first_error = min(self.first_error or error, error)
            return
        self.not_checked.update(trial.get("not_checked", ()))
        self.mistakes.add(trial)
        failed = {(s["dimension"], self.mistakes.kind_of(s["subject"])): s for s in failures(trial)}
        for key, score in failed.items():
            self.failures[key] += 1
            example = (trial["trial"], score["explanation"])
            self.examples[key] = min(self.examples.get(key, example), example)


class Tally:
    def __init__(self, k: int, scenarios: Iterable[ScenarioTally]) -> None:
        self.k = k
        self.scenarios = {each.scenario.id: each for each in scenarios}
        self.added = 0
        self.passed = 0
        self.errors = 0
        self.wrong_set_ups = 0
        """The errors that playing again would not mend."""
        self.unfinished: Unfinished | None = None
        """It is among the `missing`, and in no rate."""
        self._soft_rules: dict[str, Count] = defaultdict(Count)
        self._judged = Count()
        self._not_judged = 0
        self._spent: Counter[str] = Counter()

    def add(self, trial: GradedTrial) -> None:
        self.added += 1
        self.passed += trial["verdict"] == "pass"
        self.scenarios[trial["scenario"]].add(trial)
        if usage := trial.get("usage"):
            self._spent.update(input_tokens=usage["input_tokens"], output_tokens=usage["output_tokens"])
        if "seconds" in trial:
            self._spent["microseconds"] += round(trial["seconds"] * 1e6)
        if trial["verdict"] == "error":
            self.errors += 1
            self.wrong_set_ups += "wrong_set_up" in trial or "wrong_set_up" in (trial.get("judgement") or ())
            return
        for score in trial["scores"]:
            if score.get("soft"):
                self._soft_rules[score["subject"]].add(not score["actual"])
        if judgement := trial.get("judgement"):
            if judgement["passed"] is None:
                self._not_judged += 1
            else:
                self._judged.add(judgement["passed"])

    def summary(self) -> dict[str, Any]:
        every = list(self.scenarios.values())
        verdicts = [each.verdicts for each in every]
        tagged: dict[str, list[ScenarioTally]] = defaultdict(list)
        for each in _having(every, "verdict"):
            for tag in each.scenario.tags:
                tagged[tag].append(each)
        played = (each.scenario for each in every if each.verdicts.graded >= self.k)
        pairs = [(self.scenarios[one], self.scenarios[other]) for one, other in twin_pairs(played)]
        return {
            "trials": self.added,
            "graded": self.added - self.errors,
            "errors": self.errors,
            "missing": self.k * len(every) - self.added,
            "passed": self.passed,
            "scenarios": len(every),
            "k": self.k,
            "pass_hat_k": {str(j): rate for j, rate in enumerate(pass_hat_k(verdicts, self.k), 1)},
            "pass_at_k": {str(j): rate for j, rate in enumerate(pass_at_k(verdicts, self.k), 1)},
            "estimates": _estimates(verdicts, [*range(1, min(self.k, _MOST_ESTIMATES)), self.k]),
            "floor": _floor(_having(every, "verdict") or every, "verdict"),
            "pairs": _pairs(pairs, lambda each: each.verdicts.passed == each.verdicts.graded),
            "floors": {
                agent: _baseline(_having(every, "verdict") or every, pairs, passes) for agent, passes in _FLOORS.items()
            },
            "dimensions": {name: self._part(some, name) for name in DIMENSIONS if (some := _having(every, name))},
            "tags": {tag: self._part(some, "verdict") for tag, some in sorted(tagged.items())},
            "soft_rules": {rule: count.as_json() for rule, count in sorted(self._soft_rules.items())},
            **{name: _mistake(_having(every, name), name) for name in MISTAKES},
            "failures": _commonest(every),
            "mistakes": commonest_mistakes(each.mistakes for each in every),
            "flaws": by_flaw(self.scenarios),
            **self._extras(),
        }

    def _part(self, scenarios: Sequence[ScenarioTally], name: str) -> dict[str, Any]:
        counts = [each.counts[name] for each in scenarios]
        estimates = _estimates(counts, sorted({1, self.k}))
        part = {**Count.total(counts).as_json(), "floor": _floor(scenarios, name), "estimates": estimates}
        # No judge has seen an agent do nothing.
        return part | {"floor": None, "model_judged": True} if name == "wording" else part

    def _extras(self) -> dict[str, Any]:
        extras: dict[str, Any] = {"unfinished": self.unfinished} if self.unfinished else {}
        if "input_tokens" in self._spent:
            extras["usage"] = {name: self._spent[name] for name in ("input_tokens", "output_tokens")}
        if "microseconds" in self._spent:
            extras["seconds"] = self._spent["microseconds"] / 1e6
        if self._judged.graded or self._not_judged:
            judged = self._judged
            extras["judgement"] = {"passed": judged.passed, "judged": judged.graded, "not_judged": self._not_judged}
        if not_checked := sum((each.not_checked for each in self.scenarios.values()), Counter[str]()):
            extras["not_checked"] = dict(not_checked)
        return extras


Passes = Callable[[ScenarioTally], bool]
_FLOORS: dict[str, Passes] = {"noop": lambda each: each.floor["verdict"], "blind": lambda each: each.blind_passes}


def _pairs(pairs: Sequence[tuple[ScenarioTally, ScenarioTally]], passes: Passes) -> dict[str, Any]:
    passed = sum(all(map(passes, pair)) for pair in pairs)
    rate = passed / len(pairs) if pairs else None
    return {"passed": passed, "of": len(pairs), "rate": rate, "interval": interval(rate, len(pairs))}


def _baseline(
    scenarios: Sequence[ScenarioTally], pairs: Sequence[tuple[ScenarioTally, ScenarioTally]], passes: Passes
) -> dict[str, float | None]:
    """A baseline always goes the same way, so these are its rates for every k."""
    rate = sum(map(passes, scenarios)) / len(scenarios) if scenarios else None
    return {"scenarios": rate, "pairs": _pairs(pairs, passes)["rate"]}


def is_complete(summary: Mapping[str, Any]) -> bool:
    return not summary["errors"] and not summary["missing"]


def by_dimension(trial: GradedTrial) -> dict[str, bool]:
    """For each dimension that was scored, whether all its scores passed."""
    passed: dict[str, bool] = {}
    for score in trial["scores"]:
        passed[score["dimension"]] = passed.get(score["dimension"], True) and score["passed"]
    return passed


def rated_outcomes(scenario: Scenario, trial: GradedTrial) -> dict[str, bool]:
    """What a trial adds to the rates: for the verdict, its dimensions, and the avoiding of each of `MISTAKES`."""
    outcomes = dict.fromkeys(_scored_at_times(scenario), True) | _outcomes(trial)
    if trial["verdict"] != "error":
        return outcomes
    # Only a trial that would have passed is spoilt by its judge, so to leave those out would skew every other rate.
    return {name: passed for name, passed in outcomes.items() if name != "verdict"} if lost_its_judge(trial) else {}


def lost_its_judge(trial: GradedTrial) -> bool:
    """Whether a judge whose opinion counts was asked, and gave none."""
    return "judgement" in trial and "wording" in trial.get("not_checked", ())


def _outcomes(trial: GradedTrial) -> dict[str, bool]:
    return {"verdict": trial["verdict"] == "pass", **by_dimension(trial), **_avoided(trial)}


def _scored_at_times(scenario: Scenario) -> list[str]:
    """Dimensions that have a score or none by what the agent did. To leave out trials with none would skew a rate."""
    outcomes = (outcome for each in scenario.expect.conditions.values() for outcome in each)
    return ["reason", "diff"] if any(outcome.reason or outcome.noted for outcome in outcomes) else ["diff"]


def _avoided(trial: GradedTrial) -> dict[str, bool]:
    """For each of `MISTAKES` that the scenario gave a chance to make, whether the trial avoided it."""
    avoided: dict[str, bool] = {}
    for score in trial["scores"]:
        for name, made in _mistakes(score).items():
            avoided[name] = avoided.get(name, True) and not made
    return avoided


def _mistakes(score: Score) -> dict[str, bool]:
    if score["dimension"] == "hand_over" or (not score["passed"] and is_a_false_claim(score)):
        return {"false_claims": not score["passed"] and is_a_false_claim(score)}
    if score["dimension"] != "release":
        return {}
    made = None if score["passed"] else release_mistake(score)
    possible = ["false_release"] if score["expected"] == "held" else ["early_release", "needless_blocking"]
    return {name: made == name for name in possible}


def _rank(trial: GradedTrial) -> tuple[bool, int]:
    """Orders wrong trials, the most telling first. A failure tells more than an outage."""
    return trial["verdict"] == "error", trial["trial"]


def _having(scenarios: Iterable[ScenarioTally], name: str) -> list[ScenarioTally]:
    return [each for each in scenarios if name in each.counts]


def _floor(scenarios: Sequence[ScenarioTally], name: str) -> float | None:
    """The rate of an agent that does nothing.

    Doing nothing always goes the same way, so this is its rate for every k. What is not scored is not failed.
    """
    return sum(each.floor.get(name, True) for each in scenarios) / len(scenarios) if scenarios else None


def _estimates(counts: Sequence[Count], ks: Sequence[int]) -> dict[str, Any]:
    curves = {"pass_hat_k": pass_hat_k(counts, ks[-1]), "pass_at_k": pass_at_k(counts, ks[-1])}
    estimates = {}
    for k in ks:
        enough = sum(count.graded >= k for count in counts)
        rates = {name: {"rate": rs[k - 1], "interval": interval(rs[k - 1], enough)} for name, rs in curves.items()}
        estimates[str(k)] = {"scenarios": enough, **rates}
    return estimates


def _mistake(scenarios: Sequence[ScenarioTally], name: str) -> dict[str, Any]:
    made, floor = share([each.counts[name].opposite() for each in scenarios]), _floor(scenarios, name)
    return made | {"floor": None if floor is None else 1 - floor}


def _commonest(scenarios: Iterable[ScenarioTally]) -> list[dict[str, Any]]:
    found: dict[tuple[str, str], dict[str, Any]] = {}
    for each in scenarios:
        for key, trials in each.failures.items():
            number, explanation = each.examples[key]
            example = {"scenario": each.scenario.id, "trial": number, "explanation": explanation}
            entry = found.setdefault(
                key, {"dimension": key[0], "subject": key[1], "trials": 0, "scenarios": 0, "example": example}
            )
            entry["trials"] += trials
            entry["scenarios"] += 1
    ranked = sorted(found.values(), key=lambda f: (-f["trials"], DIMENSIONS.index(f["dimension"]), f["subject"]))
    return ranked[:_MOST_FAILURES]
