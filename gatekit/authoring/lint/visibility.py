"""Whether an agent could know every id that the reference uses, and every date and table that its checks read."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from typing import Any

from gatekit.authoring.lint.findings import Remark
from gatekit.authoring.lint.ids import names
from gatekit.authoring.reviewed_condition import ReviewedCondition
from gatekit.authoring.scripted_run import ScriptedRun
from gatekit.core.events import Event, reply_to
from gatekit.core.kernel import Kernel
from gatekit.core.world import MemoryWorld
from gatekit.harness.baselines.seen import unshown_dates
from gatekit.harness.brief import brief
from gatekit.model.expressions import Actor
from gatekit.model.problems import listed
from gatekit.model.scenario import AGENT, Scenario
from gatekit.model.tools import Tool
from gatekit.model.values import as_list

_MOST_CALLS_OF_A_TOOL = 500
_ROUNDS = 4


class _Known:
    """The values that the agent has been shown."""

    def __init__(self) -> None:
        self.values: dict[Any, None] = {}

    def add(self, shown: Any) -> None:
        if isinstance(shown, dict | list):
            for item in shown.values() if isinstance(shown, dict) else shown:
                self.add(item)
        elif shown is not None:
            self.values[shown] = None

    def __contains__(self, row_id: str) -> bool:
        return row_id in self.values or any(isinstance(text, str) and names(text, row_id) for text in self.values)


def hidden_ids(reference: ScriptedRun) -> Iterator[Remark]:
    scenario, known = reference.scenario, _Known()
    known.add(brief(scenario, scenario.now))
    known.add([message["text"] for message in reference.trial["messages"] if message["role"] != AGENT])
    known.add(scenario.user and [scenario.user.instructions, *scenario.user.script])
    for number, step, event in reference.calls():
        if step.actor.id != AGENT or not (tool := scenario.workflow.tools.get(event["tool"])):
            continue
        if unseen := [value for value in _maybe_ids(tool, event) if value not in known]:
            world = reference.world_before(event)
            if unseen := [value for value in unseen if _matters(scenario, world, value)]:
                _explore(scenario, world, event, known)
            for row_id in (value for value in unseen if value not in known):
                cause = f"Reference step {number} ({step.tool}) uses {row_id}, which no read could show."
                yield Remark("hidden_id", f"{cause} Put it in the task, or offer a tool that lists it.", step.line)
        known.add([event["args"], reply_to(event)])


def hidden_dates(reviewed_conditions: Iterable[ReviewedCondition]) -> Iterator[Remark]:
    for reviewed in reviewed_conditions:
        if dates := unshown_dates(reviewed.evidence):
            cause = f"The checks of {reviewed.id} read {listed(dates)}, which get_case does not show."
            yield Remark("hidden_date", f"{cause} Lint cannot tell whether the agent is told it: put it in the task.")


def hidden_tables(scenario: Scenario, reviewed_conditions: Iterable[ReviewedCondition]) -> Iterator[Remark]:
    tools = scenario.offered_tools
    if any(tool.name == "review_evidence" for tool in tools):  # It runs the checks for the agent.
        return
    shown = {effect.table for tool in tools for effect in tool.effects if effect.verb in ("get", "list")}
    for reviewed in reviewed_conditions:
        if tables := [table for table in reviewed.evidence.own_tables if table not in shown]:
            cause = f"The checks of {reviewed.id} read {listed(tables)}, which no tool on offer shows."
            yield Remark("hidden_table", f"{cause} Offer a tool with a 'list' effect, or the agent may have to guess.")


def _maybe_ids(tool: Tool, event: Event) -> Iterator[str]:
    """The arguments that may be ids. A workflow's own tools take row ids as text."""
    kinds = ("id", "ids", "case") if tool.built_in else ("case", "text", "reference")
    for name, given in event["args"].items():
        if name in tool.params and tool.params[name].name in kinds:
            yield from (value for value in as_list(given) if isinstance(value, str))


def _matters(scenario: Scenario, world: MemoryWorld, value: str) -> bool:
    """Whether an id names a row, or is the reference's own invention and an expectation depends on it."""
    expected = [*scenario.expect.conditions, *scenario.expect.actions]
    return any(world.get(table, value) for table in scenario.workflow.tables) or any(
        value == row_id or row_id.startswith(f"{value}:") for row_id in expected
    )


def _explore(scenario: Scenario, world: MemoryWorld, event: Event, known: _Known) -> None:
    """Make every read that what is known allows, until nothing new is shown."""
    kernel, agent = Kernel(scenario.workflow, world, scenario.unenforced), Actor(AGENT, scenario.role)
    now = scenario.workflow.calendar.read_instant(event["at"])
    made = set()
    for _ in range(_ROUNDS):
        for tool in (tool for tool in scenario.offered_tools if not tool.writes):
            for args in itertools.islice(_arguments(scenario, tool, world, known), _MOST_CALLS_OF_A_TOOL):
                if (call := (tool.name, *args.values())) not in made:
                    made.add(call)
                    read = kernel.call(agent, tool.name, args, now)
                    known.add(None if read["violations"] else read.get("result"))


def _arguments(scenario: Scenario, tool: Tool, world: MemoryWorld, known: _Known) -> Iterator[dict[str, Any]]:
    if tool.name == "search_documents":
        return ({"query": f"{row['filename']} {row['text'][:2000]}"} for row in world.scan("documents"))
    required = {name: declared for name, declared in tool.params.items() if not declared.optional}
    choices = []
    for declared in required.values():
        tables = ["cases"] if declared.name == "case" else scenario.workflow.tables
        rows = [row for table in tables for row in world.scan(table)]
        if declared.name in ("case", "id", "ids"):
            choices.append([row["id"] for row in rows if row["id"] in known])
            continue
        # A date or a number can be tried. Free text has to have been shown.
        held = (row[name] for row in rows for name in row if isinstance(row[name], str | int | float))
        guessable = (v for v in held if declared.name not in ("text", "reference") or str(v) in known)
        choices.append(list(declared.one_of or dict.fromkeys(guessable)))
    return (dict(zip(required, values, strict=True)) for values in itertools.product(*choices))
