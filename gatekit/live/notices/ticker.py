"""A tick journals what has fallen due, queues the notices in the journal, and sends them."""

from __future__ import annotations

import contextlib
import functools
import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Self

from gatekit.live.engine import Clock
from gatekit.live.notices.due import journal_moves
from gatekit.live.notices.outbox import Outbox
from gatekit.live.notices.reminders import journal_reminders
from gatekit.live.notices.routing import queue_notices
from gatekit.live.notices.sending import Outcome, send_waiting
from gatekit.live.notices.turns import Turn
from gatekit.live.reader import Reader
from gatekit.live.standing import Json
from gatekit.live.storage.database import Damaged
from gatekit.live.storage.store import Location, Store
from gatekit.loading.settings import Secrets, load_settings
from gatekit.loading.settings_schema import NoticesSpec

SECONDS_BETWEEN_TICKS = 1.0
SECONDS_AFTER_TROUBLE = 30.0
_SECONDS_TO_FINISH = 2.0
_log = logging.getLogger("gatekit.notices")


class Ticker:
    """Runs ticks on an existing database, under whichever workflow it keeps. Any number may share one database.

    `clock` is as for `Engine`, and `seconds` as for `Outbox`. Raises `LoadError` for bad settings.
    """

    def __init__(
        self,
        db: Location,
        settings: Path | None = None,
        *,
        clock: Clock | None = None,
        seconds: Callable[[], float] | None = None,
    ) -> None:
        self._store, self._clock, self._stop = Store(db), clock, threading.Event()
        self._reader = Reader(db, clock=clock)  # With a connection of its own, as indexing may take a long time.
        self._outbox, self._settings, self._secrets = Outbox(self._store, seconds), NoticesSpec(), Secrets()
        try:
            if settings is not None:
                loaded, self._secrets = load_settings(settings, self._reader.workflow)
                self._settings = loaded.notices
            starts = {name: each.after for name, each in self._settings.destinations.items()}
            self.new_destinations = self._outbox.add_destinations(starts)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._reader.close()
        self._store.close()

    def tick(self) -> Json:
        """Each destination has a thread, so that a slow one holds up no other."""
        done, names = self._journal(), self._settings.destinations
        self._queue()
        with ThreadPoolExecutor(len(names) or 1) as threads:
            try:
                outcomes = list(threads.map(self._send, names))
            except KeyboardInterrupt:
                self._stop.set()
                raise
        problems = [*done.pop("problems"), *(failure for each in outcomes for failure in each.failures)]
        sending = {"sent": sum(each.sent for each in outcomes), "undelivered": self._outbox.count()}
        return done | sending | {"new_destinations": self.new_destinations, "problems": problems}

    def _journal(self) -> Json:
        turn, damaged = Turn(self._stop), dict[str, str]()
        moves = journal_moves(self._store, self._clock, turn, damaged)
        reminders, problems = 0, [f"{case_id} was passed over: {cause}" for case_id, cause in damaged.items()]
        try:
            reminders = journal_reminders(self._store, self._reader, turn)
        except Damaged as damage:
            problems.append(f"Reminders are held up: {damage}")
        return {"moves": moves, "reminders": reminders, "problems": problems}

    def _queue(self) -> Outcome:
        queue_notices(self._store, self._outbox, self._settings, Turn(self._stop))
        return Outcome()

    def _send(self, name: str) -> Outcome:
        return send_waiting(self._outbox, self._settings, self._secrets, name, self._stop)

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        """Ticks in the background. A send that outlasts the block is repeated once its lease has run out."""
        steps: list[Callable[[], Outcome]] = [lambda: Outcome(failures=self._journal()["problems"]), self._queue]
        steps += [functools.partial(self._send, name) for name in self._settings.destinations]
        threads = [threading.Thread(target=self._repeat, args=[step], name="tick", daemon=True) for step in steps]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            self._stop.set()
            for thread in threads:
                thread.join(_SECONDS_TO_FINISH)

    def _repeat(self, step: Callable[[], Outcome]) -> None:
        last: list[str] = []
        while not self._stop.is_set():
            try:
                outcome = step()
            except Exception as error:  # The database may come back, and a server must go on trying.
                if self._stop.is_set():  # It was cut short.
                    return
                cause = error if isinstance(error, OSError | ValueError) else f"{type(error).__name__}: {error}"
                outcome = Outcome(failures=[f"A tick could not finish: {cause}"], is_down=True)
            for failure in outcome.failures if outcome.failures != last else ():
                _log.warning("%s", failure)
            last = outcome.failures
            self._stop.wait(SECONDS_AFTER_TROUBLE if outcome.is_down else SECONDS_BETWEEN_TICKS)
