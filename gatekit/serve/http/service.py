"""What one server holds: the engine for every call, a reader for every look, and who may come in."""

from __future__ import annotations

import contextlib
import math
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Self, TypeVar

import anyio

from gatekit.core.events import Reply
from gatekit.evidence.files import documents_in
from gatekit.live.engine import Clock, Engine, time_source
from gatekit.live.filing import Filing
from gatekit.live.reader import Reader
from gatekit.live.sessions import SessionStore
from gatekit.live.storage import waiting
from gatekit.live.storage.database import StoreError
from gatekit.live.storage.store import Location
from gatekit.live.tokens import Token, Tokens
from gatekit.live.work import WENT_WRONG
from gatekit.loading.settings_schema import SignOnSpec
from gatekit.model.expressions import Actor
from gatekit.model.problems import LoadError
from gatekit.model.workflow import Workflow
from gatekit.serve.http import limits, logs
from gatekit.serve.http.authentication import Authenticator
from gatekit.serve.http.metrics import Metrics
from gatekit.serve.http.recording import OTHER
from gatekit.serve.http.replies import Refusal

File = tuple[str, bytes]
_FILES_READ_AT_ONCE = 2
_CALLS_AT_ONCE = 40
_T = TypeVar("_T")
# A context goes with a request to its worker threads.
_viewer: ContextVar[Actor | None] = ContextVar("viewer", default=None)


@contextlib.contextmanager
def seen_by(actor: Actor | None) -> Iterator[None]:
    """Inside it, a service's reader shows only what this actor may see. So no route has to ask."""
    earlier = _viewer.set(actor)
    try:
        yield
    finally:
        _viewer.reset(earlier)


class Service:
    """`clock` is for cases, tokens and sessions. `timer` gives the seconds for rates, and must never step back."""

    def __init__(
        self,
        workflow: Workflow,
        db: Location,
        *,
        rate: int,
        clock: Clock | None = None,
        timer: Callable[[], float] = time.monotonic,
        sign_on: SignOnSpec | None = None,
    ) -> None:
        self.workflow = workflow
        self.engine = Engine(workflow, db=db, clock=clock)
        self.reader = Reader(db, workflow, clock=clock, viewer=_viewer.get)
        now = time_source(workflow, clock)
        self.tokens = Tokens(db, now)
        self._sessions = SessionStore(db, (lambda: now().timestamp()) if clock else None)
        self._health_reader = Reader(db, workflow)
        self.authenticator = Authenticator(workflow, self.tokens, self._sessions, rate, timer, sign_on)
        self.metrics = Metrics(self.reader)
        self._timer = timer
        self._health = (-math.inf, True)
        # Each kind of work that can be slow has threads of its own, which leaves the common ones to reads.
        self._writing = anyio.CapacityLimiter(_CALLS_AT_ONCE)
        self._checking_health = anyio.CapacityLimiter(1)
        self._reading_files = anyio.CapacityLimiter(_FILES_READ_AT_ONCE)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for each in (self.engine, self.reader, self.tokens, self._sessions, self._health_reader):
            each.close()

    async def call(
        self, token: Token, key: str | None, tool: str, args: dict[str, object], version: str | None = None
    ) -> Reply:
        caller = self.engine.actor(token.actor, token.role)
        return self._counted(tool, await self._write(lambda: caller._call(tool, args, key, version)))

    async def file(self, token: Token, key: str | None, files: list[File], case_id: str | None) -> Reply:
        """The documents that were filed, or the refusal. If any is refused or cannot be read, none is filed."""
        try:
            documents = await anyio.to_thread.run_sync(
                lambda: [each for file in files for each in documents_in(*file)], limiter=self._reading_files
            )
        except LoadError as error:
            raise Refusal(400, str(error)) from None
        caller = self.engine.actor(token.actor, token.role)
        replies = await self._write(lambda: caller._file(documents, case_id, key))
        refusal = next((each for each in replies if not each["ok"]), None)
        filed = [] if refusal else [each.get("recorded", each["result"]) for each in replies]
        return self._counted(Filing.TOOL, refusal or {"ok": True, "result": filed})

    def _counted(self, tool: str, reply: Reply) -> Reply:
        name, outcome = tool if tool in self.workflow.tools else OTHER, "ok" if reply["ok"] else reply["error"]["code"]
        self.metrics.calls.labels(name, outcome).inc()
        logs.note(tool=name, outcome=outcome)
        if outcome in WENT_WRONG:  # Its message may quote anything.
            logs.note(failure=f"The work bound to a call of {name} went wrong ({outcome}). The journal says how.")
        return reply

    async def _write(self, call: Callable[[], _T]) -> _T:
        with waiting.from_now():  # Not from the request's start, since its body may have been slow to come.
            return await anyio.to_thread.run_sync(call, limiter=self._writing)

    async def is_healthy(self) -> bool:
        """Anybody may ask, so the database is asked at most once a second."""
        asked, healthy = self._health
        if not 0 <= self._timer() - asked < 1:
            self._health = (self._timer(), healthy)
            healthy = await self._database_answers()
            self._health = (self._timer(), healthy)
        return healthy

    async def _database_answers(self) -> bool:
        try:
            with anyio.fail_after(limits.HEALTH_SECONDS):
                await anyio.to_thread.run_sync(
                    lambda: self._health_reader.workflow, abandon_on_cancel=True, limiter=self._checking_health
                )
        except (StoreError, LoadError, TimeoutError):
            return False
        return True
