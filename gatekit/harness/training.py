"""What the training environments share: a split of a suite, the actions of a policy, and a trial's reward."""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Iterable
from typing import Any

from gatekit.core.events import reply_to
from gatekit.core.rows import thaw
from gatekit.grading.reward import REWARDS
from gatekit.grading.summary import by_dimension
from gatekit.harness.agents.participants import Participants, choose_supporting_models
from gatekit.harness.loading import load_scenarios
from gatekit.harness.runs.playing import finish_trial
from gatekit.harness.runs.splits import split_of
from gatekit.harness.trial import Trial, TrialOver
from gatekit.loading.paths import StrPath
from gatekit.model.problems import Fault, listed
from gatekit.model.scenario import AGENT, Scenario

_NOT_AN_ACTION = "(not an action)"
_HOW_TO_ACT = 'Send JSON: {"tool": NAME, "args": {...}}, {"say": TEXT} or {"done": true}.'


class TrainingSet:
    """Starts and scores trials. It keeps none, so environments may share one."""

    def __init__(
        self,
        scenarios: StrPath | Iterable[Scenario],
        *,
        reward: str,
        split: str,
        test_share: float,
        user: str | None,
        judge: str | None,
        base_url: str | None,
    ) -> None:
        if reward not in REWARDS:
            raise ValueError(f"reward is {listed(REWARDS, 'or')}, so it cannot be {reward!r}")
        suite = load_scenarios(scenarios) if isinstance(scenarios, str | os.PathLike) else list(scenarios)
        if not suite or not all(isinstance(scenario, Scenario) for scenario in suite):
            raise TypeError("an environment needs scenarios: pass it a path, or what gatekit.load_scenarios returns")
        self._scenarios = {scenario.id: scenario for scenario in split_of(suite, split, test_share)}
        self.ids = tuple(sorted(self._scenarios))
        self._reward = REWARDS[reward]
        self._supporting = choose_supporting_models(Participants("policy", user=user, judge=judge, base_url=base_url))

    def start(self, scenario_id: str, seed: int = 0) -> Trial:
        if scenario_id not in self._scenarios:
            raise ValueError(f"in this split there is an {Fault.unknown('scenario', str(scenario_id), self.ids)}")
        trial = Trial(self._scenarios[scenario_id], seed)
        self._supporting.attach_to(trial)
        return trial

    def finish(self, trial: Trial) -> tuple[float, dict[str, Any]]:
        """The reward, and what the trainer may know but the policy must not."""
        graded = finish_trial(trial)
        info = {"scenario": graded["scenario"], "verdict": graded["verdict"], "dimensions": by_dimension(graded)}
        return self._reward(trial.scenario, graded), info | {"trial": thaw(graded)}


def opening(trial: Trial) -> dict[str, Any]:
    return {"brief": trial.brief, "task": trial.scenario.task, "tools": trial.tools} | _heard(trial.hear(AGENT))


def act(trial: Trial, action: object) -> dict[str, Any]:
    """Takes an action, as JSON text or as data, and returns what the policy sees. It may end the trial."""
    try:
        return _act(trial, action)
    except TrialOver:
        return {}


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
            # Words just before a hand-over that is still owed are not the last, unless it only goes on talking.
            last = trial.messages[-1] if trial.messages else None
            may_go_on = trial.owes_hand_over and not (
                last and (last["role"], last["after"]) == (AGENT, len(trial.trace))
            )
            if (answer := trial.tell(text)) is None and not may_go_on:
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
