"""No connection crosses a fork. Each side connects again when it next needs to.

A child that inherits a SQLite connection believes that it holds its parent's locks, even on connections that it
opens later, and can go on writing to a log that the parent has deleted. One that inherits PostgreSQL's shares a socket.
"""

from __future__ import annotations

import contextlib
import os
import threading
import weakref

from gatekit.live.storage.database import Database

_locks: weakref.WeakKeyDictionary[Database, threading.Lock] = weakref.WeakKeyDictionary()
_registering = threading.Lock()
_held = contextlib.ExitStack()


def close_before_forking(database: Database, lock: threading.Lock) -> None:
    """`lock` is held throughout each of the database's transactions."""
    with _registering:
        _locks[database] = lock


def _close_all() -> None:
    _registering.acquire()
    for database, lock in list(_locks.items()):
        _held.enter_context(lock)
        database.close()


def _carry_on() -> None:
    _held.close()
    _registering.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_close_all, after_in_parent=_carry_on, after_in_child=_carry_on)
