"""The engine that programs use for live cases."""

from __future__ import annotations

import threading
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from gatekit.engine.arguments import as_name
from gatekit.engine.events import Event, Reply, reply_to
from gatekit.engine.kernel import Kernel
from gatekit.engine.rows import thaw
from gatekit.engine.world import MemoryWorld
from gatekit.spec.expressions import Actor
from gatekit.spec.problems import LoadError, listed
from gatekit.spec.source import Source
from gatekit.spec.workflow import Workflow


class Engine:
    """Runs a workflow's cases with every rule enforced. Threads may share one.

    `clock` returns the time. One with no zone is taken to be in the workflow's.
    """

    def __init__(self, workflow: Workflow, *, clock: Callable[[], datetime] | None = None) -> None:
        if not isinstance(workflow, Workflow):
            raise TypeError("Engine needs a workflow: pass it what gatekit.load_workflow(path) returns")
        _refuse_unenforced(workflow)
        self._workflow = workflow
        self._clock = clock
        self._kernel = Kernel(workflow, MemoryWorld(workflow))
        self._events: list[Event] = []
        self._lock = threading.Lock()

    def actor(self, name: str, role: str) -> Caller:
        """Somebody who makes calls. Each event records the name and the role."""
        return Caller(self, Actor(as_name(name), as_name(role)))

    def journal(self) -> list[dict[str, Any]]:
        """A copy of every event so far, oldest first."""
        with self._lock:
            return list(map(thaw, self._events))

    def _call(self, actor: Actor, tool: object, args: object) -> Reply:
        with self._lock:
            now = self._workflow.calendar.instant(self._clock()) if self._clock else datetime.now(UTC)
            event = self._kernel.call(actor, tool, args, now)
            self._events.append(event)
        return reply_to(event)


class Caller:
    """An actor in a role, as `Engine.actor` returns it."""

    def __init__(self, engine: Engine, actor: Actor) -> None:
        self._engine = engine
        self._actor = actor

    def call(self, tool: str, /, **args: Any) -> Reply:
        """`{"ok": True, "result": ...}` or `{"ok": False, "error": ...}`. A bad call never raises."""
        return self._engine._call(self._actor, tool, args)


def _refuse_unenforced(workflow: Workflow) -> None:
    if workflow.unenforced:
        gaps = listed(f"{rule} in {tool}" for rule, tool in sorted(workflow.unenforced))
        line = (Source(workflow.text, workflow.path).top / "unenforced").line
        cause = f"live cases cannot run with a rule unenforced ({gaps})"
        raise LoadError.of(workflow.path, cause, "Remove 'unenforced', or move it to a scenario.", line)
