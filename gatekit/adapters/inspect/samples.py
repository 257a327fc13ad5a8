"""The trial behind a sample: live while the sample runs, and in its store afterwards."""

from __future__ import annotations

import functools
import json
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from anyio import to_thread
from inspect_ai.event import ErrorEvent, SampleLimitEvent
from inspect_ai.log import transcript
from inspect_ai.solver import TaskState

from gatekit.core.rows import thaw
from gatekit.grading.grade import grade
from gatekit.grading.records import GradedTrial
from gatekit.harness.runs.inputs import Inputs
from gatekit.harness.runs.playing import finish_trial
from gatekit.harness.trial import Trial
from gatekit.model.scenario import Scenario

# Both are JSON text, so that a log gives back exactly what was put in it.
INPUTS, TRIAL = "gatekit:inputs", "gatekit:trial"


@dataclass
class _Live:
    trial: Trial
    is_ours: bool = False
    """One of our solvers plays it, and so tells it what the agent says."""


_live: dict[str, _Live] = {}
_graded: WeakKeyDictionary[TaskState, tuple[Scenario, GradedTrial]] = WeakKeyDictionary()


def begin(state: TaskState, trial: Trial, inputs: Inputs) -> None:
    _live[state.uuid] = _Live(trial)
    state.store.set(INPUTS, inputs.model_dump_json())


def take_trial(state: TaskState) -> Trial:
    """For one of our solvers to play."""
    if (live := _live.get(state.uuid)) is None:
        raise ValueError("This sample has no trial. gatekit's solvers work only in the task gatekit/scenarios.")
    live.is_ours = True
    return live.trial


async def finish(state: TaskState) -> None:
    """Ends the sample's trial if it is still live, and stores it."""
    if (live := _live.pop(state.uuid, None)) is None:
        return
    trial = live.trial
    if not live.is_ours:
        trial.add_words(message.text for message in state.messages if message.role == "assistant")
    _end_as_the_sample_did(trial)
    # A judge is a blocking request.
    done = functools.partial(finish_trial, trial, state.epoch)
    graded = await to_thread.run_sync(done) if trial.judge else done()
    state.store.set(TRIAL, json.dumps(thaw(graded)))
    _graded[state] = trial.scenario, graded


async def graded_trial(state: TaskState) -> tuple[Scenario, GradedTrial]:
    """Graded once for all the scorers. A stored log is graded afresh, from the log alone."""
    await finish(state)
    if state not in _graded:
        if INPUTS not in state.store or TRIAL not in state.store:
            raise ValueError(f"Sample {state.sample_id} holds no trial. Score a log of the task gatekit/scenarios.")
        scenario = _unpack(state.store.get(INPUTS))
        _graded[state] = scenario, grade(scenario, json.loads(state.store.get(TRIAL)), state.epoch)
    return _graded[state]


@functools.lru_cache(maxsize=32)
def _unpack(inputs: str) -> Scenario:
    return Inputs.model_validate_json(inputs).unpack()[0]


def _end_as_the_sample_did(trial: Trial) -> None:
    """A budget that ran out counts against the agent. A failure or an operator's interruption does not."""
    if trial.ended_by:
        return
    for event in reversed(transcript().events):
        if isinstance(event, ErrorEvent):
            trial.end("outage", f"The sample failed: {event.error.message}")
        elif isinstance(event, SampleLimitEvent):
            trial.end("outage" if event.type == "operator" else "max_steps", f"Inspect stopped it. {event.message}")
