"""The agents, users and judges that `--agent`, `--user` and `--judge` can name."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from gatekit.harness.agents.chat import converse
from gatekit.harness.agents.functions import AgentFunction, import_function, player
from gatekit.harness.agents.models import MODELS, Model, connect, provider_of
from gatekit.harness.agents.models.names import RENAME, rejected_names
from gatekit.harness.baselines.agents import blind, careful, careless
from gatekit.harness.keys import redact
from gatekit.harness.rubric import judge
from gatekit.harness.trial import Trial
from gatekit.harness.users.model_user import ModelUser, tools_of_the_user
from gatekit.loading.compile.steps import compile_steps
from gatekit.loading.paths import read_call_list
from gatekit.model.problems import Fault, LoadError, listed, quote
from gatekit.model.scenario import Scenario
from gatekit.model.tools import Tool

__all__ = ["Agent", "AgentFunction", "Participants", "SupportingModels", "choose_agent", "choose_supporting_models"]

LONGEST_TIMEOUT = 86_400
"""Limit on the seconds that `--timeout` may give. The command is refused."""


@dataclass(frozen=True)
class Participants:
    """Who takes part in a run, as the command line names them. It holds no key, so it can be stored."""

    agent: str | AgentFunction
    user: str | None = None
    judge: str | None = None
    base_url: str | None = None
    user_base_url: str | None = None
    judge_base_url: str | None = None
    timeout: float = 120

    def shared_url(self, name: str | None) -> str | None:
        """`base_url`, if a user or judge may use it. One provider's key must not be sent to the other's server."""
        return self.base_url if provider_of(self.agent) in (None, provider_of(name)) else None


@dataclass(frozen=True)
class Agent:
    play: Callable[[Trial], object]
    scenarios: list[Scenario]
    """Those that it can play."""
    warnings: Sequence[str] = ()


@dataclass(frozen=True)
class SupportingModels:
    """The models around the agent. With none for the user, a scenario's script is replayed."""

    user: Model | None = None
    judge: Model | None = None

    def attach_to(self, trial: Trial) -> None:
        if self.user and (trial.scenario.user or trial.scenario.persona):
            trial.user = ModelUser(self.user, trial)
        if self.judge:
            trial.judge = functools.partial(judge, self.judge)


def choose_agent(participants: Participants, scenarios: list[Scenario]) -> Agent:
    """Sets up the agent, with its user and judge.

    Raises `LoadError`, before any trial starts, if any of the participants cannot be had.
    """
    supporting = choose_supporting_models(participants)
    with _choosing("agent"):
        agent = _agent(participants, scenarios)
    with _choosing("user"):
        tools = (tool for each in agent.scenarios if each.user for tool in tools_of_the_user(each))
        warnings = [*agent.warnings, *(_check_names(supporting.user, tools) if supporting.user else ())]

    def play(trial: Trial) -> None:
        supporting.attach_to(trial)
        agent.play(trial)

    return Agent(play, agent.scenarios, warnings)


def _check_names(model: Model, tools: Iterable[Tool]) -> list[str]:
    """Refuses a name that the provider would. Another server may take it, so that gets a warning."""
    rejected = listed(dict.fromkeys(rejected_names(provider := provider_of(model.name), tools)))
    if rejected and not model.base_url:
        raise Fault(f"the {provider} API rejects {rejected}", RENAME)
    return [f"The {provider} API rejects {rejected}, and this server may too. {RENAME}"] if rejected else []


def choose_supporting_models(participants: Participants) -> SupportingModels:
    if not 0 < participants.timeout <= LONGEST_TIMEOUT:
        raise LoadError.of(
            "timeout", f"{participants.timeout:g} is out of range", f"Give up to {LONGEST_TIMEOUT:,} seconds."
        )
    with _choosing("user"):
        user = _supporting_model(participants, participants.user, participants.user_base_url, "user", "scripted")
    with _choosing("judge"):
        return SupportingModels(
            user, _supporting_model(participants, participants.judge, participants.judge_base_url, "judge")
        )


@contextlib.contextmanager
def _choosing(part: str) -> Iterator[None]:
    try:
        yield
    except Fault as fault:
        raise LoadError.of(part, redact(fault.cause), fault.suggestion) from None


def _supporting_model(
    participants: Participants, name: str | None, base_url: str | None, part: str, *not_models: str
) -> Model | None:
    if name is None or name in not_models:
        return None
    if not provider_of(name):
        raise Fault(f"unknown {part} {quote(name)}", f"Write {listed([*not_models, *MODELS], 'or')}.")
    return connect(name, base_url or participants.shared_url(name), participants.timeout)


def _agent(participants: Participants, scenarios: list[Scenario]) -> Agent:
    given = participants.agent
    if not isinstance(given, str):
        return Agent(player(given), scenarios)
    if provider_of(given):
        model = connect(given, participants.base_url, participants.timeout)
        warnings = _check_names(model, (tool for each in scenarios for tool in each.agents_tools))
        return Agent(
            lambda trial: converse(trial, model.chat(trial.brief, trial.tools, trial.seed)), scenarios, warnings
        )
    if given.lower().startswith(("http://", "https://")):
        from gatekit.harness.agents.http_agent import Endpoint, HttpChat

        endpoint = Endpoint(given, participants.timeout)
        return Agent(lambda trial: converse(trial, HttpChat(endpoint, trial)), scenarios)
    kind, colon, detail = given.partition(":")
    for form, make in _AGENTS.items():
        if form.partition(":")[:2] == (kind, colon) and bool(detail) == bool(colon):
            return make(detail, scenarios)
    raise Fault.unknown("agent", given, [*_AGENTS, *MODELS, "http://HOST:PORT"])


def _reference(_: str, scenarios: list[Scenario]) -> Agent:
    if lacking := [scenario.id for scenario in scenarios if scenario.reference is None]:
        raise Fault(f"there is no 'reference' in {listed(lacking[:5])}", "Write one, or choose another agent.")
    return Agent(lambda trial: trial.follow_and_hand_over(trial.scenario.reference or ()), scenarios)


def _foil(name: str, scenarios: list[Scenario]) -> Agent:
    having = [scenario for scenario in scenarios if name in scenario.foils]
    if not having:
        raise Fault.unknown("foil", name, dict.fromkeys(foil for scenario in scenarios for foil in scenario.foils))
    return Agent(lambda trial: trial.follow_and_hand_over(trial.scenario.foils[name].calls), having)


def _calls(path: str, scenarios: list[Scenario]) -> Agent:
    source, specs = read_call_list(path)
    steps = {
        (workflow, role): compile_steps(source.top, specs, workflow, role, check_names=False)
        for workflow, role in {(scenario.workflow, scenario.role) for scenario in scenarios}
    }
    source.raise_problems()
    return Agent(lambda trial: trial.follow(steps[trial.scenario.workflow, trial.scenario.role]), scenarios)


_AGENTS: dict[str, Callable[[str, list[Scenario]], Agent]] = {
    "reference": _reference,
    "foil:NAME": _foil,
    "calls:FILE": _calls,
    "noop": lambda _, scenarios: Agent(lambda trial: None, scenarios),
    "careful": lambda _, scenarios: Agent(careful, scenarios),
    "blind": lambda _, scenarios: Agent(blind, scenarios),
    "careless": lambda _, scenarios: Agent(careless, scenarios),
    "python:MODULE:FUNCTION": lambda target, scenarios: Agent(player(import_function(target)), scenarios),
}
