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
from gatekit.grading.trace import USER_HEARD
from gatekit.harness.trial import Trial, TrialOver
from gatekit.model.scenario import Scenario, Step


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
    def work_passes(self) -> bool:
        """Whether it would pass once it had handed over and heard the user out.

        Any agent can do those, so a wrong run must not fail for their lack alone.
        """
        failures = ((score["dimension"], score["subject"]) for score in self._failures())
        return all(each[0] == "hand_over" or each == ("trace", USER_HEARD) for each in failures)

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

    def then(self, *steps: Step) -> ScriptedRun:
        """This run with more calls at the end, which costs less than playing it all again."""
        scenario = self.scenario
        kernel = Kernel(scenario.workflow, self.world_before(), scenario.unenforced)
        events = [
            kernel.call(each.actor, each.tool, each.args, self.replay.end.now, scenario.callable_tools)
            for each in steps
        ]
        transcript = self.trial.copy()
        transcript["trace"] = [*self.trial["trace"], *events]
        return ScriptedRun(scenario, [*self.steps, *steps], [*self.events, *events], transcript)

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
    """Steps that make no hand-over, where one is due, end with a truthful one."""
    if not within_budget and cost(scenario, steps) > scenario.max_steps:
        scenario = replace(scenario, max_steps=cost(scenario, steps))
    trial, events = Trial(scenario), []
    with contextlib.suppress(TrialOver):
        for step in steps:
            events.append(trial.take(step))
        if last := trial.owed_hand_over():
            events.append(trial.take(last))
            steps = [*steps, last]
    trial.end("agent")
    return ScriptedRun(scenario, steps, events, trial.transcript())


def cost(scenario: Scenario, steps: Sequence[Step]) -> int:
    """How much of `max_steps` they use."""
    return sum(scenario.is_step(step.actor.id, step.tool) for step in steps)
