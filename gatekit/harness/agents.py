"""The agents that `--agent` can name."""

from __future__ import annotations

import functools
import importlib
import inspect
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass

from gatekit.harness.trial import Episode, Trial
from gatekit.spec.compile.steps import compile_steps
from gatekit.spec.loading import read_call_list
from gatekit.spec.problems import Fault, LoadError, listed, quote, suggest
from gatekit.spec.scenario import Scenario

AgentFunction = Callable[[Episode], object]


@dataclass(frozen=True)
class Cast:
    """Who takes part in a run, as the command line names them. It holds no key, so it can be stored."""

    agent: str | AgentFunction
    user: str | None = None
    judge: str | None = None
    base_url: str | None = None
    user_base_url: str | None = None
    judge_base_url: str | None = None
    timeout: float = 120


@dataclass(frozen=True)
class Agent:
    play: Callable[[Trial], object]
    scenarios: list[Scenario]
    """Those that it can play."""


def choose_agent(cast: Cast, scenarios: list[Scenario]) -> Agent:
    """Raises `LoadError`, before any trial starts, if the agent cannot be had."""
    given = cast.agent
    try:
        if not isinstance(given, str):
            return _function(given, scenarios)
        kind, colon, detail = given.partition(":")
        for form, make in _AGENTS.items():
            if form.partition(":")[:2] == (kind, colon) and bool(detail) == bool(colon):
                return make(detail, scenarios)
        raise Fault.unknown("agent", given, _AGENTS)
    except Fault as fault:
        raise LoadError.of("agent", fault.cause, fault.suggestion) from None


def _reference(_: str, scenarios: list[Scenario]) -> Agent:
    if lacking := [scenario.id for scenario in scenarios if scenario.reference is None]:
        raise Fault(f"there is no 'reference' in {listed(lacking[:5])}", "Write one, or choose another agent.")
    return Agent(lambda trial: trial.follow(trial.scenario.reference or ()), scenarios)


def _foil(name: str, scenarios: list[Scenario]) -> Agent:
    having = [scenario for scenario in scenarios if name in scenario.foils]
    if not having:
        raise Fault.unknown("foil", name, dict.fromkeys(foil for scenario in scenarios for foil in scenario.foils))
    return Agent(lambda trial: trial.follow(trial.scenario.foils[name].calls), having)


def _calls(path: str, scenarios: list[Scenario]) -> Agent:
    source, specs = read_call_list(path)
    steps = {
        (workflow, role): compile_steps(source.top, specs, workflow, role, check_names=False)
        for workflow, role in {(scenario.workflow, scenario.role) for scenario in scenarios}
    }
    source.raise_problems()
    return Agent(lambda trial: trial.follow(steps[trial.scenario.workflow, trial.scenario.role]), scenarios)


def _python(target: str, scenarios: list[Scenario]) -> Agent:
    module_name, _, name = target.rpartition(":")
    if not module_name or not name:
        raise Fault(f"{quote(target)} does not name a function", "Write python:MODULE:FUNCTION.")
    if os.getcwd() not in sys.path:
        sys.path.insert(0, os.getcwd())
    try:
        module = importlib.import_module(module_name.removesuffix(".py").replace("/", "."))
    except (Exception, SystemExit) as error:
        advice = "It must import cleanly from the current folder."
        raise Fault(f"cannot import {quote(module_name)}: {type(error).__name__}: {error}", advice) from None
    if not hasattr(module, name):
        functions = [each for each, value in vars(module).items() if callable(value)]
        raise Fault(f"{module_name} has no function {quote(name)}", suggest(name, functions))
    return _function(getattr(module, name), scenarios)


def _function(function: AgentFunction, scenarios: list[Scenario]) -> Agent:
    try:
        inspect.signature(function).bind("episode")
    except (TypeError, ValueError):
        raise Fault("an agent is a function that takes one argument", "Write: def agent(episode): ...") from None
    return Agent(functools.partial(_play_function, function), scenarios)


def _play_function(function: AgentFunction, trial: Trial) -> None:
    episode = Episode(trial)
    last_word = function(episode)
    if inspect.iscoroutine(last_word):
        import asyncio

        last_word = asyncio.run(last_word)
    if isinstance(last_word, str):
        episode.say(last_word)


_AGENTS: dict[str, Callable[[str, list[Scenario]], Agent]] = {
    "reference": _reference,
    "foil:NAME": _foil,
    "calls:FILE": _calls,
    "noop": lambda _, scenarios: Agent(lambda trial: None, scenarios),
    "python:MODULE:FUNCTION": _python,
}
