"""Plays and grades one trial."""

from __future__ import annotations

import hashlib
import traceback
from collections.abc import Callable
from pathlib import Path

from gatekit.grading.grade import grade
from gatekit.grading.records import EndedBy, GradedTrial
from gatekit.harness.agents.models.wire import classify_failure
from gatekit.harness.trial import AgentFailure, Outage, Trial, TrialOver
from gatekit.model.scenario import Scenario


def play_trial(scenario: Scenario, play: Callable[[Trial], object], number: int = 1, seed: int = 0) -> GradedTrial:
    trial = start_trial(scenario, number, seed)
    play_out(trial, play)
    return finish_trial(trial, number)


def play_out(trial: Trial, play: Callable[[Trial], object]) -> None:
    """Lets an agent play. If it fails, the trial ends with the cause."""
    try:
        play(trial)
    except TrialOver:
        pass
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # An agent may exit, be cancelled, or raise a group.
        trial.end(*_ending(error))


def start_trial(scenario: Scenario, number: int = 1, seed: int = 0) -> Trial:
    digest = hashlib.sha256(f"{seed}/{scenario.id}/{number}".encode()).digest()
    return Trial(scenario, int.from_bytes(digest[:4]) >> 1)


def finish_trial(trial: Trial, number: int = 1) -> GradedTrial:
    trial.end("agent")
    graded = grade(trial.scenario, trial.transcript(), number)
    if trial.judge and trial.scenario.rubric and graded["verdict"] != "error":
        graded["judgement"] = trial.judge(trial.scenario, graded)
        if trial.scenario.rubric_counts:
            return grade(trial.scenario, graded, number)
    return graded


def _ending(error: BaseException) -> tuple[EndedBy, str | Outage]:
    if isinstance(error, BaseExceptionGroup):
        endings = [_ending(each) for each in error.exceptions]
        return next((ending for ending in endings if ending[0] != "outage"), endings[0])
    # A Python agent that uses an SDK itself has the same outages as `openai:` and `anthropic:`.
    error = classify_failure(error) or error
    if isinstance(error, Outage):
        return "outage", error if str(error) else "The agent reported an outage, and gave no cause."
    if isinstance(error, AgentFailure):
        return "exception", str(error)
    frames = traceback.extract_tb(error.__traceback__)
    where = f" ({Path(frames[-1].filename).name}:{frames[-1].lineno})" if frames else ""
    return "exception", f"{type(error).__name__}: {error}".removesuffix(": ") + where
