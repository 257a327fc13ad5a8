"""A run as it stands: how it was set up, its tally, and a way back to each trial."""

from __future__ import annotations

import dataclasses
import functools
import json
import re
import tempfile
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from pydantic import BaseModel, Field, PositiveInt

import gatekit
from gatekit.grading.grade import grade
from gatekit.grading.records import GradedTrial
from gatekit.grading.summary import ScenarioTally, Tally
from gatekit.harness.agents.models import usual_url
from gatekit.harness.agents.participants import Participants
from gatekit.harness.baselines.agents import blind
from gatekit.harness.runs.playing import play_trial
from gatekit.harness.runs.trial_log import TrialLog
from gatekit.harness.trial import Trial
from gatekit.model.scenario import Scenario

Job = tuple[Scenario, int]
"""A scenario, and the number of a trial of it."""

_URL = re.compile(r"(\w+://)(?:.*@)?([^?#]*).*", re.DOTALL)


class Settings(BaseModel):
    """The fields that hold a model's name or address are those of `Participants`."""

    agent: str
    agent_digest: str | None = None
    """Of the calls file, Python module or whole URL, where the agent is one."""
    user: str | None = None
    judge: str | None = None
    base_url: str | None = None
    user_base_url: str | None = None
    judge_base_url: str | None = None
    k: PositiveInt = 1
    seed: int = 0
    started_at: str = Field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))
    gatekit: str = gatekit.__version__

    @classmethod
    def of(cls, participants: Participants, k: int = 1, seed: int = 0, agent_digest: str | None = None) -> Settings:
        given = {field.name: getattr(participants, field.name) for field in dataclasses.fields(participants)}
        if not isinstance(participants.agent, str):
            given["agent"] = getattr(participants.agent, "__name__", "a function")
        # A server that only the environment names is as much an input as one on the command line.
        given["base_url"] = participants.base_url or usual_url(participants.agent)
        for part in ("user", "judge"):
            if not given[f"{part}_base_url"] and not participants.shared_url(given[part]):
                given[f"{part}_base_url"] = usual_url(given[part])
        named = {name: without_credentials(value) for name, value in given.items() if isinstance(value, str)}
        return cls(**named, k=k, seed=seed, agent_digest=agent_digest)


def without_credentials(address: str) -> str:
    """A URL without its user, password, query and fragment, any of which may be a key."""
    return _URL.sub(r"\1\2", address)


class Results:
    def __init__(self, settings: Settings, scenarios: Sequence[Scenario], log: TrialLog | None = None) -> None:
        """Without a log, trials are counted and then forgotten."""
        self.settings = settings
        self.scenarios = scenarios
        self.tally = Tally(settings.k, map(_tally, scenarios))
        self._log = log

    @classmethod
    def spooled(cls, settings: Settings, scenarios: Sequence[Scenario]) -> Results:
        """Keeps its trials in a temporary file, until it is closed."""
        return cls(settings, scenarios, TrialLog(tempfile.TemporaryFile()))

    def add(self, trial: GradedTrial) -> None:
        if self._log:
            self._log.append(trial)
        self.tally.add(trial)

    @property
    def planned(self) -> int:
        return self.settings.k * len(self.scenarios)

    def unplayed(self) -> Iterator[Job]:
        for scenario in self.scenarios:
            for number in range(1, self.settings.k + 1):
                if not (self._log and self._log.has(scenario.id, number)):
                    yield scenario, number

    def lines_of(self, scenario: Scenario) -> Iterator[bytes]:
        assert self._log, "these results were made without a log"
        return self._log.lines_of(scenario.id)

    def trials_of(self, scenario: Scenario) -> Iterator[GradedTrial]:
        return map(json.loads, self.lines_of(scenario))

    def close(self) -> None:
        if self._log:
            self._log.close()


def _tally(scenario: Scenario) -> ScenarioTally:
    idle = grade(scenario, Trial(scenario).transcript())
    return ScenarioTally(scenario, idle, functools.partial(play_trial, scenario, blind))
