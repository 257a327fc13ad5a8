"""Runs a reader in another process, so that one which crashes, hangs or fills the memory harms nothing else.

A process is kept for the next file, since starting one takes longer than reading. Each has one job at a time.
"""

from __future__ import annotations

import atexit
import contextlib
import importlib
import os
import pickle
import signal
import subprocess
import sys
import threading
from typing import Any

from gatekit.evidence import readers
from gatekit.model.problems import Fault

SECONDS = 60
"""Limit on the seconds to read one document. It is filed unread."""
MEMORY_BYTES = 2_000_000_000
"""Limit on the bytes of memory to read one document. It is filed unread."""
_KEPT = 4
_JOBS_EACH = 500
_START = "import sys; sys.path[:] = sys.argv[1:]; from gatekit.evidence.isolation import serve; serve()"
_ADVICE = "Print it to a new PDF, or have a person read it."


class _Worker:
    def __init__(self) -> None:
        command = [sys.executable, "-c", _START, *map(os.path.abspath, sys.path)]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self.owner, self.jobs = os.getpid(), 0

    def ask(self, request: object, seconds: float) -> Any:
        assert self.process.stdin
        assert self.process.stdout
        late = threading.Event()

        def stop() -> None:
            late.set()
            self.process.kill()

        timer = threading.Timer(seconds, stop)
        timer.daemon = True
        timer.start()
        try:
            pickle.dump(request, self.process.stdin)
            self.process.stdin.flush()
            return pickle.load(self.process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            if late.is_set():
                raise Fault(f"reading it took longer than the limit of {seconds:.0f} seconds", _ADVICE) from None
            raise Fault("its reader stopped, having crashed or run out of memory", _ADVICE) from None
        finally:
            timer.cancel()
            self.jobs += 1

    def close(self) -> None:
        self.process.kill()
        with contextlib.suppress(OSError), self.process:
            pass


_idle: list[_Worker] = []


def isolated(function: str, *args: object, seconds: float | None = None, memory: int | None = None) -> Any:
    """Calls `module:name`. Raises its `Fault`, or one that says how it ended."""
    worker, seconds = _take(), seconds or SECONDS
    try:
        kind, answer = worker.ask((function, args, seconds, memory or MEMORY_BYTES), seconds)
    except BaseException:
        worker.close()
        raise
    # One that was given more memory may still hold it.
    if kind == "MemoryError" or memory or worker.jobs >= _JOBS_EACH or len(_idle) >= _KEPT:
        worker.close()
    else:
        _idle.append(worker)
    if kind is not None:
        raise getattr(readers, kind, Fault)(*answer)
    return answer


def _take() -> _Worker:
    with contextlib.suppress(IndexError):
        while True:
            worker = _idle.pop()
            if worker.owner == os.getpid():  # A forked process must not share its parent's.
                if worker.process.poll() is None:
                    return worker
                worker.close()
    return _Worker()


@atexit.register
def _close_idle() -> None:
    while _idle:
        if (worker := _idle.pop()).owner == os.getpid():
            worker.close()


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints must not get among the replies.
    while True:
        try:
            function, args, seconds, memory = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        _limit(seconds, memory)
        replies.write(_answer(function, args))
        replies.flush()


def _limit(seconds: float, memory: int) -> None:
    """The limit of time ends a reader that hangs after its parent has died."""
    if sys.platform != "win32":
        import resource

        spent = sum(os.times()[:2])
        for name, most in (
            (resource.RLIMIT_AS, memory),
            (resource.RLIMIT_CORE, 0),
            (resource.RLIMIT_CPU, int(spent + 4 * seconds) + 1),
        ):
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(name, (most, resource.getrlimit(name)[1]))


def _answer(function: str, args: tuple[object, ...]) -> bytes:
    module, _, name = function.partition(":")
    try:
        with readers.parsing("file"):
            return pickle.dumps((None, getattr(importlib.import_module(module), name)(*args)))
    except Fault as fault:
        return pickle.dumps((type(fault).__name__, (fault.cause, fault.suggestion)))
    except MemoryError:
        return pickle.dumps(("MemoryError", ("reading it took more than the limit of memory", _ADVICE)))
