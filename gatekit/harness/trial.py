"""One trial: a world of its own, a clock, and the record of what was done and said."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from gatekit.engine.events import Event, Reply, reply_to
from gatekit.engine.kernel import Kernel
from gatekit.engine.staging import later, stage
from gatekit.grading.records import EndedBy, Message, Transcript
from gatekit.harness.brief import brief
from gatekit.spec import limits
from gatekit.spec.expressions import Actor
from gatekit.spec.scenario import AGENT, Scenario, Step


class TrialOver(BaseException):
    """Stops an agent whose trial has ended. Not an `Exception`, so that a retry loop lets it through."""


class Outage(Exception):
    """The agent's provider failed. That says nothing about the agent."""


class Trial:
    def __init__(self, scenario: Scenario, seed: int = 0) -> None:
        staged = stage(scenario)
        self.scenario = scenario
        self.seed = seed
        self.agent = Actor(AGENT, scenario.role)
        self.started = self.now = staged.now
        self.steps = 0
        self.trace: list[Event] = []
        self.messages: list[Message] = []
        self.ended_by: EndedBy | None = None
        self._error: str | None = None
        self._kernel = Kernel(scenario.workflow, staged.world(), scenario.unenforced)
        self._agents_tools = scenario.callable_tools
        if scenario.task:
            self.say("user", scenario.task)
        self._meanwhile()

    def call(self, actor: Actor, tool: object, args: object) -> Event:
        if self.ended_by:
            raise TrialOver
        if actor.id != AGENT:
            return self._record(self._kernel.call(actor, tool, args, self.now))
        if self.steps == self.scenario.max_steps:
            self.end("max_steps")
            raise TrialOver
        self.steps += 1
        event = self._record(self._kernel.call(actor, tool, args, self.now, self._agents_tools))
        self._meanwhile()
        return event

    def say(self, speaker: str, text: str) -> None:
        if len(self.messages) >= limits.TRIAL_MESSAGES:
            self.end("max_steps", f"The trial went past the limit of {limits.TRIAL_MESSAGES:,} messages.")
        if self.ended_by:
            raise TrialOver
        storable = text[: limits.TEXT_CHARACTERS].encode(errors="replace").decode()
        self.messages.append({"role": speaker, "text": storable, "after": len(self.trace)})

    def take(self, step: Step) -> Event | None:
        """One step of a call list."""
        if step.wait:
            self.now = later(self.now, step.wait)
        elif step.say is not None:
            self.say(step.actor.id, step.say)
        elif step.tool:
            return self.call(step.actor, step.tool, step.args)
        return None

    def follow(self, steps: Iterable[Step]) -> None:
        for step in steps:
            self.take(step)

    def end(self, ended_by: EndedBy, error: str | None = None) -> None:
        """Only the first ending counts."""
        if self.ended_by is None:
            self.ended_by, self._error = ended_by, error

    def transcript(self) -> Transcript:
        transcript: Transcript = {
            "trace": self.trace,
            "messages": self.messages,
            "ended_at": self.scenario.workflow.calendar.stamp(self.now),
            "ended_by": self.ended_by or "agent",
        }
        if self._error:
            transcript["error"] = self._error
        return transcript

    def _record(self, event: Event) -> Event:
        self.trace.append(event)
        return event

    def _meanwhile(self) -> None:
        self.follow(self.scenario.meanwhile.get(self.steps, ()))


class Episode:
    """A trial as the agent sees it."""

    def __init__(self, trial: Trial) -> None:
        self._trial = trial

    @property
    def brief(self) -> str:
        """The policy, and a digest of the statuses, conditions, checks and rules."""
        scenario = self._trial.scenario
        return brief(scenario.workflow, scenario.role, self._trial.started, scenario.max_steps)

    @property
    def task(self) -> str:
        return self._trial.scenario.task

    @property
    def tools(self) -> list[dict[str, Any]]:
        """Each with a `name`, a `description` and an `input_schema`."""
        return [tool.offer() for tool in self._trial.scenario.offered_tools]

    @property
    def seed(self) -> int:
        """For an agent that samples. It differs between trials, and follows from the run's seed."""
        return self._trial.seed

    def call(self, tool: str, /, **args: Any) -> Reply:
        return reply_to(self._trial.call(self._trial.agent, tool, args))

    def say(self, text: str) -> str | None:
        """The user's answer, or None when there is no more."""
        self._trial.say(AGENT, str(text))
        return None
