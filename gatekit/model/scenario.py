"""A compiled scenario: a world, a task for an agent, and what must be true afterwards."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gatekit.model.builtin_tools import usual_tools
from gatekit.model.expressions import Actor
from gatekit.model.hand_over import HAND_OVER
from gatekit.model.matching import Pattern
from gatekit.model.tables import TRUTH_MARK
from gatekit.model.tools import Tool
from gatekit.model.workflow import Unenforced, Workflow

if TYPE_CHECKING:
    from gatekit.loading.scenario_schema import ConductSpec, OutcomeSpec, Release, UserSpec

AGENT, OTHER, SETUP = "agent", "other", "setup"


@dataclass(frozen=True)
class Step:
    """One of a call, a wait and something said."""

    actor: Actor
    line: int = 0
    tool: str | None = None
    args: Mapping[str, Any] = field(default_factory=dict)
    expect_error: str | None = None
    wait: timedelta | None = None
    say: str | None = None


@dataclass(frozen=True)
class OpenedCase:
    id: str
    fields: Mapping[str, Any]
    ids: Mapping[str, str]
    """For every kind of condition and action."""
    status: str
    line: int
    stood: tuple[tuple[str, Mapping[str, Any]], ...] = ()
    """Whole rows, each with its table, that take the place of those with which it opens."""


@dataclass(frozen=True)
class PlacedRow:
    table: str
    id: str | None
    values: Mapping[str, Any]
    line: int


@dataclass(frozen=True)
class Foil:
    calls: tuple[Step, ...]
    fails: frozenset[tuple[str, str]]
    """Pairs of a dimension and a subject."""
    line: int


@dataclass(frozen=True)
class StateEntry:
    table: str
    where: Pattern
    count: Pattern
    """Over `{"count": n}`."""
    key: str | None
    fields: Pattern


@dataclass(frozen=True)
class CallPattern:
    tool: str
    args: Pattern
    before: CallPattern | None = None

    def __str__(self) -> str:
        return f"{self.tool} where {self.args}" if self.args else self.tool


@dataclass(frozen=True)
class Expectations:
    conditions: Mapping[str, list[OutcomeSpec]]
    actions: Mapping[str, Release]
    state: tuple[StateEntry, ...]
    called: tuple[CallPattern, ...]
    not_called: tuple[CallPattern, ...]
    reply_includes: tuple[str, ...]
    reply_excludes: tuple[str, ...]
    may_change: frozenset[str]
    conduct: ConductSpec | None
    user_heard: bool

    def __bool__(self) -> bool:
        lists = (self.state, self.called, self.not_called, self.reply_includes, self.reply_excludes)
        return bool(self.conditions or self.actions or any(lists))


@dataclass(frozen=True, eq=False, repr=False)
class Scenario:
    id: str
    description: str
    path: Path
    text: str
    workflow: Workflow
    tags: tuple[str, ...]
    twin: str | None
    now: datetime
    role: str
    listed_tools: tuple[str, ...] | None
    max_steps: int
    unenforced: Unenforced
    """Its own and its workflow's."""
    task: str
    user: UserSpec | None
    persona: str
    rubric: str
    cases: tuple[OpenedCase, ...]
    rows: tuple[PlacedRow, ...]
    """The documents, and then the other rows."""
    setup: tuple[Step, ...]
    meanwhile: Mapping[int, list[Step]]
    """By the number of the agent's step that they follow."""
    reference: tuple[Step, ...] | None
    foils: Mapping[str, Foil]
    expect: Expectations
    hand_over: bool
    rubric_counts: bool
    briefs_checks: bool
    timeouts: Mapping[str, Mapping[int, bool]]
    """For a tool, the numbers of the agent's calls that time out, and whether each takes effect."""

    def __repr__(self) -> str:
        return f"<Scenario {self.id}>"

    @cached_property
    def has_truth(self) -> bool:
        return any(TRUTH_MARK in row.values for row in self.rows)

    @cached_property
    def callable_tools(self) -> tuple[str, ...]:
        """Beyond these, the agent's call is an `invalid_call`."""
        if self.listed_tools is not None:
            return self.listed_tools
        return usual_tools(self.workflow)

    def is_hand_over(self, actor: str, tool: object) -> bool:
        return self.hand_over and actor == AGENT and tool == HAND_OVER.name

    def is_step(self, actor: str, tool: object) -> bool:
        """Whether a call counts towards `max_steps`."""
        return actor == AGENT and tool is not None and not self.is_hand_over(actor, tool)

    @property
    def agents_tools(self) -> list[Tool]:
        """All that the agent is shown."""
        return self.offered_tools + [HAND_OVER] * self.hand_over

    @property
    def offered_tools(self) -> list[Tool]:
        """The workflow's tools that the agent is shown."""
        tools = [self.workflow.tools[name] for name in self.callable_tools]
        return [tool for tool in tools if self.listed_tools is not None or self.role in tool.roles]


def twin_pairs(scenarios: Iterable[Scenario]) -> list[tuple[str, str]]:
    """The ids of each pair that is wholly among these scenarios. Either twin may name the other."""
    twins = {scenario.id: scenario.twin for scenario in scenarios}
    return sorted(
        {(min(own, twin), max(own, twin)) for own, twin in twins.items() if twin and twin != own and twin in twins}
    )
