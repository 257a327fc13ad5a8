"""Runs a suite of scenarios."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from gatekit.core.rows import thaw
from gatekit.grading.grade import grade
from gatekit.grading.records import GradedTrial
from gatekit.harness.agents.participants import AgentFunction, Participants, choose_agent
from gatekit.harness.runs.results import Results, Settings
from gatekit.harness.runs.workers import play_here
from gatekit.model.problems import LoadError
from gatekit.model.scenario import Scenario


@dataclass(frozen=True)
class Run:
    """What `gatekit.run` returns. It holds what `gatekit run --json` prints."""

    summary: dict[str, Any]
    """The run's rates and counts, such as `pass_hat_k`."""
    trials: list[GradedTrial]
    """Each trial, with its verdict and scores."""


def run(
    scenarios: Iterable[Scenario],
    agent: str | AgentFunction,
    *,
    k: int = 1,
    seed: int = 0,
    workers: int = 1,
    user: str | None = None,
    judge: str | None = None,
    base_url: str | None = None,
) -> Run:
    """Play each scenario `k` times. `agent` is a function of an episode, or a name that `--agent` takes.

    The other arguments are the flags of `gatekit run` with the same names.
    """
    suite = list(scenarios)
    if not all(isinstance(scenario, Scenario) for scenario in suite):
        raise TypeError("run needs scenarios: pass it what gatekit.load_scenarios(path) returns")
    if k < 1:
        raise ValueError(f"k is the number of trials of each scenario, so it cannot be {k}")
    if workers < 1:
        raise ValueError(f"workers is the number of trials at a time, so it cannot be {workers}")
    if repeated := [each for each, times in Counter(scenario.id for scenario in suite).items() if times > 1]:
        raise ValueError(f"two scenarios have the id {repeated[0]!r}; to repeat one, use k")
    participants = Participants(agent, user=user, judge=judge, base_url=base_url)
    chosen = choose_agent(participants, suite)
    for warning in chosen.warnings:
        warnings.warn(warning, stacklevel=2)
    results, trials = Results(Settings.of(participants, k, seed), chosen.scenarios), []
    for trial in play_here(results.unplayed(), chosen.play, seed, workers):
        results.add(trial)
        trial["trace"] = thaw(trial["trace"])  # Only the trace shares rows with the world.
        trials.append(trial)
    order = {scenario.id: place for place, scenario in enumerate(suite)}
    return Run(results.tally.summary(), sorted(trials, key=lambda trial: (order[trial["scenario"]], trial["trial"])))


def regrade(stored: Results, scenarios: Iterable[Scenario]) -> Iterator[tuple[GradedTrial, GradedTrial]]:
    """Each stored trial of these scenarios, as it was graded then and as it is now."""
    for scenario in scenarios:
        judged_by = stored.tally.scenarios[scenario.id].scenario.rubric
        for trial in stored.trials_of(scenario):
            kept = trial.copy()
            kept.pop("not_checked", None)
            if kept["ended_by"] in ("agent", "user"):
                kept.pop("error", None)  # The trial ended without one, so it came from the earlier grading.
            if scenario.rubric_counts and scenario.rubric != judged_by:
                kept.pop("judgement", None)  # It answers another question.
            with fitting(scenario, trial):
                again = grade(scenario, kept, trial["trial"])
            yield trial, {**kept, **again}


@contextmanager
def fitting(scenario: Scenario, trial: GradedTrial) -> Iterator[None]:
    """Turns a failed replay into a `LoadError`. For replaying a stored trace, which somebody may have edited."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AssertionError, AttributeError):
        cause = f"the trace of trial {trial['trial']} does not fit this scenario's world"
        raise LoadError.of(scenario.id, cause, "Restore the run folder, if it was edited.") from None
