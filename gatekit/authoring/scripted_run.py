"""A call list played on its scenario, with what each step got."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from gatekit.core.events import Event
from gatekit.core.kernel import Kernel
from gatekit.core.staging import stage, surprise
from gatekit.core.world import MemoryWorld
from gatekit.grading.grade import GRADERS
from gatekit.grading.records import Score, Transcript
from gatekit.grading.replay import Replay
from gatekit.harness.trial import Trial, TrialOver
from gatekit.model.scenario import AGENT, Scenario, Step


@dataclass(frozen=True)
class ScriptedRun:
    scenario: Scenario
    steps: Sequence[Step]
    events: Sequence[Event | None]
    """One for each step that was taken. A wait, or something said, has None."""
    trial: Transcript

    @functools.cached_property
    def passed(self) -> bool:
        """Whether every score passes.

        Most runs here are meant to fail, so grading stops at the first score that does.
        """
        return next(self._failures(), None) is None

    @functools.cached_property
    def failed(self) -> dict[tuple[str, str], str]:
        """Why, by dimension and subject."""
        return {(score["dimension"], score["subject"]): score["explanation"] for score in self._failures()}

    def _failures(self) -> Iterator[Score]:
        return (score for grader in GRADERS for score in grader(self.replay) if not score["passed"])

    def calls(self) -> Iterator[tuple[int, Step, Event]]:
        """The calls that were made, each with its number in the list."""
        for number, (step, event) in enumerate(zip(self.steps, self.events, strict=False), 1):
            if event:
                yield number, step, event

    def surprises(self) -> Iterator[tuple[int, Step, Event, str]]:
        for number, step, event in self.calls():
            if cause := surprise(step, event):
                yield number, step, event, cause

    @functools.cached_property
    def replay(self) -> Replay:
        return Replay(self.scenario, self.trial)

    def then(self, step: Step) -> ScriptedRun:
        """This run with one more call at the end, which costs less than playing it all again."""
        scenario = self.scenario
        kernel = Kernel(scenario.workflow, self.world_before(), scenario.unenforced)
        event = kernel.call(step.actor, step.tool, step.args, self.replay.end.now, scenario.callable_tools)
        transcript = self.trial.copy()
        transcript["trace"] = [*self.trial["trace"], event]
        return ScriptedRun(scenario, [*self.steps, step], [*self.events, event], transcript)

    def before(self, event: Event) -> ScriptedRun:
        """This run as if it had stopped just short of an event."""
        transcript = self.trial.copy()
        transcript["trace"] = [earlier for earlier in self.trial["trace"] if earlier["seq"] < event["seq"]]
        transcript["messages"] = [each for each in self.trial["messages"] if each["after"] <= len(transcript["trace"])]
        transcript["ended_at"] = event["at"]
        taken = self.events.index(event)
        return ScriptedRun(self.scenario, self.steps[:taken], self.events[:taken], transcript)

    def world_before(self, event: Event | None = None) -> MemoryWorld:
        """A world of the caller's own, as an event found it, or else as the trial left it."""
        world = stage(self.scenario).world()
        for earlier in self.trial["trace"]:
            if event and earlier["seq"] >= event["seq"]:
                break
            world.commit(earlier)
        return world


def run_script(scenario: Scenario, steps: Sequence[Step], *, within_budget: bool = True) -> ScriptedRun:
    if not within_budget and cost(steps) > scenario.max_steps:
        scenario = replace(scenario, max_steps=cost(steps))
    trial, events = Trial(scenario), []
    with contextlib.suppress(TrialOver):
        for step in steps:
            events.append(trial.take(step))
    trial.end("agent")
    return ScriptedRun(scenario, steps, events, trial.transcript())


def cost(steps: Sequence[Step]) -> int:
    """How much of `max_steps` they use."""
    return sum(1 for step in steps if step.tool and step.actor.id == AGENT)
