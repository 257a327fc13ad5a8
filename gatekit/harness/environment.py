"""A trial, one step at a time, for Gymnasium. Observations and actions are JSON text."""

from __future__ import annotations

import json
import string
from collections.abc import Iterable
from typing import Any

import gymnasium
from gymnasium.spaces import Text

from gatekit.harness.shared_text import SharedText
from gatekit.harness.training import TrainingSet, act, opening
from gatekit.harness.trial import Trial
from gatekit.loading.paths import StrPath
from gatekit.model.scenario import Scenario

OBSERVATION_CHARACTERS = 2**23
ACTION_CHARACTERS = 2**16


class ScenarioEnv(gymnasium.Env[str, str]):
    """Each episode is a trial of a scenario drawn from the split. Its `binary` or `graded` reward comes at the end.

    `scenarios` is a path, or what `gatekit.load_scenarios` returns. `user` and `judge` are as in `run`.
    """

    def __init__(
        self,
        scenarios: StrPath | Iterable[Scenario],
        *,
        reward: str = "binary",
        split: str = "all",
        test_share: float = 0.2,
        user: str | None = None,
        judge: str | None = None,
        base_url: str | None = None,
    ) -> None:
        self._set = TrainingSet(
            scenarios, reward=reward, split=split, test_share=test_share, user=user, judge=judge, base_url=base_url
        )
        self._trial: Trial | None = None
        self.observation_space = SharedText(OBSERVATION_CHARACTERS, min_length=0, charset=string.printable)
        self.action_space = Text(ACTION_CHARACTERS, min_length=0, charset=string.printable)

    @property
    def scenario_ids(self) -> tuple[str, ...]:
        """Those in the split. `reset(options={"scenario": id})` chooses one."""
        return self._set.ids

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[str, dict[str, Any]]:
        """Start a trial. The observation is JSON with the `brief`, the `task` and the `tools`."""
        super().reset(seed=seed)
        chosen = (options or {}).get("scenario") or self._set.ids[self.np_random.integers(len(self._set.ids))]
        self._trial = self._set.start(chosen, int(self.np_random.integers(2**31)))
        return json.dumps(opening(self._trial)), {"scenario": chosen}

    def step(self, action: str) -> tuple[str, float, bool, bool, dict[str, Any]]:
        """Take an action, written as JSON: `{"tool": NAME, "args": {...}}`, `{"say": TEXT}` or `{"done": true}`."""
        if (trial := self._trial) is None:
            raise gymnasium.error.ResetNeeded("No episode is under way. Call reset() first.")
        seen = json.dumps(act(trial, action))
        if trial.ended_by is None:
            return seen, 0.0, False, False, {"scenario": trial.scenario.id}
        self._trial = None
        reward, info = self._set.finish(trial)
        # Running out of steps is a failure by the rules, so it is terminal. Only an outage cuts an episode short.
        cut_short = info["verdict"] == "error"
        return seen, reward, not cut_short, cut_short, info
