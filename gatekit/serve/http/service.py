"""What one server holds: the engine for every call, a reader for every look, and the door."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Self

import anyio
from starlette.concurrency import run_in_threadpool

from gatekit.core.events import Reply
from gatekit.evidence.files import documents_in
from gatekit.live.engine import Clock, Engine
from gatekit.live.reader import Reader
from gatekit.live.storage.database import StoreError
from gatekit.live.storage.store import Location
from gatekit.live.tokens import Token, Tokens
from gatekit.model.problems import LoadError
from gatekit.model.workflow import Workflow
from gatekit.serve.http.authentication import Door
from gatekit.serve.http.replies import Refusal

File = tuple[str, bytes]
_FILES_READ_AT_ONCE = 2


class Service:
    """`clock` is the engine's, and `timer` gives the seconds for rates and sessions."""

    def __init__(
        self,
        workflow: Workflow,
        db: Location,
        *,
        rate: int,
        clock: Clock | None = None,
        timer: Callable[[], float] = time.time,
    ) -> None:
        self.workflow = workflow
        self.engine = Engine(workflow, db=db, clock=clock)
        self.reader = Reader(db, workflow, clock=clock)
        self.tokens = Tokens(db)
        self.door = Door(workflow, self.tokens, rate, timer)
        self._timer = timer
        self._health = (0.0, False)
        # Long PDFs wait for each other, and leave the other threads to calls.
        self._reading_files = anyio.CapacityLimiter(_FILES_READ_AT_ONCE)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for each in (self.engine, self.reader, self.tokens):
            each.close()

    async def call(self, token: Token, key: str | None, tool: str, args: dict[str, object]) -> Reply:
        caller = self.engine.actor(token.actor, token.role)
        return await run_in_threadpool(lambda: caller.call_once(key, tool, **args))

    async def file(self, token: Token, key: str | None, files: list[File], case_id: str | None) -> Reply:
        """The documents that were filed, or the first refusal. If any file cannot be read, none is filed."""
        try:
            documents = await anyio.to_thread.run_sync(
                lambda: [each for file in files for each in documents_in(*file)], limiter=self._reading_files
            )
        except LoadError as error:
            raise Refusal(400, str(error)) from None
        replies = await run_in_threadpool(self.engine.actor(token.actor, token.role)._file, documents, case_id, key)
        return {"ok": True, "result": [each["result"] for each in replies]} if replies[-1]["ok"] else replies[-1]

    async def is_healthy(self) -> bool:
        """Anybody may ask, so the database is asked at most once a second."""
        asked, healthy = self._health
        if not 0 <= self._timer() - asked < 1:
            self._health = (self._timer(), healthy or not asked)
            try:
                healthy = await run_in_threadpool(lambda: self.reader.workflow is not None)
            except (StoreError, LoadError):
                healthy = False
            self._health = (self._timer(), healthy)
        return healthy
