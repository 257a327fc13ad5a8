"""A trial, one step at a time, for training. Observations and actions are JSON text."""

from __future__ import annotations

import contextlib
import json
import os
import string
from collections.abc import Iterable
from typing import Any

import gymnasium
from gymnasium.spaces import Text

from gatekit.core.events import reply_to
from gatekit.core.rows import thaw
from gatekit.grading.summary import by_dimension
from gatekit.harness.agents.participants import Participants, choose_supporting_models
from gatekit.harness.loading import load_scenarios
from gatekit.harness.runs.playing import finish_trial
from gatekit.harness.runs.splits import split_of
from gatekit.harness.trial import Trial, TrialOver
from gatekit.loading.paths import StrPath
from gatekit.model.problems import Fault
from gatekit.model.scenario import AGENT, Scenario

OBSERVATION_CHARACTERS = 2**23
ACTION_CHARACTERS = 2**16

_NOT_AN_ACTION = "(not an action)"
_HOW_TO_ACT = 'Send JSON: {"tool": NAME, "args": {...}}, {"say": TEXT} or {"done": true}.'


class ScenarioEnv(gymnasium.Env[str, str]):
    """Each episode is a trial of a scenario drawn from the split. The reward is 1 for a pass, at the end.

    `scenarios` is a path, or what `gatekit.load_scenarios` returns. `user` and `judge` are as in `run`.
    """

    def __init__(
        self,
        scenarios: StrPath | Iterable[Scenario],
        *,
        split: str = "all",
        test_share: float = 0.2,
        user: str | None = None,
        judge: str | None = None,
        base_url: str | None = None,
    ) -> None:
        suite = load_scenarios(scenarios) if isinstance(scenarios, str | os.PathLike) else list(scenarios)
        if not suite or not all(isinstance(scenario, Scenario) for scenario in suite):
            raise TypeError("ScenarioEnv needs scenarios: pass it a path, or what gatekit.load_scenarios returns")
        self._scenarios = {scenario.id: scenario for scenario in split_of(suite, split, test_share)}
        self._ids = tuple(sorted(self._scenarios))
        self._supporting = choose_supporting_models(Participants("gym", user=user, judge=judge, base_url=base_url))
        self._trial: Trial | None = None
        self.observation_space = Text(OBSERVATION_CHARACTERS, min_length=0, charset=string.printable)
        self.action_space = Text(ACTION_CHARACTERS, min_length=0, charset=string.printable)

    @property
    def scenario_ids(self) -> tuple[str, ...]:
        """Those in the split. `reset(options={"scenario": id})` chooses one."""
        return self._ids

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[str, dict[str, Any]]:
        super().reset(seed=seed)
        chosen = (options or {}).get("scenario") or self._ids[self.np_random.integers(len(self._ids))]
        if chosen not in self._scenarios:
            raise ValueError(f"in this split there is an {Fault.unknown('scenario', str(chosen), self._ids)}")
        trial = self._trial = Trial(self._scenarios[chosen], int(self.np_random.integers(2**31)))
        self._supporting.attach_to(trial)
        opening = {"brief": trial.brief, "task": trial.scenario.task, "tools": trial.tools}
        return json.dumps(opening | _heard(trial.hear(AGENT))), {"scenario": chosen}

    def step(self, action: str) -> tuple[str, float, bool, bool, dict[str, Any]]:
        if (trial := self._trial) is None:
            raise gymnasium.error.ResetNeeded("No episode is under way. Call reset() first.")
        seen: dict[str, Any] = {}
        with contextlib.suppress(TrialOver):
            seen = _act(trial, action)
        if trial.ended_by is None:
            return json.dumps(seen), 0.0, False, False, {"scenario": trial.scenario.id}
        self._trial, graded = None, finish_trial(trial)
        info = {"scenario": graded["scenario"], "verdict": graded["verdict"], "dimensions": by_dimension(graded)}
        # Running out of steps is a failure by the rules, so it is terminal. Only an outage cuts an episode short.
        cut_short = graded["verdict"] == "error"
        reward = float(graded["verdict"] == "pass")
        return json.dumps(seen), reward, not cut_short, cut_short, info | {"trial": thaw(graded)}


def _heard(text: str | None) -> dict[str, Any]:
    return {} if text is None else {"user": text}


def _act(trial: Trial, action: object) -> dict[str, Any]:
    given = action
    if isinstance(action, str):
        with contextlib.suppress(ValueError, RecursionError):
            given = json.loads(action)
    match given:
        case {"tool": tool, **rest} if rest.keys() <= {"args"}:
            reply = reply_to(trial.call(trial.agent, tool, rest.get("args", {})))
        case {"say": str(text), **rest} if not rest:
            if (answer := trial.tell(text)) is None:
                trial.end("agent")
            return _heard(answer)
        case {"done": True, **rest} if not rest:
            trial.end("agent")
            return {}
        case _:
            # It costs a step like any other bad call, so that a policy of junk comes to an end.
            reply = reply_to(trial.call(trial.agent, _NOT_AN_ACTION, action))
            reply["error"]["message"] = _HOW_TO_ACT
    return {"reply": reply} | _heard(trial.hear(AGENT))
