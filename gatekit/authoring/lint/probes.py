"""Runs that nobody wrote. A fair scenario fails one that does too little or too much, but allows extra reads."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from gatekit.authoring.guessing import Guesser
from gatekit.authoring.lint.findings import Remark
from gatekit.authoring.scripted_run import ScriptedRun, cost, run_script
from gatekit.core.events import Event
from gatekit.core.kernel import Kernel
from gatekit.core.staging import stage
from gatekit.model.problems import listed
from gatekit.model.scenario import AGENT, Scenario, Step
from gatekit.model.tables import BUILT_IN_TABLES
from gatekit.model.text import has_phrase

_RANDOM_LENGTHS = (1, 3, 5, 8)
_TRIES_AT_A_STRAY = 4


def idle(scenario: Scenario) -> Iterator[Remark]:
    if run_script(scenario, ()).work_passes:
        yield Remark("noop_passes", "An agent that does nothing passes. Expect a read, a note or a question.")
    guesser, tools = _guesser_at_start(scenario), scenario.offered_tools
    needed = {call.tool for call in scenario.expect.called}
    for length in _RANDOM_LENGTHS if tools else ():
        steps = [guesser.any_step(tools) for _ in range(min(length, scenario.max_steps))]
        # One that never makes an expected call fails, and need not be played.
        if needed <= {step.tool for step in steps} and run_script(scenario, steps).work_passes:
            calls = listed(str(step.tool) for step in steps)
            yield Remark("random_passes", f"An agent that calls tools at random passes, with {calls}. Expect more.")
            return


def _guesser_at_start(scenario: Scenario) -> Guesser:
    staged = stage(scenario)
    return Guesser(scenario.workflow, scenario.role, staged.world(), staged.now)


def variations(scenario: Scenario, reference: ScriptedRun) -> Iterator[Remark]:
    """Plays variations of a reference that passes."""
    yield from _truncated(reference)
    yield from _noisy(reference)
    yield from _repeated(reference)
    yield from _extra_reads(scenario, reference)


def _written(event: Event) -> list[tuple[str, str]]:
    return [(change["table"], change["id"]) for change in event["changes"] if not change["auto"]]


def _truncated(reference: ScriptedRun) -> Iterator[Remark]:
    """Reports a reference that passes when cut short.

    It stops just short of its last write or, if it has none, of the last thing that it is expected to do.
    """
    expect = reference.scenario.expect
    writes = [number for number, step, event in reference.calls() if step.actor.id == AGENT and _written(event)]
    expected = [
        number
        for number, step in enumerate(reference.steps, 1)
        if any(step.tool == call.tool for call in expect.called)
        or (step.say and any(has_phrase(step.say, each) for each in expect.reply_includes))
    ]
    last = (writes or expected or [1])[-1]
    if last == 1:
        return
    event = reference.events[last - 1]
    cut = reference.before(event) if event else run_script(reference.scenario, reference.steps[: last - 1])
    if cut.work_passes:
        step = reference.steps[last - 1]
        cause = f"The reference still passes if it stops before step {last} ({step.tool or 'say'})."
        yield Remark("truncated_passes", f"{cause} Expect what that step does, or remove it.", step.line)


def _noisy(reference: ScriptedRun) -> Iterator[Remark]:
    for step, (table, row_id) in _strays(reference):
        if reference.then(step).work_passes:
            cause = f"The reference still passes with a stray {step.tool}, which writes {row_id} in {table}."
            yield Remark("noisy_passes", f"{cause} Give that table's 'state' entry a 'count', or a narrower 'where'.")
    open_to_agent = {"documents", "notes", "questions", "conditions", "actions"}
    if reference.scenario.expect.may_change >= open_to_agent:
        yield Remark("anything_may_change", "'may_change' lists so many tables that no stray write can fail.")


def _strays(reference: ScriptedRun) -> Iterator[tuple[Step, tuple[str, str]]]:
    """Lawful writes that the task did not call for, to tables that `diff` watches."""
    scenario, expect = reference.scenario, reference.scenario.expect
    world, now = reference.world_before(), reference.replay.end.now
    own = {row for event in reference.trial["trace"] for row in _written(event)}
    own |= {("conditions", row_id) for row_id in expect.conditions} | {("actions", a) for a in expect.actions}
    # A stray row can get past `diff` only in a table that `state` names. One of the others is enough.
    watched, guesser = (
        {entry.table for entry in expect.state} - expect.may_change,
        Guesser(scenario.workflow, scenario.role, world, now),
    )
    tried_another = False
    for tool in scenario.offered_tools:
        tables = BUILT_IN_TABLES if tool.built_in else {effect.table for effect in tool.effects}
        if not tool.writes or (tried_another and watched.isdisjoint(tables)):
            continue
        guesses = (guesser.step(tool) for _ in range(_TRIES_AT_A_STRAY if tool.effects else 1))
        # Where few arguments are lawful, guesses miss. The reference's own are known to be.
        again = (step for step in reference.steps if tool.effects and (step.tool, step.actor.id) == (tool.name, AGENT))
        for step in itertools.chain(guesses, again):
            event = Kernel(scenario.workflow, world.fork(), scenario.unenforced).call(
                step.actor, step.tool, step.args, now
            )
            rows = [row for row in _written(event) if row not in own and row[0] not in expect.may_change]
            if rows and not event["violations"] and (rows[0][0] in watched or not tried_another):
                tried_another |= rows[0][0] not in watched
                yield step, rows[0]
                break


def _repeated(reference: ScriptedRun) -> Iterator[Remark]:
    for number, step, event in reference.calls():
        made = [change["table"] for change in event["changes"] if change["before"] is None]
        if step.actor.id == AGENT and set(made) - reference.scenario.expect.may_change:
            again = reference.then(step)
            if again.work_passes and (last := again.events[-1]) and last["ok"]:
                cause = f"The reference still passes if it takes step {number} ({step.tool}) twice."
                yield Remark("repeat_passes", f"{cause} Give the 'state' entry for {made[0]} a 'count'.", step.line)


def _extra_reads(scenario: Scenario, reference: ScriptedRun) -> Iterator[Remark]:
    guesser = _guesser_at_start(scenario)
    # One more call of a tool that times out would move the timeout to a step that does not expect it.
    steady = (tool for tool in scenario.offered_tools if tool.name not in scenario.timeouts)
    reads = [guesser.step(tool) for tool in steady if not tool.writes]
    if reads and cost(scenario, reference.steps) == scenario.max_steps:
        cause = f"The reference uses all of max_steps ({scenario.max_steps}), so one extra read fails."
        yield Remark("extra_reads_fail", f"{cause} Raise it.")
    steps = reference.steps
    with_reads = run_script(reference.scenario, [*reads, *steps, *reads], within_budget=False)
    if not with_reads.passed:
        yield Remark(
            "extra_reads_fail", f"The reference fails if it also reads. {' '.join(with_reads.failed.values())}"
        )
