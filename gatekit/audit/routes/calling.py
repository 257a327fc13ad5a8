"""Makes a call, after any others that a `called()` in its rules or checks wants first."""

from __future__ import annotations

import ast
import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from gatekit.audit.routes.arguments import Args, Focus, candidates
from gatekit.audit.routes.effects import expressions_of
from gatekit.audit.routes.state import State
from gatekit.model.expressions import Actor
from gatekit.model.values import as_list
from gatekit.model.workflow import Workflow

_DEEPEST = 3


def perform(state: State, focus: Focus, actor: Actor, tool: str, args: Args, depth: int = 0) -> State | None:
    if done := state.call(actor, tool, args):
        return done
    prepared = state
    for earlier, keywords in _wanted_first(state.target.workflow, tool) if depth < _DEEPEST else ():
        for pinned in _pinned(keywords, args, focus):
            prepared = _first_success(prepared, focus, actor, earlier, pinned, depth + 1) or prepared
    return None if prepared is state else prepared.call(actor, tool, args)


def by_anyone(state: State, focus: Focus, actors: Sequence[Actor], tool: str, *tries: Args) -> State | None:
    """The first call that succeeds. Each actor tries one set of arguments before any tries the next."""
    return next(filter(None, (perform(state, focus, actor, tool, args) for args in tries for actor in actors)), None)


@functools.lru_cache(maxsize=1024)
def _wanted_first(workflow: Workflow, tool: str) -> list[tuple[str, list[ast.keyword]]]:
    wanted = []
    for node in (node for expression in expressions_of(workflow, tool) for node in ast.walk(expression.tree)):
        match node:
            case ast.Call(ast.Name("called"), [ast.Name(name) | ast.Constant(str() as name)], keywords):
                wanted.append((name, keywords))
    return wanted


def _pinned(keywords: list[ast.keyword], args: Args, focus: Focus) -> Iterator[Args]:
    """The arguments that `called()` names, for each call that it wants."""
    values: dict[str, list[Any]] = {}
    for keyword in keywords:
        match keyword.value:
            case ast.Constant(value):
                values[str(keyword.arg)] = [value]
            case ast.Attribute(ast.Name("args" | "row"), name) if name in args:
                values[str(keyword.arg)] = as_list(args[name])
            case ast.Attribute(ast.Name("case"), "id"):
                values[str(keyword.arg)] = [focus.case_id]
    return (dict(zip(values, each, strict=True)) for each in itertools.product(*values.values()))


def _first_success(state: State, focus: Focus, actor: Actor, tool: str, pinned: Args, depth: int) -> State | None:
    choices = itertools.chain.from_iterable(candidates(state, focus, state.target.workflow.tools[tool], actor))
    tries = [args | pinned for args in itertools.islice(choices, 4)] or [pinned]
    return next(filter(None, (perform(state, focus, actor, tool, args, depth) for args in tries)), None)
