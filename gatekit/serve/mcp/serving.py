"""Serving trials until the client leaves, they are over, or the process is told to stop."""

from __future__ import annotations

import signal
import socket
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

import anyio
from mcp.server import Server

from gatekit.serve.mcp.server import over_http, over_stdio

# Time for an HTTP client to get its last reply and take its leave.
_LINGER_SECONDS = 1


def serve(server: Server[Any], listener: socket.socket | None, over: Future[Any], close: Callable[[], None]) -> None:
    """Over stdio, or HTTP if there is a listener, which stops once all is `over`. However it stops, it calls `close`.

    The transport has a thread of its own, since nothing can interrupt its wait for a line of input.
    """
    stop, served = threading.Event(), Future[None]()

    def transport() -> None:
        try:
            anyio.run(lambda: over_http(server, listener) if listener else over_stdio(server))
        except Exception as error:
            served.set_exception(error)
        stop.set()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    if listener:
        over.add_done_callback(lambda _: stop.set())
    threading.Thread(target=transport, daemon=True).start()
    while not stop.wait(0.2):  # In short waits, as Windows delivers no signal during one.
        pass
    if listener and over.done():
        time.sleep(_LINGER_SECONDS)
    close()
    # A client that dies in mid-call breaks the pipe. That is only its leaving.
    if isinstance(error := served.done() and served.exception(), ExceptionGroup):
        error = error.split((OSError, anyio.BrokenResourceError))[1]
    if error:
        raise error
