"""Compiles call lists: a scenario's set-up, reference, foils and `meanwhile`, and calls files."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping, Sequence
from typing import Any

from gatekit.loading.scenario_schema import StepSpec
from gatekit.loading.source import Place
from gatekit.model.dates import read_wait
from gatekit.model.expressions import Actor
from gatekit.model.hand_over import HAND_OVER
from gatekit.model.numbers import read_number
from gatekit.model.problems import Fault
from gatekit.model.scenario import AGENT, SETUP, Step
from gatekit.model.tools import Tool
from gatekit.model.values import Fields
from gatekit.model.workflow import Workflow


def compile_steps(
    place: Place,
    specs: Sequence[StepSpec],
    workflow: Workflow,
    role: str,
    *,
    actor: str = AGENT,
    check_names: bool = True,
    hand_over: bool = False,
) -> tuple[Step, ...]:
    """One step for each spec. Without `check_names`, an invented tool is left for the engine to refuse."""
    steps = []
    tools = {**workflow.tools, HAND_OVER.name: HAND_OVER} if hand_over else workflow.tools
    for n, spec in enumerate(specs):
        here = place / n
        _check_shape(here, spec)
        if check_names and spec.expect_error is None:
            _check_names(here, spec, workflow, tools)
        wait = None
        if spec.wait:
            with (here / "wait").catching():
                wait = read_wait(spec.wait)
        who = Actor(spec.actor or _default_actor(actor, spec.role or role, role), spec.role or role)
        args = _typed_arguments(tools.get(spec.tool or ""), spec.args)
        steps.append(Step(who, here.line, spec.tool, args, spec.expect_error, wait, spec.say))
    return tuple(steps)


def _default_actor(actor: str, role: str, scenario_role: str) -> str:
    if actor == SETUP:
        # `setup` filed the documents, so as plain `setup` no step could accept one past four_eyes.
        return f"{SETUP}:{role}"
    return role if actor == AGENT and role != scenario_role else actor


def _check_shape(place: Place, spec: StepSpec) -> None:
    if sum(part is not None for part in (spec.tool, spec.wait, spec.say)) != 1:
        place.report("a step does exactly one thing", "Give it one of 'tool', 'wait' or 'say'.")
    elif spec.tool is None and (spec.args or spec.expect_error):
        place.report("only a call has 'args' or 'expect_error'", "Remove them, or give the step a 'tool'.")


def _check_names(place: Place, spec: StepSpec, workflow: Workflow, tools: Mapping[str, Tool]) -> None:
    if spec.role:
        (place / "role").known("role", spec.role, workflow.roles)
    if spec.tool and (place / "tool").known("tool", spec.tool, tools):
        for name in spec.args:
            (place / "args" / name).known("argument", name, tools[spec.tool].params)


def _typed_arguments(tool: Tool | None, args: Mapping[str, Any]) -> dict[str, Any]:
    if tool is None:
        return dict(args)
    typed = _typed(tool.params, args)
    for name, fields in tool.nested.items():
        if isinstance(typed.get(name), dict):
            typed[name] = _typed(fields, typed[name])
    return typed


def _typed(fields: Fields, given: Mapping[str, Any]) -> dict[str, Any]:
    """YAML's scalars arrive as text. Those declared as numbers or booleans become them again."""
    typed = dict(given)
    for name in given.keys() & fields.keys():
        with contextlib.suppress(Fault):  # The engine will refuse it, and say why.
            if fields[name].name in ("integer", "number", "quantity"):
                typed[name] = read_number(given[name])
            elif fields[name].name == "boolean":
                typed[name] = fields[name].read(given[name])
    return typed
