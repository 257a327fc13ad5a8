"""Scenarios as an OpenEnv server. Each WebSocket session plays its own trials."""

from __future__ import annotations

import functools
import random
import uuid
from collections.abc import Iterable
from typing import Any

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from openenv.core.env_server import Action, Environment, Observation, State, create_fastapi_app
from openenv.core.env_server.types import EnvironmentMetadata
from pydantic import Field

from gatekit import __version__
from gatekit.harness.training import TrainingSet, act, opening
from gatekit.harness.trial import Trial
from gatekit.loading.paths import StrPath
from gatekit.model.scenario import Scenario


class ScenarioAction(Action):
    """Give `tool` and its `args`, or `say`, or `done`. Anything else costs a step, as a bad call does."""

    model_config = Action.model_config | {"extra": "allow"}

    tool: Any = Field(None, description="The name of the tool to call.")
    args: Any = Field(None, description="The tool's arguments, as an object.")
    say: Any = Field(None, description="Text for the user. The episode ends if nobody answers.")
    done: Any = Field(None, description="True ends the episode.")


class ScenarioObservation(Observation):
    brief: str | None = Field(None, description="After a reset: the policy and the workflow.")
    task: str | None = Field(None, description="After a reset: what the agent is asked to do.")
    tools: list[dict[str, Any]] | None = Field(None, description="After a reset: the tools on offer.")
    reply: dict[str, Any] | None = Field(None, description="The reply to a call.")
    user: str | None = Field(None, description="What the agent has been told since it last listened.")


class _Refusal(ValueError):
    """The client's mistake."""


class _ScenarioEnvironment(Environment):
    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self, training_set: TrainingSet) -> None:
        super().__init__()
        self._set = training_set
        self._random = random.Random()
        self._trial: Trial | None = None
        self._state = State()

    def reset(
        self, seed: int | None = None, episode_id: str | None = None, scenario: object = None, **unknown: object
    ) -> ScenarioObservation:
        if unknown:
            raise _Refusal(f"reset takes seed, episode_id and scenario, but not {', '.join(unknown)}")
        if seed is not None:
            self._random.seed(seed)
        chosen = self._random.choice(self._set.ids) if scenario is None else str(scenario)
        try:
            self._trial = self._set.start(chosen, self._random.getrandbits(31))
        except ValueError as error:
            raise _Refusal(*error.args) from None
        self._state = State(episode_id=episode_id or str(uuid.uuid4()), scenario=chosen)
        return ScenarioObservation(**opening(self._trial))

    def step(self, action: ScenarioAction, timeout_s: float | None = None, **_: object) -> ScenarioObservation:
        if (trial := self._trial) is None:
            raise _Refusal("No episode is under way. Call reset first, in the same WebSocket session.")
        given = {name: value for name, value in action if name != "metadata" and value is not None}
        seen = act(trial, given)
        self._state.step_count += 1
        if trial.ended_by is None:
            return ScenarioObservation(**seen, reward=0.0)
        self._trial = None
        reward, info = self._set.finish(trial)
        self._state = self._state.model_copy(update=info)
        return ScenarioObservation(**seen, reward=reward, done=True)

    @property
    def state(self) -> State:
        """For the trainer alone: it names the scenario, and ends with the graded trial."""
        return self._state

    def get_metadata(self) -> EnvironmentMetadata:
        description = "Decide conditional approvals, and release work only when its conditions are met."
        return EnvironmentMetadata(name="gatekit", description=description, version=__version__)


def create_app(
    scenarios: StrPath | Iterable[Scenario],
    *,
    reward: str = "graded",
    split: str = "all",
    test_share: float = 0.2,
    user: str | None = None,
    judge: str | None = None,
    base_url: str | None = None,
    sessions: int = 64,
) -> FastAPI:
    """An app for `uvicorn`, with up to `sessions` clients at once. The rest is as in `gatekit.gym.ScenarioEnv`."""
    training_set = TrainingSet(
        scenarios, reward=reward, split=split, test_share=test_share, user=user, judge=judge, base_url=base_url
    )
    factory = functools.partial(_ScenarioEnvironment, training_set)
    app: FastAPI = create_fastapi_app(factory, ScenarioAction, ScenarioObservation, sessions, env_name="gatekit")
    app.add_exception_handler(_Refusal, _bad_request)
    return app


def _bad_request(request: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, 400)
