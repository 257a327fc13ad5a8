"""`gatekit serve --bind`: a deployment's own function is given the engine, and binds its real work."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

from gatekit.harness.agents.functions import import_function
from gatekit.live.engine import Engine
from gatekit.model.problems import Fault, LoadError, blaming, quote

Binder = Callable[[Engine], object]


def import_binder(target: str) -> Binder:
    """Raises `LoadError`."""
    with blaming("--bind"):
        function: Any = import_function(target, "MODULE:FUNCTION")
        if inspect.iscoroutinefunction(function):
            raise Fault(f"{quote(target)} is async, so calling it would bind nothing", "Write it with a plain def.")
    binder: Binder = function
    return binder


def bind(engine: Engine, target: str, binder: Binder) -> list[str]:
    """Gives the names of what it bound. Raises `LoadError`, or the server would skip real work in silence."""
    before = engine._bindings()
    try:
        binder(engine)
    except (Exception, SystemExit) as error:
        raise LoadError.of("--bind", f"{target}(engine) raised {type(error).__name__}: {error}") from None
    bound = [name for name, function in engine._bindings().items() if before.get(name) is not function]
    if again := [name for name in bound if name in before]:
        raise LoadError.of("--bind", f"{target} binds {again[0]} a second time", "Bind one function that does both.")
    if not bound:
        advice = "It is given the engine, and must call engine.bind or engine.bind_release."
        raise LoadError.of("--bind", f"{target} bound nothing", advice)
    return bound
