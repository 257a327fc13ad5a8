"""Runs a suite of scenarios."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from gatekit.engine.rows import thaw
from gatekit.grading.records import GradedTrial
from gatekit.grading.summary import Tally
from gatekit.harness.agents import AgentFunction, Cast, choose_agent
from gatekit.harness.playing import play_trial
from gatekit.spec.scenario import Scenario


@dataclass(frozen=True)
class Run:
    """The two halves of what `gatekit run --json` prints."""

    summary: dict[str, Any]
    trials: list[GradedTrial]


def run(scenarios: Iterable[Scenario], agent: str | AgentFunction, *, k: int = 1, seed: int = 0) -> Run:
    """Play each scenario `k` times. `agent` is a function of an episode, or a name that `--agent` takes."""
    suite = list(scenarios)
    if not all(isinstance(scenario, Scenario) for scenario in suite):
        raise TypeError("run needs scenarios: pass it what gatekit.load_scenarios(path) returns")
    if k < 1:
        raise ValueError(f"k is the number of trials of each scenario, so it cannot be {k}")
    chosen = choose_agent(Cast(agent), suite)
    tally, trials = Tally(k), []
    for scenario in chosen.scenarios:
        for number in range(1, k + 1):
            trial = play_trial(scenario, chosen.play, number, seed)
            tally.add(trial, scenario.tags)
            trials.append(thaw(trial))
    return Run(tally.summary(), trials)
