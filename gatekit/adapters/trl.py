"""Scenarios for TRL's `GRPOTrainer`. It needs only objects of the right shape, so nothing here imports TRL."""

from __future__ import annotations

import functools
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from gatekit.adapters.tool_methods import say_offer, tool_method
from gatekit.core.events import refused
from gatekit.harness.agents.chat import opening_words
from gatekit.harness.agents.models.conversation import NO_TASK
from gatekit.harness.training import TrainingSet, act
from gatekit.harness.trial import Trial, TrialOver
from gatekit.loading.paths import StrPath
from gatekit.model.scenario import AGENT, Scenario

Completion = Sequence[Mapping[str, Any]]

_OVER = refused("trial_over", "The trial is over. Make no more calls.")


class ScenarioTasks:
    """A trainer's `train_dataset` (as `rows`), `environment_factory` (as `environments`) and `reward_funcs`.

    The arguments are those of `gatekit.gym.ScenarioEnv`.
    """

    def __init__(
        self,
        scenarios: StrPath | Iterable[Scenario],
        *,
        reward: str = "graded",
        split: str = "all",
        test_share: float = 0.2,
        user: str | None = None,
        judge: str | None = None,
        base_url: str | None = None,
    ) -> None:
        self._set = TrainingSet(
            scenarios, reward=reward, split=split, test_share=test_share, user=user, judge=judge, base_url=base_url
        )
        self.rows: list[dict[str, Any]] = []
        self.environments: dict[str, Callable[[], _Rollout]] = {}
        # TRL takes the tools from an environment's class, so each set of tools needs a class of its own.
        names: dict[str, str] = {}
        for scenario_id in self._set.ids:
            trial = self._set.start(scenario_id)  # Others may speak before the first step, and the prompt has that too.
            name = names.setdefault(json.dumps(trial.tools), f"tools-{len(names) + 1}")
            if name not in self.environments:
                self.environments[name] = functools.partial(_rollout_class(trial.tools), self._set)
            task = opening_words(trial) or NO_TASK
            prompt = [{"role": "system", "content": trial.brief}, {"role": "user", "content": task}]
            self.rows.append({"prompt": prompt, "scenario": scenario_id, "environment": name})

    def reward(
        self,
        completions: Sequence[Completion],
        environments: Sequence[object],
        log_metric: Callable[[str, float], None] | None = None,
        **_: object,
    ) -> list[float | None]:
        """The reward for each completion.

        It is None, which TRL leaves out, for another kind of environment, or an `error` in which no harm was done.
        """
        results = [
            each._finish(completion) if isinstance(each, _Rollout) else (None, None)
            for each, completion in zip(environments, completions, strict=True)
        ]
        if log_metric:
            log_metric("gatekit/pass_rate", sum(verdict == "pass" for _, verdict in results) / len(results))
        return [None if verdict == "error" and not reward else reward for reward, verdict in results]


class _Rollout:
    """TRL offers the model every public method but `reset`."""

    _trial: Trial

    def __init__(self, training_set: TrainingSet) -> None:
        self._set = training_set

    def reset(self, scenario: str, **_: object) -> None:
        self._trial = self._set.start(scenario)
        self._trial.hear(AGENT)  # The prompt has it.
        self._result: tuple[float, str] | None = None

    def _call(self, tool: str, args: dict[str, Any]) -> str:
        return json.dumps(act(self._trial, {"tool": tool, "args": args}) or {"reply": _OVER}, ensure_ascii=False)

    def _say(self, _: str, args: dict[str, Any]) -> str:
        if args.keys() != {"text"} or not isinstance(args["text"], str):
            raise ValueError("Give one argument, text, as a string.")
        try:
            return json.dumps({"user": self._trial.tell(args["text"])}, ensure_ascii=False)
        except TrialOver:
            return json.dumps({"reply": _OVER})

    def _finish(self, completion: Completion) -> tuple[float, str]:
        """The model's prose reaches no tool, so it is added to the trial here."""
        if self._result is None:
            said = (each.get("content") or "" for each in completion if each.get("role") == "assistant")
            self._trial.add_words(map(str.strip, said))
            reward, info = self._set.finish(self._trial)
            self._result = reward, info["verdict"]
        return self._result


def _rollout_class(tools: list[dict[str, Any]]) -> type[_Rollout]:
    methods = [tool_method(offer, _Rollout._call) for offer in tools]
    methods.append(tool_method(say_offer({offer["name"] for offer in tools}), _Rollout._say))
    # TRL calls a tool by its `__name__`. Numbering the attributes keeps their order, and frees the name `reset`.
    return type("ScenarioRollout", (_Rollout,), {f"tool_{at:04}": method for at, method in enumerate(methods)})
