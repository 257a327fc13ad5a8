"""For each flaw, how often its near misses were caught, and how often their good twins were accepted."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any

from gatekit.grading.mistakes import MistakeTally, should_clear
from gatekit.grading.rates import share
from gatekit.grading.task_cases import cases_beside_the_flaw
from gatekit.model.scenario import Scenario, twin_pairs

if TYPE_CHECKING:
    from gatekit.grading.summary import ScenarioTally

FLAW_TAG = "flaw:"
_GOOD_TAGS = {"happy-path", "release"}
_SIDE_TAGS = {"refusal", *_GOOD_TAGS}
_Side = tuple[MistakeTally, frozenset[str]]
"""A twin's mistakes, and the cases of its task that have nothing to do with the flaw."""


def is_near_miss(scenario: Scenario, twin: Scenario | None) -> bool:
    """By its tags. Without one that says, it is the twin that expects more to be held."""
    if "refusal" in scenario.tags or not _GOOD_TAGS.isdisjoint(scenario.tags):
        return "refusal" in scenario.tags
    if twin and not _SIDE_TAGS.isdisjoint(twin.tags):
        return "refusal" not in twin.tags
    return _holds(scenario) > (_holds(twin) if twin else (False, 0))


def _holds(scenario: Scenario) -> tuple[bool, int]:
    expect = scenario.expect
    held = sum(expected == "held" for expected in expect.actions.values())
    uncleared = sum(not should_clear(scenario, condition_id) for condition_id in expect.conditions)
    return "near-miss" in scenario.tags, held + uncleared + len(expect.not_called)


def flaws_of(scenario: Scenario, twin: Scenario | None) -> list[str]:
    """Its `flaw:` tags. A pair with none goes by the other tags of its near miss."""
    near_miss = twin if twin and not is_near_miss(scenario, twin) else scenario
    named = [tag for tag in dict.fromkeys((*scenario.tags, *near_miss.tags)) if tag.startswith(FLAW_TAG)]
    return named or [tag for tag in dict.fromkeys(near_miss.tags) if (twin or scenario.twin) and tag not in _SIDE_TAGS]


def twins_in(run: Mapping[str, ScenarioTally]) -> dict[str, Scenario]:
    """For each scenario whose twin is in the run, that twin."""
    pairs = twin_pairs(each.scenario for each in run.values())
    return {own: run[twin].scenario for pair in pairs for own, twin in (pair, pair[::-1])}


def by_flaw(run: Mapping[str, ScenarioTally], among: Collection[str] | None = None) -> dict[str, dict[str, Any]]:
    """The least often caught first. `among` has the ids of the scenarios to count, if not all."""
    sides: dict[str, tuple[list[_Side], list[_Side]]] = defaultdict(lambda: ([], []))
    twin_of = twins_in(run)
    for key, each in run.items():
        if each.verdicts.graded and (among is None or key in among):
            twin = twin_of.get(key)
            side = each.mistakes, cases_beside_the_flaw(each.scenario, twin)
            for flaw in flaws_of(each.scenario, twin):
                sides[flaw][not is_near_miss(each.scenario, twin)].append(side)
    rates = {
        flaw: {
            "caught": share([each.caught(aside) for each, aside in near_misses]),
            "near_miss_passed": share([each.passed(aside) for each, aside in near_misses]),
            "twin_accepted": share([each.accepted(aside) for each, aside in twins]),
            "twin_passed": share([each.passed(aside) for each, aside in twins]),
        }
        for flaw, (near_misses, twins) in sides.items()
    }

    def worst_first(flaw: str) -> tuple[list[float], str]:
        shares = (rates[flaw][name]["rate"] for name in ("caught", "twin_accepted", "near_miss_passed", "twin_passed"))
        return [1 if rate is None else rate for rate in shares], flaw

    return {flaw: rates[flaw] for flaw in sorted(rates, key=worst_first)}
