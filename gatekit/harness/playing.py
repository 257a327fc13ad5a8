"""Plays and grades one trial."""

from __future__ import annotations

import hashlib
import traceback
from collections.abc import Callable
from pathlib import Path

from gatekit.grading.grade import grade
from gatekit.grading.records import GradedTrial
from gatekit.harness.trial import Outage, Trial, TrialOver
from gatekit.spec.scenario import Scenario


def play_trial(scenario: Scenario, play: Callable[[Trial], object], number: int = 1, seed: int = 0) -> GradedTrial:
    digest = hashlib.sha256(f"{seed}/{scenario.id}/{number}".encode()).digest()
    trial = Trial(scenario, int.from_bytes(digest[:4]) >> 1)
    try:
        play(trial)
    except TrialOver:
        pass
    except Outage as outage:
        trial.end("outage", str(outage))
    except (Exception, SystemExit) as error:
        trial.end("exception", _describe(error))
    trial.end("agent")
    return grade(scenario, trial.transcript(), number)


def _describe(error: BaseException) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({Path(frame.filename).name}:{frame.lineno})"
