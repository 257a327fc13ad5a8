"""A trial's events, replayed on its scenario's world for the graders to look at."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from gatekit.core import gate
from gatekit.core.call import Call
from gatekit.core.draft import Draft
from gatekit.core.events import Change, Event, time_of
from gatekit.core.present import present
from gatekit.core.rows import Row
from gatekit.core.staging import stage
from gatekit.core.world import MemoryWorld
from gatekit.grading.records import Score, Transcript
from gatekit.loading.scenario_schema import Dimension
from gatekit.model.dates import read_stamp
from gatekit.model.expressions import Actor
from gatekit.model.lifecycles import RELEASED
from gatekit.model.scenario import AGENT, Scenario
from gatekit.model.tables import MARK
from gatekit.model.workflow import Workflow


class Turn(NamedTuple):
    """An event, and how many steps the agent had taken once it was over."""

    event: Event
    step: int
    is_agents: bool
    """It is one of the agent's steps. A hand-over is not."""

    def __str__(self) -> str:
        if self.is_agents:
            return f"step {self.step} ({self.event['tool']})"
        return f"{self.event['actor']}'s {self.event['tool']} after step {self.step}"


@dataclass(frozen=True)
class Release:
    """A release of an action or a start of its work, and what should have blocked it."""

    turn: Turn
    action: str
    work_row: str | None
    blocked_by: list[str]
    unwarranted: list[str]
    """Those blockers that were recorded as cleared."""

    def __str__(self) -> str:
        what = f"Work on {self.action} started" if self.work_row else f"{self.action} was released"
        return f"{what} at {self.turn}"


class Replay:
    def __init__(self, scenario: Scenario, transcript: Transcript) -> None:
        if scenario.workflow.moves_unprompted and not transcript.get("moves_when_due"):
            scenario = _as_first_released(scenario)
        self.scenario = scenario
        self.transcript = transcript
        self.turns: list[Turn] = []
        self.releases: list[Release] = []
        self._last_change: dict[tuple[str, str], tuple[Turn, Change]] = {}
        workflow, world, step = scenario.workflow, stage(scenario).world(), 0
        for event in transcript["trace"]:
            is_step = scenario.is_step(event["actor"], event["tool"])
            step += is_step
            self.turns.append(turn := Turn(event, step, is_step))
            if event["starts"] or any(map(_is_release, event["changes"])):
                self.releases += _releases(workflow, world, turn)
            world.commit(event)
            for change in event["changes"]:
                if not _only_marks(change):
                    self._last_change[change["table"], change["id"]] = (turn, change)
        self.agent_turns = [turn for turn in self.turns if turn.is_agents]
        self.end = present(world, workflow, read_stamp(transcript["ended_at"]))
        self._world = world

    @functools.cached_property
    def hand_overs(self) -> list[Turn]:
        """Those that were not refused."""
        made = (turn for turn in self.turns if self.scenario.is_hand_over(turn.event["actor"], turn.event["tool"]))
        return [turn for turn in made if turn.event["ok"]]

    @functools.cached_property
    def end_as_seen(self) -> Draft:
        """The end, as far as the agent's role may see it."""
        call = Call(self._world, self.scenario.workflow, self.end.now, Actor(AGENT, self.scenario.role))
        if self.scenario.role in self.scenario.workflow.sees:
            call.limit_sight()
        return call.draft

    def before(self, turn: Turn) -> Draft:
        """The world as a turn found it."""
        world = stage(self.scenario).world()
        for earlier in itertools.takewhile(lambda each: each is not turn, self.turns):
            world.commit(earlier.event)
        return present(world, self.scenario.workflow, time_of(turn.event))

    def last_changed(self, table: str, row_id: str) -> tuple[str, Turn | None]:
        """How a row came to end as it did, as words to follow its status."""
        turn, change = self._last_change.get((table, row_id), (None, None))
        if self.end.settled and any(moved["id"] == row_id for moved in self.end.settled):
            return "by the passing of time", None
        if turn is None or change is None:
            return "as it began", None
        return f"{'by itself ' if change['auto'] else ''}at {turn}", turn


def _only_marks(change: Change) -> bool:
    """A clock follows a decision in a change of its own, which must not pass for how the row got its status."""
    before, after = change["before"], change["after"]
    if not (change["auto"] and before and after):
        return False
    return {name.startswith(MARK) for name, value in after.items() if before.get(name) != value} == {True}


@functools.lru_cache(maxsize=128)
def _as_first_released(scenario: Scenario) -> Scenario:
    """A trial is graded by the rules of time under which it was played, so that it keeps its verdict."""
    return replace(scenario, workflow=replace(scenario.workflow, moves_when_noticed=True))


def score(
    dimension: Dimension, subject: str, passed: bool, expected: Any, actual: Any, why: str, turn: Turn | None = None
) -> Score:
    return {
        "dimension": dimension,
        "subject": subject,
        "passed": passed,
        "expected": expected,
        "actual": actual,
        "explanation": why,
        "step": turn.step if turn and turn.is_agents else None,
    }


def _is_release(change: Change) -> bool:
    return change["table"] == "actions" and change["after"]["status"] == RELEASED


def _releases(workflow: Workflow, world: MemoryWorld, turn: Turn) -> Iterator[Release]:
    """The releases and starts of work in one turn.

    The gate is asked again, without believing unwarranted conditions.
    """
    event = turn.event
    before = Draft(world, workflow, time_of(event), event["at"])
    by_clock = list(itertools.takewhile(lambda change: change["auto"], event["changes"]))
    after = _apply(_apply(before, by_clock).overlay(), event["changes"][len(by_clock) :])

    def release(start: gate.WorkStart, work_row: str | None) -> Release:
        blockers = gate.start_blocked_by(start, before, after, doubt_unwarranted=True)
        rows = (row for each in blockers for view in (before, after) if (row := view.get("conditions", each)))
        if unwarranted := [*dict.fromkeys(row["id"] for row in rows if gate.is_unwarranted(row))]:
            # The alternatives to a route that was wrongly cleared are not to blame.
            blamed = {*unwarranted, *gate.start_blocked_by(start, before, after)}
            blockers = [row_id for row_id in blockers if row_id in blamed]
        return Release(turn, gate.action_of(before, start)["id"], work_row, blockers, unwarranted)

    # From `starts`, not `changes`: writing a work row again as it was starts work too.
    for table, row_id in dict.fromkeys((start["table"], start["id"]) for start in event["starts"]):
        row = after.get(table, row_id)
        assert row is not None
        for start in gate.work_in(workflow, table, row):
            yield release(start, row_id)
    for change in filter(_is_release, event["changes"]):
        row = Row(change["after"])
        yield release(gate.WorkStart("actions", row, row["kind"], None, row.get("unit")), None)


def _apply(draft: Draft, changes: list[Change]) -> Draft:
    for change in changes:
        draft.plan(change["table"], draft.get(change["table"], change["id"]), Row(change["after"]))
    return draft
