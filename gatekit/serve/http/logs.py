"""The server's log. A line names the route, and never holds a path as it was sent, a query, a header or a body."""

from __future__ import annotations

import contextlib
import json
import logging
import os
import queue
import sys
import threading
import traceback
from collections.abc import Iterator
from contextvars import ContextVar
from datetime import UTC, datetime
from pathlib import Path

from gatekit.report.terminal.console import printable

LINES_WAITING = 10_000
_SECONDS_TO_FINISH = 2
_FRAMES = 5

log = logging.getLogger("gatekit.serve")
requests = logging.getLogger("gatekit.requests")
_noted: ContextVar[dict[str, object] | None] = ContextVar("noted", default=None)


@contextlib.contextmanager
def noting() -> Iterator[dict[str, object]]:
    """Collects what `note` is told while one request is served."""
    noted: dict[str, object] = {}
    earlier = _noted.set(noted)
    try:
        yield noted
    finally:
        _noted.reset(earlier)


def note(**fields: object) -> None:
    """For the line of the request in hand."""
    if (noted := _noted.get()) is not None:
        noted.update(fields)


def place_of(error: BaseException) -> str:
    """Its type and its innermost frames. Its message may quote a document, so that is left out."""
    frames = reversed(traceback.extract_tb(error.__traceback__)[-_FRAMES:])
    return f"{type(error).__name__} at {', from '.join(f'{Path(f.filename).name}:{f.lineno}' for f in frames)}"


class _Text(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(_message(record))


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        line = {"time": time, "level": record.levelname.lower(), "logger": record.name, "message": _message(record)}
        return json.dumps(line | getattr(record, "gatekit_fields", {}), default=str)


def _message(record: logging.LogRecord) -> str:
    message, error = record.getMessage().strip(), record.exc_info[1] if record.exc_info else None
    if error and os.environ.get("GATEKIT_DEBUG"):
        return f"{message}\n{''.join(traceback.format_exception(error))}"
    return f"{message}: {place_of(error)}" if error else message


class _StandardError(logging.Handler):
    """Writes from a thread of its own, so a reader that has stalled loses lines and does not stop the server."""

    def __init__(self, descriptor: int) -> None:
        super().__init__()
        self._descriptor, self._lost = descriptor, 0
        self._lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._writer = threading.Thread(target=self._write, name="log", daemon=True)
        self._writer.start()

    def emit(self, record: logging.LogRecord) -> None:
        if self._lines.qsize() >= LINES_WAITING:
            self._lost += 1
            return
        if self._lost:
            told = "%d lines were lost, as standard error was not being read."
            self._lines.put(self.format(log.makeRecord(log.name, logging.WARNING, "", 0, told, (self._lost,), None)))
            self._lost = 0
        try:
            self._lines.put(self.format(record))
        except Exception:  # Bound code logs here too, and its bad format must not become its work's failure.
            self._lost += 1

    def _write(self) -> None:
        # Not through sys.stderr, whose lock Python needs in order to exit.
        while (line := self._lines.get()) is not None:
            data = f"{line}\n".encode(errors="backslashreplace")
            with contextlib.suppress(OSError):
                while data:
                    data = data[os.write(self._descriptor, data) :]

    def finish(self) -> None:
        self._lines.put(None)
        self._writer.join(_SECONDS_TO_FINISH)


@contextlib.contextmanager
def logging_to(descriptor: int, *, as_json: bool) -> Iterator[None]:
    """Every logger's warnings go there too. Text is for a person who is watching, so it has no line for a request."""
    handler = _StandardError(descriptor)
    handler.setFormatter(_Json() if as_json else _Text())
    log.setLevel(logging.INFO)
    requests.setLevel(logging.INFO if as_json else logging.WARNING)
    earlier = logging.root.handlers
    # Bound code may have called `basicConfig`, whose handler would write each line again, in its own form.
    logging.root.handlers = [*(each for each in earlier if getattr(each, "stream", None) is not sys.stderr), handler]
    logging.captureWarnings(True)
    try:
        yield
    finally:
        logging.captureWarnings(False)
        logging.root.handlers = earlier
        for each in (log, requests):
            each.setLevel(logging.NOTSET)
        handler.finish()
